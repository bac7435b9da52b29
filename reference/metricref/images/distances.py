"""Hausdorff distances between masks. Squared distances are whole numbers, so only the last roots are inexact."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike

from .. import inputs
from ..errors import InvalidInputError, UndefinedMetricError
from ..exact import rounded, sqrt, weighted_sum
from .reading import Array, batches, foreground

#: The steps to a pixel's neighbours, for each kind of surface.
_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
NEIGHBOURS = {"surface": _SIDES, "thick surface": (*_SIDES, (1, 1), (1, -1), (-1, 1), (-1, -1))}
#: Bounds the memory that one step takes.
_POINTS_AT_ONCE = 4096
#: Two distances that agree to this many bits are taken to be equal.
_ORDERING_BITS = 256


def points_of(mask: Array, points: str, outside: bool = False) -> Array:
    """A surface is the pixels that have a neighbour in the background. `outside` is what lies beyond the image."""
    if points == "all":
        return mask
    height, width = mask.shape
    framed, interior = np.full((height + 2, width + 2), outside), mask.copy()
    framed[1:-1, 1:-1] = mask
    for down, right in NEIGHBOURS[points]:
        interior &= framed[1 + down : 1 + down + height, 1 + right : 1 + right + width]
    surface: Array = mask & ~interior
    return surface


def squared_distances(start: Array, goal: Array, steps: Sequence[int] = (1, 1)) -> Array:
    """From each pixel of one mask to the nearest of the other. `steps` are a pixel's height and width."""
    height, width = goal.shape
    columns, row_numbers = np.flatnonzero(goal.any(axis=0)), np.arange(height)[:, None]
    above = np.maximum.accumulate(np.where(goal, row_numbers, -height))
    below = np.minimum.accumulate(np.where(goal, row_numbers, 2 * height)[::-1])[::-1]
    # Python's integers take over where int64 would overflow.
    kind = np.int64 if max(steps) * (height + width) < 2**31 else object
    vertical = (np.minimum(row_numbers - above, below - row_numbers)[:, columns].astype(kind) * steps[0]) ** 2
    horizontal = ((np.arange(width)[:, None] - columns).astype(kind) * steps[1]) ** 2
    pixels = np.argwhere(start)
    parts = (pixels[first : first + _POINTS_AT_ONCE] for first in range(0, len(pixels), _POINTS_AT_ONCE))
    return np.concatenate([(vertical[part[:, 0]] + horizontal[part[:, 1]]).min(axis=1) for part in parts])


def whole_steps(spacing: Sequence[float]) -> tuple[list[int], int]:
    """The spacing as whole numbers, and the number that divides them."""
    steps = [Fraction(float(step)) for step in spacing]
    unit = math.lcm(*(step.denominator for step in steps))
    return [int(step * unit) for step in steps], unit


def hausdorff_distance(
    y_true: ArrayLike, y_pred: ArrayLike, *, points: str = "all", spacing: Sequence[float] = (1.0, 1.0)
) -> float:
    """The farthest that a pixel of either mask is from the other mask. For a batch (N, H, W), the mean of the images'.

    `points` is "all", "surface" or "thick surface", which also holds the pixels that touch the background at a corner.
    `spacing` is a pixel's height and width.
    """
    return _distance(y_true, y_pred, 100, points, "pooled", spacing)


def hausdorff_distance_95(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    points: str = "surface",
    directions: str = "pooled",
    spacing: Sequence[float] = (1.0, 1.0),
) -> float:
    """As `hausdorff_distance`, with the interpolated 95th percentile in place of the maximum.

    "pooled" takes it of both directions' distances together, and "larger" takes the larger of the two percentiles.
    """
    return _distance(y_true, y_pred, 95, points, directions, spacing)


def _distance(
    y_true: ArrayLike, y_pred: ArrayLike, percentile: int, points: str, directions: str, spacing: Any
) -> float:
    inputs.choice("points", points, "all", *NEIGHBOURS)
    inputs.choice("directions", directions, "pooled", "larger")
    if np.shape(spacing) != (2,) or not all(inputs.number("spacing", step, 0) for step in spacing):
        raise InvalidInputError(f"spacing is {spacing!r}. Give a pixel's height and width, both above 0.")
    steps, unit = whole_steps(spacing)
    truth, prediction = map(foreground, ("y_true", "y_pred"), batches(y_true, y_pred), strict=True)
    distances = []
    for image, masks in enumerate(zip(truth, prediction, strict=True)):
        _require_pixels(image, *masks)
        a, b = (points_of(mask, points) for mask in masks)
        both = [squared_distances(a, b, steps), squared_distances(b, a, steps)]
        groups = [np.concatenate(both)] if directions == "pooled" else both
        found = [_root_at(percentile, squares) for squares in groups]
        distances.append(max(found, key=lambda one: one.enclose(_ORDERING_BITS)[0]))
    return rounded(weighted_sum(distances, [mpq(1, len(truth) * unit)] * len(truth)))


def _root_at(percentile: int, squares: Array) -> Any:
    ordered = np.sort(squares)
    below, remainder = divmod((len(ordered) - 1) * percentile, 100)
    low = sqrt(mpq(int(ordered[below])))
    return low + (sqrt(mpq(int(ordered[below + 1]))) - low) * mpq(remainder, 100) if remainder else low


def _require_pixels(image: int, truth: Array, prediction: Array) -> None:
    empty = [name for name, mask in (("truth", truth), ("prediction", prediction)) if not mask.any()]
    if empty:
        what = " and ".join(empty)
        raise UndefinedMetricError(f"empty {what}", f"image {image} has no pixel to measure to. Leave that image out.")
