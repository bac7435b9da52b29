"""Weights as whole numbers, for the metrics that count."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .integers import FEW_ROWS, Integers
from .limbs import BITS, BLOCK_ROWS, Limbs

#: Counts below this are exact as floats, and a few of them can be added in an int64.
_SMALL = 2**53


def whole_numbers(weights: NDArray[Any]) -> NDArray[Any]:
    """Integers in the same proportions: int64 if they are small integers already, else Python's."""
    if weights.dtype.kind in "biu" and int(weights.max()) * len(weights) < _SMALL:
        return weights.astype(np.int64, copy=False)
    if weights.dtype != np.float64:
        return np.array(Integers.cut(weights).wholes, object)
    fractions, exponents = np.frexp(weights)
    wholes: NDArray[Any] = np.ldexp(fractions, 53).astype(np.int64).astype(object) << exponents - exponents.min()
    return wholes


def group_totals(groups: NDArray[Any], count: int, weights: NDArray[Any] | None) -> list[int]:
    """The weight in each of `count` groups. The unit is arbitrary, but depends on the weights alone."""
    totals: list[int]
    if weights is None:
        totals = np.bincount(groups, minlength=count).tolist()
    elif len(weights) <= FEW_ROWS:
        totals = [0] * count
        for group, weight in zip(groups.tolist(), Integers.cut(weights).wholes, strict=True):
            totals[group] += weight
    else:
        # Each place's digits are so short that their sums are exact.
        sums: dict[int, NDArray[Any]] = defaultdict(lambda: np.zeros(count))
        for start in range(0, len(weights), BLOCK_ROWS):
            block = Limbs.cut(weights[start : start + BLOCK_ROWS])
            members = groups[start : start + BLOCK_ROWS].astype(np.intp, copy=False)
            for place, digits in enumerate(block.digits, block.low):
                np.add.at(sums[place], members, digits)
        places = (part.astype(np.int64).astype(object) << BITS * (place - min(sums)) for place, part in sums.items())
        totals = np.asarray(sum(places)).tolist()
    return totals


def whole_dot(a: NDArray[Any], b: NDArray[Any], at_most: int | None = None) -> int:
    """The dot product of integers that are not negative. A known bound on it spares the search for one."""
    if (at_most or int(a.sum()) * int(b.max())) >= 2**63:
        a, b = a.astype(object), b.astype(object)
    return int(a @ b)
