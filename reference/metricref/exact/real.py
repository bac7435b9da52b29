"""Real numbers known through enclosures, and the one rounding to float64."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from gmpy2 import is_square, isqrt, mpq

Rational: TypeAlias = Any  # gmpy2.mpq
Enclosure: TypeAlias = tuple[Rational, Rational]


class Real:
    """A number that gives, for any count of bits, two rationals that close around it.

    If the number is rational, the two ends meet at some precision; so rounding always ends.
    """

    def __init__(self, enclose: Callable[[int], Enclosure]) -> None:
        self.enclose = enclose

    def __add__(self, other: Exact) -> Real:
        def enclose(bits: int) -> Enclosure:
            (a, b), (c, d) = self.enclose(bits), _enclosure(other, bits)
            return a + c, b + d

        return Real(enclose)

    def __mul__(self, factor: Rational) -> Real:
        def enclose(bits: int) -> Enclosure:
            ends = [end * factor for end in self.enclose(bits)]
            return min(ends), max(ends)

        return Real(enclose)

    def __truediv__(self, divisor: Rational) -> Real:
        return self.__mul__(1 / mpq(divisor))

    __radd__ = __add__
    __rmul__ = __mul__


Exact: TypeAlias = Real | Rational


def _enclosure(number: Exact, bits: int) -> Enclosure:
    return number.enclose(bits) if isinstance(number, Real) else (number, number)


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
    bits = 80
    while True:
        low, high = map(rounded, number.enclose(bits))
        if low == high:
            return high
        bits *= 4
