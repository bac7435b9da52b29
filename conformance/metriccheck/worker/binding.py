"""How one implementation is called. The call is kept as source text, so a report shows what really ran."""

from __future__ import annotations

import functools
import itertools
import re
import time
import traceback
import warnings
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Iterable

from .failures import Missing, describe_error, lacks_resource, undefined_name
from .guard import refusals
from .raising import how_raised
from .shapes.limits import require_classes, require_vectors
from .streams import Program, fill
from .wire import ARGUMENTS, Unsupported, decode_array, encode_result

_MAX_PARTS = 100
#: The file name of a shape's helpers, by which a traceback shows that they raised.
_HELPERS = "<stand-ins>"
_Look = Callable[[Any], None]
_NOT_DESCRIBED = ("namespace", "missing", "package", "helpers", "settle", "vectors_only", "classes")


@functools.lru_cache(maxsize=256)
def _compiled(source: str, mode: str) -> Any:
    return compile(source, "<metriccheck>", mode)


@functools.lru_cache(maxsize=None)
def _defined_by(helpers: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "stand_ins"}
    exec(compile(helpers, _HELPERS, "exec"), namespace)
    return namespace


@dataclass
class Binding:
    name: str
    #: An expression with the fields {y_true}, {y_pred} and {keywords}.
    template: str = ""
    #: The catalogue's name for it, if the worker knows.
    metric: str | None = None
    #: Statements that define what the template uses.
    setup: str = ""
    #: Our name for each option that it takes, `sample_weight` included, and its own keyword for it.
    options: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    #: An expression applied to each array, such as "torch.as_tensor({})".
    wrap: str = "{}"
    #: The kinds of input that it is meant for. None leaves that to be measured.
    tasks: list[str] | None = None
    #: The most calls that a check should make, if they are slow.
    budget: int | None = None
    #: Each parameter's default, as text, for comparing releases.
    signature: dict[str, str] = field(default_factory=dict)
    #: Its source shows that it computes a value from targets and predictions, or the user has named it.
    safe_to_try: bool = True
    #: For a streaming metric, in place of the template: the style that worker.streams describes.
    stream: dict[str, Any] | None = None
    #: The name of a function in the same target that must give the same values.
    twin: str | None = None
    #: Its own names for the truth and the prediction.
    data_names: dict[str, str] = field(default_factory=dict)
    #: From its definition, as worker.origins finds them.
    file: str | None = None
    line: int | None = None
    doc: str = ""
    unused: list[str] = field(default_factory=list)
    #: The call rests on a guess, so its name alone never makes it wrong.
    guessed: bool = False
    #: The guess is which side of a confusion matrix holds the true classes.
    may_be_transposed: bool = False
    #: The name that says which metric it is, where that is not its own.
    title: str = ""
    #: What it tells a search for the best model, if it is a scorer.
    higher_is_better: bool | None = None
    #: Its call with every argument left open, from which the user can write a wrapper.
    blank_call: str = ""
    #: Statements that define a shape's stand-ins. What they raise is never the function's fault.
    helpers: str = ""
    #: Its shape is built from plain vectors, so it says nothing about other containers or shapes.
    vectors_only: bool = False
    #: The one number of classes that it can be given.
    classes: int | None = None
    #: Tries the calls that might suit it, and gives the binding that takes this one's place.
    settle: Callable[[], Binding] | None = None
    package: str = ""
    namespace: dict[str, Any] | None = None
    #: Names that its file left undefined.
    missing: dict[str, Missing] = field(default_factory=dict)

    def describe(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in _NOT_DESCRIBED}
        setup = "\n".join(filter(None, [self.setup, self.helpers]))
        return {**fields, "setup": setup, "unsettled": self.settle is not None}

    def failure(self, error: Exception) -> dict[str, Any]:
        """The reply for an exception. One that comes of how a check runs the code is "blocked", and no finding."""
        message, name = describe_error(error), undefined_name(error)
        if any(frame.f_code.co_filename == _HELPERS for frame, _ in traceback.walk_tb(error.__traceback__)):
            return Unsupported(message).reply
        why = (self.missing.get(name) or self.missing.get("*")) if name else None
        if why and why.broken_import:
            return {"kind": "refusal", "message": why.reason, "raised": "broken"}
        blocked = _refused()
        if why or (not blocked and lacks_resource(error)):
            blocked = f"it needs {name}: {why.reason}" if why else f"it needs a file or a service: {message}"
        if blocked:
            return {"kind": "unsupported", "message": blocked, "blocked": blocked}
        return {"kind": "refusal", "message": message, "raised": how_raised(error, self.package or self._imported())}

    def _imported(self) -> str:
        """The package that an adapter's call belongs to."""
        return "".join(re.findall(r"^from (\w+)", self.setup, re.MULTILINE)[-1:])

    def evaluate(self, source: str, values: dict[str, Any], statements: str = "") -> Any:
        if self.namespace is None:
            namespace: dict[str, Any] = {}
            exec(self.setup, namespace)
            self.namespace = namespace
        names = {**_defined_by(self.helpers), **self.namespace, **values}
        exec(_compiled(statements, "exec"), names)
        return eval(_compiled(source, "eval"), names)

    def call(self, case: dict[str, Any]) -> dict[str, Any]:
        try:
            return self.run(self._arguments(case), case.get("stream", {}), case.get("preamble", ""))
        except Unsupported as error:
            return error.reply

    def by_position(self, case: dict[str, Any]) -> dict[str, Any]:
        """As `call`, with the weights as a third argument. Only a diff asks, to see them become keyword-only."""
        return replace(self, template=self.template.replace("{keywords}", ", _sample_weight")).call(case)

    def run(
        self, arguments: dict[str, Any], plan: dict[str, Any], preamble: str = "", look: _Look | None = None
    ) -> dict[str, Any]:
        """The preamble stands for lines at the top of the function. It names the arguments with a leading _.

        `look` is shown the result before it is encoded.
        """
        values = {f"_{name}": value for name, value in arguments.items()}
        if self.stream:
            source, statements = self._program(self.stream, arguments, plan)
            values.update({name: arguments[name] for name in ARGUMENTS if name in arguments})
        else:
            keywords = self._keywords(arguments)
            source, statements = fill(self.template, y_true="_y_true", y_pred="_y_pred", keywords=keywords), preamble
            values.setdefault("_sample_weight", None)
        before = {name: _snapshot(value) for name, value in arguments.items()}
        started = time.perf_counter()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            reply = self._attempt(source, values, statements, look)
        if blocked := _refused():
            reply["blocked"] = blocked  # It caught the refusal, so its value may be a fallback.
        reply["seconds"] = time.perf_counter() - started
        reply["mutated"] = [name for name, value in arguments.items() if _snapshot(value) != before[name]]
        reply["warnings"] = sorted({f"{w.category.__name__}: {w.message}"[:200] for w in caught})[:5]
        return reply

    def _keywords(self, names: Iterable[str]) -> str:
        return "".join(f", {self.options[name]}=_{name}" for name in names if name in self.options)

    def _program(self, style: dict[str, Any], arguments: dict[str, Any], plan: dict[str, Any]) -> tuple[str, str]:
        arrays = [arguments[name] for name in ARGUMENTS if name in arguments]
        if not all(hasattr(array, "__len__") for array in arrays):
            raise Unsupported("a single number cannot be fed in batches")
        if style.get("rows") and (len(set(map(len, arrays))) > 1 or any(hasattr(a, "columns") for a in arrays)):
            raise Unsupported("it cannot be fed row by row")
        weights = self.options["sample_weight"] if "sample_weight" in arguments else None
        program = Program(style, self._keywords(name for name in arguments if name not in ARGUMENTS), weights)
        return program.compute(), "\n".join(program.statements(plan, len(arrays[0])))

    def _arguments(self, case: dict[str, Any]) -> dict[str, Any]:
        fields = {**{name: case[name] for name in ARGUMENTS if name in case}, **case.get("further", {})}
        arrays = {name: decode_array(message, case.get("repeats")) for name, message in fields.items()}
        options = {}
        for name, value in case.get("options", {}).items():
            if isinstance(value, dict):
                arrays[name] = decode_array(value)
            else:
                options[name] = float(value) if value == "nan" else value
        if self.vectors_only:
            require_vectors(arrays)
        if self.classes:
            require_classes(arrays, self.classes)
        return {**self.wrapped(arrays), **options}

    def wrapped(self, arrays: dict[str, Any]) -> dict[str, Any]:
        if self.wrap == "{}":
            return arrays
        try:
            return {name: self.evaluate(self.wrap.format("_v"), {"_v": array}) for name, array in arrays.items()}
        except Exception as error:
            raise Unsupported(describe_error(error)) from error

    def _attempt(self, source: str, values: dict[str, Any], statements: str, look: _Look | None) -> dict[str, Any]:
        try:
            result = self.evaluate(source, values, statements)
            if look:
                look(result)
        except MemoryError:
            return Unsupported("it ran out of memory", lacks_means=True).reply
        except Exception as error:
            # Libraries with allocators of their own say so in an exception of their own.
            return {**self.failure(error), "lacks_means": "memory" in str(error).lower()}
        except SystemExit as error:
            return {"kind": "crash", "message": f"it called exit({error.code!r})"[:200]}
        try:
            reply: dict[str, Any] = {
                "kind": "value",
                "value": encode_result(result, values.get("_labels")),
                "type": type(result).__name__,
            }
        except Unsupported as error:
            reply = error.reply
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            reply = {"kind": "refusal", "message": f"no number came back, but {error}"[:200]}
        return reply if self.metric else {**reply, "parts": keys_of(result), "labels": _labels(result)}


def _refused() -> str:
    return next((f"it tries to {action}, which a check does not allow" for action in refusals()), "")


def with_index(whole: Any, index: str) -> Any:
    """A binding or a subject that gives one part of its result, such as ['rmse']."""
    if whole.stream:
        return replace(
            whole, name=whole.name + index, stream={**whole.stream, "compute": whole.stream["compute"] + index}
        )
    return replace(whole, name=whole.name + index, template=whole.template + index)


def keys_of(result: Any) -> list[Any]:
    """Those of the parts that it holds. A list has parts if it lists results such as ("rmse", value, False)."""
    lists_results = isinstance(result, list) and all(isinstance(item, tuple) for item in result)
    holds_one_dict = isinstance(result, list) and len(result) == 1 and isinstance(result[0], dict)
    if lists_results or holds_one_dict or (isinstance(result, tuple) and len(result) > 1):
        return list(range(min(len(result), _MAX_PARTS)))
    keys = result.keys() if hasattr(result, "keys") else getattr(result, "columns", ())
    return [str(key) for key in itertools.islice(keys, _MAX_PARTS) if isinstance(key, str)]


def _labels(result: Any) -> dict[str, str]:
    """What a tuple calls its entries: by its fields, or as in ("rmse", value, False)."""
    if not isinstance(result, tuple):
        return {}
    if hasattr(result, "_fields"):
        return {str(position): name for position, name in enumerate(result._fields)}
    return {str(position + 1): item for position, item in enumerate(result[:_MAX_PARTS]) if isinstance(item, str)}


def _snapshot(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return repr(value)
    if hasattr(value, "__array__"):
        array = value.detach().numpy() if hasattr(value, "detach") else value.__array__()
        return array.shape, repr(array.tolist()) if array.dtype.kind == "O" else array.tobytes()
    return None
