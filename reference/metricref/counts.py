"""What the label metrics share: classes as small integers, and the weight of hits and misses in each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .errors import InvalidInputError
from .exact import group_totals

#: Up to this many classes, one count of every pair of classes is cheaper than three counts of classes.
_FEW_CLASSES = 16


class Labelled(NamedTuple):
    """Tables of true and predicted labels, without the rows of weight zero."""

    y: NDArray[Any]
    p: NDArray[Any]
    weights: NDArray[Any] | None


class Tally(NamedTuple):
    """For each class, the weight of its rows that are hit, true and predicted; and its share in an average."""

    hits: list[int]
    actual: list[int]
    predicted: list[int]
    shares: list[int]


def labelled(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> Labelled:
    y, p = inputs.label_tables(y_true, y_pred)
    weights = inputs.sample_weights(sample_weight, len(y))
    if weights is None or weights.all():
        return Labelled(y, p, weights)
    kept = weights != 0
    return Labelled(y[kept], p[kept], weights[kept])


def encoded(*columns: NDArray[Any]) -> tuple[list[Any], list[NDArray[Any]]]:
    """The sorted classes that occur, and each column as places in that list."""
    if all(column.dtype.kind in "biuf" for column in columns):
        # On short columns `argmin` is several times quicker than `min`.
        low, high = min([int(c.flat[c.argmin()]) for c in columns]), max([int(c.flat[c.argmax()]) for c in columns])
        if max(-low, high) < 1000 + len(columns[0]):
            codes = [c.astype(np.intp, copy=False) - low if low else c.astype(np.intp, copy=False) for c in columns]
            if high - low < 2:
                return list(range(low, high + 1)), codes
            seen = sum(np.bincount(code, minlength=high - low + 1) for code in codes) != 0
            if not np.all(seen):
                places = np.cumsum(seen) - 1
                codes = [places[code] for code in codes]
            return (np.flatnonzero(seen) + low).tolist(), codes
    classes = np.unique(np.concatenate(columns))
    return classes.tolist(), [classes.searchsorted(column) for column in columns]


def class_codes(data: Labelled) -> tuple[list[Any], list[NDArray[Any]]]:
    if data.y.shape[1] > 1:
        raise InvalidInputError(f"y_true has {data.y.shape[1]} columns. This metric takes one label per row.")
    return encoded(data.y[:, 0], data.p[:, 0])


def class_tally(y: NDArray[Any], p: NDArray[Any], count: int, weights: NDArray[Any] | None) -> Tally:
    if count <= _FEW_CLASSES:
        pairs = group_totals(y * count + p, count * count, weights)
        actual = [sum(pairs[k * count : (k + 1) * count]) for k in range(count)]
        return Tally(pairs[:: count + 1], actual, [sum(pairs[k::count]) for k in range(count)], [1] * count)
    hits, actual, predicted = (group_totals(c, count + 1, weights)[:-1] for c in (np.where(y == p, y, count), y, p))
    return Tally(hits, actual, predicted, [1] * count)


def tallied(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    labels: ArrayLike | None,
    pos_label: Any,
    average: str | None,
) -> Tally:
    """The counts that `average` takes its mean over."""
    data = labelled(y_true, y_pred, sample_weight)
    wanted = None if labels is None or average == "binary" else inputs.label_list("labels", labels, data.y)
    if data.y.shape[1] > 1:
        inputs.choice("average", average, "micro", "macro", "weighted", "samples", None)
        tally = _multilabel(data, wanted, by_row=average == "samples")
    else:
        classes, (y, p) = class_codes(data)
        inputs.choice("average", average, *["binary"] * (len(classes) <= 2), "micro", "macro", "weighted", None)
        if average == "binary":
            wanted = [positive_label(pos_label, classes, data.y)]
        tally = class_tally(y, p, len(classes), data.weights)
        if wanted is not None:
            counts = dict(zip(classes, zip(*tally, strict=True), strict=True))
            tally = Tally(*map(list, zip(*(counts.get(label, (0, 0, 0, 1)) for label in wanted), strict=True)))
    if average == "micro":
        return Tally(*([sum(column)] for column in tally))
    return tally._replace(shares=tally.actual) if average == "weighted" else tally


def positive_label(pos_label: Any, classes: list[Any], y: NDArray[Any]) -> Any:
    if (len(classes) == 2 and pos_label not in classes) or isinstance(pos_label, str) != (y.dtype.kind == "U"):
        raise InvalidInputError(f"pos_label is {pos_label!r}. Name the positive class, one of {classes}.")
    return pos_label


def _multilabel(data: Labelled, wanted: list[Any] | None, by_row: bool) -> Tally:
    y, p = inputs.indicators("y_true", data.y), inputs.indicators("y_pred", data.p)
    if wanted is not None:
        if not 0 <= min(wanted) <= max(wanted) < y.shape[1]:
            raise InvalidInputError(f"labels is {wanted}. Give column numbers from 0 to {y.shape[1] - 1}.")
        y, p = (table[:, list(map(int, wanted))] for table in (y, p))
    if by_row:
        # Rows with the same three counts have the same ratio, so they are one entry.
        shape = (y.shape[1] + 1,) * 3
        kinds, (codes,) = encoded(np.ravel_multi_index([t.sum(axis=1) for t in (y & p, y, p)], shape))
        hits, actual, predicted = (column.tolist() for column in np.unravel_index(kinds, shape))
        return Tally(hits, actual, predicted, group_totals(codes, len(kinds), data.weights))
    cells = [group_totals(column, 4, data.weights) for column in (2 * y.view(np.uint8) + p).T]
    return Tally(*map(list, zip(*((tp, tp + fn, tp + fp, 1) for _, fp, fn, tp in cells), strict=True)))
