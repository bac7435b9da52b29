"""Exact vectors. They are lazy and worked out a block at a time, so memory does not grow with the rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from .limbs import BLOCK_ROWS, Limbs
from .real import Rational


class Vector:
    def __init__(self, rows: int, compute: Callable[[int], Limbs]) -> None:
        self.rows = rows
        self._compute = compute
        self._latest: tuple[int, Limbs] | None = None

    @staticmethod
    def of(values: NDArray[Any]) -> Vector:
        return Vector(len(values), lambda start: Limbs.cut(values[start : start + BLOCK_ROWS]))

    def filled(self, value: Any) -> Vector:
        """A constant vector of the same length."""
        return Vector.of(np.broadcast_to(value, self.rows))

    def starts(self) -> range:
        return range(0, self.rows, BLOCK_ROWS)

    def block(self, start: int) -> Limbs:
        if self._latest is None or self._latest[0] != start:
            self._latest = start, self._compute(start)
        return self._latest[1]

    def block_total(self, start: int) -> Rational:
        return self.block(start).total()

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.rows, lambda start: self.block(start).plus(other.block(start)))

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.rows, lambda start: self.block(start).plus(other.block(start), np.subtract))

    def __mul__(self, other: Vector) -> Vector:
        return _Product(self, other)

    def __abs__(self) -> Vector:
        return Vector(self.rows, lambda start: self.block(start).masked(self.block(start).signs()))

    def positive_part(self) -> Vector:
        return Vector(self.rows, lambda start: self.block(start).masked(self.block(start).signs() > 0))


class _Product(Vector):
    """Its total is one matrix product of digits; the rows themselves are seldom needed."""

    def __init__(self, left: Vector, right: Vector) -> None:
        super().__init__(left.rows, lambda start: left.block(start).times(right.block(start)))
        self._left, self._right = left, right

    def block_total(self, start: int) -> Rational:
        return self._left.block(start).dot(self._right.block(start))


def totals(*vectors: Vector) -> list[Rational]:
    """The sum of each vector, in one pass, so that what they share is computed once."""
    sums = [mpq(0)] * len(vectors)
    for start in vectors[0].starts():
        sums = [total + vector.block_total(start) for total, vector in zip(sums, vectors, strict=True)]
    return sums
