"""Real numbers known through enclosures, and the one rounding to float64."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import is_square, isqrt, mpq
from numpy.typing import NDArray

Rational: TypeAlias = Any  # gmpy2.mpq
Enclosure: TypeAlias = tuple[Rational, Rational]

FIRST_BITS = 80
#: Logarithms and powers can cancel to a rational, which no enclosure shows. One that still holds the
#: midpoint of two floats at this precision, ten times the whole float64 range, is taken to be that midpoint.
_TIE_BITS = 20_000


class Real:
    """A number that gives, for any count of bits, two rationals that close around it."""

    def __init__(self, enclose: Callable[[int], Enclosure]) -> None:
        self.enclose = enclose

    def __mul__(self, factor: Rational) -> Real:
        return weighted_sum([self], [factor])

    def __truediv__(self, divisor: Exact) -> Real:
        """A divisor that is a `Real` must be positive."""
        if not isinstance(divisor, Real):
            return self.__mul__(1 / mpq(divisor))

        def enclose(bits: int) -> Enclosure:
            while (below := divisor.enclose(bits))[0] <= 0:
                bits *= 4
            ends = [a / b for a in self.enclose(bits) for b in below]
            return min(ends), max(ends)

        return Real(enclose)

    def __rsub__(self, other: Rational) -> Real:
        return weighted_sum([other, self], [1, -1])

    __rmul__ = __mul__


Exact: TypeAlias = Real | Rational


def _enclosure(number: Exact, bits: int) -> Enclosure:
    return number.enclose(bits) if isinstance(number, Real) else (number, number)


def weighted_sum(numbers: Sequence[Exact], factors: Sequence[Rational]) -> Real:
    def enclose(bits: int) -> Enclosure:
        low = high = mpq(0)
        for number, factor in zip(numbers, factors, strict=True):
            a, b = _enclosure(number, bits)[:: -1 if factor < 0 else 1]
            low, high = low + a * factor, high + b * factor
        return low, high

    return Real(enclose)


def rational(number: Any) -> Rational:
    """The exact value of a Python or NumPy number."""
    return mpq(*number.as_integer_ratio()) if hasattr(number, "as_integer_ratio") else mpq(int(number))


def sqrt(number: Exact) -> Real:
    def root(square: Rational, bits: int) -> Enclosure:
        whole = square.numerator * square.denominator
        shift = max(0, bits - whole.bit_length() // 2)
        below, unit = isqrt(whole << 2 * shift), square.denominator << shift
        return mpq(below, unit), mpq(below + (not is_square(whole)), unit)

    def enclose(bits: int) -> Enclosure:
        low, high = _enclosure(number, bits)
        return root(low, bits) if low == high else (root(max(low, mpq(0)), bits)[0], root(high, bits)[1])

    return Real(enclose)


def rounded(number: Exact) -> float:
    """The nearest float64, ties to even."""
    if not isinstance(number, Real):
        try:
            return int(number.numerator) / int(number.denominator)
        except OverflowError:
            return math.inf if number > 0 else -math.inf
    bits = FIRST_BITS
    while True:
        low, high = map(rounded, number.enclose(bits))
        if low == high:
            return high
        if bits > _TIE_BITS and math.nextafter(low, high) == high:
            return low + high if math.isinf(low) or math.isinf(high) else rounded((mpq(low) + mpq(high)) / 2)
        bits *= 4


def rationals(values: NDArray[Any]) -> NDArray[Any]:
    """An array of the exact values."""
    result = np.empty(len(values), object)
    result[:] = list(map(mpq if values.dtype == np.float64 else rational, values.tolist()))
    return result
