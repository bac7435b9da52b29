"""Rows of numbers as the sum of two floats, with a bound on their error: the fast first pass of a sum.

It has the operations of `Balls`, at about 100 bits. Underflow goes into the bound. Overflow, the logarithm of a
negative number, or a divisor too uncertain to use leaves an infinity or a NaN, and then `total` gives no enclosure.
"""

import math
from functools import cache, lru_cache
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from .errorfree import halves, ordered_sum, two_product, two_sum
from .order import widened
from .real import Enclosure, Rational, rational

#: With u = 2**-53, no arithmetic operation below loses more than 16u² of its operands' size. This is 64u².
_UNIT = 2.0**-100
#: More than underflow can take from one operation. It is normal itself, as subnormals are slow.
_TINY = 2.0**-900
_TABLE_STEPS = 2048


class Pairs:
    """Each true value is within `radius` of high + low, and |low| ≤ u|high|. None stands for zeros."""

    __slots__ = ("high", "low", "radius")

    def __init__(self, high: Any, low: Any = None, radius: Any = None) -> None:
        self.high, self.low, self.radius = high, low, radius

    @staticmethod
    def of(values: NDArray[Any] | Rational) -> Pairs:
        if not isinstance(values, np.ndarray):
            return _constant(values)
        values = widened(values)
        if values.dtype == np.float64:
            return Pairs(values)
        high = values.astype(np.float64)
        pairs = zip(values.tolist(), high.tolist(), strict=True)
        low = [value - int(near) if isinstance(value, int) else rational(value) - mpq(near) for value, near in pairs]
        return Pairs(high, np.array(low, np.float64), abs(high) * _UNIT + _TINY)

    def __add__(self, other: Pairs | Rational) -> Pairs:
        other = _pairs(other)
        high, low = two_sum(self.high, other.high)
        if self.low is None and other.low is None:
            return Pairs(high, low)
        lost = (abs(self.high) + abs(other.high)) * _UNIT
        return Pairs(*two_sum(high, _sum(low, self.low, other.low)), _sum(lost, self.radius, other.radius))

    def __neg__(self) -> Pairs:
        return Pairs(-self.high, _times(self.low, -1.0), self.radius)

    def __sub__(self, other: Pairs | Rational) -> Pairs:
        return self + -other

    def __abs__(self) -> Pairs:
        return Pairs(abs(self.high), None if self.low is None else self.low * np.sign(self.high), self.radius)

    def __mul__(self, other: Pairs | Rational) -> Pairs:
        other = _pairs(other)
        high, low = two_product(self.high, other.high)
        low = _sum(low, _times(self.low, other.high), _times(other.low, self.high))
        radius = abs(high) * _UNIT + _TINY
        if self.radius is not None:
            radius += self.radius * _sum(abs(other.high), other.radius)
        if other.radius is not None:
            radius += other.radius * abs(self.high)
        return Pairs(*ordered_sum(high, low), radius)

    def __truediv__(self, other: Pairs | Rational) -> Pairs:
        other = _pairs(other)
        high = self.high / other.high
        product, error = two_product(high, other.high)
        rest = _sum(self.high - product - error, self.low, None if other.low is None else -high * other.low)
        size = abs(high)
        inherited = _sum(_TINY, self.radius, _times(other.radius, size)) / other._least_size()
        return Pairs(*ordered_sum(high, rest / other.high), inherited + (size * _UNIT + _TINY))

    def square(self) -> Pairs:
        return self * self

    def log(self) -> Pairs:
        """log(high) = e·log(2) - log(r) + log(1 + z), with r from a table and |z| ≤ 2**-12."""
        fraction, e = np.frexp(self.high)
        e = e.astype(float)
        steps = np.rint(_TABLE_STEPS / fraction)
        r = steps / _TABLE_STEPS
        upper, lower = halves(fraction)
        z = (upper * r - 1) + lower * r  # Exact: r has 12 bits, and z has 52.
        leading, trailing = _log_table()
        place = steps.astype(np.intp) - _TABLE_STEPS
        whole = e * leading[-1] - leading.take(place, mode="clip")  # Exact: multiples of 2**-42.
        upper, lower = halves(z)
        cube = z * z * z
        series = cube * (1 / 3 - z * (1 / 4 - z * (1 / 5 - z * (1 / 6 - z / 7)))) - lower * (upper + z) / 2
        high, first = two_sum(whole, z)
        high, second = two_sum(high, upper * upper / -2)
        low = first + second + series + (e * trailing[-1] - trailing.take(place, mode="clip"))
        if self.low is not None:
            low += self.low / self.high
        # The trailing parts, of size 2**-43·(|e| + 1), and the series, of size |z|³/3, are rounded under ten times.
        radius = (abs(e) + 1) * (whole != 0) * 2.0**-92 + abs(cube) * 2.0**-50 + _UNIT
        if np.count_nonzero(negative := fraction < 0):
            radius = np.where(negative, np.inf, radius)
        if self.radius is not None:
            radius += self.radius / self._least_size()
        return Pairs(*two_sum(high, low), radius)

    def power(self, exponent: Rational) -> Pairs:
        """A guess, and the correction that the guess's own logarithm calls for; so the guess need not be trusted."""
        wanted = self.log() * exponent
        guess = np.exp(wanted.high)
        gap = wanted - Pairs(guess).log()
        size = abs(gap.high)
        radius = np.where(size + gap.radius < 2.0**-30, guess * (2 * gap.radius + size * 2.0**-50), np.inf)
        power = Pairs(*ordered_sum(guess, guess * gap.high * (1 + gap.high / 2)), radius + _TINY)
        has_zeros = exponent > 0 and self.radius is None and not self.high.all()
        return power.where(self.high != 0, self) if has_zeros else power

    def where(self, keep: NDArray[Any], otherwise: Pairs) -> Pairs:
        parts = (self.high, otherwise.high), (self.low, otherwise.low), (self.radius, otherwise.radius)
        return Pairs(*(None if a is b is None else np.where(keep, _or_zero(a), _or_zero(b)) for a, b in parts))

    def _least_size(self) -> Any:
        return abs(self.high) if self.radius is None else np.maximum(abs(self.high) - 2 * self.radius, 0)

    def total(self) -> Enclosure | None:
        count = len(self.high)
        # Rounded to this grid, the leading parts add up without error.
        largest_sum = float(abs(self.high).max()) * count
        grid = np.ldexp(2.0, math.frexp(largest_sum)[1])
        leading = (self.high + grid) - grid
        rest = _sum(self.high - leading, self.low)
        lost = abs(rest).sum() * (count * 2.0**-53) + (0 if self.radius is None else self.radius.sum())
        parts = float(leading.sum()), float(rest.sum()), float(lost)
        if not math.isfinite(sum(parts) + largest_sum):
            return None
        # Doubling covers the rounding of the radii themselves.
        centre, radius = mpq(parts[0]) + mpq(parts[1]), 2 * mpq(parts[2])
        return centre - radius, centre + radius


def _pairs(value: Pairs | Rational) -> Pairs:
    return value if isinstance(value, Pairs) else _constant(value)


@lru_cache(64)
def _constant(value: Rational) -> Pairs:
    pair = Pairs.of(np.array([value], object))
    return Pairs(pair.high[0]) if mpq(pair.high[0]) == value else pair


def _sum(first: Any, *others: Any) -> Any:
    for other in others:
        if other is not None:
            first = first + other
    return first


def _or_zero(part: Any) -> Any:
    return 0.0 if part is None else part


def _times(part: Any, factor: Any) -> Any:
    return None if part is None else part * factor


@cache
def _log_table() -> tuple[NDArray[Any], NDArray[Any]]:
    """log(r) for r from 1 to 2, as a multiple of 2**-42 and the rest."""
    with gmpy2.context(precision=120):
        logs = [gmpy2.log(1 + step / _TABLE_STEPS) for step in range(_TABLE_STEPS + 1)]
        leading = [gmpy2.rint(value * 2**42) / 2**42 for value in logs]
        return np.array(leading, float), np.array([a - b for a, b in zip(logs, leading, strict=True)], float)
