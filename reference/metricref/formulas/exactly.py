"""A formula's correctly rounded value, from Arb's intervals at rising precision."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from flint import arb
from gmpy2 import mpq
from numpy.typing import NDArray

from ..errors import UndefinedMetricError
from ..exact import rounded
from ..exact.balls import precision
from .rebinding import Formula
from .values import Arithmetic, UnsupportedError, Values

#: Sums and products of a few float64 values are exact at the last of these, over float64's whole range. Two numbers
#: that it cannot tell apart are taken to be equal, and a value that is still on a rounding boundary to be on it.
_PRECISIONS = (128, 1280, 8192)
#: Powers of two beyond this lie far outside float64's range, whatever the interval's digits.
_HUGE_EXPONENT = 20_000

type Arrays = Mapping[str, NDArray[Any]]


class _NeedsMoreBits(BaseException):
    """Not an Exception, so that a formula's own `try` cannot catch it."""


def _each(function: Callable[..., Any], *arrays: Any) -> NDArray[Any]:
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


def _elementwise(function: Any) -> Callable[..., _Intervals]:
    return lambda *operands: _Intervals(_each(function, *(operand.items for operand in operands)))


def _root(x: arb) -> arb:
    """An interval around 0 may stand for 0 itself, as a variance's does."""
    return x.nonnegative_part().sqrt() if x.is_finite() and x.contains(0) else x.sqrt()


class _Intervals:
    """An array of intervals, each of which holds a true value. One that is not finite stands for no value."""

    def __init__(self, items: Any) -> None:
        self.items: NDArray[Any] = np.asarray(items, dtype=object)

    __add__, __sub__, __neg__, __abs__ = map(_elementwise, (arb.__add__, arb.__sub__, arb.__neg__, abs))
    __mul__, __truediv__ = map(_elementwise, (arb.__mul__, arb.__truediv__))
    sqrt, log, log1p, exp, at_least = map(_elementwise, (_root, arb.log, arb.log1p, arb.exp, arb.max))

    def __pow__(self, exponent: float) -> _Intervals:
        return self * self if exponent == 2 else _Intervals(_each(lambda x: x ** arb(exponent), self.items))

    def sum(self, axis: int) -> _Intervals:
        zero: Any = arb(0)
        return _Intervals(np.add.reduce(self.items, axis, initial=zero))

    def cumsum(self) -> _Intervals:
        return _Intervals(np.cumsum(self.items))

    def max(self, axis: int) -> _Intervals:
        return _Intervals(np.frompyfunc(arb.max, 2, 1).reduce(self.items, axis))

    def sorted(self) -> _Intervals:
        """The k-th smallest value lies between the k-th smallest lower end and the k-th smallest upper end."""
        if not all(x.is_finite() for x in self.items.flat):
            return _Intervals(np.full(self.items.shape, arb("nan"), object))
        if all(x.is_exact() for x in self.items.flat):
            return _Intervals(np.sort(self.items))
        return _Intervals(_each(arb.union, *(np.sort(_each(end, self.items)) for end in (arb.lower, arb.upper))))


class _Exact(Arithmetic):
    def __init__(self, is_last_try: bool) -> None:
        self._is_last_try = is_last_try

    def given(self, plain: NDArray[Any]) -> _Intervals:
        first = plain.ravel()[:1].tolist()
        if plain.dtype.kind not in "biufO" or not all(isinstance(x, int | float | arb) for x in first):
            raise UnsupportedError(f"{plain.ravel()[0]!r} as a number")
        return _Intervals(_each(arb, plain.astype(np.int8) if plain.dtype.kind == "b" else plain))

    def shape(self, numbers: _Intervals) -> tuple[int, ...]:
        return numbers.items.shape

    def rearranged(self, move: Callable[..., Any], *operands: _Intervals) -> _Intervals:
        return _Intervals(move(*(operand.items for operand in operands)))

    def order(self, left: _Intervals, right: _Intervals) -> NDArray[np.float64]:
        return _each(self._order, left.items, right.items).astype(float)

    def _order(self, a: arb, b: arb) -> float:
        if a < b or a > b:
            return -1.0 if a < b else 1.0
        if a != b or not (a == b or self._is_last_try):
            raise _NeedsMoreBits
        return 0.0 if a == b or (a.is_finite() and b.is_finite()) else math.nan


def exact_value(formula: Formula, arrays: Arrays | Callable[[int], Arrays], constants: Mapping[str, Any]) -> float:
    """Both are by the formula's own parameter names. Raises UndefinedMetricError where it has no finite value.

    Arrays that hold intervals are given by a function of the precision in bits.
    """
    for bits in _PRECISIONS:
        arithmetic = _Exact(is_last_try=bits == _PRECISIONS[-1])
        with precision(bits), np.errstate(all="ignore"):
            given = arrays(bits) if callable(arrays) else arrays
            lifted = {name: Values(arithmetic.given(array), arithmetic) for name, array in given.items()}
            try:
                result = formula.evaluate(arithmetic, {**constants, **lifted})
            except _NeedsMoreBits:
                continue
            except (ArithmeticError, ValueError, IndexError, AssertionError) as error:
                raise UndefinedMetricError("the formula raises", f"{type(error).__name__}: {error}") from error
            if result.size != 1:
                raise UnsupportedError(f"{formula.function.__name__} returns {result.size} numbers. Return one.")
            interval = result.numbers.items.item()
            if not interval.is_finite():
                continue
            low, high = _nearest_float(interval.lower()), _nearest_float(interval.upper())
        if low == high:
            return high + 0.0
        if bits == _PRECISIONS[-1] and math.nextafter(low, high) == high:
            return rounded((mpq(low) + mpq(high)) / 2)
    raise UndefinedMetricError("no finite value", "the formula divides by 0, or leaves a root's or logarithm's domain.")


def _nearest_float(point: arb) -> float:
    digits, exponent = map(int, point.man_exp())
    return rounded(digits * mpq(2) ** max(min(exponent, _HUGE_EXPONENT), -_HUGE_EXPONENT))
