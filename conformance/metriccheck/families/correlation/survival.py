"""Harrell's concordance index, for times of which some are censored."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import definitions
from metricref.concordant import ComparablePairs, count_comparable

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Metric, Mistake, Support, Task
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED, epsilon, guarded_ratio, in_denominator
from ..common.mistakes import on_changed_input
from ..common.order import ORDER, in_either_order
from .inputs import CENSORED, TIMES
from .laws import FROM_KENDALL, OF_ROWS, REVERSAL, RISING_MAP
from .ordering import counted, of_the_order

#: A gap within this share of the tolerance may be rounded to either side of it.
_BORDERLINE = 1e-3


def _merged(predictions: Array, tolerance: float) -> tuple[Array, bool]:
    """Predictions within the tolerance of each other as one value, and whether that leaves no pair in doubt."""
    ordered = np.unique(predictions).astype(np.longdouble)
    starts = np.r_[True, np.diff(ordered) > tolerance * (1 + _BORDERLINE)]
    spans = ordered[np.r_[starts[1:], True]] - ordered[starts]
    return np.cumsum(starts)[np.searchsorted(ordered, predictions)], bool(spans.max() < tolerance * (1 - _BORDERLINE))


def _pairs(d: Data, s: Settings, predictions: Array) -> ComparablePairs:
    events = d.case.further["event"] == 1 if d.case.further else np.ones(d.n, bool)
    pairs = count_comparable(d.truth, predictions, events, s.get("tied_times") != "left out")
    discordant = pairs.total - pairs.tied - pairs.concordant
    return pairs._replace(concordant=discordant) if s["higher"] == "riskier" else pairs


def _c_index(d: Data, s: Settings) -> Bounded:
    predictions, is_certain = _merged(d.prediction, s["tolerance"]) if "tolerance" in s else (d.prediction, True)
    concordant, tied, total = (counted(d, count) for count in _pairs(d, s, predictions))
    value: Bounded = definitions.c_index(concordant, tied, total, partial(guarded_ratio, s=s))
    return value if is_certain else value.unknown()


def _on_ties(identifier: str, cause: str, share: Callable[[ComparablePairs], float]) -> Mistake:
    formula = in_either_order(of_the_order(lambda d, s: counted(d, share(_pairs(d, s, d.prediction)))))
    return Mistake(identifier, cause, "Count such a pair as one half.", lambda right, d, s: formula(d, s))


def _equal_times_in_order(case: Case, s: Settings) -> Case:
    rows = case.expanded()
    order = np.argsort(rows.truth.ravel(), kind=s["sort"])
    return rows.but(truth=np.argsort(order).astype(float))


_EARLIER_EVENT = "Compare two rows only if the earlier one had the event."
_EXAMPLE = claims.case([1.0, 2, 3, 4], [2.0, 1, 4, 3])

C_INDEX = Metric(
    name="c_index",
    title="Harrell's concordance index",
    aliases=("concordance_index", "harrell_c", "harrells_c", "harrell_c_index", "harrells_c_index"),
    formula="(concordant pairs + pairs tied in p / 2) / pairs in which the earlier row had the event",
    tex=r"\frac{\sum_{y_i<y_j}e_i\left([p_i<p_j]+\frac{1}{2}[p_i=p_j]\right)}{\sum_{y_i<y_j}e_i}",
    reference=metricref.concordance_index,
    textbook=in_either_order(of_the_order(_c_index)),
    tasks=[
        # A function that must be told the events takes only the second.
        Task(TIMES, Support.OPTIONAL),
        Task(
            CENSORED,
            conventions=[
                Convention(
                    "tied_times",
                    [Choice({"tied_times": "left out"}, "an event is not compared with a censoring at the same time")],
                    probes=["tied-times"],
                )
            ],
        ),
    ],
    unit="a fraction",
    high=1,
    best=1,
    undefined="where no event comes before another row's time",
    fixed_scale=True,
    lesson="It is the ROC AUC of times. Censoring decides which pairs count, so cohorts differ even under one model.",
    defaults={"higher": "longer"},
    conventions=(
        Convention("higher", [Choice({"higher": "riskier"}, "a higher prediction is an earlier event")], departs=False),
        PERCENT,
        replace(ORDER, tie_breakers=["grades"]),
        Convention(
            "tolerance",
            [
                Choice({"tolerance": 10.0**-power}, "predictions within {tolerance:g} are tied")
                for power in (8, 6, 7, 9, 10)
            ],
            probes=["units"],
        ),
        epsilon(("few-rows", "agreement"), *in_denominator("the count of pairs")[1:]),
        UNPLACED,
    ),
    laws=(
        *OF_ROWS,
        laws.perfect(1),
        replace(RISING_MAP, on_every_task=True),
        REVERSAL,
        laws.bounds(0, 1),
        FROM_KENDALL,
    ),
    claims=[
        claims.symmetric(
            claims.case([1.0, 1, 2], [1.0, 2, 3]), "Tied times are left out, and tied predictions count half."
        ),
        claims.mean_of_batches(_EXAMPLE, 2, "Pairs of rows from different batches count too."),
    ],
    mistakes=(
        _on_ties("ties-wrong", "Two tied predictions count as a wrong order.", lambda c: c.concordant / c.total),
        _on_ties(
            "ties-right", "Two tied predictions count as a right order.", lambda c: (c.concordant + c.tied) / c.total
        ),
        _on_ties(
            "ties-left-out", "Pairs with tied predictions are left out.", lambda c: c.concordant / (c.total - c.tied)
        ),
        Mistake(
            "censoring-ignored",
            "Censored times count as events.",
            _EARLIER_EVENT,
            on_changed_input(lambda case, s: case.but(further={})),
        ),
        Mistake(
            "censored-rows-dropped",
            "Censored rows are left out, although they outlast every earlier event.",
            _EARLIER_EVENT,
            on_changed_input(lambda case, s: case.take(case.further["event"] == 1)),
        ),
        Mistake(
            "events-inverted",
            "The events are read as marks of censoring.",
            "Take 1 for an event, or rename the parameter.",
            on_changed_input(lambda case, s: case.but(event=case.further["event"] == 0)),
        ),
        Mistake(
            "equal-times-compared",
            "Rows with equal times are compared by their position.",
            "Leave out a pair with equal times, unless just one of the two had the event.",
            on_changed_input(_equal_times_in_order),
            variants=[{"sort": "stable"}, {"sort": "quicksort"}],
        ),
    ),
)
