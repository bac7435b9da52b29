"""Errors in the target's unit."""

import math
from typing import Any

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Metric
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import UNDER_ROOT, WEIGHT_EPSILON, epsilon, parameter
from ..common.textbook import bounded
from . import error_mistakes as mistakes
from . import inputs as reals
from .laws import MAE_BELOW_RMSE, MAE_IS_STEADY, MSE_IS_STEADY, RMSE_ABOVE_MAE
from .masks import MASKED_ZEROS, THRESHOLDS, masked_rows
from .outputs import over_outputs, tasks

EXAMPLE = claims.case([1.0, 2, 4, 8], [2.0, 2, 3, 5])
LOSS_LAWS = (*laws.ROW_LAWS, laws.perfect(0), laws.bounds(0, math.inf))
_ERROR_LAWS = (*LOSS_LAWS, laws.SHIFT, laws.SIGN_FLIP)
_MASKS = (MASKED_ZEROS, WEIGHT_EPSILON, epsilon(["near-zero"], THRESHOLDS[0]))
QUANTILES = parameter(
    "alpha", (0.9, 0.1, 0.75, 0.25, 0.95, 0.05, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4, 0.99, 0.01, 0.975, 0.025)
)
QUANTILE_TASKS: dict[str, Any] = {
    "offered": {"alpha": 0.3},
    "variations": [{"alpha": alpha} for alpha in (0.5, 0.9, 0.05, 0.975)],
}


def rounded_alpha(d: Data, s: Settings) -> Bounded:
    """It is rounded as the errors are, and does not make their arithmetic any wider."""
    return Bounded.given(s["alpha"], max(d.y.u, d.p.u), min(d.y.u, d.p.u))


MSE = Metric(
    name="mse",
    title="Mean squared error",
    aliases=("mean_squared_error", "mean_square_error", "l2_loss"),
    formula="mean((y - p)²)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}(y_i-p_i)^2",
    reference=metricref.mean_squared_error,
    textbook=over_outputs(bounded(definitions.mse, w=masked_rows)),
    tasks=tasks(),
    unit="the target's unit, squared",
    lesson="Squaring lets the largest errors dominate. The constant that minimises it is the mean.",
    conventions=_MASKS,
    laws=(
        *_ERROR_LAWS,
        laws.scaling(2),
        MSE_IS_STEADY,
        laws.identity(
            "rmse-squared",
            "For one output, RMSE² = MSE.",
            lambda c: laws.exact_of(metricref.root_mean_squared_error, c) ** 2,
        ),
    ),
    claims=[claims.unit_free(EXAMPLE, "A unit ten times smaller makes it a hundred times larger.")],
    mistakes=mistakes.MSE,
)

RMSE = Metric(
    name="rmse",
    title="Root mean squared error",
    aliases=("root_mean_squared_error", "root_mean_square_error", "root_mse", "rmsd"),
    formula="√mean((y - p)²)",
    tex=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}(y_i-p_i)^2}",
    reference=metricref.root_mean_squared_error,
    textbook=over_outputs(bounded(definitions.rmse, w=masked_rows)),
    tasks=tasks(),
    unit="the target's unit",
    lesson="It ranks models as MSE does, in the target's own unit. It equals MAE only if all errors have one size.",
    conventions=(MASKED_ZEROS, epsilon(["near-zero"], UNDER_ROOT, THRESHOLDS[0]), WEIGHT_EPSILON),
    laws=(
        *_ERROR_LAWS,
        laws.scaling(1),
        RMSE_ABOVE_MAE,
        laws.identity(
            "rmse-squared",
            "For one output, RMSE² = MSE.",
            lambda c: laws.exact_of(metricref.mean_squared_error, c) ** 0.5,
        ),
    ),
    claims=[claims.mean_of_batches(EXAMPLE, 2, "The root is taken once, after averaging all the squares.")],
    mistakes=mistakes.RMSE,
)

MAE = Metric(
    name="mae",
    title="Mean absolute error",
    aliases=("mean_absolute_error", "mean_abs_error", "l1_loss"),
    formula="mean(|y - p|)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}|y_i-p_i|",
    reference=metricref.mean_absolute_error,
    textbook=over_outputs(bounded(definitions.mae, w=masked_rows)),
    tasks=tasks(),
    unit="the target's unit",
    lesson="Every unit of error counts alike. The constant that minimises it is the median.",
    conventions=_MASKS,
    laws=(*_ERROR_LAWS, laws.scaling(1), MAE_IS_STEADY, MAE_BELOW_RMSE),
    claims=[claims.mean_of_batches(EXAMPLE, 3, "A short last batch counts as much as a full one.")],
    mistakes=mistakes.MAE,
)

MEDIAN = Metric(
    name="median_absolute_error",
    title="Median absolute error",
    aliases=("medae", "mdae", "median_ae", "median_abs_error"),
    formula="median(|y - p|)",
    tex=r"\mathrm{median}_i\,|y_i-p_i|",
    reference=metricref.median_absolute_error,
    textbook=over_outputs(bounded(definitions.median_absolute_error)),
    tasks=tasks(scenarios=[reals.DISTINCT_ROWS]),
    unit="the target's unit",
    lesson="It ignores the worse half of the errors. With an even count it is the mean of the two middle ones.",
    laws=(*_ERROR_LAWS, laws.scaling(1)),
    claims=[claims.only_perfect(0, claims.case([1.0, 2, 3], [1.0, 2, 9]), "Half the rows may be far off.")],
    mistakes=mistakes.MEDIAN,
    tiers={"infinity": None},
)

MAX_ERROR = Metric(
    name="max_error",
    title="Maximum error",
    aliases=("max_absolute_error", "max_abs_error", "maximum_error", "max_ae"),
    formula="max(|y - p|)",
    tex=r"\max_i\,|y_i-p_i|",
    reference=metricref.max_error,
    textbook=bounded(definitions.max_error),
    tasks=tasks(modes=None, scenarios=[reals.DECISIVE_ROW]),
    unit="the target's unit",
    lesson="One row decides it, so it can only grow as rows are added.",
    laws=(*(law for law in _ERROR_LAWS if law.trigger != Trigger.WEIGHTS), laws.scaling(1)),
    claims=[claims.mean_of_batches(EXAMPLE, 2, "The whole has the largest of the batches' values.")],
    mistakes=mistakes.MAX_ERROR,
)

PINBALL = Metric(
    name="pinball",
    title="Pinball loss",
    aliases=("mean_pinball_loss", "pinball_loss", "quantile_loss", "quantile_score", "tilted_loss"),
    formula="mean(max(α·(y - p), (α - 1)·(y - p)))",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}\max\left(\alpha(y_i-p_i),\ (\alpha-1)(y_i-p_i)\right)",
    reference=metricref.mean_pinball_loss,
    textbook=over_outputs(bounded(definitions.pinball, alpha=rounded_alpha)),
    tasks=tasks(**QUANTILE_TASKS),
    unit="the target's unit",
    lesson="Too low a prediction costs α and too high a one 1 - α, so the α-quantile minimises it.",
    defaults={"alpha": 0.5},
    conventions=(QUANTILES, Convention("doubled", [Choice({"doubled": True}, "doubled, so that α = 0.5 gives MAE")])),
    laws=(*LOSS_LAWS, laws.SHIFT, laws.scaling(1)),
    claims=[claims.symmetric(EXAMPLE.with_options({"alpha": 0.9}), "Swapping them turns α into 1 - α.")],
    mistakes=mistakes.PINBALL,
)

RECORDS = (MSE, RMSE, MAE, MEDIAN, MAX_ERROR, PINBALL)
