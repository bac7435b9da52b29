"""Weights as whole numbers, for the metrics that count."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

#: Counts below this are exact as floats, and a few of them can be added in an int64.
_SMALL = 2**53


def whole_numbers(weights: NDArray[Any]) -> NDArray[Any]:
    """Integers in the same proportions: int64 if their sum is small, else Python's."""
    if weights.dtype.kind in "biu" and int(weights.max()) * len(weights) < _SMALL:
        return weights.astype(np.int64, copy=False)
    ratios = [weight.as_integer_ratio() for weight in weights.tolist()]
    scale = max(below for _, below in ratios)
    wholes = [above * (scale // below) for above, below in ratios]
    return np.array(wholes, dtype=np.int64 if sum(wholes) < _SMALL else object)


def group_totals(groups: NDArray[Any], count: int, weights: NDArray[Any] | None) -> list[int]:
    """The weight in each of `count` groups. The unit is arbitrary, but depends on the weights alone."""
    if weights is None:
        sums = np.bincount(groups, minlength=count)
    else:
        wholes = whole_numbers(weights)
        sums = np.zeros(count, wholes.dtype)
        np.add.at(sums, groups.astype(np.intp, copy=False), wholes)
    listed: list[int] = sums.tolist()
    return listed


def whole_dot(a: NDArray[Any], b: NDArray[Any]) -> int:
    """The dot product of integers that are not negative."""
    if int(a.sum()) * int(b.max()) >= 2**63:
        a, b = a.astype(object), b.astype(object)
    return int(a @ b)
