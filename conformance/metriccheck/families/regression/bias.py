"""Errors that keep their sign."""

import math
from collections.abc import Callable
from dataclasses import replace

import metricref
from metricref import definitions
from metricref.bias import SIGNS

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric, Mistake
from ..common import claims, laws
from ..common.conventions import PERCENT, WEIGHT_EPSILON, guarded_ratio, in_sum_or_mean, plus_epsilon, ratio_of_means
from ..common.order import ORDER, in_either_order
from ..common.textbook import bounded
from .masks import ZERO_DENOMINATORS, changed_target, masked_rows, relative_epsilon
from .outputs import over_outputs, tasks

#: Forecasters take y - p and hydrologists p - y, so neither departs from the textbook.
_SIGN = Convention("sign", [Choice({"sign": "p-y"}, "errors are p - y")], departs=False)
_SIZE_OF_TARGET = Choice({"denominator": "|y|"}, "the denominator is made of |y|")
_UNSIGNED = Choice({"denominator": "unsigned"}, "the denominator's sign is dropped")
#: Shows whether the sign of a denominator is dropped, before the targets are averaged or after.
SIGNED_TOTAL = Convention("denominator", [_SIZE_OF_TARGET, _UNSIGNED], probes=["signs"])
_LAWS = (*laws.ROW_LAWS, laws.perfect(0))
_CANCELLING = claims.only_perfect(0, claims.case([2.0, 2.0], [1.0, 3.0]), "The errors cancel.")


def size_of_targets(statistic: Callable[[Bounded], Bounded], d: Data, s: Settings) -> Bounded:
    value = statistic(abs(d.y) if s.get("denominator") == "|y|" else d.y)
    return abs(value) if s.get("denominator") == "unsigned" else value


def _sign(d: Data, s: Settings) -> int:
    return SIGNS[s["sign"]]


def _by_target(d: Data, s: Settings) -> definitions.Step:
    def divide(error: Bounded, y: Bounded) -> Bounded:
        target = plus_epsilon(y, s, "added inside")
        return guarded_ratio(error, abs(target) if "denominator" in s else target, s)

    return divide


def _by_mean_target(d: Data, s: Settings) -> definitions.Step:
    return lambda error, mean: ratio_of_means(d, s)(error, size_of_targets(d.mean, d, s))


def _of_errors(identifier: str, cause: str, fix: str, formula: Callable[[Bounded, Data], Bounded]) -> Mistake:
    """Under either sign."""

    def mistaken(right: Formula, d: Data, s: Settings) -> Bounded:
        return formula((d.y - d.p) * _sign(d, s), d)

    return Mistake(identifier, cause, fix, mistaken)


_ABSOLUTE = "absolute-errors", "The errors lose their sign, so it shows no bias.", "Leave the absolute value out."
_MEDIAN = "median", "It takes the median of the rows.", "Take the mean."

MEAN_ERROR = Metric(
    name="mean_error",
    title="Mean error",
    aliases=("mean_bias_error", "mean_bias", "mbe", "mean_signed_error", "mean_signed_difference"),
    loose_names=("mean_error", "bias", "me", "forecast_bias", "mean_forecast_error"),
    formula="mean(y - p)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}(y_i-p_i)",
    reference=metricref.mean_error,
    textbook=over_outputs(bounded(definitions.mean_error, sign=_sign)),
    tasks=tasks(),
    unit="the target's unit",
    low=-math.inf,
    lesson="Errors of opposite sign cancel, so it shows bias and not accuracy. Fields differ on which sign is which.",
    defaults={"sign": "y-p"},
    conventions=(_SIGN, WEIGHT_EPSILON),
    laws=(*_LAWS, laws.SHIFT, laws.scaling(1)),
    claims=[_CANCELLING],
    mistakes=(
        _of_errors(*_ABSOLUTE, lambda errors, d: d.mean(abs(errors))),
        _of_errors(*_MEDIAN, lambda errors, d: d.quantile(errors, 0.5)),
    ),
)

MPE = replace(
    MEAN_ERROR,
    name="mpe",
    title="Mean percentage error",
    aliases=("mean_percentage_error", "mean_percent_error"),
    loose_names=(),
    formula="mean((y - p) / y)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}\frac{y_i-p_i}{y_i}",
    reference=metricref.mean_percentage_error,
    textbook=in_either_order(
        over_outputs(bounded(definitions.mpe, y=changed_target, w=masked_rows, sign=_sign, divide=_by_target))
    ),
    tasks=tasks(),
    unit="a fraction",
    undefined="where a target is zero",
    lesson="It is MAPE with the signs kept. Small targets weigh most, so even unbiased predictions seem too high.",
    conventions=(
        _SIGN,
        PERCENT,
        ORDER,
        replace(SIGNED_TOTAL, choices=[_SIZE_OF_TARGET]),
        ZERO_DENOMINATORS,
        relative_epsilon(),
    ),
    laws=(*_LAWS, laws.scaling(0), laws.SIGN_FLIP),
    mistakes=(
        _of_errors(*_ABSOLUTE, lambda errors, d: d.mean(abs(errors / d.y))),
        _of_errors(*_MEDIAN, lambda errors, d: d.quantile(errors / d.y, 0.5)),
        _of_errors(
            "divided-by-prediction",
            "The errors are divided by the predictions.",
            "Divide by y_true; if the prediction is meant to come first, say so with --order.",
            lambda errors, d: d.mean(errors / d.p),
        ),
    ),
)

PBIAS = replace(
    MPE,
    name="pbias",
    title="Percent bias",
    aliases=("percent_bias", "percentage_bias", "bias_percent", "normalized_mean_bias", "normalised_mean_bias"),
    loose_names=("relative_bias", "nmb"),
    formula="sum(y - p) / sum(y)",
    tex=r"\frac{\sum_i(y_i-p_i)}{\sum_i y_i}",
    reference=metricref.percent_bias,
    textbook=in_either_order(over_outputs(bounded(definitions.pbias, sign=_sign, divide=_by_mean_target))),
    tasks=tasks(),
    undefined="where the targets sum to zero",
    lesson="It is the share of the total that the predictions miss, whatever they do row by row.",
    conventions=(
        _SIGN,
        replace(PERCENT, departs=False),
        ORDER,
        SIGNED_TOTAL,
        in_sum_or_mean("sum(y)", "mean(y)", ("near-zero", "constant-target")),
    ),
    mistakes=(
        _of_errors(*_ABSOLUTE, lambda errors, d: d.mean(abs(errors)) / d.mean(d.y)),
        _of_errors(
            "divided-by-prediction",
            "The errors are divided by the sum of the predictions.",
            "Divide by sum(y_true); if the prediction is meant to come first, say so with --order.",
            lambda errors, d: d.mean(errors) / d.mean(d.p),
        ),
    ),
)

RECORDS = (MEAN_ERROR, MPE, PBIAS)
