"""Rows of numbers at any precision: rationals while that is exact, then Arb's intervals."""

import contextlib
import operator
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq
from gmpy2 import mpq
from numpy.typing import NDArray

from .real import Enclosure, Rational

#: Arb has one precision for the whole process.
_ONE_AT_A_TIME = threading.RLock()
#: A higher power of a fraction has so many digits that an interval is quicker.
LARGEST_EXACT_POWER = 8


@contextlib.contextmanager
def precision(bits: int) -> Iterator[None]:
    with _ONE_AT_A_TIME, ctx.workprec(bits):
        yield


def ends(interval: arb) -> Enclosure:
    low, high = (end.man_exp() for end in (interval.lower(), interval.upper()))
    return int(low[0]) * mpq(2) ** int(low[1]), int(high[0]) * mpq(2) ** int(high[1])


def _fraction(number: Any) -> fmpq:
    if type(number) is float:
        return fmpq(*number.as_integer_ratio())
    return fmpq(*map(int, number.as_integer_ratio())) if hasattr(number, "as_integer_ratio") else fmpq(int(number))


_fractions, _wholes, _intervals, _logs = (np.frompyfunc(each, 1, 1) for each in (_fraction, fmpq, arb, arb.log))


def _divide(above: Any, below: Any) -> Any:
    try:
        return above / below
    except ZeroDivisionError:
        # `where` may yet leave such a row out.
        return above / np.where(below == 0, np.array(arb("nan")), below)


def _operator(operation: Callable[[Any, Any], Any]) -> Callable[[Balls, Balls | Rational], Balls]:
    return lambda self, other: Balls(operation(self.rows, other.rows if isinstance(other, Balls) else _fraction(other)))


class Balls:
    """Use it inside `precision`. `rows` is an array, or one number for every row."""

    def __init__(self, rows: Any) -> None:
        self.rows = rows

    @staticmethod
    def of(values: NDArray[Any] | Rational) -> Balls:
        is_whole = isinstance(values, np.ndarray) and values.dtype.kind in "iu"
        return Balls((_wholes if is_whole else _fractions)(values))

    @staticmethod
    def intervals(values: NDArray[Any] | Rational) -> Balls:
        """For rows that will not be summed as fractions, whose digits grow with the range of the exponents."""
        is_plain = isinstance(values, np.ndarray) and values.dtype == np.float64
        return Balls(_intervals(values if is_plain else Balls.of(values).rows))

    __add__, __sub__, __mul__ = _operator(operator.add), _operator(operator.sub), _operator(operator.mul)
    __truediv__ = _operator(_divide)

    def __neg__(self) -> Balls:
        return Balls(-self.rows)

    def __abs__(self) -> Balls:
        return Balls(abs(self.rows))

    def square(self) -> Balls:
        return Balls(self.rows * self.rows)

    def log(self) -> Balls:
        return Balls(_logs(_intervals(self.rows)))

    def power(self, exponent: Rational) -> Balls:
        if exponent.denominator == 1 and abs(exponent) <= LARGEST_EXACT_POWER:
            return Balls(self.rows ** int(exponent))
        return Balls(_intervals(self.rows) ** arb(_fraction(exponent)))

    def where(self, keep: NDArray[Any], otherwise: Balls) -> Balls:
        return Balls(np.where(keep, self.rows, otherwise.rows))

    def total(self, fractions: bool) -> Enclosure | None:
        """With `fractions`, exact rows are summed exactly, which can take quadratic time."""
        total = (self.rows if fractions else _intervals(self.rows)).sum()
        if isinstance(total, fmpq):
            return (mpq(int(total.p), int(total.q)),) * 2
        return ends(total) if total.is_finite() else None
