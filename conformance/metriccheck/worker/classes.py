"""Recognises a streaming metric by its methods: the styles of torchmetrics, Keras, Ignite and river, and their kin."""

from __future__ import annotations

import ast
import copy
import functools
import inspect
import itertools
import re
from importlib.util import find_spec
from typing import Any, Callable

from .binding import Binding
from .origins import origin_of
from .reading.evidence import definition_of
from .reading.syntax import returns_a_value
from .shapes.arguments import Wishes, fixed_arguments, literal
from .signatures import bind, classes_fixed_by, known_options, named_as_pair, obstacle, parameters_of, takes_a_pair
from .wire import ARGUMENTS

#: Lists, optimisers and queues have these too, so they count only if they take targets and predictions.
_COMMON_VERBS = "update_batch append push feed observe record step process log collect"
_METHODS = {
    "update": f"update_state update add_batch accumulate add {_COMMON_VERBS}",
    "compute": "compute result get value get_value accumulate evaluate score finalize aggregate summary summarize "
    "report get_score get_scores get_result get_results get_metric get_metrics results avg average mean eval",
    "reset": "reset_state reset_states reset clear",
    "merge": "merge_state merge",
    "revert": "revert",
}
#: In the name of a class that takes targets and predictions, these say only that it keeps totals.
_KEEPS_TOTALS = re.compile(r"Meter|Tracker|Accumulator|Running|Streaming|Online")
_NO_WISHES = Wishes()
_PAIR = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in ("y_true", "y_pred")]


def class_of(thing: Any) -> Any:
    thing = thing.func if isinstance(thing, functools.partial) else thing
    return thing if inspect.isclass(thing) else type(thing)


def _parameters(kind: Any, name: str) -> list[inspect.Parameter]:
    return parameters_of(getattr(kind, name))[1:]


def _needed(parameters: list[inspect.Parameter]) -> int:
    return sum(p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters)


def _suits(role: str, name: str, parameters: list[inspect.Parameter]) -> bool:
    if role in ("compute", "reset"):
        return not _needed(parameters)
    if name in _COMMON_VERBS.split():
        return len(parameters) > 1 and named_as_pair(parameters[0].name, parameters[1].name)
    return bool(parameters)


def _is_fed_by_calling(kind: Any) -> bool:
    """Its call takes targets and predictions, and returns nothing."""
    if not inspect.isfunction(call := inspect.getattr_static(kind, "__call__", None)) or not takes_a_pair(call):
        return False
    definition = definition_of(call.__code__)
    return isinstance(definition, ast.FunctionDef) and not returns_a_value(definition)


def methods_of(thing: Any, compute: str | None = None) -> dict[str, str]:
    """The name of the method in each role. Empty unless it can both update and compute, by `compute` if given."""
    kind = class_of(thing)
    found: dict[str, str] = {}
    for role, names in {**_METHODS, **({"compute": compute} if compute else {})}.items():
        for name in names.split():
            member = getattr(kind, name, None)
            if role == "compute" and isinstance(member, property):
                found.setdefault(role, name)
            elif callable(member):
                parameters = _parameters(kind, name)
                if _suits(role, name, parameters):
                    found.setdefault(role, name)
    if "update" not in found and _is_fed_by_calling(kind):
        found["update"] = "__call__"
    return found if "update" in found and "compute" in found else {}


def _as_function(parameters: list[inspect.Parameter]) -> Callable[..., Any]:
    """Something for `signatures` to read."""

    def described() -> None: ...

    described.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return described


def _read(parameters: list[inspect.Parameter], order: str | None) -> Binding:
    function = _as_function(parameters)
    problem = obstacle(function)
    if problem:
        raise LookupError(problem)
    return bind(function, "method", order=order)


def averages_given_values(kind: Any, update: str) -> bool:
    """As in update(value, n=1). On 0 and 1 such a mean equals the precision, which it is not meant to be."""
    names = [parameter.name for parameter in _parameters(kind, update)]
    return len(names) > 1 and names[1] in ("n", "num", "count", "size", "batch_size", "total", "weight")


def constructor_of(thing: Any) -> Binding:
    """The options that a class takes when it is made."""
    parameters = parameters_of(functools.partial(thing))  # The class's own `forward` is not meant.
    fixed = getattr(thing, "keywords", {})
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and p.name not in fixed]
    return _read(_PAIR + [p.replace(kind=p.KEYWORD_ONLY) for p in named if p.name not in ("y_true", "y_pred")], None)


def bind_class(
    thing: Any,
    name: str,
    setup: str = "",
    wishes: Wishes = _NO_WISHES,
    may_try: bool = True,
    compute: str | None = None,
) -> Binding:
    """`thing` is a class, a partial of one, or an object that is copied for each case. `name` stands for it."""
    kind, methods = class_of(thing), methods_of(thing, compute)
    order = wishes.order
    parameters = _parameters(kind, methods["update"])
    binding = Binding(name, "", setup=setup, namespace={name: thing}, **origin_of(thing))
    if len(parameters) == 1 and _needed(parameters) == 1:
        arguments = "(({y_true}, {y_pred}))" if order == "truth-first" else "(({y_pred}, {y_true}))"
    else:
        update = _read(parameters, order)
        arguments = update.template[len("method") :]
        binding.options = {k: v for k, v in update.options.items() if k == "sample_weight"}
        binding.required = update.required
        if update.data_names and named_as_pair(*update.data_names.values()) and not compute:
            binding.title = _KEEPS_TOTALS.sub("", name)
    if type(thing) is kind:
        new = f"deepcopy({name})"
        binding.setup += "\nfrom copy import deepcopy"
        binding.namespace = {name: thing, "deepcopy": copy.deepcopy}
    else:
        fixed, binding.guessed = fixed_arguments(parameters_of(functools.partial(thing)), wishes, known_options())
        binding.classes = classes_fixed_by(fixed)
        written = ", ".join(f"{keyword}={literal(value)}" for keyword, value in fixed.items())
        new, constructor = f"{name}({written}{{keywords}})", constructor_of(functools.partial(thing, **fixed))
        binding.options.update({k: v for k, v in constructor.options.items() if k != "sample_weight"})
        binding.required += [option for option in constructor.required if option != "sample_weight"]
    binding.stream = {"new": new, **_calls(kind, methods, arguments), "rows": methods["compute"] == "get"}
    if may_try and not binding.required and find_spec("numpy"):
        _settle_habits(binding, binding.stream)
    return binding


def _calls(kind: Any, methods: dict[str, str], arguments: str) -> dict[str, str]:
    tails = {"update": arguments, "revert": arguments, "reset": "()", "merge": "({other})"}
    tails["compute"] = "" if isinstance(getattr(kind, methods["compute"]), property) else "()"
    if "merge" in methods:
        merged = _parameters(kind, methods["merge"])[0]
        if merged.kind is not merged.VAR_POSITIONAL and re.search(r"(metric|other|state|part)s$", merged.name):
            tails["merge"] = "([{other}])"
    calls = {role: f"{{metric}}.{method}{tails[role]}" for role, method in methods.items()}
    if hasattr(kind, "add_state") and hasattr(kind, "forward"):
        # In torchmetrics' style, calling the object scores a batch and also accumulates it.
        calls["forward"] = "{metric}" + arguments
    return calls


def _settle_habits(binding: Binding, style: dict[str, Any]) -> None:
    """Its style's habits stand, unless only another way of feeding it gives a number."""
    import numpy as np

    numbers = np.array([1, 0, 1, 1, 0]), np.array([1, 1, 0, 1, 0])
    sentences = ["cat dog sun", "map"], ["cat sun", "map"]
    resets = (False, True) if "reset" in style else (False,)
    for example, reset_first, rows in itertools.product(
        (numbers, sentences), resets, (style["rows"], not style["rows"])
    ):
        binding.stream = {**style, "rows": rows, "reset_first": reset_first}
        reply = binding.run(dict(zip(ARGUMENTS, map(copy.copy, example))), {})
        if reply.get("parts") or (reply["kind"] == "value" and not isinstance(reply["value"], list)):
            return
    binding.stream = style
