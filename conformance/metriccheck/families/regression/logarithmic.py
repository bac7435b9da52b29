"""Losses for targets that are not negative: logarithmic errors and deviances."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import metricref
from metricref import definitions

from ...core.bounded import WIDE, Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Metric
from ...core.scenarios import Random, Scenario, Tier, Trigger
from ..common import claims, laws
from ..common import scenarios as common
from ..common.changes import with_cell
from ..common.conventions import UNDER_ROOT, epsilon, epsilon_choice, epsilon_for, parameter, plus_epsilon
from ..common.textbook import bounded
from . import error_mistakes as mistakes
from . import inputs as reals
from .errors import EXAMPLE, LOSS_LAWS
from .outputs import over_outputs, tasks

_OUTSIDE = common.invalid_scenario(
    reals.sample,
    "outside-domain",
    "when a value is outside the logarithm's domain",
    lambda c: c.but(prediction=with_cell(c.prediction, -3)),
    lambda c: c.but(truth=with_cell(c.truth, -3)),
)


def _power_near_one(random: Random) -> Iterator[Case]:
    return (reals.sample(random, 3).with_options({"power": 1 + gap}) for gap in (1e-13, 1e-14))


def _above(lowest_target: float, lowest_prediction: float, *more: Scenario) -> dict[str, Any]:
    return {
        "admits": lambda case: bool(case.truth.min() > lowest_target and case.prediction.min() > lowest_prediction),
        "signed": False,
        "scenarios": [_OUTSIDE, *more],
    }


_NOT_NEGATIVE = -5e-324
TWEEDIE_TASKS: dict[str, Any] = {
    **_above(
        _NOT_NEGATIVE,
        0,
        Scenario("power-near-one", Trigger.OFFSET, "with a power near 1", _power_near_one, Tier.EXTREME),
    ),
    "offered": {"power": 1.5},
    "variations": [{"power": power} for power in (0, 1, 2, 1.2, 3, -1)],
    "modes": None,
}
POWERS = parameter("power", (1.5, 1, 2, 3, 1.1, 1.2, 1.25, 1.3, 1.4, 1.6, 1.7, 1.75, 1.8, 1.9))
_LOG_FLOORS = (epsilon_choice("floor", "values are floored at ε"), epsilon_choice("added", "ε is added to the values"))
_CLIPPED = Convention(
    "negatives",
    [
        Choice({"negatives": "clipped"}, "negative values count as 0"),
        Choice({"negatives": "predictions clipped"}, "negative predictions count as 0"),
    ],
    probes=["below-zero"],
    coarse=False,
)
DEVIANCE_EPSILON = epsilon(
    ["near-zero", "zeros"],
    epsilon_choice("floor", "predictions are floored at ε"),
    epsilon_choice("floors both", "targets and predictions are floored at ε"),
    epsilon_choice("floors in the logarithm", "values are floored at ε inside the logarithm"),
    epsilon_choice("floors the logarithm's target", "y is floored at ε inside the logarithm"),
    epsilon_choice("added", "ε is added to the predictions"),
    epsilon_choice("added to both", "ε is added to targets and predictions"),
    epsilon_choice("added in the logarithm", "ε is added to both values inside the logarithm"),
    epsilon_choice("added to the logarithm's target", "ε is added to y inside the logarithm"),
    epsilon_choice("added to the logarithm's prediction", "ε is added to p inside the logarithm"),
    epsilon_choice("added to the ratio", "ε is added to y/p inside the logarithm"),
)


def _floored(values: Bounded, s: Settings, *rules: str) -> Bounded:
    size = epsilon_for(s["epsilon_rule"], values, s) if s.get("epsilon_rule") in rules else None
    return values if size is None else values.at_least(size)


def _logged_target(d: Data, s: Settings) -> Bounded:
    y = d.y.at_least(0) if s.get("negatives") == "clipped" else d.y
    return plus_epsilon(_floored(y, s, "floor"), s, "added")


def _logged_prediction(d: Data, s: Settings) -> Bounded:
    p = d.p.at_least(0) if "negatives" in s else d.p
    return plus_epsilon(_floored(p, s, "floor"), s, "added")


def _log_ratio(y: Bounded, p: Bounded, s: Settings) -> Any:
    above = _floored(y, s, "floors in the logarithm", "floors the logarithm's target")
    above = plus_epsilon(above, s, "added in the logarithm", "added to the logarithm's target")
    below = _floored(p, s, "floors in the logarithm")
    below = plus_epsilon(below, s, "added in the logarithm", "added to the logarithm's prediction")
    if (size := epsilon_for("added to the ratio", y, s)) is not None:
        above = above + size * below
    return definitions.log_of_ratio(above, below)


def exact_power(d: Data, s: Settings) -> Bounded:
    """The constants that a formula makes of it are rounded."""
    return d.y.lift(WIDE(s["power"]))


def _deviance(formula: definitions.Step) -> Formula:
    mean = bounded(
        formula,
        y=lambda d, s: plus_epsilon(_floored(d.y, s, "floors both"), s, "added to both"),
        p=lambda d, s: plus_epsilon(_floored(d.p, s, "floor", "floors both"), s, "added", "added to both"),
        power=exact_power,
        log_ratio=lambda d, s: partial(_log_ratio, s=s),
    )
    return lambda d, s: mean(d, s) * (d.weight if s.get("total") else 1)


_TOTAL = Convention("total", [Choice({"total": True}, "the total deviance, not the mean", if_named="total|residual")])
_UNSIGNED = {"below-zero": None, "signs": None}

MSLE = Metric(
    name="msle",
    title="Mean squared logarithmic error",
    aliases=("mean_squared_log_error", "mean_squared_logarithmic_error"),
    formula="mean((log(1 + y) - log(1 + p))²)",
    tex=r"\frac{1}{n}\sum_{i=1}^{n}\left(\log(1+y_i)-\log(1+p_i)\right)^2",
    reference=metricref.mean_squared_log_error,
    textbook=over_outputs(bounded(definitions.msle, y=_logged_target, p=_logged_prediction)),
    tasks=tasks(**_above(-1, -1)),
    unit="none",
    lesson="For large values it measures ratios; near zero the added 1 makes it measure differences.",
    conventions=(_CLIPPED, epsilon(["near-zero", "below-zero"], *_LOG_FLOORS)),
    laws=(*LOSS_LAWS, laws.SYMMETRY),
    claims=[claims.unit_free(EXAMPLE, "The added 1 does not scale with the data.")],
    mistakes=mistakes.logarithmic(lambda square: square),
    tiers={"signs": None},
)

RMSLE = Metric(
    name="rmsle",
    title="Root mean squared logarithmic error",
    aliases=("root_mean_squared_log_error", "root_mean_squared_logarithmic_error"),
    formula="√mean((log(1 + y) - log(1 + p))²)",
    tex=r"\sqrt{\frac{1}{n}\sum_{i=1}^{n}\left(\log(1+y_i)-\log(1+p_i)\right)^2}",
    reference=metricref.root_mean_squared_log_error,
    textbook=over_outputs(bounded(definitions.rmsle, y=_logged_target, p=_logged_prediction)),
    tasks=MSLE.tasks,
    unit="none",
    lesson="For a large target, predicting half of it costs about as much as predicting twice it.",
    conventions=(_CLIPPED, epsilon(["near-zero", "below-zero"], *_LOG_FLOORS, UNDER_ROOT)),
    laws=MSLE.laws,
    claims=MSLE.claims,
    mistakes=(*mistakes.logarithmic(Bounded.sqrt), *mistakes.ROOTS),
    tiers=MSLE.tiers,
)

POISSON = Metric(
    name="poisson_deviance",
    title="Mean Poisson deviance",
    aliases=("mean_poisson_deviance", "poisson_dev"),
    formula="2·mean(y·log(y/p) - y + p)",
    tex=r"\frac{2}{n}\sum_{i=1}^{n}\left(y_i\log\frac{y_i}{p_i}-y_i+p_i\right)",
    reference=metricref.mean_poisson_deviance,
    textbook=_deviance(definitions.poisson_deviance),
    tasks=tasks(**_above(_NOT_NEGATIVE, 0), modes=None),
    unit="the target's unit",
    lesson="It suits counts. A target may be 0, where y·log(y/p) is 0, but a prediction may not.",
    conventions=[_TOTAL, DEVIANCE_EPSILON],
    laws=(*LOSS_LAWS, laws.scaling(1)),
    claims=[claims.symmetric(EXAMPLE, "Too low a prediction costs more than too high a one.")],
    mistakes=mistakes.POISSON,
    tiers=_UNSIGNED,
)

GAMMA = Metric(
    name="gamma_deviance",
    title="Mean gamma deviance",
    aliases=("mean_gamma_deviance", "gamma_dev"),
    formula="2·mean(log(p/y) + y/p - 1)",
    tex=r"\frac{2}{n}\sum_{i=1}^{n}\left(\log\frac{p_i}{y_i}+\frac{y_i}{p_i}-1\right)",
    reference=metricref.mean_gamma_deviance,
    textbook=_deviance(definitions.gamma_deviance),
    tasks=tasks(**_above(0, 0), modes=None),
    unit="none",
    lesson="It depends on the ratios y/p alone, so it suits amounts whose spread grows with their size.",
    conventions=[_TOTAL, DEVIANCE_EPSILON],
    laws=(*LOSS_LAWS, laws.scaling(0)),
    claims=POISSON.claims,
    tiers=_UNSIGNED,
)

TWEEDIE = Metric(
    name="tweedie_deviance",
    title="Mean Tweedie deviance",
    aliases=("mean_tweedie_deviance", "tweedie_dev"),
    formula="2·mean(y^(2-k)/((1-k)(2-k)) - y·p^(1-k)/(1-k) + p^(2-k)/(2-k)), for power k",
    tex=r"\frac{2}{n}\sum_{i=1}^{n}\left(\frac{y_i^{2-k}}{(1-k)(2-k)}-\frac{y_i\,p_i^{1-k}}{1-k}+"
    r"\frac{p_i^{2-k}}{2-k}\right)",
    reference=metricref.mean_tweedie_deviance,
    textbook=_deviance(definitions.tweedie_deviance),
    tasks=tasks(**TWEEDIE_TASKS),
    unit="the target's unit to the power 2 - k",
    lesson="Power 0 gives MSE, 1 the Poisson deviance and 2 the gamma deviance.",
    defaults={"power": 0},
    conventions=(POWERS, _TOTAL, DEVIANCE_EPSILON),
    laws=LOSS_LAWS,
    claims=[claims.symmetric(EXAMPLE.with_options({"power": 1.5}), "Only power 0 is symmetric.")],
    tiers=_UNSIGNED,
)

RECORDS = (MSLE, RMSLE, POISSON, GAMMA, TWEEDIE)
