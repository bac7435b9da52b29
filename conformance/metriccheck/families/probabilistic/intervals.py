"""Winkler's score and the coverage of prediction intervals."""

from collections.abc import Callable

import numpy as np

import metricref
from metricref import probabilistic

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Claim, Convention, Formula, Law, Metric, Mistake, Support, Task
from ...core.scenarios import Trigger
from ...worker.bounds import LEVEL
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED, parameter, plus_epsilon
from . import scenarios
from .interval_inputs import at_place, counts_covered_rows, domains, is_in_the_targets_unit


def _alpha(d: Data, s: Settings) -> Bounded:
    """An argument outranks a level that is fixed inside."""

    def given(value: float) -> Bounded:
        return Bounded.given(value, d.p.u)

    if "alpha" in d.case.options or LEVEL not in s:
        return given(s["alpha"])
    return 1 - given(s[LEVEL]) / (100 if s.get("level_in_percent") and LEVEL in d.case.options else 1)


def _winkler(d: Data, s: Settings) -> Bounded:
    alpha = _alpha(d, s)
    score: Bounded = probabilistic.winkler(d.y, d.p[:, 0], d.p[:, 1], d, alpha)
    return score * alpha / 2 if s.get("weighted_by_alpha") else score


def _scores(
    identifier: str, cause: str, fix: str, formula: Callable[[Bounded, Bounded, Bounded, Bounded], Bounded]
) -> Mistake:
    """`formula` takes the mean width, the mean distances below and above the interval, and alpha."""

    def mistaken(right: Formula, d: Data, s: Settings) -> Bounded:
        lower, upper = d.p[:, 0], d.p[:, 1]
        terms = upper - lower, (lower - d.y).at_least(0), (d.y - upper).at_least(0)
        width, below, above = map(d.mean, terms)
        return formula(width, below, above, _alpha(d, s))

    return Mistake(identifier, cause, fix, mistaken)


_CHARGE = "Add 2/alpha times the distance by which a target lies below or above its interval."
_WINKLER_MISTAKES = (
    _scores(
        "penalty-halved",
        "A miss costs 1/alpha for each unit.",
        _CHARGE,
        lambda width, below, above, alpha: width + (below + above) / alpha,
    ),
    _scores(
        "level-for-alpha",
        "It confuses alpha with the level 1 - alpha, so a miss costs too little.",
        "Divide by the share that the interval should miss: 0.1 for a 90% interval.",
        lambda width, below, above, alpha: width + (below + above) * 2 / (1 - alpha),
    ),
    _scores(
        "misses-above-only",
        "A target below its interval costs nothing.",
        _CHARGE,
        lambda width, below, above, alpha: width + above * 2 / alpha,
    ),
    _scores(
        "misses-below-only",
        "A target above its interval costs nothing.",
        _CHARGE,
        lambda width, below, above, alpha: width + below * 2 / alpha,
    ),
    _scores(
        "miss-rewarded",
        "A miss on one side has the wrong sign.",
        _CHARGE,
        lambda width, below, above, alpha: width + (above - below) * 2 / alpha,
    ),
    _scores(
        "no-width",
        "The intervals' width is left out.",
        "Add u - l to every row.",
        lambda width, below, above, alpha: (below + above) * 2 / alpha,
    ),
    _scores("no-penalty", "It is the intervals' mean width.", _CHARGE, lambda width, below, above, alpha: width),
)


def _mean_width(case: Case) -> float:
    return float(metricref.mean_absolute_error(*case.prediction.T))


def _widened(case: Case) -> Case:
    return case.but(prediction=case.prediction + np.array([-8, 8]))


_TWO_INTERVALS = claims.case([2.0, 4.0], [[1.0, 3.0], [1.0, 3.0]], alpha=0.25)
INTERVAL_SCORE = Metric(
    name="interval_score",
    title="Interval score",
    aliases=(
        "winkler",
        "winkler_score",
        "winkler_interval_score",
        "mean_winkler_score",
        "regression_mwi_score",
        "mwis",
    ),
    formula="mean(u - l + (2/α)·(max(l - y, 0) + max(y - u, 0)))",
    tex=r"\mathrm{mean}\left(u-l+\frac{2}{\alpha}(l-y)_{+}+\frac{2}{\alpha}(y-u)_{+}\right)",
    reference=metricref.interval_score,
    textbook=_winkler,
    tasks=[
        Task(
            domain,
            Support.OPTIONAL,
            offered={"alpha": 0.2, LEVEL: 0.8},
            variations=[{"alpha": 0.05}, {"alpha": 0.5}, {LEVEL: 0.95}, {LEVEL: 0.5}],
        )
        for domain in domains(is_in_the_targets_unit)
    ],
    unit="the target's unit",
    lesson="α is the share that the intervals should miss: 0.1 for 90% intervals. Compare scores at one α only.",
    defaults={"alpha": 0.1},
    conventions=(
        Convention("weighted_by_alpha", [Choice({"weighted_by_alpha": True}, "it is multiplied by α/2")]),
        Convention("level_in_percent", [Choice({"level_in_percent": True}, "the level is in percent")], departs=False),
        parameter(LEVEL, (0.95, 0.8, 0.5, 0.99, 0.98, 0.68, 0.6, 0.7, 0.75)),
    ),
    laws=(
        *scenarios.LAWS,
        laws.scaling(1),
        Law(
            "mean-width",
            "Where every target is covered, the value is the intervals' mean width.",
            Trigger.ORDINARY,
            lambda case, _: (at_place(case, 0.5),) * 2,
            lambda before, case, _: (_mean_width(case),) * 2,
            on_every_task=True,
        ),
    ),
    claims=[
        Claim(
            "wider-is-safer",
            "Intervals that cover more targets score better.",
            (_TWO_INTERVALS, _widened(_TWO_INTERVALS)),
            lambda narrow, wide: wide <= narrow,
            "Every unit of width counts, in every row.",
        )
    ],
    mistakes=_WINKLER_MISTAKES,
)


def _share(d: Data, counted: Array) -> Bounded:
    share = d.count(counted) / d.weight
    gaps = d.p - d.y[:, None]
    rounding_decides = ((gaps.value != 0) & (abs(gaps.value) <= gaps.radius)).any()
    return share.unknown() if rounding_decides else share


def _coverage(d: Data, s: Settings) -> Bounded:
    lower, upper = d.prediction.T
    return plus_epsilon(_share(d, probabilistic.covered(d.truth, lower, upper, s.get("closed", "both"))), s)


def _counts(identifier: str, cause: str, counted: Callable[[Array, Array, Array], Array]) -> Mistake:
    fix = "Count the rows with (l <= y) & (y <= u)."
    return Mistake(identifier, cause, fix, lambda right, d, s: _share(d, counted(d.truth, *d.prediction.T)))


def _with_nan_as_a_miss(right: Formula, d: Data, s: Settings) -> Bounded:
    if not np.isnan(np.c_[d.truth, d.prediction]).any():
        raise ValueError("no row holds NaN")
    return right(d, s)


_OPEN = {
    "neither": "a target on a bound is not covered",
    "left": "a target on the upper bound is not covered",
    "right": "a target on the lower bound is not covered",
}
COVERAGE = Metric(
    name="coverage",
    title="Coverage of prediction intervals",
    aliases=(
        *("picp", "prediction_interval_coverage_probability", "prediction_interval_coverage", "interval_coverage"),
        *("coverage_probability", "empirical_coverage", "coverage_rate", "regression_coverage_score"),
    ),
    formula="mean(l ≤ y ≤ u)",
    tex=r"\frac{1}{n}\sum_i [\,l_i\leq y_i\leq u_i\,]",
    reference=metricref.interval_coverage,
    textbook=_coverage,
    tasks=[Task(domain, Support.OPTIONAL) for domain in domains(counts_covered_rows)],
    unit="a fraction",
    high=1,
    best=1,
    fixed_scale=True,
    lesson="Wide enough intervals cover everything, so aim for their stated level and read their width beside it.",
    conventions=(
        PERCENT,
        Convention("closed", [Choice({"closed": side}, text) for side, text in _OPEN.items()], ["on-bounds"]),
        UNPLACED,
    ),
    laws=(
        *scenarios.LAWS,
        laws.scaling(0),
        laws.bounds(0, 1),
        Law(
            "widening",
            "Widening the intervals never lowers the value.",
            Trigger.ORDINARY,
            lambda case, _: (case, _widened(case)),
            lambda before, *_: (before, np.inf),
            on_every_task=True,
        ),
    ),
    claims=[claims.only_perfect(1, claims.case([2.0], [[-1e9, 1e9]]), "An interval that says nothing covers too.")],
    mistakes=(
        Mistake(
            "nan-not-covered",
            "A row with NaN counts as a miss, since every comparison with NaN is false.",
            "Refuse such rows, or leave them out of the count and of the total.",
            _with_nan_as_a_miss,
            [Trigger.INVALID],
        ),
        _counts("lower-bound-only", "Only the lower bound is checked.", lambda y, lower, upper: y >= lower),
        _counts("upper-bound-only", "Only the upper bound is checked.", lambda y, lower, upper: y <= upper),
        _counts(
            "either-bound",
            "The two comparisons are joined by `or`, so every row counts.",
            lambda y, lower, upper: (y >= lower) | (y <= upper),
        ),
    ),
)
