"""The weighted quantile loss, at one level or as the mean over several."""

from dataclasses import replace

import numpy as np

import metricref
from metricref import probabilistic

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.family import Behaviour
from ...core.metric import Choice, Convention, Formula, Metric, Mistake, Support, Task
from ...core.scenarios import AS_DRAWN, Domain, Layout, Random, Tier, Trigger
from ..common import claims, laws
from ..common.changes import scaled
from ..common.conventions import PERCENT, in_sum_or_mean, ratio_of_means
from ..regression.errors import QUANTILE_TASKS, QUANTILES, rounded_alpha
from ..regression.inputs import domains
from . import scenarios
from .family import PROBABILISTIC

#: Uneven, so that a level cannot pass for its complement.
_LEVELS = np.array([0.1, 0.5, 0.8])
#: Scaling by a power of two rounds nothing, and makes an epsilon count even less.
_LARGER_UNIT = 4


def _is_unit_free(plain: Behaviour) -> bool:
    """A pinball loss with sample weights bears this name too, and is in the target's unit."""
    few = replace(plain, answered=plain.answered[:3])
    return bool(few.answered) and few.is_unmoved_by(lambda case: scaled(case, _LARGER_UNIT))


def _sample(random: Random, rows: int) -> Case:
    y = random.uniform(60, 200, rows)
    return Case(y, np.sort((y + random.normal(4, 10, rows))[:, None] + random.normal(0, 12, (rows, len(_LEVELS)))))


def _levels_first(case: Case) -> Case:
    case = case.expanded()
    return case.but(prediction=case.prediction.T)


_ONE_LEVEL = replace(domains()[0], family=PROBABILISTIC, name="one quantile", understood_by=_is_unit_free)
_SEVERAL_LEVELS = Domain(
    PROBABILISTIC,
    "several quantiles",
    _sample,
    scenarios.of_rows(_sample),
    None,
    admits=lambda case: case.prediction.shape[1:] == _LEVELS.shape,
    tier=lambda case: Tier.EDGE if case.rows in (1, len(_LEVELS)) else Tier.ORDINARY,
    layouts=(AS_DRAWN, Layout("a row for each level", _levels_first)),
    understood_by=lambda plain: "quantiles" in plain.options and _is_unit_free(plain),
)


def _columns(d: Data, s: Settings) -> tuple[list[Bounded], list[Bounded]]:
    """The forecasts, and the level of each."""
    if d.prediction.ndim == 1:
        return [d.p], [rounded_alpha(d, s)]
    levels = [rounded_alpha(d, {"alpha": level}) for level in s["quantiles"]]
    return [d.p[:, column] for column in range(d.prediction.shape[1])], levels


def _textbook(d: Data, s: Settings) -> Bounded:
    forecasts, levels = _columns(d, s)
    loss: Bounded = probabilistic.quantile_risk(d.y, forecasts, d, levels, ratio_of_means(d, s))
    return loss * len(levels) if s.get("levels_summed") else loss


def _at_other_levels(right: Formula, d: Data, s: Settings) -> Bounded:
    name = "alpha" if d.prediction.ndim == 1 else "quantiles"
    return right(d, {**s, name: s["level_of"](np.asarray(s[name]))})


def _row_by_row(right: Formula, d: Data, s: Settings) -> Bounded:
    size = abs(d.truth).reshape(-1, *[1] * (d.prediction.ndim - 1))
    return right(d.but(truth=np.sign(d.truth), prediction=d.prediction / size), s)


_OVER_ALL_TARGETS = "Divide the summed loss by sum(|y|)."
_MISTAKES = (
    Mistake(
        "levels-reversed",
        "The two sides have changed places, so it scores the level 1 - α.",
        "Charge α for each unit that the forecast is too low.",
        _at_other_levels,
        variants=[{"level_of": lambda level: 1 - level}],
    ),
    Mistake(
        "level-ignored",
        "It scores every forecast as a median.",
        "Charge α for each unit too low, and 1 - α for each unit too high.",
        _at_other_levels,
        variants=[{"level_of": lambda level: np.full_like(level, 0.5)}],
    ),
    Mistake(
        "signed-total",
        "It divides by the sum of the targets, in which negative ones cancel.",
        _OVER_ALL_TARGETS,
        lambda right, d, s: right(d, s) * d.mean(abs(d.y)) / s["outer"](d.mean(d.y)),
        [Trigger.SIGN],
        variants=[{"outer": lambda total: total}, {"outer": abs}],
    ),
    Mistake(
        "over-forecasts",
        "It divides by the size of the forecasts.",
        _OVER_ALL_TARGETS,
        lambda right, d, s: right(d, s) * d.mean(abs(d.y)) / d.mean(abs(d.p)),
    ),
    Mistake("mean-of-ratios", "It divides each row's loss by that row's target.", _OVER_ALL_TARGETS, _row_by_row),
)

_EXAMPLE = claims.case([1.0, 9.0], [2.0, 7.0], alpha=0.75)
WEIGHTED_QUANTILE_LOSS = Metric(
    name="weighted_quantile_loss",
    title="Weighted quantile loss",
    aliases=("wql", "w_quantile_loss", "mean_weighted_quantile_loss", "quantile_risk", "rho_risk", "q_risk"),
    formula="2·sum(max(α·(y - p), (α - 1)·(y - p))) / sum(|y|)",
    tex=r"\frac{2\sum_i\max\left(\alpha(y_i-p_i),\ (\alpha-1)(y_i-p_i)\right)}{\sum_i|y_i|}",
    reference=metricref.weighted_quantile_loss,
    textbook=_textbook,
    tasks=[
        Task(_ONE_LEVEL, Support.OPTIONAL, conventions=[QUANTILES], defaults={"alpha": 0.5}, **QUANTILE_TASKS),
        Task(
            _SEVERAL_LEVELS,
            Support.OPTIONAL,
            conventions=[Convention("levels_summed", [Choice({"levels_summed": True}, "the levels are summed")])],
            defaults={"quantiles": _LEVELS},
            offered={"quantiles": _LEVELS},
            variations=[{"quantiles": np.array([0.05, 0.25, 0.975])}],
        ),
    ],
    unit="a fraction",
    undefined="where every target is zero",
    lesson="The weights are the targets' sizes, so large series decide it. At α = 0.5 it is WAPE.",
    conventions=(
        PERCENT,
        Convention("halved", [Choice({"halved": True}, "without the factor 2")]),
        in_sum_or_mean("sum(|y|)", "mean(|y|)", ("near-zero", "constant-target", "units"), largest_floor=1.0),
    ),
    laws=(*laws.ROW_LAWS, laws.scaling(0), laws.perfect(0)),
    claims=[
        claims.shift_invariant(_EXAMPLE, "The loss stays, but the targets' sum grows."),
        claims.mean_of_batches(_EXAMPLE, 1, "A batch of large targets weighs more."),
    ],
    mistakes=_MISTAKES,
)
