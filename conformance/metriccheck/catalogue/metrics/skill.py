"""Scores that compare a model's loss with that of the best constant prediction."""

from __future__ import annotations

import math

import numpy as np

import metricref

from ...case import Case, Settings
from .. import claims, laws
from ..bounded import Bounded
from ..conventions import FLOOR, LARGEST_EPSILON, PERCENT, epsilon, guarded
from ..data import Data
from ..mistakes import regression as mistakes
from ..outputs import over_outputs, tasks
from ..record import Metric

_REVERSED = claims.case([1.0, 2, 3], [3.0, 2, 1])


def _r2(d: Data, s: Settings) -> Bounded:
    return 1 - d.total((d.y - d.p) ** 2) / guarded(d.variance(d.y) * d.weight, s)


def _mean_predicted(case: Case) -> Case:
    return case.but(y_pred=np.full(case.rows, case.y_true.mean()))


def _from_mse(case: Case) -> float:
    mse = metricref.mean_squared_error
    return 1 - laws.exact_of(mse, case) / laws.exact_of(mse, _mean_predicted(case))


R2 = Metric(
    name="r2",
    title="Coefficient of determination",
    aliases=("r2_score", "r_squared", "rsquared", "rsq", "coefficient_of_determination"),
    formula="1 - sum((y - p)²) / sum((y - mean(y))²)",
    reference=metricref.r2_score,
    textbook=over_outputs(_r2),
    tasks=tasks(
        variations=[{"force_finite": True}, {"force_finite": False}],
        modes=("raw_values", "variance_weighted"),
    ),
    unit="none",
    low=-math.inf,
    high=1,
    best=1,
    undefined="where the target is constant",
    best_only_if_perfect=True,
    fixed_scale=True,
    lesson="It is the share of the mean's squared error that the model removes, so a worse model scores below 0.",
    defaults=FLOOR,
    conventions=(PERCENT, epsilon("TSS", ("near-zero", "constant-target"), largest_floor=LARGEST_EPSILON)),
    laws=(
        *laws.ROW_LAWS,
        laws.perfect(1),
        laws.bounds(-math.inf, 1),
        laws.scaling(0),
        laws.SHIFT,
        laws.SIGN_FLIP,
        laws.STEADY_NEAR_ZERO,
        laws.identity("mse-over-variance", "R² = 1 - MSE / variance.", _from_mse),
        laws.constant("mean-prediction", "Predicting the mean scores 0.", _mean_predicted, 0),
    ),
    claims=[
        claims.at_least(0, _REVERSED, "A model can be worse than the mean by any amount."),
        claims.symmetric(claims.case([1.0, 2, 4], [2.0, 2, 3]), "Only the target's variance divides."),
    ],
    mistakes=mistakes.R2,
)

RECORDS = (R2,)
