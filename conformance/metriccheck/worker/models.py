"""How a forest is built, fitted and questioned. It adds the protocol op `trial`, which model_program.py describes."""

from __future__ import annotations

import contextlib
import functools
import inspect
import random
import re
import warnings
import zlib
from typing import Any, Callable, Iterator

from .binding import Binding
from .model_arguments import argument_lists
from .model_members import read_members
from .model_program import construction, fitting, variables
from .reading.sources import Source
from .signatures import bind, parameters_of
from .wire import encode_number

#: Constructor keywords that get checks of their own, if they mean what they do in scikit-learn.
OPTIONS = ("max_samples", "oob_score", "class_weight", "bootstrap")
REGRESSION, CLASSIFICATION = "regression", "classification"


class ModelBinding(Binding):
    """`template` builds the model from {trees}, {keywords} and, if it takes one, {seed}.

    `metric` is "random_patches" or "forest".
    """

    def trial(self, trial: dict[str, Any]) -> dict[str, Any]:
        import numpy as np

        lists, numbers = variables(trial)
        # As a float, the text "nan" is a missing feature.
        arrays = {name: np.array(v, dtype=None if name.startswith("y") else float) for name, v in lists.items()}
        originals = {name: (array.shape, array.tobytes()) for name, array in arrays.items()}
        names = {**(self.namespace or {}), **arrays, **numbers, "np": np, "random": random}
        try:
            with _global_generators_kept(), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                exec(_compiled(fitting(self.template, trial)), names)
                reply = _observe(names["model"], arrays["queries"], trial.get("observe", ()))
                reply["global_state"] = [zlib.crc32(np.random.bytes(8)), random.getrandbits(32)]
        except Exception as error:
            return self.failure(error)
        except SystemExit as error:
            return {"kind": "crash", "message": f"it called exit({error.code!r})"[:200]}
        reply["mutated"] = [name for name, array in arrays.items() if (array.shape, array.tobytes()) != originals[name]]
        return reply


@functools.lru_cache(maxsize=64)
def _compiled(source: str) -> Any:
    return compile(source, "<metriccheck>", "exec")


@contextlib.contextmanager
def _global_generators_kept() -> Iterator[None]:
    """A check in the user's own process must leave their random streams where they were."""
    import numpy as np

    numpy_state, python_state = np.random.get_state(), random.getstate()
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return encode_number(value)
    return value if isinstance(value, (int, str)) else repr(value)


def _observe(model: Any, queries: Any, wanted: Any) -> dict[str, Any]:
    import numpy as np

    reply: dict[str, Any] = {"kind": "value", "labels": np.ravel(model.predict(queries))}
    if "singly" in wanted:
        reply["singly"] = [label for row in queries for label in np.ravel(model.predict(row[None].copy()))]
    if "proba" in wanted and hasattr(model, "predict_proba"):
        with contextlib.suppress(NotImplementedError):
            reply["proba"] = np.asarray(model.predict_proba(queries), dtype=float)
    if "oob" in wanted and hasattr(model, "oob_score_"):
        reply["oob"] = float(model.oob_score_)
    if "members" in wanted:
        # Members are no part of the contract, so a model whose members cannot be read is judged without them.
        with contextlib.suppress(Exception):
            reply["members"] = read_members(model, queries)
    return dict(_plain(reply))


def _template(factory: str, build: Any, kind: str, namespace: dict[str, Any]) -> str:
    if not callable(build):
        raise LookupError("it is not a class or a factory; pass the class itself, not an instance")
    if inspect.isclass(build) and not (hasattr(build, "fit") and hasattr(build, "predict")):
        raise LookupError("it has no fit and predict")
    candidates, guessed = argument_lists(build, strict=kind == "random_patches")
    # It takes several splits, so that a tree has to compare its depth and its sizes.
    trial = {"X": [[row // 2] * 4 for row in range(24)], "y": [row // 6 % 2 for row in range(24)], "queries": [[0] * 4]}
    for arguments in candidates:
        binding = ModelBinding(factory, f"{factory}({arguments})", namespace=namespace)
        # A failure on values that were guessed is never the model's fault.
        reply = binding.trial({**trial, "n_estimators": 3, "random_state": 1}) if guessed else {"kind": "value"}
        if reply["kind"] == "value":
            return binding.template
    raise LookupError(
        f"no value that was tried for {', '.join(guessed)} works ({reply['message']}); wrap it in a factory"
    )


def _binding(name: str, kind: str, setup: str, factory: str, namespace: dict[str, Any]) -> ModelBinding:
    """Raises LookupError, with the reason, if the expression `factory` gives no model."""
    build = eval(factory, dict(namespace))
    template = _template(factory, build, kind, namespace)
    parameters = parameters_of(build)
    options = [parameter.name for parameter in parameters if parameter.name in OPTIONS]
    # A constructor that raises is left for the judge to report.
    model: Any = build
    with contextlib.suppress(Exception), _global_generators_kept():
        model = eval(construction(template, {}, trees=3, seed=0), dict(namespace))
    if model is not build and not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise LookupError("what it returns has no fit and predict")
    if hasattr(model, "fit") and any(parameter.name == "sample_weight" for parameter in parameters_of(model.fit)):
        options.append("sample_weight")
    return ModelBinding(
        name=name,
        template=template,
        metric=kind,
        setup=setup,
        options={option: option for option in options},
        tasks=_declared_task(build, model),
        signature=bind(build, name).signature,
        safe_to_try=inspect.isclass(build) or model is not build,
        namespace=namespace,
    )


def _declared_task(build: Any, model: Any) -> list[str] | None:
    """What its classes' names, or scikit-learn's marks, say that it is for."""
    classes = type(model).__mro__ if model is not build else getattr(build, "__mro__", ())
    for name in (str(getattr(model, "_estimator_type", "")), *(kind.__name__ for kind in classes)):
        if found := re.search("regress|classif", name, re.IGNORECASE):
            return [REGRESSION if found.group().lower() == "regress" else CLASSIFICATION]
    return None


def declare_model(name: str, kind: str, setup: str, factory: str | None = None) -> ModelBinding:
    """An adapter's model. `setup` is source text that defines `factory` (by default `name`): a class or a function
    that takes `n_estimators` and `random_state`. `kind` is "random_patches" or "forest".

        declare_model("LGBMClassifier(rf)", "forest", "import lightgbm\\ndef forest(n_estimators, ...", "forest")
    """
    namespace: dict[str, Any] = {"__name__": "metriccheck_model"}
    exec(setup, namespace)
    return _binding(name, kind, setup, factory or name, namespace)


def bind_factory(factory: Callable[..., Any], name: str, kind: str) -> ModelBinding:
    """A class or factory that is already in this process."""
    called = re.sub(r"\W", "_", name.replace("<lambda>", "factory"))
    return _binding(name, kind, "", *_clear_of_program(called, factory))


def _clear_of_program(name: str, thing: Any) -> tuple[str, dict[str, Any]]:
    """The program's own variables must not hide the factory."""
    name = f"{name}_factory" if name in ("model", "random", "np", "X", "y", "queries") else name
    return name, {name: thing}


def bind_model(source: Source, path: str, kind: str) -> ModelBinding:
    """Raises LookupError, with the reason, if it is no model."""
    top, dot, rest = path.partition(".")
    if top in source.missing:
        raise LookupError(source.missing[top].reason)
    try:
        functools.reduce(getattr, path.split("."), source.module)
    except AttributeError:
        raise LookupError(f"it has no class or factory called {path}") from None
    called, namespace = _clear_of_program(top, getattr(source.module, top))
    setup = source.setup(top) + ("" if called == top else f"\n{called} = {top}")
    binding = _binding(path, kind, setup, called + dot + rest, namespace)
    binding.missing = source.missing
    return binding
