"""Rows of numbers at any precision: rationals while that is exact, then MPFR floats with a bound on their error.

The precision is that of gmpy2's current context, whose every operation is correctly rounded.
"""

from __future__ import annotations

from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq
from numpy.typing import NDArray

from .real import Enclosure, Rational

_log, _sqrt, _floats = (np.frompyfunc(function, 1, 1) for function in (gmpy2.log, gmpy2.sqrt, mpfr))


def _unit() -> Any:
    """Four times the relative error of one operation."""
    return gmpy2.exp2(2 - gmpy2.get_context().precision)


class Balls:
    """Each true value is within `radius` of `middle`. Without a radius, the rows are exact rationals.

    Divisors, and the arguments of `log` and `power`, must be exact.
    """

    __slots__ = ("middle", "radius")

    def __init__(self, middle: Any, radius: Any = None) -> None:
        self.middle, self.radius = middle, radius

    @staticmethod
    def _rounded(middle: NDArray[Any], inherited: Any) -> Balls:
        return Balls(middle, inherited + abs(middle) * _unit())

    def __add__(self, other: Balls | Rational) -> Balls:
        other = _balls(other)
        middle = self.middle + other.middle
        if self.radius is None:
            return Balls(middle) if other.radius is None else self._rounded(middle, other.radius)
        return self._rounded(middle, self.radius if other.radius is None else self.radius + other.radius)

    def __neg__(self) -> Balls:
        return Balls(-self.middle, self.radius)

    def __sub__(self, other: Balls | Rational) -> Balls:
        return self + -other

    def __abs__(self) -> Balls:
        return Balls(abs(self.middle), self.radius)

    def __mul__(self, other: Balls | Rational) -> Balls:
        a, b = (_balls(other), self) if self.radius is None else (self, _balls(other))
        if a.radius is None:
            return Balls(a.middle * b.middle)
        inherited = a.radius * abs(b.middle)
        if b.radius is not None:
            inherited += (abs(a.middle) + a.radius) * b.radius
        return self._rounded(a.middle * b.middle, inherited)

    def __truediv__(self, other: Balls | Rational) -> Balls:
        divisor = _balls(other)._exact()
        return Balls(self.middle / divisor) if self.radius is None else self * Balls(1 / divisor)

    def square(self) -> Balls:
        return self * self

    def log(self) -> Balls:
        # Rounding the argument moves the logarithm by less than one unit.
        return self._rounded(_log(self._exact()), _unit())

    def power(self, exponent: Rational) -> Balls:
        """For positive rows, and an exponent whose denominator is a power of two."""
        if exponent.denominator == 1 and abs(exponent) <= 8:
            return Balls(self._exact() ** int(exponent))
        if exponent.denominator == 2:
            middle = _sqrt(self._exact()) ** int(exponent.numerator)
        else:
            middle = _floats(self._exact()) ** mpfr(exponent, exponent.numerator.bit_length() + 2)
        return Balls(middle, middle * (_unit() * (1 + abs(exponent))))

    def _exact(self) -> Any:
        if self.radius is not None:
            raise TypeError("This operation needs exact rows.")
        return self.middle

    def total(self, fractions: bool) -> Enclosure:
        """With `fractions`, exact rows are summed exactly, which can take quadratic time."""
        if self.radius is None and fractions:
            exact = self.middle.sum()
            return exact, exact
        middle = _floats(self.middle) if self.radius is None else self.middle
        inherited = abs(middle).sum() * _unit() if self.radius is None else self.radius.sum()
        total = gmpy2.fsum(middle)
        # Doubling covers the rounding of the radii themselves.
        centre, radius = mpq(total), 2 * mpq(inherited + abs(total) * _unit())
        return centre - radius, centre + radius


def _balls(value: Balls | Rational) -> Balls:
    return value if isinstance(value, Balls) else Balls(mpq(value))
