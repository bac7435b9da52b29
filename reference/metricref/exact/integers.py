"""A block of numbers as Python integers. It has the operations of `Limbs`, and is faster for a few rows."""

import operator
from typing import Any

from gmpy2 import mpq
from numpy.typing import NDArray

from .real import Rational

FEW_ROWS = 32


class Integers:
    """Row i is wholes[i] / 2**shift."""

    __slots__ = ("shift", "wholes")

    def __init__(self, wholes: list[int], shift: int) -> None:
        self.wholes, self.shift = wholes, shift

    @classmethod
    def cut(cls, values: NDArray[Any]) -> Integers:
        if values.dtype.kind in "iu":
            return cls(values.tolist(), 0)
        ratios = [value.as_integer_ratio() for value in values.tolist()]
        bits = max([below for _, below in ratios]).bit_length()
        return cls([above << bits - below.bit_length() for above, below in ratios], bits - 1)

    @classmethod
    def constant(cls, whole: int, shift: int, rows: int) -> Integers:
        return cls([whole] * rows, shift)

    def _at(self, shift: int) -> list[int]:
        return self.wholes if shift == self.shift else [whole << shift - self.shift for whole in self.wholes]

    def __add__(self, other: Integers, operation: Any = operator.add) -> Integers:
        shift = max(self.shift, other.shift)
        return Integers(list(map(operation, self._at(shift), other._at(shift), strict=True)), shift)

    def __sub__(self, other: Integers) -> Integers:
        return self.__add__(other, operator.sub)

    def __mul__(self, other: Integers) -> Integers:
        return Integers(list(map(operator.mul, self.wholes, other.wholes, strict=True)), self.shift + other.shift)

    def __neg__(self) -> Integers:
        return Integers(list(map(operator.neg, self.wholes)), self.shift)

    def __abs__(self) -> Integers:
        return Integers(list(map(abs, self.wholes)), self.shift)

    def total(self) -> Rational:
        return mpq(sum(self.wholes), 1 << self.shift)

    def dot(self, other: Integers) -> Rational:
        return mpq(sum(map(operator.mul, self.wholes, other.wholes, strict=True)), 1 << self.shift + other.shift)
