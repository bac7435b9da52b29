"""Sums of a formula over rows, where it has quotients, logarithms or powers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from .balls import Balls, precision
from .limbs import BLOCK_ROWS
from .pairs import Pairs
from .real import FIRST_BITS, Enclosure, Exact, Real

#: Takes one argument per column, and uses + - * / abs, `.square()`, `.log()` and `.power(exponent)`.
Formula: TypeAlias = Callable[..., Any]

#: Only a sum that lies on a rounding boundary is still open at this precision.
_BITS_BEFORE_FRACTIONS = 1000
#: Up to here, arithmetic on each number costs less than the calls into NumPy would.
_FEW_ROWS = 16
_GUARD_BITS = 44


def row_total(formula: Formula, columns: Sequence[Any], where: NDArray[Any]) -> Exact:
    """The sum over the chosen rows. A column is an array, or one rational for every row."""
    if not where.any():
        return mpq(0)

    def enclose(bits: int) -> Enclosure:
        low = high = mpq(0)
        for start in range(0, len(where), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            if count := np.count_nonzero(chosen := where[rows]):
                kept = slice(None) if count == len(chosen) else chosen
                block = [c[rows][kept] if isinstance(c, np.ndarray) else np.array([c], object) for c in columns]
                quick = _quick(formula, block) if bits == FIRST_BITS and count > _FEW_ROWS else None
                ends = quick or _precise(formula, block, bits, int(count))
                low, high = low + ends[0], high + ends[1]
        return low, high

    return Real(enclose)


def _quick(formula: Formula, block: Sequence[NDArray[Any]]) -> Enclosure | None:
    try:
        with np.errstate(all="ignore"):
            terms: Pairs = formula(*map(Pairs.of, block))
            return terms.total()
    except OverflowError:
        return None


def _precise(formula: Formula, block: Sequence[NDArray[Any]], bits: int, count: int) -> Enclosure:
    with precision(bits + _GUARD_BITS):
        terms: Balls = formula(*map(Balls.of, block))
        return terms.total(fractions=bits > _BITS_BEFORE_FRACTIONS or count <= _FEW_ROWS)
