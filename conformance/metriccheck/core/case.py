"""A case is one call's input. Its fields go by their roles; a family's `Schema` says what they are and hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from ..worker.wire import ARGUMENTS
from .encoding import Array, Value, array_from_plain, dtype_name, encode_array, to_plain

type Settings = Mapping[str, Any]

#: Each role, and its key in the worker protocol and in stored files.
WIRE_NAMES = dict(zip(("truth", "prediction", "sample_weight"), ARGUMENTS, strict=True))
_ROLES = {key: role for role, key in WIRE_NAMES.items()}


class Reduction(StrEnum):
    """How one number is read from a result that holds several."""

    MEAN_OF_ROWS = "mean of rows"
    SECOND_CLASS = "second class"

    def of(self, values: list[float], case: Case) -> Value:
        """A result of another length is left as it is."""
        if self is Reduction.SECOND_CLASS:
            return values[1] if len(values) == 2 else values
        with np.errstate(all="ignore"):
            return float(np.mean(values)) if len(values) == case.rows else values


@dataclass(frozen=True, eq=False)
class Case:
    truth: Array
    prediction: Array
    sample_weight: Array | None = None
    #: Keyword arguments that hold for the whole case, under the reference's names.
    options: Settings = field(default_factory=dict)
    #: How an array is handed over, if not as it is. The names are in worker.wire.CONTAINERS.
    containers: Mapping[str, str] = field(default_factory=dict)
    #: Row i stands repeats[i] times in a run, so that a long input stays short enough to read.
    repeats: Array | None = None
    #: For a streaming metric, how the rows are fed to it. Empty means all at once, to a new object.
    stream: Settings = field(default_factory=dict)
    #: The schema's other fields, by name. Each has an entry for every row.
    further: Mapping[str, Array] = field(default_factory=dict)
    reduction: Reduction | None = None

    @property
    def stored_rows(self) -> int:
        return len(self.truth)

    @property
    def rows(self) -> int:
        return self.stored_rows if self.repeats is None else int(self.repeats.sum())

    def arrays(self) -> dict[str, Array]:
        """Every field that has an entry for each row."""
        weights = {} if self.sample_weight is None else {"sample_weight": self.sample_weight}
        return {"truth": self.truth, "prediction": self.prediction, **weights, **self.further}

    def keywords(self) -> dict[str, Any]:
        """All that is passed by name."""
        return dict(list(self.arrays().items())[2:]) | dict(self.options)

    def every_array(self) -> dict[str, Array]:
        return self.arrays() | {name: value for name, value in self.options.items() if isinstance(value, np.ndarray)}

    def but(self, **changes: Any) -> Case:
        if self.further and "further" not in changes:
            changes["further"] = {name: changes.pop(name, array) for name, array in self.further.items()}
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
        def encoded(name: str, value: Any) -> Any:
            is_array = isinstance(value, np.ndarray)
            return encode_array(value, self.containers.get(name, "array")) if is_array else to_plain(value)

        return self._written(encoded)

    def to_json(self) -> dict[str, Any]:
        """The readable form that fixtures and reports store."""
        dtypes = {name: dtype_name(array) for name, array in self.every_array().items()}
        record = self._written(lambda _, value: to_plain(value)) | {"dtypes": _renamed(dtypes, WIRE_NAMES)}
        record |= {"reduction": self.reduction.value} if self.reduction else {}
        return record | ({"containers": _renamed(self.containers, WIRE_NAMES)} if self.containers else {})

    def _written(self, write: Callable[[str, Any], Any]) -> dict[str, Any]:
        record = {WIRE_NAMES[name]: write(name, array) for name, array in self.arrays().items() if name in WIRE_NAMES}
        for key, group in (("further", self.further), ("options", self.options), ("stream", self.stream)):
            if group:
                record[key] = {name: write(name, value) for name, value in group.items()}
        return record if self.repeats is None else record | {"repeats": self.repeats.tolist()}

    @staticmethod
    def is_stored_in(record: Mapping[str, Any]) -> bool:
        return WIRE_NAMES["truth"] in record

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Case:
        dtypes = record.get("dtypes", {})

        def array(key: str, values: Any) -> Array:
            return array_from_plain(values, dtypes.get(key, "float64"))

        def option(name: str, value: Any) -> Any:
            return array(name, value) if name in dtypes else float(value) if value == "nan" else value

        return cls(
            **{role: array(key, record[key]) for role, key in WIRE_NAMES.items() if key in record},
            options={name: option(name, value) for name, value in record.get("options", {}).items()},
            containers=_renamed(record.get("containers", {}), _ROLES),
            repeats=np.array(record["repeats"]) if "repeats" in record else None,
            stream=record.get("stream", {}),
            further={name: array(name, values) for name, values in record.get("further", {}).items()},
            reduction=Reduction(record["reduction"]) if "reduction" in record else None,
        )


def _renamed(mapping: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    return {names.get(key, key): value for key, value in mapping.items()}
