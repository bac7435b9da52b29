"""Exact vectors. They are lazy and worked out a block at a time, so memory does not grow with the rows.

A polynomial is summed without error, as `Limbs` or `Integers`. Anything else is enclosed, as `Pairs` or `Balls`.
"""

import operator
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from ..dispatch import Numbers
from .balls import LARGEST_EXACT_POWER
from .integers import FEW_ROWS, Integers
from .limbs import BLOCK_ROWS, Limbs
from .order import distances, widened
from .real import Exact, Rational, rational, rationals, rounded, settled
from .rowwise import Lift, Pick, enclosed_total

#: `Integers` or `Limbs`. Vectors of one length have the same kind.
type Block = Any

_LOG = operator.methodcaller("log")
_HALF = mpq(1, 2)


def _comparison(holds: Callable[[Any, Any], Any]) -> Callable[[Vector, Any], Any]:
    def compare(self: Vector, other: Any) -> Any:
        other = self.lift(other)
        if isinstance(self, _Column) and (number := other.as_float()) is not None:
            return holds(widened(self.values), number)
        return holds(self.rationals(), other.rationals())

    return compare


class Vector(Numbers):
    """An operation on one or two other vectors. `Vector.of` gives the first ones."""

    #: Vectors with equal keys hold the same numbers.
    key: Hashable
    is_polynomial: bool = True
    #: The rows outside which it is known to be zero.
    nonzero: NDArray[Any] | None = None
    _operation: Any = None
    _latest_start = -1

    def __init__(self, operation: Any, *operands: Vector, is_polynomial: bool = True) -> None:
        first, last = operands[0], operands[-1]
        self._operation = operation
        self._operands: tuple[Vector, ...] = operands
        self.rows: int = first.rows
        self.key = operation, first.key, last.key
        self.is_polynomial = is_polynomial and first.is_polynomial and last.is_polynomial
        self.nonzero = first.nonzero if last.nonzero is None else last.nonzero

    @staticmethod
    def of(values: NDArray[Any], nonzero: NDArray[Any] | None = None) -> Vector:
        """`nonzero` promises that whatever is summed of these values is zero in the other rows."""
        return _Column(values, nonzero)

    def lift(self, other: Any) -> Vector:
        if isinstance(other, Vector):
            return other
        return _Column(other) if isinstance(other, np.ndarray) and other.ndim else self.filled(other)

    def filled(self, value: Any) -> Vector:
        """A constant vector of the same length."""
        return _Constant(settled(value), self.rows)

    def __add__(self, other: Any) -> Vector:
        return Vector(operator.add, self, self.lift(other))

    def __sub__(self, other: Any) -> Vector:
        right = self.lift(other)
        if self._operation is right._operation is _LOG:
            # One logarithm is cheaper than two, and nothing cancels.
            return (self._operands[0] / right._operands[0]).log()
        return Vector(operator.sub, self, right)

    def __mul__(self, other: Any) -> Vector:
        return Vector(operator.mul, self, self.lift(other))

    def __truediv__(self, other: Any) -> Vector:
        return Vector(operator.truediv, self, self.lift(other), is_polynomial=False)

    __radd__, __rmul__ = __add__, __mul__
    __eq__, __ne__, __lt__ = map(_comparison, (operator.eq, operator.ne, operator.lt))
    __le__, __gt__, __ge__ = map(_comparison, (operator.le, operator.gt, operator.ge))

    def __neg__(self) -> Vector:
        return Vector(operator.neg, self)

    def __abs__(self) -> Vector:
        return Vector(abs, self._operands[0] if self._operation is operator.neg else self)

    def __pow__(self, exponent: Any) -> Vector:
        if exponent % 1 or not 1 <= exponent <= LARGEST_EXACT_POWER:
            return _Power(self, rational(exponent))
        return self if exponent == 1 else Vector(operator.mul, self, self if exponent == 2 else self ** (exponent - 1))

    def sqrt(self) -> Vector:
        return _Power(self, _HALF)

    def log(self) -> Vector:
        return Vector(_LOG, self, is_polynomial=False)

    def log1p(self) -> Vector:
        return (self + 1).log()

    def at_least(self, other: Any) -> Vector:
        if type(other) is not int or other:
            floor = self.lift(other)
            return floor + (self - floor).at_least(0)
        return (self + abs(self)) * _Constant(_HALF, self.rows)

    def at_most(self, other: Any) -> Vector:
        return -(-self).at_least(-self.lift(other))

    def where(self, keep: NDArray[Any], otherwise: Any) -> Vector:
        kept, other = np.count_nonzero(keep), self.lift(otherwise)
        if kept == np.size(keep):
            return self
        return _Choice(keep, self, other) if kept else other

    def as_float(self) -> float | None:
        """Its one value, if it is a constant that a float holds."""
        return None

    def block(self, start: int) -> Block:
        if self._latest_start != start:
            self._latest, self._latest_start = self._work_out(start), start
        return self._latest

    def _work_out(self, start: int) -> Block:
        return self._operation(*[operand.block(start) for operand in self._operands])

    def block_total(self, start: int, weights: Block | None) -> Rational:
        """It spares the rows of the last operation where it can: a product's total is one matrix product of digits."""
        operation = self._operation
        if operation is operator.add:
            left, right = self._operands
            return left.block_total(start, weights) + right.block_total(start, weights)
        if operation is operator.neg:
            return -self._operands[0].block_total(start, weights)
        if operation is operator.mul:
            left, right = self._operands
            if isinstance(right, _Constant):
                return left.block_total(start, weights) * right.key
            if weights is None:
                return left.block(start).dot(right.block(start))
        if operation is abs and weights is None and self.rows > FEW_ROWS:
            signed = self._operands[0].block(start)
            return signed.dot(signed.signs())
        return self.block(start).total() if weights is None else weights.dot(self.block(start))

    def evaluate(self, pick: Pick, lift: Lift, known: dict[Hashable, Any]) -> Any:
        """The rows that `pick` takes, in the arithmetic of `lift`."""
        if (value := known.get(self.key)) is None:
            value = known[self.key] = self._evaluate(pick, lift, known)
        return value

    def _evaluate(self, pick: Pick, lift: Lift, known: dict[Hashable, Any]) -> Any:
        return self._operation(*[operand.evaluate(pick, lift, known) for operand in self._operands])

    def total(self, where: NDArray[Any] | None = None) -> Exact:
        """The enclosed sum. The terms need not be defined outside `where`."""
        if self.nonzero is not None:
            where = self.nonzero if where is None else where & self.nonzero
        rows = np.ones(self.rows, bool) if where is None else where
        return enclosed_total(lambda pick, lift: self.evaluate(pick, lift, {}), rows)

    def mean(self) -> Exact:
        if not self.is_polynomial:
            return self.total() / self.rows
        return (self.block_total(0, None) if self.rows <= BLOCK_ROWS else totals(self)[0]) / self.rows

    def __getitem__(self, rows: slice) -> Vector:
        raise TypeError("Only a vector of given values can be sliced. Slice it before any arithmetic.")

    def at(self, row: int) -> Rational:
        """This and what follows need rows that are rational, and so no logarithm, root or `where`."""
        return self.evaluate(operator.itemgetter(row), rational, {})

    def rationals(self) -> Any:
        return self.evaluate(np.asarray, lambda given: rationals(given) if np.ndim(given) else given, {})

    def sort_keys(self) -> Any:
        if self._operation is abs and (difference := self._operands[0])._operation is operator.sub:
            left, right = difference._operands
            if isinstance(left, _Column) and isinstance(right, _Column):
                return distances(left.sort_keys(), right.sort_keys())
        return self.rationals()

    def max(self) -> Rational:
        return self.at(int(self.sort_keys().argmax()))


class _Column(Vector):
    def __init__(self, values: NDArray[Any], nonzero: NDArray[Any] | None = None) -> None:
        self.values, self.nonzero, self.rows, self.key = values, nonzero, len(values), object()

    def _work_out(self, start: int) -> Block:
        return (
            Integers.cut(self.values) if self.rows <= FEW_ROWS else Limbs.cut(self.values[start : start + BLOCK_ROWS])
        )

    def _evaluate(self, pick: Pick, lift: Lift, known: dict[Hashable, Any]) -> Any:
        return lift(pick(self.values))

    def __getitem__(self, rows: slice) -> Vector:
        return _Column(self.values[rows])

    def at_least(self, other: Any) -> Vector:
        floor = self.lift(other).as_float()
        return (
            super().at_least(other) if floor is None else _Column(np.maximum(widened(self.values), floor), self.nonzero)
        )

    def sort_keys(self) -> Any:
        return widened(self.values)


class _Constant(Vector):
    key: Rational

    def __init__(self, value: Rational, rows: int) -> None:
        # Binary digits hold only a fraction whose denominator is a power of two.
        self.key, self.rows, self.is_polynomial = value, rows, value.denominator.bit_count() == 1

    def as_float(self) -> float | None:
        return near if (near := rounded(self.key)) == self.key else None

    def _work_out(self, start: int) -> Block:
        kind = Integers if self.rows <= FEW_ROWS else Limbs
        shift = self.key.denominator.bit_length() - 1
        return kind.constant(int(self.key.numerator), shift, min(self.rows - start, BLOCK_ROWS))

    def _evaluate(self, pick: Pick, lift: Lift, known: dict[Hashable, Any]) -> Any:
        return lift(self.key)


class _Power(Vector):
    def __init__(self, base: Vector, exponent: Rational) -> None:
        super().__init__(exponent, base, is_polynomial=False)

    def _evaluate(self, pick: Pick, lift: Lift, known: dict[Hashable, Any]) -> Any:
        exponent, (base,) = self._operation, self._operands
        values = base.evaluate(pick, lift, known)
        one_lower = known.get((exponent - 1, base.key, base.key))
        return values.power(exponent) if one_lower is None else one_lower * values


class _Choice(Vector):
    def __init__(self, keep: NDArray[Any], chosen: Vector, otherwise: Vector) -> None:
        super().__init__(object(), chosen, otherwise, is_polynomial=False)
        self._keep = np.asarray(keep, bool)

    def _evaluate(self, pick: Pick, lift: Lift, known: dict[Hashable, Any]) -> Any:
        chosen, otherwise = (operand.evaluate(pick, lift, known) for operand in self._operands)
        return chosen.where(pick(self._keep), otherwise)


def totals(*vectors: Vector, weights: Vector | None = None) -> list[Rational]:
    """The sum of each polynomial, in one pass, so that what they share is computed once. The weights' sum is last."""
    sums: list[Rational] = []
    for start in range(0, vectors[0].rows, BLOCK_ROWS):
        block = None if weights is None else weights.block(start)
        parts = [vector.block_total(start, block) for vector in vectors]
        if block is not None:
            parts.append(block.total())
        sums = list(map(operator.add, sums, parts, strict=False)) if start else parts
    return sums
