"""How one implementation is called. The call is kept as source text, so a report shows what really ran."""

from __future__ import annotations

import time
import warnings
from dataclasses import dataclass, field
from typing import Any

from .wire import ARGUMENTS, Unsupported, decode_array, encode_result


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:500]


@dataclass
class Binding:
    name: str
    #: An expression with the fields {y_true}, {y_pred} and {keywords}.
    template: str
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
    #: Whether it may be called just to see which metric it computes.
    safe_to_try: bool = True
    namespace: dict[str, Any] | None = None
    _compiled: dict[str, Any] = field(default_factory=dict)

    def describe(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("namespace", "_compiled")}

    def evaluate(self, source: str, values: dict[str, Any]) -> Any:
        if self.namespace is None:
            namespace: dict[str, Any] = {}
            exec(self.setup, namespace)
            self.namespace = namespace
        if source not in self._compiled:
            self._compiled[source] = compile(source, "<metriccheck>", "eval")
        return eval(self._compiled[source], {**self.namespace, **values})

    def call(self, case: dict[str, Any]) -> dict[str, Any]:
        try:
            arguments = self._arguments(case)
        except Unsupported as error:
            return {"kind": "unsupported", "message": str(error)}
        keywords = "".join(f", {self.options[name]}=_{name}" for name in arguments if name in self.options)
        source = self.template.format(y_true="_y_true", y_pred="_y_pred", keywords=keywords)
        before = {name: _snapshot(value) for name, value in arguments.items()}
        started = time.perf_counter()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            reply = self._attempt(source, {f"_{name}": value for name, value in arguments.items()})
        reply["seconds"] = time.perf_counter() - started
        reply["mutated"] = [name for name, value in arguments.items() if _snapshot(value) != before[name]]
        reply["warnings"] = sorted({f"{w.category.__name__}: {w.message}"[:200] for w in caught})[:5]
        return reply

    def _arguments(self, case: dict[str, Any]) -> dict[str, Any]:
        arrays = {name: decode_array(case[name], case.get("repeats")) for name in ARGUMENTS if name in case}
        options = {}
        for name, value in case.get("options", {}).items():
            if isinstance(value, dict):
                arrays[name] = decode_array(value)
            else:
                options[name] = float(value) if value == "nan" else value
        if self.wrap != "{}":
            try:
                arrays = {k: self.evaluate(self.wrap.format("_v"), {"_v": v}) for k, v in arrays.items()}
            except Exception as error:
                raise Unsupported(describe_error(error)) from error
        return {**arrays, **options}

    def _attempt(self, source: str, values: dict[str, Any]) -> dict[str, Any]:
        try:
            result = self.evaluate(source, values)
        except MemoryError:
            return {"kind": "unsupported", "message": "it ran out of memory"}
        except Exception as error:
            return {"kind": "refusal", "message": describe_error(error)}
        except SystemExit as error:
            return {"kind": "crash", "message": f"it called exit({error.code!r})"[:200]}
        try:
            return {"kind": "value", "value": encode_result(result), "type": type(result).__name__}
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            return {"kind": "refusal", "message": f"no number came back, but {error}"[:200]}


def _snapshot(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return repr(value)
    if hasattr(value, "__array__"):
        array = value.detach().numpy() if hasattr(value, "detach") else value.__array__()
        return array.shape, repr(array.tolist()) if array.dtype.kind == "O" else array.tobytes()
    return None
