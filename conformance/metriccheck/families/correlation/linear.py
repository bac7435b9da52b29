"""Coefficients of the values themselves."""

from dataclasses import replace

import metricref
from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric, Mistake, Task
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import PERCENT, epsilon, guarded_ratio
from ..common.mistakes import instead
from ..common.moments import CORRELATION_EPSILONS, correlation, moment_epsilon, moment_factor
from ..common.textbook import bounded
from .inputs import VALUES
from .laws import LINEAR_MAP, NEGATION, OF_COEFFICIENTS, WITHIN_PEARSON
from .mistakes import MIXED_DIVISORS, p_value_of

_PROBES = ("near-zero", "units")
_ONE_PASS = (
    "one-pass-moments",
    "The moments are found as mean(y·p) - mean(y)·mean(p), which cancels.",
    "Subtract the means before multiplying.",
)
_PEARSON = "Use sum(dy·dp) / √(sum(dy²)·sum(dp²)), where dy = y - mean(y) and dp = p - mean(p)."
_LIN = "Use 2·cov(y, p) / (var(y) + var(p) + (mean(y) - mean(p))²)."


def _covariance(d: Data) -> Bounded:
    value: Bounded = definitions.covariance(d.y, d.p, d)
    return value


def _one_pass(d: Data, first: Bounded, second: Bounded) -> Bounded:
    return d.mean(first * second) - d.mean(first) * d.mean(second)


def _gives_up(right: Formula, d: Data, s: Settings) -> Bounded:
    rows = d.n if s["summed"] else 1
    deviations = [(d.variance(column).value * rows) ** 0.5 for column in (d.y, d.p)]
    sizes = {
        "A standard deviation": min(deviations),
        "A variance": min(deviations) ** 2,
        "A denominator": deviations[0] * deviations[1],
    }
    return Bounded.given(0.0, d.u) if sizes[s["what"]] < s["tolerance"] else right(d, s)


_TOLERANCE = Mistake(
    "absolute-tolerance",
    "{what} below {tolerance:g} is taken for zero, which depends on the unit.",
    "Compare with zero exactly.",
    _gives_up,
    [Trigger.SCALE],
    variants=[
        {"what": what, "tolerance": 10.0**-power, "summed": summed}
        for power in (8, 12, 10, 9, 6, 15)
        for what in ("A standard deviation", "A variance", "A denominator")
        for summed in (False, True)
    ],
)

PEARSON = Metric(
    name="pearson",
    title="Pearson's correlation",
    aliases=("pearsonr", "pearson_correlation", "pearson_corr", "pearson_corrcoef", "pearsons_r", "pcc", "plcc"),
    loose_names=("correlation", "corr", "corrcoef"),
    formula="covariance(y, p) / (std(y)·std(p))",
    tex=r"\frac{\sum_i(y_i-\bar{y})(p_i-\bar{p})}{\sqrt{\sum_i(y_i-\bar{y})^2\,\sum_i(p_i-\bar{p})^2}}",
    reference=metricref.pearson_correlation,
    textbook=lambda d, s: correlation(d.y, d.p, d, s),
    tasks=[Task(VALUES)],
    unit="none",
    low=-1,
    high=1,
    best=1,
    undefined="where a column is constant",
    fixed_scale=True,
    lesson="It says how close the rows lie to some rising line. Any bias or wrong scale in the predictions is free.",
    conventions=(PERCENT, epsilon(_PROBES, *CORRELATION_EPSILONS)),
    laws=(*laws.ROW_LAWS, *OF_COEFFICIENTS, LINEAR_MAP, NEGATION),
    claims=[
        claims.only_perfect(1, claims.case([1.0, 2, 3], [30.0, 50, 70]), "Every rising line scores 1."),
        claims.mean_of_batches(
            claims.case([1.0, 2, 11, 12], [2.0, 1, 12, 11]), 2, "Each batch is measured from its own means."
        ),
    ],
    mistakes=(
        instead(
            *_ONE_PASS,
            lambda d: _one_pass(d, d.y, d.p) / (_one_pass(d, d.y, d.y) * _one_pass(d, d.p, d.p)).sqrt(),
            unstable=True,
        ),
        MIXED_DIVISORS,
        instead(
            "not-centred",
            "The means are not subtracted, so it is the cosine similarity.",
            _PEARSON,
            lambda d: d.mean(d.y * d.p) / (d.mean(d.y**2) * d.mean(d.p**2)).sqrt(),
        ),
        instead(
            "no-root",
            "It divides by the variances, not by the standard deviations.",
            _PEARSON,
            lambda d: _covariance(d) / (d.variance(d.y) * d.variance(d.p)),
        ),
        instead(
            "brackets",
            "It multiplies by the second standard deviation.",
            _PEARSON,
            lambda d: _covariance(d) * (d.variance(d.p) / d.variance(d.y)).sqrt(),
        ),
        _TOLERANCE,
        p_value_of("pearsonr"),
    ),
)


def _correction(d: Data, s: Settings) -> Bounded | int:
    return d.weight / (d.weight - 1) if s["ddof"] else 1


def _guarded_division(d: Data, s: Settings) -> definitions.Step:
    if s.get("squares_over") != "1":
        return lambda above, below: guarded_ratio(above, below, s)
    return lambda above, below: guarded_ratio(above * moment_factor(d, s), below * moment_factor(d, s), s)


def _bias(d: Data) -> Bounded:
    return d.mean(d.y) - d.mean(d.p)


def _lin_over(identifier: str, cause: str, denominator: definitions.Step) -> Mistake:
    return instead(identifier, cause, _LIN, lambda d: 2 * _covariance(d) / denominator(d))


def _lin_with_sample_variances(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(d, {**s, "ddof": 1}) * (d.n - 1) / d.n


CONCORDANCE = replace(
    PEARSON,
    name="concordance",
    title="Lin's concordance correlation",
    aliases=(
        *("concordance_correlation", "concordance_correlation_coefficient", "concordance_corrcoef"),
        *("concordance_corr", "concordance_cc", "ccc", "lins_ccc", "lin_ccc"),
    ),
    loose_names=("concordance",),
    formula="2·covariance(y, p) / (variance(y) + variance(p) + (mean(y) - mean(p))²)",
    tex=r"\frac{2\,\mathrm{Cov}(y,p)}{\mathrm{Var}(y)+\mathrm{Var}(p)+(\bar{y}-\bar{p})^2}",
    reference=metricref.concordance_correlation,
    textbook=bounded(definitions.concordance, correction=_correction, divide=_guarded_division),
    undefined="where targets and predictions all have one value",
    best_only_if_perfect=True,
    lesson="It measures closeness to the line p = y, so it charges for the bias and scale that r forgives.",
    defaults={"ddof": 0},
    conventions=(
        Convention("ddof", [Choice({"ddof": 1}, "the variances and the covariance divide by n - 1")]),
        PERCENT,
        epsilon(
            _PROBES,
            *moment_epsilon("added", "ε is added to the denominator, made of {}")[::2],
            *moment_epsilon("floor", "ε floors the denominator, made of {}")[:1],
        ),
    ),
    laws=(*laws.ROW_LAWS, *OF_COEFFICIENTS, WITHIN_PEARSON),
    claims=[
        claims.equal(
            "ignores-bias",
            "Adding a constant to the predictions changes nothing.",
            [claims.case([1.0, 2, 3], [1.0, 2, 3]), claims.case([1.0, 2, 3], [2.0, 3, 4])],
            "The squared difference of the means is in the denominator.",
        )
    ],
    mistakes=(
        instead(
            *_ONE_PASS,
            lambda d: 2 * _one_pass(d, d.y, d.p) / (_one_pass(d, d.y, d.y) + _one_pass(d, d.p, d.p) + _bias(d) ** 2),
            unstable=True,
        ),
        MIXED_DIVISORS,
        replace(MIXED_DIVISORS, formula=_lin_with_sample_variances, variants=({},)),
        _lin_over("bias-left-out", "The means' difference is left out.", lambda d: d.variance(d.y) + d.variance(d.p)),
        _lin_over(
            "bias-not-squared",
            "The means' difference is not squared.",
            lambda d: d.variance(d.y) + d.variance(d.p) + abs(_bias(d)),
        ),
        _lin_over(
            "standard-deviations",
            "The denominator adds the standard deviations, not the variances.",
            lambda d: d.variance(d.y).sqrt() + d.variance(d.p).sqrt() + _bias(d) ** 2,
        ),
    ),
)

RECORDS = (PEARSON, CONCORDANCE)
