"""Real numbers known through enclosures, and the one rounding to float64."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gmpy2 import is_square, isqrt, mpq, mpz
from numpy.typing import NDArray

type Rational = Any  # gmpy2.mpq
type Enclosure = tuple[Rational, Rational]

FIRST_BITS = 80
#: Logarithms and powers can cancel to a rational, which no enclosure shows. One that still holds the
#: midpoint of two floats at this precision, ten times the whole float64 range, is taken to be that midpoint.
_TIE_BITS = 20_000


def _operators(operation: Callable[[Any, Any], Any]) -> tuple[Callable[[Real, Any], Real], ...]:
    """The operation, and its reflection. Its extremes lie at the ends of the operands' enclosures."""

    def apply(left: Any, right: Any) -> Real:
        if not isinstance(left, _NUMBERS) or not isinstance(right, _NUMBERS):
            return NotImplemented  # type: ignore[no-any-return]

        def enclose(bits: int) -> Enclosure:
            seconds = _ends(right, bits)
            while operation is operator.truediv and seconds[0] <= 0 <= seconds[-1]:
                if bits > _TIE_BITS or seconds[0] == seconds[-1]:
                    raise ZeroDivisionError("division by zero")
                seconds = _ends(right, bits := bits * 4)
            ends = sorted([operation(first, second) for first in _ends(left, bits) for second in seconds])
            return ends[0], ends[-1]

        return Real(enclose)

    return apply, lambda self, other: apply(other, self)


class Real:
    """A number that gives, for any count of bits, two rationals that close around it."""

    def __init__(self, enclose: Callable[[int], Enclosure]) -> None:
        self._enclose, self._bits = enclose, 0

    def enclose(self, bits: int) -> Enclosure:
        if bits != self._bits:
            self._latest, self._bits = self._enclose(bits), bits
        return self._latest

    __add__, __radd__ = _operators(operator.add)
    __sub__, __rsub__ = _operators(operator.sub)
    __mul__, __rmul__ = _operators(operator.mul)
    __truediv__, __rtruediv__ = _operators(operator.truediv)

    def __neg__(self) -> Real:
        return self * -1

    def __abs__(self) -> Real:
        return sqrt(self * self)

    def __pow__(self, exponent: int) -> Exact:
        return math.prod([self] * exponent) if exponent >= 0 else 1 / self**-exponent

    def __bool__(self) -> bool:
        """False only if it is known to be exactly zero."""
        return any(self.enclose(FIRST_BITS))


_NUMBERS = (Real, mpq, int, float, mpz, np.number)
type Exact = Real | Rational


def _enclosure(number: Exact, bits: int) -> Enclosure:
    return number.enclose(bits) if isinstance(number, Real) else (number, number)


def _ends(number: Any, bits: int) -> Sequence[Rational]:
    return number.enclose(bits) if isinstance(number, Real) else (rational(number),)


def settled(number: Any) -> Rational:
    """The value of a number that is rational, though it may not have been worked out yet."""
    if not isinstance(number, Real):
        return rational(number)
    low, high = number.enclose(FIRST_BITS)
    if low != high:
        raise TypeError("This number is known only within bounds, and a rational one is needed here.")
    return low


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
    if type(number) is mpq:
        return number
    if type(number) in (int, float):
        return mpq(number)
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
