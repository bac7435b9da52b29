"""Turns each way of writing queries into one: every item's grade and score, end to end."""

import math
from collections.abc import Mapping, Set
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InvalidInputError
from ..inputs import array, refuse_masked

#: The score of an item that is judged, but is not in the ranking at all.
NOT_RETRIEVED = -math.inf
#: Up to here, a whole grade is exact as a float.
_LARGEST_GRADE = 2**53


class Items(NamedTuple):
    grades: NDArray[np.float64]
    scores: NDArray[Any]
    #: How many of them each query has.
    lengths: NDArray[np.int64]


def read(y_true: Any, y_pred: Any, drop_repeats: bool = False) -> Items:
    truths, predictions = _queries(y_true, y_pred)
    if any(map(_holds_ids, truths[:1] if _is_table(truths) else truths)):
        pairs = [_scored(row, *pair, drop_repeats) for row, pair in enumerate(zip(truths, predictions, strict=True))]
        truths, predictions = zip(*pairs, strict=True)
    lengths, scored = _lengths(truths), _lengths(predictions)
    for row in np.flatnonzero(lengths != scored)[:1]:
        raise InvalidInputError(
            f"Query {row} has {lengths[row]} grades and {scored[row]} scores. Give each item one of both. "
            "If these are ids, give the relevant ones as a set."
        )
    grades, scores = _numbers("y_true", truths), _numbers("y_pred", predictions)
    with np.errstate(invalid="ignore"):
        is_grade = (grades >= 0) & (grades.astype(np.float64) < _LARGEST_GRADE)
        _refuse("y_true", grades, ~is_grade, lengths, "A grade is 0 for an irrelevant item, and else above 0.")
        _refuse("y_pred", scores, scores != scores, lengths, "Give an item that was not retrieved the score -inf.")
    return Items(grades.astype(np.float64), scores, lengths)


def _is_collection(thing: Any) -> bool:
    return hasattr(thing, "__len__") and not isinstance(thing, str | bytes) and getattr(thing, "ndim", 1) > 0


def _is_table(rows: Any) -> bool:
    return isinstance(rows, np.ndarray) and rows.ndim == 2


def _rows(name: str, values: Any) -> Any:
    if not _is_collection(values):
        raise InvalidInputError(f"{name} is a single value. Give a list for each query.")
    refuse_masked(name, values if isinstance(values, np.ndarray) else None)
    return np.asarray(values) if hasattr(values, "__array__") else values


def _queries(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    """With a row for each query, even if there is only one."""
    truths, predictions = _rows("y_true", y_true), _rows("y_pred", y_pred)
    if isinstance(truths, Mapping | Set) or not any(_is_collection(row) for row in truths):
        if not len(truths) and not len(predictions):
            raise InvalidInputError("y_true is empty. Give it at least one query.")
        truths, predictions = [truths], [predictions]
    for name, rows in (("y_true", truths), ("y_pred", predictions)):
        if isinstance(rows, Mapping | Set) or not (_is_table(rows) or all(map(_is_collection, rows))):
            raise InvalidInputError(f"{name} is not a list of queries, as the other argument is. Give both alike.")
    if len(truths) != len(predictions):
        raise InvalidInputError(f"y_true has {len(truths)} queries and y_pred {len(predictions)}. Give both the same.")
    if not _is_table(predictions) and any(isinstance(row, Mapping | Set) for row in predictions):
        raise InvalidInputError("y_pred holds a set or a dictionary, which has no ranks. Give a list, the best first.")
    return truths, predictions


def _holds_ids(truth: Any) -> bool:
    if isinstance(truth, np.ndarray) and truth.dtype.kind != "O":
        return bool(truth.dtype.kind == "U")
    return isinstance(truth, Mapping | Set) or any(isinstance(item, str) for item in truth)


def _scored(row: int, relevant: Any, ranked: Any, drop_repeats: bool) -> tuple[list[Any], list[float]]:
    """An id earns its grade where it first stands."""
    waiting = dict(relevant) if isinstance(relevant, Mapping) else dict.fromkeys(relevant, 1)
    if len({isinstance(item, str) for item in (*waiting, *ranked)}) > 1:
        raise InvalidInputError(f"Query {row} has both text and numbers for ids. Write them alike in both arguments.")
    grades = [waiting.pop(item, 0) for item in (dict.fromkeys(ranked) if drop_repeats else ranked)]
    return [*grades, *waiting.values()], [*range(len(grades), 0, -1), *[NOT_RETRIEVED] * len(waiting)]


def _lengths(rows: Any) -> NDArray[np.int64]:
    return np.full(len(rows), rows.shape[1]) if _is_table(rows) else np.array([len(row) for row in rows])


def _numbers(name: str, rows: Any) -> NDArray[Any]:
    flat: NDArray[Any]
    if _is_table(rows):
        flat = rows.ravel()
    elif all(isinstance(row, np.ndarray) and row.ndim == 1 and row.dtype == rows[0].dtype for row in rows):
        refuse_masked(name, list(rows))
        flat = np.concatenate(list(rows))
    else:
        items = [item.item() if isinstance(item, np.generic) else item for row in rows for item in row]
        flat = array(name, items) if items else np.empty(0)
    is_numeric = flat.dtype.kind in "biuf" or all(isinstance(item, Real) for item in flat)
    if flat.ndim > 1 or not is_numeric:
        raise InvalidInputError(f"{name} holds something other than numbers. Give grades and scores, or ids in both.")
    return flat


def _refuse(name: str, values: NDArray[Any], bad: NDArray[Any], lengths: NDArray[np.int64], advice: str) -> None:
    for place in np.flatnonzero(bad)[:1]:
        query = np.searchsorted(np.cumsum(lengths), place, "right")
        raise InvalidInputError(f"{name} has {values[place]} in query {query}. {advice}")
