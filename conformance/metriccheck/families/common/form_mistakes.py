"""Mistakes that show only on some dtypes, shapes and containers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.bounded import Bounded, Operand
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from .mistakes import on_changed_input, on_changed_values, over_all_rows


class _Wrapping(Bounded):
    """Integers that keep their dtype, and so wrap around, for as long as they meet only each other."""

    __slots__ = ("native", "reverse")

    def __init__(self, native: Array, u: float, reverse: bool) -> None:
        wide = native.astype(np.longdouble)
        super().__init__(wide, abs(wide) * u, u)
        self.native, self.reverse = native, reverse

    def _with(self, other: Operand, operation: Callable[[Any, Any], Any]) -> Bounded:
        if isinstance(other, _Wrapping):
            return _Wrapping(operation(self.native, other.native), self.u, self.reverse)
        result: Bounded = operation(Bounded(self.value, self.radius, self.u), other)
        return result

    def __sub__(self, other: Operand) -> Bounded:
        flip = self.reverse and isinstance(other, _Wrapping)
        return self._with(other, (lambda a, b: b - a) if flip else (lambda a, b: a - b))

    def __add__(self, other: Operand) -> Bounded:
        return self._with(other, lambda a, b: a + b)

    def __mul__(self, other: Operand) -> Bounded:
        return self._with(other, lambda a, b: a * b)

    def __abs__(self) -> Bounded:
        return _Wrapping(abs(self.native), self.u, self.reverse)


def _wrapped(right: Formula, d: Data, s: Settings) -> Bounded:
    if d.truth.dtype.kind in "iu" and d.prediction.dtype.kind in "iu":
        d.y, d.p = (_Wrapping(values, d.y.u, s["reverse"]) for values in (d.truth, d.prediction))
    return right(d, s)


#: Every row meets every other, and more pairs would not fit in memory.
_LONGEST_BROADCAST = 2500


def _broadcast(case: Case, s: Settings) -> Case:
    if case.rows > _LONGEST_BROADCAST:
        raise ValueError("too many pairs of rows")
    rows = np.arange(case.rows)
    return case.take(np.repeat(rows, len(rows))).but(prediction=np.tile(case.prediction.ravel(), len(rows)))


def _broadcast_formula(right: Formula, d: Data, s: Settings) -> Bounded:
    """A sum that is divided by the length of one argument comes out n times larger."""
    value = on_changed_input(_broadcast)(right, d, s)
    return (value, value * d.n, value * np.sqrt(np.longdouble(d.n)), 1 - (1 - value) * d.n)[s["growth"]]


def _aligned(case: Case, s: Settings) -> Case:
    indexes = {"reversed_series": np.arange(case.rows)[::-1], "shifted_series": np.arange(case.rows) + 1}
    labelled = {name: indexes.get(case.containers[name], np.arange(case.rows)).tolist() for name in case.arrays()}
    shared = sorted(set.intersection(*map(set, labelled.values())))
    return case.but(**{k: v[[labelled[k].index(row) for row in shared]] for k, v in case.arrays().items()})


def _paired_anyhow(case: Case, s: Settings) -> Case:
    lengths = len(case.truth), len(case.prediction)
    if lengths[0] == lengths[1] or (min(lengths) == 1) != s["stretch"]:
        raise ValueError("these lengths show nothing")
    if s["stretch"]:
        return case.but(prediction=np.broadcast_to(case.prediction, case.truth.shape))
    return case.take(slice(min(lengths)))


def _finite_rows(case: Case, s: Settings) -> Case:
    finite = np.isfinite(np.c_[case.truth, case.prediction]).all(axis=1)
    if finite.all():
        raise ValueError("no row to leave out")
    return case.take(finite)


def _unequal(identifier: str, cause: str, stretch: bool) -> Mistake:
    variants = [{"stretch": stretch, "counted": counted} for counted in (False, True)]
    fix = "Refuse arguments of different lengths."
    return Mistake(identifier, cause, fix, over_all_rows(_paired_anyhow), [Trigger.INVALID], variants)


def _compared_whole(right: Formula, d: Data, s: Settings) -> Bounded:
    return Bounded.given(s["value"], d.u) if set(d.case.containers.values()) <= {"list", "tuple"} else right(d, s)


FORMS = (
    _unequal("zip-truncates", "The longer argument is cut to the shorter one's length.", stretch=False),
    _unequal("length-one-broadcast", "A single prediction is broadcast against every target.", stretch=True),
    Mistake(
        "missing-rows-skipped",
        "Rows with NaN or an infinity are silently left out, or count as no error.",
        "Refuse them, or let the NaN through.",
        over_all_rows(_finite_rows),
        [Trigger.INVALID],
        variants=[{}, {"counted": True}],
    ),
    Mistake(
        "sequences-compared-whole",
        "== and != compare two lists as wholes.",
        "Convert the arguments with np.asarray first.",
        _compared_whole,
        [Trigger.CONTAINER],
        variants=[{"value": 0}, {"value": 1}],
    ),
    Mistake(
        "integer-wrap",
        "The arithmetic stays in the integer dtype, and wraps around.",
        "Convert to float64 before subtracting.",
        _wrapped,
        [Trigger.DTYPE],
        variants=[{"reverse": False}, {"reverse": True}],
    ),
    Mistake(
        "targets-cast-down",
        "The targets are cast to the predictions' dtype.",
        "Convert both to the wider of the two types.",
        on_changed_input(lambda c, s: c.but(truth=c.truth.astype(c.prediction.dtype))),
        [Trigger.DTYPE],
    ),
    Mistake(
        "predictions-cast-down",
        "The predictions are cast to the targets' dtype.",
        "Convert both to the wider of the two types.",
        on_changed_input(lambda c, s: c.but(prediction=c.prediction.astype(c.truth.dtype))),
        [Trigger.DTYPE],
    ),
    Mistake(
        "broadcasting",
        "(n, 1) and (n,) broadcast to n × n, so every target meets every prediction.",
        "Flatten both arguments, or refuse different shapes.",
        _broadcast_formula,
        [Trigger.SHAPE],
        variants=[{"growth": growth} for growth in range(4)],
    ),
    Mistake(
        "outputs-summed",
        "With several outputs it divides by the rows alone, so the outputs are summed.",
        "Divide by the number of cells, or refuse tables.",
        lambda right, d, s: right(d, {**s, "multioutput": "pooled"}) * np.longdouble(d.truth.shape[1]) ** s["degree"],
        [Trigger.SHAPE, Trigger.ORDINARY],
        variants=[{"degree": 1}, {"degree": 0.5}],
    ),
    Mistake(
        "index-alignment",
        "pandas pairs the rows by index, not by position.",
        "Convert the arguments with np.asarray first.",
        on_changed_input(_aligned),
        [Trigger.CONTAINER],
    ),
    Mistake(
        "inputs-truncated",
        "The values are cut to whole numbers.",
        "Keep them as floats.",
        on_changed_values(np.trunc),
    ),
    Mistake(
        "predictions-rounded",
        "The predictions are rounded to {decimals} decimals.",
        "Use them as they are.",
        on_changed_input(lambda c, s: c.but(prediction=c.prediction.round(s["decimals"]))),
        variants=[{"decimals": decimals} for decimals in range(9)],
    ),
    Mistake(
        "signs-dropped",
        "The absolute value is taken of the inputs, not of their difference.",
        "Subtract first.",
        on_changed_values(np.abs),
        [Trigger.SIGN],
    ),
    Mistake(
        "negatives-clipped",
        "Negative {which} are replaced by 0.",
        "Use them as they are.",
        lambda right, d, s: on_changed_values(lambda v: np.maximum(v, 0), s["names"])(right, d, s),
        [Trigger.SIGN],
        variants=[{"which": "predictions", "names": "prediction"}, {"which": "values", "names": "truth prediction"}],
    ),
    Mistake(
        "negatives-skipped",
        "Rows with a negative target are left out.",
        "Test for y != 0, not y > 0.",
        on_changed_input(lambda c, s: c.take(c.truth > 0)),
        [Trigger.SIGN],
    ),
)
