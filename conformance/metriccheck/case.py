"""A case is one call's input; an outcome is what a target did with it."""

from __future__ import annotations

import base64
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .worker.wire import ARGUMENTS, encode_number

Array: TypeAlias = NDArray[Any]
Value: TypeAlias = float | list[float]
Settings: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Case:
    y_true: Array
    y_pred: Array
    sample_weight: Array | None = None
    #: Keyword arguments, under the reference's names.
    options: Settings = field(default_factory=dict)
    #: How an argument is handed over, if not as an array. The names are in worker.wire.CONTAINERS.
    containers: Mapping[str, str] = field(default_factory=dict)
    #: Row i stands repeats[i] times in a run, so that a long input stays short enough to read.
    repeats: Array | None = None
    #: For a streaming metric, how the rows are fed to it. Empty means all at once, to a new object.
    stream: Settings = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.y_true) if self.repeats is None else int(self.repeats.sum())

    def arrays(self) -> dict[str, Array]:
        return {name: array for name in ARGUMENTS if (array := getattr(self, name)) is not None}

    def but(self, **changes: Any) -> Case:
        return Case(**{**vars(self), **changes})

    def with_options(self, options: Settings) -> Case:
        return self.but(options={**self.options, **options}) if options else self

    def take(self, rows: Any) -> Case:
        repeats = None if self.repeats is None else self.repeats[rows]
        return self.but(repeats=repeats, **{name: array[rows] for name, array in self.arrays().items()})

    def expanded(self) -> Case:
        if self.repeats is None:
            return self
        return self.but(repeats=None).take(np.repeat(np.arange(len(self.repeats)), self.repeats))

    def to_wire(self) -> dict[str, Any]:
        message: dict[str, Any] = {
            name: encode_array(array, self.containers.get(name, "array")) for name, array in self.arrays().items()
        }
        if self.options:
            message["options"] = {
                name: encode_array(value, self.containers.get(name, "array"))
                if isinstance(value, np.ndarray)
                else to_plain(value)
                for name, value in self.options.items()
            }
        if self.repeats is not None:
            message["repeats"] = self.repeats.tolist()
        if self.stream:
            message["stream"] = to_plain(self.stream)
        return message

    def to_json(self) -> dict[str, Any]:
        """The readable form that fixtures and reports store. It loses nothing."""
        arrays = {**self.arrays(), **{k: v for k, v in self.options.items() if isinstance(v, np.ndarray)}}
        record = {name: to_plain(array) for name, array in self.arrays().items()}
        record["dtypes"] = {name: _dtype_name(array) for name, array in arrays.items()}
        extras = {
            "options": self.options,
            "containers": self.containers,
            "repeats": self.repeats,
            "stream": self.stream,
        }
        return record | {name: to_plain(v) for name, v in extras.items() if v is not None and len(v)}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Case:
        dtypes = record.get("dtypes", {})

        def array(name: str, values: Any) -> Array:
            return np.array(values, dtype=object).astype(dtypes.get(name, "float64"))

        options = {
            name: array(name, value) if name in dtypes else float(value) if value == "nan" else value
            for name, value in record.get("options", {}).items()
        }
        return cls(
            **{name: array(name, record[name]) for name in ARGUMENTS if name in record},
            options=options,
            containers=record.get("containers", {}),
            stream=record.get("stream", {}),
            repeats=np.array(record["repeats"]) if "repeats" in record else None,
        )


@dataclass(frozen=True)
class Outcome:
    #: A crash never counts as a refusal.
    kind: Literal["value", "refusal", "unsupported", "crash", "timeout"]
    value: Value | None = None
    message: str = ""
    type: str = ""
    mutated: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    seconds: float = 0.0
    #: The keys or positions, if a dict or a tuple came back.
    parts: tuple[str | int, ...] = ()
    #: What kept the call from running as its author meant, such as a refused write. It is then never at fault.
    blocked: str = ""

    @classmethod
    def from_wire(cls, reply: Mapping[str, Any]) -> Outcome:
        return cls(
            reply["kind"],
            from_plain(reply["value"]) if reply["kind"] == "value" else None,
            reply.get("message", ""),
            reply.get("type", ""),
            tuple(reply.get("mutated", ())),
            tuple(reply.get("warnings", ())),
            reply.get("seconds", 0.0),
            tuple(reply.get("parts", ())),
            reply.get("blocked", ""),
        )

    @property
    def answer(self) -> Value | str:
        """The value, or else the message."""
        return self.message if self.value is None else self.value

    @property
    def fatal(self) -> bool:
        return self.kind in ("crash", "timeout")

    @property
    def finite(self) -> bool:
        values = [self.value] if isinstance(self.value, float) else self.value
        return values is not None and all(map(math.isfinite, values))


def _dtype_name(array: Array) -> str:
    return array.dtype.type.__name__.rstrip("_")


def encode_array(array: Array, container: str = "array") -> dict[str, Any]:
    data: list[str] | str
    if array.dtype.kind == "U":
        data = array.ravel().tolist()
    else:
        data = base64.b64encode(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()).decode()
    return {"dtype": _dtype_name(array), "shape": list(array.shape), "data": data, "container": container}


def to_plain(value: Any) -> Any:
    """Strict JSON: NaN and the infinities become the strings "nan", "inf" and "-inf"."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    return encode_number(value) if isinstance(value, float) else value


def from_plain(value: Any) -> Value:
    return [float(item) for item in value] if isinstance(value, list) else float(value)
