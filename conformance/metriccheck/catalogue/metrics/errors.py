"""Mean errors in the target's unit."""

from __future__ import annotations

import math

import metricref

from ...case import Settings
from .. import claims, laws
from ..bounded import Bounded
from ..data import Data
from ..mistakes import regression as mistakes
from ..outputs import over_outputs, tasks
from ..record import Metric

_EXAMPLE = claims.case([1.0, 2, 4, 8], [2.0, 2, 3, 5])
ERROR_LAWS = (*laws.ROW_LAWS, laws.perfect(0), laws.bounds(0, math.inf), laws.SHIFT, laws.SIGN_FLIP)


def mean_square(d: Data, s: Settings) -> Bounded:
    return d.mean((d.y - d.p) ** 2)


MSE = Metric(
    name="mse",
    title="Mean squared error",
    aliases=("mean_squared_error", "mean_square_error", "l2_loss"),
    formula="mean((y - p)²)",
    reference=metricref.mean_squared_error,
    textbook=over_outputs(mean_square),
    tasks=tasks(),
    unit="the target's unit, squared",
    lesson="Squaring lets the largest errors dominate. The constant that minimises it is the mean.",
    laws=(
        *ERROR_LAWS,
        laws.scaling(2),
        laws.STEADY_NEAR_ZERO,
        laws.identity(
            "rmse-squared", "RMSE² = MSE.", lambda c: laws.exact_of(metricref.root_mean_squared_error, c) ** 2
        ),
    ),
    claims=[claims.unit_free(_EXAMPLE, "A unit ten times smaller makes it a hundred times larger.")],
)

RMSE = Metric(
    name="rmse",
    title="Root mean squared error",
    aliases=("root_mean_squared_error", "root_mean_square_error", "rmsd"),
    formula="√mean((y - p)²)",
    reference=metricref.root_mean_squared_error,
    textbook=over_outputs(lambda d, s: mean_square(d, s).sqrt()),
    tasks=tasks(),
    unit="the target's unit",
    lesson="It ranks models as MSE does, in the target's own unit. It equals MAE only if all errors have one size.",
    laws=(
        *ERROR_LAWS,
        laws.scaling(1),
        laws.RMSE_ABOVE_MAE,
        laws.identity("rmse-squared", "RMSE² = MSE.", lambda c: laws.exact_of(metricref.mean_squared_error, c) ** 0.5),
    ),
    claims=[claims.mean_of_batches(_EXAMPLE, 2, "The root is taken once, after averaging all the squares.")],
    mistakes=mistakes.RMSE,
)

MAE = Metric(
    name="mae",
    title="Mean absolute error",
    aliases=("mean_absolute_error", "mean_abs_error", "l1_loss"),
    formula="mean(|y - p|)",
    reference=metricref.mean_absolute_error,
    textbook=over_outputs(lambda d, s: d.mean(abs(d.y - d.p))),
    tasks=tasks(),
    unit="the target's unit",
    lesson="Every unit of error counts alike. The constant that minimises it is the median.",
    laws=(*ERROR_LAWS, laws.scaling(1), laws.STEADY_NEAR_ZERO, laws.MAE_BELOW_RMSE),
    claims=[claims.mean_of_batches(_EXAMPLE, 3, "A short last batch counts as much as a full one.")],
)

RECORDS = (MSE, RMSE, MAE)
