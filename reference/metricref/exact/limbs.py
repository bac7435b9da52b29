"""A block of numbers cut into digits so short that float64 adds and multiplies them without error."""

import math
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from .real import Rational

BITS = 19
BASE = float(2**BITS)
#: Digits stay within 2 * BASE, so a dot product of this many rows stays within 2**53.
BLOCK_ROWS = 2 ** (53 - 2 * (BITS + 1))
_WIDEST_CUT = 48


class Limbs:
    """Row i is the sum over j of digits[j, i] * BASE ** (low + j). No digit exceeds `bound`."""

    __slots__ = ("bound", "digits", "low")

    def __init__(self, digits: NDArray[Any], low: int, bound: float = BASE) -> None:
        self.digits, self.low, self.bound = digits, low, bound

    @classmethod
    def cut(cls, values: NDArray[Any]) -> Limbs:
        if values.dtype.kind == "f":
            return cls._cut_floats(values)
        if values.dtype.kind == "O":
            return cls._cut_objects(values)
        if values.dtype.itemsize < 8:
            return cls._cut_floats(values.astype(np.float64), whole=True)
        lower = values & values.dtype.type(2**32 - 1)
        upper = cls._cut_floats((values - lower).astype(np.float64), whole=True)
        return upper + cls._cut_floats(lower.astype(np.float64), whole=True)

    @classmethod
    def _cut_objects(cls, values: NDArray[Any]) -> Limbs:
        """Python integers of any size, mixed with floats."""
        leading = values.astype(np.float64)
        pairs = zip(values, leading, strict=True)
        rest = np.array([v - int(f) if isinstance(v, int) else 0 for v, f in pairs], dtype=object)
        limbs = cls._cut_floats(leading)
        return limbs + cls._cut_objects(rest) if rest.any() else limbs

    @classmethod
    def _cut_floats(cls, values: NDArray[Any], whole: bool = False) -> Limbs:
        precision = np.finfo(values.dtype).nmant + 1
        if values.dtype.itemsize < 8:
            values = values.astype(np.float64)
        smallest, largest = values.min(), values.max()
        if smallest <= 0:
            sizes = np.abs(values)
            smallest, largest = sizes.min(), max(largest, -smallest)
        if not largest:
            return cls(np.zeros((1, len(values))), 0)
        frexp: Any = math.frexp if values.dtype.itemsize == 8 else np.frexp
        top = (int(frexp(largest)[1]) - 1) // BITS
        smallest = smallest or sizes[sizes > 0].min()
        low = 0 if whole else (int(frexp(smallest)[1]) - precision) // BITS
        if top - low >= _WIDEST_CUT:
            # One scale cannot serve both ends without underflow.
            large = np.where(np.frexp(values)[1] > (top + low) // 2 * BITS, values, 0)
            return cls._cut_floats(large) + cls._cut_floats(values - large)
        digits = np.empty((top - low + 1, len(values)), values.dtype)
        rest = digits[0]
        if abs(top) < _WIDEST_CUT:
            np.multiply(values, BASE**-top, out=rest)
        else:
            np.ldexp(values, -top * BITS, out=rest)
        for digit in digits[:0:-1]:
            rest -= np.rint(rest, out=digit)
            rest *= BASE
        return cls(digits.astype(np.float64, copy=False), low)

    @classmethod
    def constant(cls, whole: int, shift: int, rows: int) -> Limbs:
        """whole / 2**shift in every row."""
        size = abs(whole) << -shift % BITS
        digits = np.array([(size >> place) % 2**BITS for place in range(0, size.bit_length() or 1, BITS)], float)
        return cls((-digits if whole < 0 else digits)[:, None].repeat(rows, axis=1), -shift // BITS)

    def __add__(self, other: Limbs, operation: np.ufunc = np.add) -> Limbs:
        bound = self.bound + other.bound
        if self.low == other.low and len(self.digits) == len(other.digits):
            return Limbs(operation(self.digits, other.digits), self.low, bound)._carried()
        low = min(self.low, other.low)
        high = max(self.low + len(self.digits), other.low + len(other.digits))
        digits = np.zeros((high - low, self.digits.shape[1]))
        digits[self.low - low :][: len(self.digits)] = self.digits
        overlap = digits[other.low - low :][: len(other.digits)]
        operation(overlap, other.digits, out=overlap)
        return Limbs(digits, low, bound)._carried()

    def __mul__(self, other: Limbs) -> Limbs:
        short, long = sorted((self.digits, other.digits), key=len)
        digits = short[0] * long
        if len(short) > 1:
            digits = np.concatenate([digits, np.zeros_like(short[1:])])
        for place, digit in enumerate(short[1:], 1):
            digits[place : place + len(long)] += digit * long
        return Limbs(digits, self.low + other.low, self.bound * other.bound * len(short))._carried()

    def __sub__(self, other: Limbs) -> Limbs:
        return self.__add__(other, np.subtract)

    def __neg__(self) -> Limbs:
        return Limbs(-self.digits, self.low, self.bound)

    def __abs__(self) -> Limbs:
        return self * self.signs()

    def _carried(self) -> Limbs:
        digits, bound = self.digits, self.bound
        while bound > 2 * BASE:
            carry = np.trunc(digits / BASE)
            digits = np.concatenate([digits - carry * BASE, np.zeros_like(digits[:1])])
            digits[1:] += carry
            bound = BASE + bound / BASE
        return Limbs(digits, self.low, bound)

    def signs(self) -> Limbs:
        leading = self.digits[-1].copy()
        for count, digit in enumerate(self.digits[-2::-1], 1):
            leading *= BASE
            leading += digit
            if count % 32 == 0:
                # Lower digits cannot change the sign of anything this large.
                np.clip(leading, -BASE, BASE, out=leading)
        return Limbs(np.sign(leading)[None], 0, 1)

    def total(self) -> Rational:
        return _scaled(_joined(self.digits.sum(axis=1).tolist()), self.low)

    def dot(self, other: Limbs) -> Rational:
        if other is self:
            # Given one array twice, NumPy calls a symmetric routine that is several times slower on so few digits.
            rest = (self.digits[1:] @ self.digits.T).tolist()
            products = [[self.digits[0] @ self.digits[0], *(row[0] for row in rest)], *rest]
        else:
            products = (self.digits @ other.digits.T).tolist()
        return _scaled(_joined([_joined(row) for row in products]), self.low + other.low)


def _joined(digits: list[Any]) -> int:
    whole = 0
    for digit in reversed(digits):
        whole = (whole << BITS) + int(digit)
    return whole


def _scaled(whole: int, low: int) -> Rational:
    return mpq(whole << low * BITS) if low >= 0 else mpq(whole, 1 << -low * BITS)
