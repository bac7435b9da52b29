"""Evaluates a plain NumPy formula over `Bounded` values, which gives its allowance."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from metricref.formulas import Arithmetic, Formula, Values

from .bounded import Bounded
from .encoding import Array

#: Whole numbers up to this are exact in every float that a target may work in.
_EXACT_WHOLE = 2**11


class _Bounding(Arithmetic):
    def __init__(self, roundoff: float) -> None:
        self._roundoff = roundoff
        #: Rounding may decide some comparison either way, so right implementations may take other branches.
        self.in_doubt = False

    def given(self, plain: Array) -> Bounded:
        constant = Bounded.given(plain, self._roundoff)
        is_exact = (constant.value % 1 == 0) & (abs(constant.value) <= _EXACT_WHOLE)
        return Bounded(constant.value, np.where(is_exact | np.isinf(constant.value), 0, constant.radius), constant.u)

    def shape(self, numbers: Bounded) -> tuple[int, ...]:
        return tuple(np.shape(numbers.value))

    def rearranged(self, move: Callable[..., Any], *operands: Bounded) -> Bounded:
        values = [np.asarray(operand.value) for operand in operands]
        radii = [np.broadcast_to(operand.radius, np.shape(operand.value)) for operand in operands]
        return Bounded(move(*values), move(*radii), max(operand.u for operand in operands))

    def order(self, left: Bounded, right: Bounded) -> Array:
        gap = left.value - right.value
        # An exact tie comes of equal or round numbers, and every implementation sees it too.
        self.in_doubt |= bool(((gap != 0) & (abs(gap) <= left.radius + right.radius)).any())
        return np.asarray(np.sign(gap), dtype=float)


def bounded_value(formula: Formula, arrays: Mapping[str, Bounded], constants: Mapping[str, Any]) -> Bounded:
    """Both are by the formula's own parameter names. NaN where the formula raises."""
    arithmetic = _Bounding(roundoff := max(array.u for array in arrays.values()))
    lifted = {name: Values(array, arithmetic) for name, array in arrays.items()}
    try:
        result: Bounded = formula.evaluate(arithmetic, {**constants, **lifted}).numbers
    except ArithmeticError, ValueError, IndexError, AssertionError:
        return Bounded.given(np.nan, roundoff)
    return result.unknown() if arithmetic.in_doubt else result
