"""Scores that compare a model's loss with that of the best constant prediction."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Metric
from ...core.scenarios import Tier
from ..common import claims, laws
from ..common.conventions import PERCENT, in_sum_or_mean, parameter, ratio_of_means
from ..common.textbook import bounded
from . import skill_mistakes as mistakes
from .errors import QUANTILE_TASKS, QUANTILES, rounded_alpha
from .laws import R2_IS_STEADY
from .logarithmic import POWERS, TWEEDIE_TASKS, exact_power
from .outputs import over_outputs, tasks

_REVERSED = claims.case([1.0, 2, 3], [3.0, 2, 1])
_NEGATIVE = claims.at_least(0, _REVERSED, "A model can be worse than a constant by any amount.")
_FALLBACKS = [{"force_finite": True}, {"force_finite": False}]
_SKILL_LAWS = (*laws.ROW_LAWS, laws.perfect(1), laws.bounds(-math.inf, 1), laws.scaling(0))
_PROBES = ("near-zero", "constant-target")
_BASELINE_EPSILON = in_sum_or_mean("the baseline's summed loss", "the baseline's mean loss", _PROBES)
_skill = partial(bounded, divide=ratio_of_means)


def _baseline_quantile(d: Data, s: Settings) -> definitions.Step:
    def quantile(y: Bounded, level: Bounded, w: Data) -> Bounded:
        best = d.quantile(y, s["alpha"])
        if s.get("quantile") == "interpolated" and d.case.sample_weight is None:
            targets = d.case.expanded().truth.astype(np.longdouble)
            return Bounded(np.quantile(targets, s["alpha"]), best.radius * 4, best.u)
        return best

    return quantile


def _ratio_of_deviances(d: Data, s: Settings) -> definitions.Step:
    """A constant target has no deviance, even if its mean was rounded."""
    return lambda loss, baseline: ratio_of_means(d, s)(loss, baseline.where(d.variance(d.y) != 0, 0))


def _mean_predicted(case: Case) -> Case:
    return case.but(prediction=np.full(case.rows, case.truth.mean()))


def _from_mse(case: Case) -> float:
    mse = metricref.mean_squared_error
    return 1 - laws.exact_of(mse, case) / laws.exact_of(mse, _mean_predicted(case))


_MEAN_SCORES_ZERO = replace(
    laws.constant("mean-prediction", "Predicting the targets' mean scores 0.", _mean_predicted, 0), tier=Tier.EDGE
)

R2 = Metric(
    name="r2",
    title="Coefficient of determination",
    aliases=(
        "r2_score",
        "r_squared",
        "r_square",
        "rsq",
        "coefficient_of_determination",
        "nse",
        "nash_sutcliffe",
        "nash_sutcliffe_efficiency",
    ),
    formula="1 - sum((y - p)²) / sum((y - mean(y))²)",
    tex=r"1-\frac{\sum_i(y_i-p_i)^2}{\sum_i(y_i-\bar{y})^2}",
    reference=metricref.r2_score,
    textbook=over_outputs(_skill(definitions.r2)),
    tasks=tasks(variations=_FALLBACKS, modes=("raw_values", "variance_weighted")),
    unit="none",
    low=-math.inf,
    high=1,
    best=1,
    undefined="where the target is constant",
    best_only_if_perfect=True,
    fixed_scale=True,
    lesson="It is the share of the mean's squared error that the model removes, so a worse model scores below 0.",
    conventions=(PERCENT, in_sum_or_mean("TSS", "variance(y)", _PROBES)),
    laws=(
        *_SKILL_LAWS,
        laws.SHIFT,
        laws.SIGN_FLIP,
        R2_IS_STEADY,
        laws.identity("mse-over-variance", "For one output, R² = 1 - MSE / variance.", _from_mse),
        _MEAN_SCORES_ZERO,
    ),
    claims=[_NEGATIVE, claims.symmetric(claims.case([1.0, 2, 4], [2.0, 2, 3]), "Only the target's variance divides.")],
    mistakes=mistakes.R2,
)

ADJUSTED_R2 = replace(
    R2,
    name="adjusted_r2",
    title="Adjusted R²",
    aliases=("adjusted_r2_score", "adj_r2", "r2_adj", "r2_adjusted", "adjusted_r_squared", "adj_r_squared"),
    formula="1 - (1 - R²)·(n - 1) / (n - k - 1), for k features",
    tex=r"1-(1-R^2)\,\frac{n-1}{n-k-1}",
    reference=metricref.adjusted_r2_score,
    textbook=over_outputs(
        _skill(definitions.adjusted_r2, n=lambda d, s: d.n, n_features=lambda d, s: min(s["n_features"], d.n - 1))
    ),
    tasks=tasks(
        offered=lambda case: {"n_features": 1 if case.rows < 8 else 2, "n_rows": case.rows},
        variations=[{"n_features": 3}, {"n_features": 1}],
    ),
    undefined="where the target is constant, or n ≤ k + 1",
    lesson="It charges for each feature, so a useless one tends to lower it, while R² on the training rows only rises.",
    defaults={"n_features": 1},
    conventions=(*R2.conventions, parameter("n_features", range(2, 11))),
    laws=(laws.AGREEMENT, laws.ROW_ORDER, laws.perfect(1), laws.bounds(-math.inf, 1), laws.scaling(0), laws.SHIFT),
    claims=[claims.at_least(0, _REVERSED.with_options({"n_features": 1}), "It is never above R², which has no floor.")],
    mistakes=mistakes.ADJUSTED_R2,
)

EXPLAINED_VARIANCE = replace(
    R2,
    name="explained_variance",
    title="Explained variance",
    aliases=("explained_variance_score", "explained_var", "evs"),
    formula="1 - variance(y - p) / variance(y)",
    tex=r"1-\frac{\mathrm{Var}(y-p)}{\mathrm{Var}(y)}",
    reference=metricref.explained_variance_score,
    textbook=over_outputs(_skill(definitions.explained_variance)),
    forgives_bias=True,
    lesson="It is R² with the model's bias forgiven: a constant added to every prediction costs nothing.",
    conventions=(PERCENT, in_sum_or_mean("TSS", "variance(y)", _PROBES)),
    laws=(*_SKILL_LAWS, laws.SHIFT, laws.SIGN_FLIP, _MEAN_SCORES_ZERO),
    claims=[
        _NEGATIVE,
        claims.only_perfect(1, claims.case([1.0, 2, 3], [11.0, 12, 13]), "A constant error has no variance."),
    ],
    mistakes=mistakes.EXPLAINED_VARIANCE,
)

D2_ABSOLUTE = replace(
    R2,
    name="d2_absolute_error",
    title="D² of the absolute error",
    aliases=("d2_absolute_error_score", "d2_absolute", "d2_mae"),
    formula="1 - sum(|y - p|) / sum(|y - median(y)|)",
    tex=r"1-\frac{\sum_i|y_i-p_i|}{\sum_i|y_i-\mathrm{median}(y)|}",
    reference=metricref.d2_absolute_error_score,
    textbook=over_outputs(_skill(definitions.d2_absolute_error)),
    tasks=tasks(),
    lesson="It is R² for MAE: the baseline is the median, which minimises the absolute error.",
    conventions=(PERCENT, _BASELINE_EPSILON),
    laws=(*_SKILL_LAWS, laws.SHIFT, laws.SIGN_FLIP),
    claims=[_NEGATIVE],
    mistakes=mistakes.D2_ABSOLUTE,
)

D2_PINBALL = replace(
    D2_ABSOLUTE,
    name="d2_pinball",
    title="D² of the pinball loss",
    aliases=("d2_pinball_score", "d2_quantile"),
    formula="1 - pinball(y, p) / pinball(y, quantile(y, α))",
    tex=r"1-\frac{\mathrm{pinball}(y,p)}{\mathrm{pinball}(y,\mathrm{quantile}(y,\alpha))}",
    reference=metricref.d2_pinball_score,
    textbook=over_outputs(_skill(definitions.d2_pinball, alpha=rounded_alpha, quantile=_baseline_quantile)),
    tasks=tasks(**QUANTILE_TASKS),
    lesson="The baseline is the best constant, which is one of the targets. An interpolated quantile is a worse one.",
    defaults={"alpha": 0.5},
    conventions=(
        QUANTILES,
        Convention("quantile", [Choice({"quantile": "interpolated"}, "the baseline is an interpolated quantile")]),
        _BASELINE_EPSILON,
    ),
    laws=(*_SKILL_LAWS, laws.SHIFT),
    mistakes=mistakes.D2_PINBALL,
)

D2_TWEEDIE = replace(
    D2_ABSOLUTE,
    name="d2_tweedie",
    title="D² of the Tweedie deviance",
    aliases=("d2_tweedie_score",),
    formula="1 - deviance(y, p) / deviance(y, mean(y))",
    tex=r"1-\frac{\mathrm{deviance}(y,p)}{\mathrm{deviance}(y,\bar{y})}",
    reference=metricref.d2_tweedie_score,
    textbook=bounded(definitions.d2_tweedie, power=exact_power, divide=_ratio_of_deviances),
    tasks=tasks(**TWEEDIE_TASKS),
    lesson="It is the share of the deviance that the model explains. Power 0 gives R².",
    defaults={"power": 0},
    conventions=(POWERS, _BASELINE_EPSILON),
    laws=(*_SKILL_LAWS, _MEAN_SCORES_ZERO),
    mistakes=(),
    tiers={"below-zero": None, "signs": None},
)

RECORDS = (R2, ADJUSTED_R2, EXPLAINED_VARIANCE, D2_ABSOLUTE, D2_PINBALL, D2_TWEEDIE)
