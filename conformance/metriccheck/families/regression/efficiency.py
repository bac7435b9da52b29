"""Hydrology's scores of a simulation. The Nash–Sutcliffe efficiency is R²."""

import math
from collections.abc import Callable
from functools import partial

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric, Mistake
from ..common import claims, laws
from ..common.conventions import PERCENT, epsilon, epsilon_choice, guarded_ratio, in_sum_or_mean, ratio_of_means
from ..common.mistakes import instead
from ..common.order import ORDER, in_either_order
from ..common.textbook import bounded
from .outputs import tasks

_EXAMPLE = claims.case([1.0, 2, 3, 4], [2.0, 3, 5, 6])
_LAWS = (laws.AGREEMENT, laws.ROW_ORDER, laws.DUPLICATION, laws.perfect(1), laws.scaling(0), laws.SIGN_FLIP)
_PROBES = ("near-zero", "constant-target")
_KGE = "Use 1 - √((r - 1)² + (std(p) / std(y) - 1)² + (mean(p) / mean(y) - 1)²)."


def _division(d: Data, s: Settings) -> definitions.Step:
    return partial(guarded_ratio, s={**s, "epsilon_rule": "added"})


def _correlation(d: Data, s: Settings) -> definitions.Step:
    is_guarded = s.get("epsilon_rule") == "added everywhere"
    return partial(definitions.pearson, divide=_division(d, s)) if is_guarded else definitions.pearson


def _from_parts(identifier: str, cause: str, combine: Callable[[Bounded, Bounded, Bounded], Bounded]) -> Mistake:
    """`combine` takes the correlation, the ratio of the standard deviations and the ratio of the means."""

    def formula(right: Formula, d: Data, s: Settings) -> Bounded:
        spread = (d.variance(d.p) / d.variance(d.y)).sqrt()
        return combine(definitions.pearson(d.y, d.p, d), spread, d.mean(d.p) / d.mean(d.y))

    return Mistake(identifier, cause, _KGE, formula)


def _distance(*parts: Bounded) -> Bounded:
    first, second, third = ((part - 1) ** 2 for part in parts)
    return (first + second + third).sqrt()


def _mixed_divisors(right: Formula, d: Data, s: Settings) -> Bounded:
    def correlation(y: Bounded, p: Bounded, w: Data) -> Bounded:
        value: Bounded = definitions.pearson(y, p, w) * (d.y.lift(d.n) / (d.n - 1)) ** s["degree"]
        return value

    value: Bounded = definitions.kge(d.y, d.p, d, s["version"], correlation)
    return value


KGE = Metric(
    name="kge",
    title="Kling–Gupta efficiency",
    aliases=("kling_gupta_efficiency", "kling_gupta"),
    has_other_forms=True,
    formula="1 - √((r - 1)² + (std(p) / std(y) - 1)² + (mean(p) / mean(y) - 1)²), for Pearson's r",
    tex=r"1-\sqrt{(r-1)^2+\left(\frac{\sigma_p}{\sigma_y}-1\right)^2+\left(\frac{\bar{p}}{\bar{y}}-1\right)^2}",
    reference=metricref.kling_gupta_efficiency,
    textbook=in_either_order(
        bounded(definitions.kge, version=lambda d, s: s["version"], correlation=_correlation, divide=_division)
    ),
    tasks=tasks(modes=None),
    unit="none",
    low=-math.inf,
    high=1,
    best=1,
    undefined="where a column is constant, or the mean target is zero",
    best_only_if_perfect=True,
    fixed_scale=True,
    lesson="It is 1 less the distance from a perfect correlation, spread and mean. Unlike NSE, 0 marks no baseline.",
    defaults={"version": 2009},
    conventions=(
        Convention(
            "version",
            [
                Choice({"version": 2012}, "the form of 2012, which compares the coefficients of variation"),
                Choice({"version": 2021}, "the form of 2021, which takes the bias in standard deviations"),
            ],
        ),
        ORDER,
        epsilon(
            _PROBES,
            epsilon_choice("added", "ε is added to the denominators of the two ratios"),
            epsilon_choice("added everywhere", "ε is added to every denominator"),
        ),
    ),
    laws=(*_LAWS, laws.bounds(-math.inf, 1)),
    claims=[
        claims.symmetric(_EXAMPLE, "The target's mean and spread divide."),
        claims.shift_invariant(_EXAMPLE, "The same bias is a smaller share of a larger mean."),
    ],
    mistakes=(
        _from_parts("no-root", "The root is left out.", lambda *parts: 1 - _distance(*parts) ** 2),
        _from_parts(
            "ratio-of-variances",
            "It compares the variances, not the standard deviations.",
            lambda r, spread, level: 1 - _distance(r, spread**2, level),
        ),
        _from_parts(
            "squared-r", "It uses r² in place of r.", lambda r, spread, level: 1 - _distance(r**2, spread, level)
        ),
        Mistake(
            "mixed-divisors",
            "In r, one of the covariance and the standard deviations divides by n, and the other by n - 1.",
            "Divide both alike: np.cov uses n - 1, and np.std uses n.",
            _mixed_divisors,
            variants=[{"degree": 1}, {"degree": -1}],
        ),
    ),
)


def _potential(identifier: str, cause: str, errors: Callable[[Data], Bounded]) -> Mistake:
    fix = "Divide by sum((|p - mean(y)| + |y - mean(y)|)²)."
    return instead(identifier, cause, fix, lambda d: 1 - d.mean((d.y - d.p) ** 2) / d.mean(errors(d)))


INDEX_OF_AGREEMENT = Metric(
    name="index_of_agreement",
    title="Index of agreement",
    aliases=("agreement_index", "ioa", "willmott_index", "willmott_d", "willmott"),
    has_other_forms=True,
    formula="1 - sum((y - p)²) / sum((|p - mean(y)| + |y - mean(y)|)²)",
    tex=r"1-\frac{\sum_i(y_i-p_i)^2}{\sum_i\left(|p_i-\bar{y}|+|y_i-\bar{y}|\right)^2}",
    reference=metricref.index_of_agreement,
    textbook=in_either_order(
        bounded(definitions.index_of_agreement, exponent=lambda d, s: s["exponent"], divide=ratio_of_means)
    ),
    tasks=tasks(modes=None),
    unit="none",
    high=1,
    best=1,
    undefined="where targets and predictions all have one value",
    best_only_if_perfect=True,
    fixed_scale=True,
    lesson="Willmott's d is bounded where NSE is not, but it is generous: unrelated predictions score about 0.4.",
    defaults={"exponent": 2},
    conventions=(
        Convention("exponent", [Choice({"exponent": 1}, "the modified index, without the squares")]),
        PERCENT,
        ORDER,
        in_sum_or_mean("the summed potential error", "the mean potential error", _PROBES),
    ),
    laws=(*_LAWS, laws.bounds(0, 1), laws.SHIFT),
    claims=[claims.symmetric(claims.case([1.0, 2, 6], [4.0, 9, 5]), "Both columns are measured from the mean target.")],
    mistakes=(
        _potential(
            "mean-of-predictions",
            "The predictions are measured from their own mean.",
            lambda d: (abs(d.p - d.mean(d.p)) + abs(d.y - d.mean(d.y))) ** 2,
        ),
        _potential(
            "brackets",
            "Only the second deviation is squared.",
            lambda d: abs(d.p - d.mean(d.y)) + (d.y - d.mean(d.y)) ** 2,
        ),
        _potential(
            "squares-apart",
            "The deviations are squared before they are added.",
            lambda d: (d.p - d.mean(d.y)) ** 2 + (d.y - d.mean(d.y)) ** 2,
        ),
        _potential("no-abs", "The deviations keep their signs.", lambda d: (d.p + d.y - 2 * d.mean(d.y)) ** 2),
    ),
)

RECORDS = (KGE, INDEX_OF_AGREEMENT)
