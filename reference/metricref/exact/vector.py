"""Exact vectors. They are lazy and worked out a block at a time, so memory does not grow with the rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from .integers import FEW_ROWS, Integers
from .limbs import BLOCK_ROWS, Limbs
from .real import Rational

#: `Integers` or `Limbs`. Vectors of one length have the same kind.
Block: TypeAlias = Any


class Vector:
    def __init__(self, rows: int, compute: Callable[[int], Block]) -> None:
        self.rows = rows
        self._compute = compute
        self._latest: tuple[int, Block] | None = None

    @staticmethod
    def of(values: NDArray[Any]) -> Vector:
        kind = Integers if len(values) <= FEW_ROWS else Limbs
        return Vector(len(values), lambda start: kind.cut(values[start : start + BLOCK_ROWS]))

    def filled(self, value: Any) -> Vector:
        """A constant vector of the same length."""
        return Vector.of(np.broadcast_to(value, self.rows))

    def starts(self) -> range:
        return range(0, self.rows, BLOCK_ROWS)

    def block(self, start: int) -> Block:
        if self._latest is None or self._latest[0] != start:
            self._latest = start, self._compute(start)
        return self._latest[1]

    def block_total(self, start: int) -> Rational:
        return self.block(start).total()

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.rows, lambda start: self.block(start).minus(other.block(start)))

    def __neg__(self) -> Vector:
        return self.filled(0) - self

    def __add__(self, other: Vector) -> Vector:
        return self - -other

    def __mul__(self, other: Vector) -> Vector:
        return _Product(self, other)

    def __pow__(self, exponent: int) -> Vector:
        if exponent < 1 or exponent % 1:
            raise ValueError(f"An exact vector has only whole powers from 1 up, not {exponent}. Use `mean_of`.")
        return self if exponent == 1 else self * self ** (exponent - 1)

    def __abs__(self) -> Vector:
        return self * Vector(self.rows, lambda start: self.block(start).signs())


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
