"""Laws of errors near a zero target, and between the errors themselves."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import metricref

from ...core.case import Case
from ...core.metric import Law
from ...core.scenarios import Tier, Trigger
from ..common.changes import with_cell
from ..common.laws import exact_of, itself

_NEAR_ZERO = (1e-4, 1e-6, 1e-9, 1e-12, 1e-15, 1e-19)
_STEP = _NEAR_ZERO[0]


def _first_target(case: Case, value: float) -> Case:
    return case.but(truth=with_cell(case.truth, value, row=0))


def _blown_up(before: float, case: Case, target: float) -> tuple[float, float]:
    p = case.prediction[0]
    return (before + (abs(target - p) / target - abs(1 - p)) / case.rows,) * 2


BLOW_UP = Law(
    "blow-up-near-zero",
    "One target that nears zero, while its prediction does not and its row has weight, takes the value to infinity.",
    Trigger.SCALE,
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
        Trigger.SCALE,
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
    return bool(np.std(near_zero.truth) >= 1) and exact_of(metricref.r2_score, near_zero) >= 0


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
    Trigger.ORDINARY,
    itself,
    lambda _, case, amount: (0.0, exact_of(metricref.root_mean_squared_error, case)),
)
RMSE_ABOVE_MAE = Law(
    "mae-below-rmse",
    "MAE is at most RMSE.",
    Trigger.ORDINARY,
    itself,
    lambda _, case, amount: (exact_of(metricref.mean_absolute_error, case), np.inf),
)
