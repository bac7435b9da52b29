"""The overlap of boxes, each given by its corners (x1, y1, x2, y2)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import inputs
from ..errors import InvalidInputError, UndefinedMetricError
from ..exact import rounded
from ..exact.real import rationals
from .reading import Array, numbers


def overlap_and_union(a: Any, b: Any, extra: int = 0) -> tuple[Any, Any]:
    """The last axis holds the corners. `extra` is 1 where a box includes its last row and column of pixels."""
    sides = np.maximum(np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2]) + extra, 0)
    overlap = sides[..., 0] * sides[..., 1]
    return overlap, area(a, extra) + area(b, extra) - overlap


def area(box: Any, extra: int = 0) -> Any:
    return (box[..., 2] - box[..., 0] + extra) * (box[..., 3] - box[..., 1] + extra)


def table_of_boxes(name: str, values: ArrayLike, columns: str = "x1, y1, x2, y2") -> Array:
    table, width = numbers(name, values), len(columns.split(","))
    if table.size and (table.ndim not in (1, 2) or table.shape[-1] != width):
        raise InvalidInputError(f"{name} has shape {table.shape}. Give each box as a row of {columns}.")
    table = table.reshape(-1, width)
    if (inverted := (table[:, 2:4] < table[:, :2]).any(axis=1)).any():
        raise InvalidInputError(f"Box {inverted.argmax()} of {name} ends before it starts. Give {columns}.")
    return table


def exact_corners(table: Array) -> Array:
    return rationals(table[:, :4].ravel()).reshape(-1, 4)


def box_iou(y_true: ArrayLike, y_pred: ArrayLike, *, pairs: str = "all", inclusive: bool = False) -> float | Array:
    """The area of two boxes' overlap over that of their union. Each side is one box, or a table with a box in each row.

    With tables, "all" gives a row for each true box and a column for each predicted one. "aligned" pairs the rows in
    order, and "mean" is the mean of those pairs. `inclusive` adds 1 to widths and heights, as PASCAL VOC does.
    """
    inputs.choice("pairs", pairs, "all", "aligned", "mean")
    a, b = exact_corners(table_of_boxes("y_true", y_true)), exact_corners(table_of_boxes("y_pred", y_pred))
    if not (len(a) and len(b)) or (pairs != "all" and len(a) != len(b)):
        wanted = "at least one" if pairs == "all" else "equally many"
        raise InvalidInputError(f"y_true has {len(a)} boxes and y_pred has {len(b)}. Give {wanted} on each side.")
    overlap, union = overlap_and_union(a[:, None] if pairs == "all" else a, b, int(inclusive))
    if not union.all():
        row = np.argwhere(union == 0)[0, 0]
        raise UndefinedMetricError("no area", f"both boxes in row {row} are flat. Pass inclusive=True to count pixels.")
    ratios = overlap / union
    if pairs == "mean" or ratios.size == 1:
        return rounded(ratios.sum() / ratios.size)
    return np.array(list(map(rounded, ratios.flat))).reshape(ratios.shape)
