"""Sums of a formula over rows, where it has quotients, logarithms or powers."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from .balls import Balls, precision
from .limbs import BLOCK_ROWS
from .pairs import Pairs
from .real import FIRST_BITS, Enclosure, Exact, Real

#: Takes one argument per column, and uses + - * / abs, `.square()`, `.log()` and `.power(exponent)`.
type Formula = Callable[..., Any]
#: Takes the rows in hand from a whole column.
type Pick = Callable[[NDArray[Any]], Any]
#: Turns such rows, or one rational, into the arithmetic in hand.
type Lift = Callable[[Any], Any]
type Terms = Callable[[Pick, Lift], Any]

#: Only a sum that lies on a rounding boundary is still open at this precision.
_BITS_BEFORE_FRACTIONS = 1000
#: Up to here, arithmetic on each number costs less than the calls into NumPy would.
_FEW_ROWS = 16
_GUARD_BITS = 44


def row_total(formula: Formula, columns: Sequence[Any], where: NDArray[Any]) -> Exact:
    """The sum over the chosen rows. A column is an array, or one rational for every row."""

    def terms(pick: Pick, lift: Lift) -> Any:
        return formula(*(lift(pick(column) if isinstance(column, np.ndarray) else column) for column in columns))

    return enclosed_total(terms, where)


def enclosed_total(terms: Terms, where: NDArray[Any]) -> Exact:
    if not np.count_nonzero(where):
        return mpq(0)

    def enclose(bits: int) -> Enclosure:
        low = high = mpq(0)
        for start in range(0, len(where), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            if count := int(np.count_nonzero(chosen := where[rows])):
                pick = operator.itemgetter(rows if count == len(chosen) else start + np.flatnonzero(chosen))
                quick = _quick(terms, pick, count) if bits == FIRST_BITS and count > _FEW_ROWS else None
                ends = quick or _precise(terms, pick, bits, count)
                low, high = low + ends[0], high + ends[1]
        return low, high

    return Real(enclose)


def _quick(terms: Terms, pick: Pick, count: int) -> Enclosure | None:
    try:
        with np.errstate(all="ignore"):
            pairs: Pairs = terms(pick, Pairs.of)
            # Terms that are constant have no rows to sum.
            return pairs.total() if pairs.high.size == count else None
    except OverflowError:
        return None


def _precise(terms: Terms, pick: Pick, bits: int, count: int) -> Enclosure:
    fractions = bits > _BITS_BEFORE_FRACTIONS or count <= _FEW_ROWS
    with precision(bits + _GUARD_BITS):
        # Intervals are quicker, but a divisor or a logarithm's argument that cancels may need the fractions.
        for lift in (Balls.of,) if fractions else (Balls.intervals, Balls.of):
            balls: Balls = terms(pick, lift)
            if not isinstance(balls.rows, np.ndarray):
                balls = Balls(np.full(count, balls.rows))
            if ends := balls.total(fractions):
                return ends
    raise ArithmeticError("A term has no finite value. Refuse such rows before the formula.")
