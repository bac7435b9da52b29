"""Laws, as data. Each compares a target's values on two related cases."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import metricref

from ..case import Case
from ..inputs.common import with_cell
from ..inputs.family import Tier
from ..inputs.reals import mapped, scaled, shifted
from .record import Law

_UNITS = (0.01, 3.0, 2.0**-20, 1e6)
_NEAR_ZERO = (1e-4, 1e-6, 1e-9, 1e-12, 1e-15, 1e-19)
_STEP = _NEAR_ZERO[0]


def _itself(case: Case, amount: float) -> tuple[Case, Case]:
    return case, case


def unchanged(before: float, case: Case, amount: float) -> tuple[float, float]:
    return before, before


def invariance(identifier: str, statement: str, change: Callable[[Case], Case], trigger: str = "ordinary") -> Law:
    return Law(identifier, statement, trigger, lambda case, _: (case, change(case)), unchanged)


def identity(identifier: str, statement: str, value: Callable[[Case], float]) -> Law:
    """The metric equals something computed exactly from other metrics."""
    return Law(identifier, statement, "ordinary", _itself, lambda _, case, amount: (value(case),) * 2)


def constant(identifier: str, statement: str, change: Callable[[Case], Case], value: float) -> Law:
    return Law(identifier, statement, "ordinary", lambda case, _: (change(case),) * 2, lambda *_: (value, value))


def bounds(low: float, high: float) -> Law:
    return Law("range", f"The value lies in [{low:g}, {high:g}].", "ordinary", _itself, lambda *_: (low, high))


def perfect(best: float) -> Law:
    statement = f"A perfect prediction scores {best:g}."
    return constant("perfect-prediction", statement, lambda case: case.but(y_pred=case.y_true.copy()), best)


def scaling(degree: float) -> Law:
    effect = {0: "changes nothing", 1: "multiplies it by c", 2: "multiplies it by c²"}[int(degree)]
    return Law(
        "scale-invariance" if degree == 0 else "scaling",
        f"Multiplying targets and predictions by c > 0 {effect}.",
        "scale",
        lambda case, c: (case, scaled(case, c)),
        lambda before, _, c: (before * abs(c) ** degree,) * 2,
        _UNITS,
    )


def exact_of(reference: Callable[..., object], case: Case) -> float:
    value = reference(case.y_true, case.y_pred)
    assert isinstance(value, float)
    return value


def _first_target(case: Case, value: float) -> Case:
    return case.but(y_true=with_cell(case.y_true, value, row=0))


def _blown_up(before: float, case: Case, target: float) -> tuple[float, float]:
    p = case.y_pred[0]
    return (before + (abs(target - p) / target - abs(1 - p)) / case.rows,) * 2


AGREEMENT = Law("exact-value", "The value agrees with the exact reference.", "ordinary", _itself, None)
ROW_ORDER = invariance("row-order", "Reordering the rows changes nothing.", lambda c: c.take(slice(None, None, -1)))
DUPLICATION = invariance(
    "duplication", "Repeating every row changes nothing.", lambda c: c.take(np.tile(np.arange(c.rows), 2)), "ties"
)
SIGN_FLIP = invariance(
    "sign-flip", "Negating targets and predictions changes nothing.", lambda c: scaled(c, -1), "sign"
)
SYMMETRY = invariance(
    "symmetry", "Swapping targets and predictions changes nothing.", lambda c: c.but(y_true=c.y_pred, y_pred=c.y_true)
)
CLASS_SWAP = replace(
    invariance(
        "class-swap",
        "With two classes, swapping them in both targets and predictions changes nothing.",
        lambda c: mapped(c, lambda v: 1 - v),
    ),
    precondition=lambda case: case.y_pred.ndim == 1 and case.y_true.max() == 1,
)
MONOTONE = invariance("monotone", "Halving every score changes nothing.", lambda c: c.but(y_pred=c.y_pred / 2))
REVERSAL = Law(
    "reversal",
    "With one score a row, swapping the two classes in the targets turns the value v into 1 - v.",
    "ordinary",
    lambda case, _: (case, case.but(y_true=1 - case.y_true)),
    lambda before, *_: (1 - before,) * 2,
    precondition=lambda case: case.y_pred.ndim == 1,
)
SHIFT = Law(
    "shift-invariance",
    "Adding one constant to targets and predictions changes nothing.",
    "offset",
    lambda case, c: (case, shifted(case, c)),
    unchanged,
    (1.0, 1e3, 1e6, 1e9),
)
BLOW_UP = Law(
    "blow-up-near-zero",
    "One target that nears zero, while its prediction does not and its row has weight, takes the value to infinity.",
    "scale",
    lambda case, target: (_first_target(case, 1.0), _first_target(case, target)),
    _blown_up,
    _NEAR_ZERO,
    tier=Tier.UNUSUAL,
)


def _steady_near_zero(statement: str, interval: Callable[[float], tuple[float, float]]) -> Law:
    """What MAPE lacks: a target near zero is like any other. `interval` bounds the value after a move of _STEP."""
    return Law(
        "steady-near-zero",
        statement,
        "scale",
        lambda case, target: (_first_target(case, _STEP), _first_target(case, target)),
        lambda before, *_: interval(before),
        _NEAR_ZERO[1:],
        tier=Tier.UNUSUAL,
    )


def _root_moved(square: float) -> tuple[float, float]:
    root = max(square, 0.0) ** 0.5
    return max(root - _STEP, 0.0) ** 2, (root + _STEP) ** 2


def _is_usual_fit(case: Case) -> bool:
    near_zero = _first_target(case, _STEP)
    return bool(np.std(near_zero.y_true) >= 1) and exact_of(metricref.r2_score, near_zero) >= 0


MAE_IS_STEADY = _steady_near_zero(
    "Moving one target by d, even to zero, moves the value by at most |d|.", lambda v: (v - _STEP, v + _STEP)
)
MSE_IS_STEADY = _steady_near_zero(
    "Moving one target by d, even to zero, moves the value's square root by at most |d|.", _root_moved
)
R2_IS_STEADY = replace(
    _steady_near_zero(
        "For one output with a standard deviation of at least 1 and R² ≥ 0, moving one target by 1e-4 or less, even "
        "to zero, moves the value by less than 0.001.",
        lambda v: (v - 1e-3, v + 1e-3),
    ),
    precondition=_is_usual_fit,
)
MAE_BELOW_RMSE = Law(
    "mae-below-rmse",
    "MAE is at most RMSE.",
    "ordinary",
    _itself,
    lambda _, case, amount: (0.0, exact_of(metricref.root_mean_squared_error, case)),
)
RMSE_ABOVE_MAE = Law(
    "mae-below-rmse",
    "MAE is at most RMSE.",
    "ordinary",
    _itself,
    lambda _, case, amount: (exact_of(metricref.mean_absolute_error, case), np.inf),
)


def _counts(case: Case) -> np.ndarray[tuple[int], np.dtype[np.int64]]:
    return np.arange(case.rows) % 3 + 1


def _weighted(case: Case, factor: float = 1.0) -> Case:
    return case.but(sample_weight=_counts(case) * factor)


def _weight_law(identifier: str, statement: str, transform: Callable[[Case, float], tuple[Case, Case]]) -> Law:
    return Law(identifier, statement, "weights", transform, unchanged, (0.125, 3.0))


WEIGHT_LAWS = (
    _weight_law(
        "unit-weights",
        "Weights of 1 equal no weights.",
        lambda c, _: (c, c.but(sample_weight=np.ones(c.rows))),
    ),
    _weight_law(
        "weight-scale",
        "Multiplying all weights by c > 0 changes nothing.",
        lambda c, k: (_weighted(c), _weighted(c, k)),
    ),
    _weight_law(
        "weight-repetition",
        "A whole weight equals repeating the row.",
        lambda c, _: (c.but(repeats=_counts(c)).expanded(), _weighted(c)),
    ),
    _weight_law(
        "zero-weight",
        "A weight of zero equals removing the row.",
        lambda c, _: (c.take(slice(-1)), c.but(sample_weight=with_cell(np.ones(c.rows), 0, row=-1))),
    ),
)
#: What holds for every weighted average over the rows.
ROW_LAWS = (AGREEMENT, ROW_ORDER, DUPLICATION, *WEIGHT_LAWS)
#: What a user may declare of a formula, by id.
DECLARABLE = {
    law.id: law for law in (ROW_ORDER, DUPLICATION, scaling(0), scaling(1), SHIFT, SIGN_FLIP, SYMMETRY, perfect(0))
}
