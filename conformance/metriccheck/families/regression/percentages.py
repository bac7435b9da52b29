"""Errors relative to the size of the target, or to a naive forecast's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import metricref
from metricref import definitions
from metricref.dispatch import Weights

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric
from ...core.scenarios import Random, Scenario, Tier, Trigger
from ..common import claims, laws
from ..common.changes import scaled
from ..common.conventions import (
    FLOOR,
    PERCENT,
    UNDER_ROOT,
    WEIGHT_EPSILON,
    epsilon,
    epsilon_choice,
    in_denominator,
    in_sum_or_mean,
    parameter,
    ratio_of_means,
)
from ..common.textbook import bounded
from . import inputs as reals
from . import percentage_mistakes as mistakes
from .errors import LOSS_LAWS
from .laws import BLOW_UP
from .masks import THRESHOLDS, ZERO_DENOMINATORS, changed_target, division_by_target, masked_rows, relative_epsilon
from .outputs import over_outputs, tasks

_EXAMPLE = claims.case([1.0, 2], [4.0, 3])
_RELATIVE_LAWS = (*LOSS_LAWS, laws.scaling(0), laws.SIGN_FLIP)
_SHIFTED = claims.shift_invariant(_EXAMPLE, "The same error is a smaller share of a larger target.")
_CLAIMS = (
    claims.symmetric(_EXAMPLE, "Only the target divides."),
    _SHIFTED,
    claims.at_most(1, _EXAMPLE, "A prediction can be many times its target."),
)
_HISTORY = np.array([61.0, 75, 52, 98, 120, 87, 93, 141, 110, 132, 171, 118, 155, 190, 149, 163, 204, 158])


def _relative(formula: definitions.Step) -> Formula:
    return over_outputs(bounded(formula, y=changed_target, w=masked_rows, divide=division_by_target))


def _rows_with_size(d: Data, s: Settings) -> Weights:
    return masked_rows(d, s, abs(d.y.value) + abs(d.p.value))


def training_series(d: Data, s: Settings) -> Bounded:
    return d.real(d.case.expanded().truth.ravel() if s["scale_from"] == "y_true" else s["y_train"])


def _with_history(case: Case, unit: float) -> Case:
    return scaled(case, unit).with_options({"y_train": _HISTORY * unit})


def _histories(random: Random) -> Iterator[Case]:
    for rows in (3, 4, 5, 8, 13, 30, 200):
        yield reals.sample(random, 6).with_options({"y_train": random.normal(0, 50, rows)})


def _counts_as_history(random: Random) -> Iterator[Case]:
    for rows in (6, 9, 14, 20):
        yield reals.sample(random, 6).with_options({"y_train": np.append(random.integers(0, 3, rows), [4.0, 4.0])})


def _small_histories(random: Random) -> Iterator[Case]:
    return (_with_history(reals.sample(random, 3), 10.0**-power) for power in range(3, 18))


def _flat_histories(random: Random) -> Iterator[Case]:
    return (reals.sample(random, 3).with_options({"y_train": np.full(5, level)}) for level in (0.0, 0.1, 2.0))


MAPE = Metric(
    name="mape",
    title="Mean absolute percentage error",
    aliases=("mean_absolute_percentage_error", "mean_abs_percentage_error", "mean_absolute_percent_error"),
    formula="mean(|y - p| / |y|)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}\frac{|y_i-p_i|}{|y_i|}",
    reference=metricref.mean_absolute_percentage_error,
    textbook=_relative(definitions.mape),
    tasks=tasks(),
    unit="a fraction",
    undefined="where a target is zero",
    lesson="One target near zero can outweigh all other rows, and then the value mostly shows the library's floor.",
    defaults=FLOOR,
    conventions=(PERCENT, ZERO_DENOMINATORS, relative_epsilon(), WEIGHT_EPSILON),
    laws=(*_RELATIVE_LAWS, BLOW_UP),
    claims=_CLAIMS,
    mistakes=mistakes.MAPE,
)

SMAPE = Metric(
    name="smape",
    title="Symmetric mean absolute percentage error",
    aliases=("symmetric_mean_absolute_percentage_error", "symmetric_mape"),
    formula="mean(2·|y - p| / (|y| + |p|))",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}\frac{2\,|y_i-p_i|}{|y_i|+|p_i|}",
    reference=metricref.symmetric_mean_absolute_percentage_error,
    textbook=over_outputs(bounded(definitions.smape, w=_rows_with_size)),
    tasks=tasks(),
    unit="a fraction",
    high=2,
    undefined="where a target and its prediction are both zero",
    lesson="Four ranges share its name: 0–1, 0–2, 0–100 and 0–200. Any miss of a zero target costs the maximum.",
    conventions=(
        Convention(
            "range",
            [
                Choice({"percent": True}, "percent, range 0–200"),
                Choice({"halved": True}, "range 0–1"),
                Choice({"percent": True, "halved": True}, "percent, range 0–100"),
            ],
        ),
        ZERO_DENOMINATORS,
        epsilon(("near-zero", "zeros"), *in_denominator("|y| + |p|", largest_floor=2.0), *THRESHOLDS),
    ),
    laws=(*laws.ROW_LAWS, laws.perfect(0), laws.bounds(0, 2), laws.scaling(0), laws.SIGN_FLIP, laws.SYMMETRY),
    claims=[
        _SHIFTED,
        claims.equal(
            "even-handed",
            "Predicting too high and too low by the same amount costs the same.",
            [claims.case([100.0], [150.0]), claims.case([100.0], [50.0])],
            "The prediction is in the denominator, so a high one costs less.",
        ),
    ],
    mistakes=mistakes.SMAPE,
)

WAPE = Metric(
    name="wape",
    title="Weighted absolute percentage error",
    aliases=("weighted_absolute_percentage_error", "wmape", "weighted_mean_absolute_percentage_error"),
    formula="sum(|y - p|) / sum(|y|)",
    tex=r"\frac{\sum_i|y_i-p_i|}{\sum_i|y_i|}",
    reference=metricref.weighted_absolute_percentage_error,
    textbook=over_outputs(bounded(definitions.wape, divide=ratio_of_means)),
    tasks=tasks(),
    unit="a fraction",
    undefined="where every target is zero",
    lesson="It is MAPE with each row weighted by |y|, so a single small target cannot blow it up.",
    conventions=(PERCENT, in_sum_or_mean("sum(|y|)", "mean(|y|)", ("near-zero", "constant-target"), largest_floor=1.0)),
    laws=_RELATIVE_LAWS,
    claims=_CLAIMS,
    mistakes=mistakes.WAPE,
)

RMSPE = Metric(
    name="rmspe",
    title="Root mean squared percentage error",
    aliases=("root_mean_squared_percentage_error", "root_mean_square_percentage_error"),
    formula="√mean(((y - p) / y)²)",
    tex=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}\left(\frac{y_i-p_i}{y_i}\right)^2}",
    reference=metricref.root_mean_squared_percentage_error,
    textbook=_relative(definitions.rmspe),
    tasks=tasks(),
    unit="a fraction",
    undefined="where a target is zero",
    lesson="It squares MAPE's terms, so small targets dominate it even more.",
    conventions=(
        PERCENT,
        ZERO_DENOMINATORS,
        relative_epsilon(epsilon_choice("added to the square", "denominator is y² + ε"), UNDER_ROOT),
    ),
    laws=_RELATIVE_LAWS,
    claims=_CLAIMS,
    mistakes=mistakes.RMSPE,
)

MASE = Metric(
    name="mase",
    title="Mean absolute scaled error",
    aliases=("mean_absolute_scaled_error",),
    formula="mean(|y - p|) / mean(|t[i] - t[i - m]|), for training series t and season m",
    tex=r"\frac{\mathrm{mean}_i\,|y_i-p_i|}{\mathrm{mean}_j\,|t_j-t_{j-m}|}",
    reference=metricref.mean_absolute_scaled_error,
    textbook=bounded(definitions.mase, y_train=training_series),
    tasks=tasks(
        modes=None,
        offered={"y_train": _HISTORY, "seasonality": 1},
        variations=[{"seasonality": 2}, {"seasonality": 7}],
        scenarios=[
            Scenario("histories", Trigger.ORDINARY, "on other training series", _histories),
            Scenario("tied-history", Trigger.TIES, "when the training series repeats values", _counts_as_history),
            Scenario(
                "small-history", Trigger.SCALE, "when the training series is tiny", _small_histories, Tier.UNUSUAL
            ),
            Scenario(
                "flat-history", Trigger.DEGENERATE, "when the training series is flat", _flat_histories, Tier.UNUSUAL
            ),
        ],
    ),
    unit="none",
    best_only_if_perfect=True,
    undefined="where the training series repeats exactly each season",
    lesson="Below 1, the model's errors are smaller than the naive forecast's were on the training series.",
    defaults={"y_train": _HISTORY, "seasonality": 1, "scale_from": "y_train"},
    conventions=(
        Convention("y_train", [Choice({"scale_from": "y_true"}, "scaled by the naive forecast of y_true itself")]),
        parameter("seasonality", (2, 4, 7, 12)),
        epsilon(("small-history", "flat-history", "near-zero"), *in_denominator("the naive error")),
    ),
    laws=(
        *LOSS_LAWS,
        laws.SHIFT,
        replace(
            laws.scaling(0),
            statement="Multiplying all three series by c > 0 changes nothing.",
            transform=lambda case, c: (_with_history(case, 1), _with_history(case, c)),
        ),
    ),
    claims=[
        claims.at_most(1, _EXAMPLE.with_options({"y_train": np.array([1.0, 2, 3])}), "The naive forecast can win.")
    ],
    mistakes=mistakes.MASE,
)

RECORDS = (MAPE, SMAPE, WAPE, RMSPE, MASE)
