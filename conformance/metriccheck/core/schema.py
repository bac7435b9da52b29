"""What a family's fields are called and hold, and so how one of its cases is made simpler."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .case import Case
from .encoding import Array, flattened, is_ragged, ragged

#: With fewer rows, a case is degenerate for many metrics and shows less.
TELLING_ROWS = 3
#: Up to this many rows are written out, and not shown as runs.
_WRITTEN_OUT_ROWS = 12
#: Beyond this many different rows, it is worth asking whether only the length matters.
_MANY_ROWS = 40
#: Each try on a longer case takes a noticeable time.
_LONGEST_SHRUNK = 100_000
#: Nobody reads more numbers than this, however few their digits.
_MOST_ROUNDED = 200
#: Of the blocks of one size, only the first few are tried for removal.
_BLOCKS_TRIED = 10

type Simplification = Callable[[Case], Iterator[Case]]


class Holds(Enum):
    """What one row of a field is."""

    #: A number or a label, or equally many of them in every row.
    DENSE = auto()
    #: A list of its own length.
    RAGGED = auto()
    #: Words with spaces between them.
    TEXT = auto()


class Field(NamedTuple):
    #: As the reference and the family's own field of study call it.
    name: str
    holds: Holds = Holds.DENSE
    #: A pattern for the words that mean this field in a parameter's name, beyond those that every worker knows.
    spellings: str = ""


@dataclass(frozen=True)
class Schema:
    truth: Field
    prediction: Field
    #: Passed by name, and held in `Case.further`.
    further: Sequence[Field] = ()
    #: Item j of a ragged row belongs with item j of the same row in every other ragged field.
    items_aligned: bool = False

    @property
    def fields(self) -> dict[str, Field]:
        """By the names under which `Case.arrays` gives them."""
        return {"truth": self.truth, "prediction": self.prediction} | {own.name: own for own in self.further}

    @property
    def is_dense(self) -> bool:
        return all(own.holds is Holds.DENSE for own in self.fields.values())

    @property
    def simplifications(self) -> Sequence[Simplification]:
        """In the order in which they are applied. Each gives simpler cases to try, the boldest first."""
        if self.is_dense:
            return _fewer_rows, _fewer_digits
        # One sentence or one query shows a fault well enough.
        return partial(_fewer_rows, fewest=1), self._fewer_items, _fewer_digits

    def _fewer_items(self, case: Case) -> Iterator[Case]:
        if case.stored_rows > _WRITTEN_OUT_ROWS:
            return
        arrays = case.arrays()
        lists = [name for name, own in self.fields.items() if own.holds is not Holds.DENSE and name in arrays]
        # Items that stand in the same place are first dropped together, which keeps what matches in step.
        groups = [lists] if self.items_aligned else [lists, *([name] for name in lists)]
        for names, row in itertools.product(groups, range(case.stored_rows)):
            longest = max(_length(arrays[name], row) for name in names)
            for kept in _without_a_block(longest, fewest=1):
                yield case.but(**{name: _with_items(arrays[name], row, kept) for name in names})


def _items(row: Any) -> Array:
    return np.array(row.split(" ")) if isinstance(row, str) else np.asarray(row)


def _has_several_texts(array: Array) -> bool:
    return array.dtype.kind == "U" and array.ndim == 2


def _length(array: Array, row: int) -> int:
    return max(len(_items(one)) for one in (array[row] if _has_several_texts(array) else [array[row]]))


def _with_items(array: Array, row: int, kept: Array) -> Array:
    if _has_several_texts(array):
        return np.column_stack([_with_items(column, row, kept) for column in array.T])
    rows, items = list(array), _items(array[row])
    items = items[kept[: len(items)]]
    rows[row] = items if is_ragged(array) else " ".join(items)
    return ragged(rows) if is_ragged(array) else np.array(rows)


def _without_a_block(count: int, fewest: int) -> Iterator[Array]:
    """Masks of what to keep, the largest blocks first."""
    places = np.arange(count)
    for size in sorted({count // 2, count // 4, count // 8, 2, 1} - {0}, reverse=True):
        if count - size >= fewest:
            yield from ((places < start) | (places >= start + size) for start in range(0, count, size)[:_BLOCKS_TRIED])


def _fewer_rows(case: Case, fewest: int = TELLING_ROWS) -> Iterator[Case]:
    stored = case.stored_rows
    if case.repeats is None and stored > _MANY_ROWS:
        last_four = case.take(np.arange(stored)[-4:])
        yield last_four.but(repeats=np.array([stored - 3, 1, 1, 1]))
        yield last_four.but(repeats=(stored + np.arange(4)) // 4)
    if case.repeats is not None:
        if case.rows > _LONGEST_SHRUNK:
            return
        if case.rows <= _WRITTEN_OUT_ROWS:
            yield case.expanded()
        if case.repeats.max() > 1:
            yield case.but(repeats=(case.repeats + 1) // 2)
    for kept in _without_a_block(stored, fewest):
        smaller = case.take(kept)
        if smaller.repeats is not None:
            smaller.repeats[0] += case.rows - smaller.rows
        yield smaller


def _fewer_digits(case: Case) -> Iterator[Case]:
    items = {name: flattened(array) for name, array in case.arrays().items()}
    floats = [name for name, values in items.items() if values.dtype == np.float64 and values.size < _MOST_ROUNDED]
    for digits in (1, 2, 3, 4, 6, 9, 12):
        shorter = {name: _with_digits(case.arrays()[name], digits) for name in floats}
        if all((flattened(shorter[name]) == items[name]).all() for name in floats):
            return
        yield case.but(**shorter)


def _with_digits(values: Array, digits: int) -> Array:
    if is_ragged(values):
        return ragged(_with_digits(row, digits) for row in values)
    return np.array([float(f"{value:.{digits - 1}e}") for value in values.ravel()]).reshape(values.shape)
