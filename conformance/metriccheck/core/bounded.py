"""Running error analysis. A textbook formula written over `Bounded` yields its own allowance."""

from typing import Any

import numpy as np

from metricref.dispatch import Numbers

#: Values are carried in extended precision where the platform has it; its rounding joins the allowance.
WIDE = np.longdouble
OWN_ROUNDOFF = float(np.finfo(WIDE).eps) / 2
ROUNDOFF = {"float64": 2.0**-53, "float32": 2.0**-24, "float16": 2.0**-11}
#: Library logarithms and powers are accurate to a few units, not correctly rounded.
_FUNCTION_ROUNDINGS = 4
_ZERO = WIDE(0)

type Operand = "Bounded | float | Any"


class Bounded(Numbers):
    """A value, and a radius within which any evaluation with unit roundoff `u` must land."""

    __slots__ = ("radius", "u", "value")

    def __init__(self, value: Any, radius: Any, u: float) -> None:
        self.value, self.radius, self.u = value, radius, u

    @classmethod
    def given(cls, values: Any, u: float, input_roundoff: float | None = None) -> Bounded:
        """Inputs, each of which may be rounded once."""
        wide = np.asarray(values, dtype=WIDE)
        return cls(wide, abs(wide) * (u if input_roundoff is None else input_roundoff), u)

    def lift(self, other: Operand) -> Bounded:
        return other if isinstance(other, Bounded) else Bounded(other, _ZERO, self.u)

    def _rounded(self, value: Any, radius: Any, other: Bounded | None = None, roundings: int = 1) -> Bounded:
        u = self.u if other is None or self.u < other.u else other.u
        return Bounded(value, radius + (abs(value) + radius) * (u * roundings), u)

    def __add__(self, other: Operand) -> Bounded:
        other = self.lift(other)
        return self._rounded(self.value + other.value, self.radius + other.radius, other)

    def __sub__(self, other: Operand) -> Bounded:
        other = self.lift(other)
        return self._rounded(self.value - other.value, self.radius + other.radius, other)

    def __mul__(self, other: Operand) -> Bounded:
        other = self.lift(other)
        radius = abs(self.value) * other.radius + (abs(other.value) + other.radius) * self.radius
        return self._rounded(self.value * other.value, radius, other)

    def __truediv__(self, other: Operand) -> Bounded:
        if type(other) is int and other > 0:
            # Every mean divides by a count, which has no radius to carry.
            return self._rounded(self.value / other, self.radius / other)
        other = self.lift(other)
        value = self.value / other.value
        smallest = np.maximum(abs(other.value) - other.radius, _ZERO)
        return self._rounded(value, (self.radius + abs(value) * other.radius) / smallest, other)

    def __eq__(self, other: Operand) -> Any:
        """Of the values alone, so it is for numbers that every implementation holds exactly, such as a zero input."""
        return self.value == (other.value if isinstance(other, Bounded) else other)

    def __ne__(self, other: Operand) -> Any:
        return np.logical_not(self == other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Bounded:
        return Bounded(-self.value, self.radius, self.u)

    def __abs__(self) -> Bounded:
        return Bounded(abs(self.value), self.radius, self.u)

    def __pow__(self, power: Operand) -> Bounded:
        power = power.value if isinstance(power, Bounded) else power
        if power == 2:
            return self * self
        size = abs(self.value)
        ends = abs((size + self.radius) ** power - np.maximum(size - self.radius, _ZERO) ** power)
        value = self.value**power
        # The exponent is rounded too, which matters in proportion to the logarithm.
        exponent_error = np.where(size > 0, abs(value * power * np.log(size)) * self.u, _ZERO)
        return self._rounded(value, ends + exponent_error, roundings=_FUNCTION_ROUNDINGS)

    def __getitem__(self, index: Any) -> Bounded:
        return Bounded(self.value[index], np.broadcast_to(self.radius, np.shape(self.value))[index], self.u)

    def __len__(self) -> int:
        return len(self.value)

    def sqrt(self) -> Bounded:
        root = np.sqrt(self.value)
        return self._rounded(root, np.fmin(np.sqrt(self.radius), self.radius / root))

    def log(self) -> Bounded:
        radius = -np.log1p(-np.minimum(self.radius / abs(self.value), 1))
        return self._rounded(np.log(self.value), radius, roundings=_FUNCTION_ROUNDINGS)

    def log1p(self) -> Bounded:
        """Allowed the error of log(1 + x), as textbooks write it."""
        return Bounded(np.log1p(self.value), (self + 1).log().radius, self.u)

    def exp(self) -> Bounded:
        value = np.exp(self.value)
        return self._rounded(value, value * np.expm1(self.radius), roundings=_FUNCTION_ROUNDINGS)

    def at_least(self, other: Operand) -> Bounded:
        other = self.lift(other)
        value = np.maximum(self.value, other.value)
        # The side that is clearly smaller has no say in the error.
        radius = np.maximum(self.radius - (value - self.value), other.radius - (value - other.value))
        return Bounded(value, np.where(np.isnan(radius), self.radius, radius), self.u)

    def at_most(self, other: Operand) -> Bounded:
        return -(-self).at_least(-self.lift(other))

    def where(self, keep: Any, otherwise: Operand) -> Bounded:
        other = self.lift(otherwise)
        return Bounded(np.where(keep, self.value, other.value), np.where(keep, self.radius, other.radius), self.u)

    def filled(self, constant: Operand) -> Bounded:
        """One number stands for every row, as it broadcasts."""
        return self.lift(constant)

    def sum(self, axis: int | None = 0, terms: int | None = None) -> Bounded:
        """Valid for any order of summation, with four roundings to spare for the steps around it."""
        if terms is None:
            terms = self.value.size if axis is None else self.value.shape[axis]
        growth = np.expm1(WIDE((terms + 4) * self.u))
        radius = (self.radius + (abs(self.value) + self.radius) * growth).sum(axis)
        return Bounded(self.value.sum(axis), radius, self.u)

    def dot(self, other: Operand) -> Bounded:
        return (self * other).sum()

    def mean(self, axis: int | None = 0) -> Bounded:
        terms: int = self.value.size if axis is None else self.value.shape[axis]
        return self.sum(axis) / terms

    def max(self, axis: int = 0) -> Bounded:
        largest = self.value.max(axis, keepdims=True)
        return Bounded(largest.squeeze(axis), (self.radius - (largest - self.value)).max(axis), self.u)

    def cumsum(self) -> Bounded:
        growth = np.expm1(np.arange(1, len(self) + 1, dtype=WIDE) * self.u)
        carried = np.cumsum(np.broadcast_to(self.radius, self.value.shape))
        return Bounded(np.cumsum(self.value), carried + (np.cumsum(abs(self.value)) + carried) * growth, self.u)

    def sorted(self) -> Bounded:
        """Along the last axis. Errors may change the order, but the k-th value stays between the k-th ends."""
        middle, low, high = (np.sort(self.value + side * self.radius if side else self.value) for side in (0, -1, 1))
        return Bounded(middle, np.maximum(high - middle, middle - low), self.u)

    def or_zero(self) -> Bounded:
        """0/0 as 0."""
        return self.where(~np.isnan(self.value), 0)

    def unknown(self) -> Bounded:
        """For input on which right implementations may give any value."""
        return Bounded(self.value, self.radius + np.inf, self.u)


def stack(items: list[Bounded]) -> Bounded:
    return Bounded(np.array([item.value for item in items]), np.array([item.radius for item in items]), items[0].u)
