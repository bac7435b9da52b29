"""Regression's cases, and those that only a correlation needs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.family import Behaviour
from ...core.scenarios import AS_DRAWN, Domain, Random, Sampler, Scenario, Tier, Trigger
from ..common import scenarios as common
from ..common.changes import mapped
from ..common.columns import AS_COLUMNS
from ..regression import inputs as reals
from .family import CORRELATION

_REALS, _ = reals.domains()
_SHARED = [
    replace(one, trigger=Trigger.DEGENERATE) if one.id == "constant-prediction" else one for one in _REALS.scenarios
]
#: Two rows always correlate perfectly, and libraries refuse them or warn.
_FEWEST_ROWS = 3


def _unrelated(random: Random) -> Iterator[Case]:
    for rows in range(4, 34):
        yield Case(random.normal(0, 10, rows), random.normal(0, 10, rows))


def _grades(random: Random) -> Iterator[Case]:
    """Ties in the targets, in the predictions and in both, with more distinct values on one side."""
    for rows in range(6, 30, 2):
        case = reals.sample(random, rows)
        tied = case.but(truth=np.round(case.truth / 50), prediction=np.round(case.prediction / 30))
        yield from (tied, case.but(truth=tied.truth), case.but(prediction=tied.prediction))


def _other_units(random: Random) -> Iterator[Case]:
    for power in (-6, -4, -2, 2, 4, 6):
        case = reals.sample(random, 9)
        yield case.but(prediction=case.prediction * 10.0**power)
        yield case.but(truth=case.truth * 10.0**power)


def _rare_values(dtype: str, random: Random) -> Iterator[Case]:
    """Nearly every row is 0, as in rainfall, or in a column that marks a rare event."""
    marks = Case(np.array([0, 1, 1, 0], dtype), np.array([0, 1, 0, 1], dtype))
    for zeros in (300, 3_000, 30_000):
        yield marks.but(repeats=np.array([zeros, 3, 1, 2]))
        case = mapped(reals.sample(random, 3), lambda values: np.r_[0, values].astype(dtype))
        yield case.but(repeats=np.array([zeros, 1, 1, 1]))


def _long_for_pairs(sample: Sampler, random: Random) -> Iterator[Case]:
    """Many functions look at every pair, so few lengths are tried. At the last two, counts of pairs pass 2³¹."""
    yield from (sample(random, rows) for rows in (300, 1_000, 4_000, 70_001))
    yield common.in_runs(sample, random, 140_000)


def _many_rows(sample: Sampler) -> Scenario:
    return Scenario("many-rows", Trigger.SIZE, "on long input", partial(_long_for_pairs, sample), grows=True)


def _tier(case: Case) -> Tier:
    """Even where a constant column has a value, as in Lin's coefficient, one usual form of the formula has none."""
    has_a_constant = any((column == column[:1]).all() for column in (case.truth, case.prediction))
    return Tier.EDGE if case.rows < _FEWEST_ROWS or has_a_constant else Tier.ORDINARY


def _takes_values(behaviour: Behaviour) -> bool:
    """A function of `ranks_a` and `ranks_b` may count on its caller to rank them."""
    names_ranks = any(re.search("rank|order|perm", name, re.IGNORECASE) for name in behaviour.parameters[:2])
    return not names_ranks or behaviour.is_unmoved_by(partial(mapped, change=np.square))


_OWN = (
    Scenario("unrelated", Trigger.SIGN, "when the columns are unrelated", _unrelated),
    Scenario("grades", Trigger.TIES, "when values repeat", _grades, varied=6),
    Scenario("other-units", Trigger.SCALE, "when the columns have different units", _other_units),
)
_RARE = "when nearly every value is 0"

VALUES = Domain(
    CORRELATION,
    "one output",
    reals.sample,
    (
        *_SHARED,
        *_OWN,
        Scenario("rare-values", Trigger.SIZE, _RARE, partial(_rare_values, "float64"), grows=True),
        Scenario(
            "rare-float32",
            Trigger.SIZE,
            f"{_RARE}, in float32",
            partial(_rare_values, "float32"),
            Tier.UNUSUAL,
            grows=True,
        ),
    ),
    _REALS.from_integers,
    admits=lambda case: True,
    tier=_tier,
    layouts=(AS_DRAWN, AS_COLUMNS),
)
#: An infinity has a rank like any other value.
ORDERS = replace(
    VALUES,
    scenarios=(
        *(one for one in _SHARED if not one.grows and one.id != "infinity"),
        *_OWN,
        _many_rows(reals.sample),
    ),
)
RANKS = replace(ORDERS, understood_by=_takes_values)


def _with_events(random: Random, case: Case) -> Case:
    """The earliest row has an event and the next is censored, so that both matter."""
    events, order = random.random(case.stored_rows) < 0.65, np.argsort(case.truth)
    events[order[:2]] = [True, False][: case.stored_rows]
    return case.but(further={"event": events})


def _censored(random: Random, rows: int) -> Case:
    case = reals.sample(random, rows)
    return _with_events(random, case.but(prediction=case.prediction * np.exp(random.normal(0, 0.4, rows))))


def _tied(column: str, random: Random) -> Iterator[Case]:
    for rows in range(6, 36):
        case = _censored(random, rows)
        yield case.but(**{column: np.ceil(getattr(case, column) / 40)})


def _tied_in_both(random: Random) -> Iterator[Case]:
    return (case.but(prediction=np.ceil(case.prediction / 60)) for case in _tied("truth", random))


def _whole_events(random: Random) -> Iterator[Case]:
    for dtype in ("int64", "int64", "float64", "float64", "uint8"):
        case = _censored(random, 9)
        yield case.but(event=case.further["event"].astype(dtype))


def _no_events(random: Random) -> Iterator[Case]:
    return (_censored(random, rows).but(event=np.zeros(rows, bool)) for rows in (3, 4, 6))


def _censoring(scenario: Scenario) -> Scenario:
    return replace(scenario, make=lambda random: [_with_events(random, case) for case in scenario.make(random)])


def _censored_from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    times, predictions, events = np.array(rows).T
    return Case(times + 1.0, predictions / 8, further={"event": events % 3 != 1})


#: Times are positive, and a library may refuse others.
TIMES = replace(ORDERS, name="uncensored", admits=lambda case: bool(np.all(case.truth >= 0)))
CENSORED = replace(
    TIMES,
    name="censored",
    sample=_censored,
    scenarios=(
        *common.plain(_censored, 40),
        Scenario("tied-times", Trigger.TIES, "when times repeat", partial(_tied, "truth")),
        Scenario("tied-predictions", Trigger.TIES, "when predictions repeat", partial(_tied, "prediction")),
        Scenario("tied-both", Trigger.TIES, "when times and predictions repeat", _tied_in_both),
        *(_censoring(one) for one in TIMES.scenarios if one.id in ("poor-predictions", "signs", "units", "offsets")),
        Scenario("whole-events", Trigger.DTYPE, "when the events are 0 and 1", _whole_events, Tier.UNUSUAL),
        Scenario("no-events", Trigger.DEGENERATE, "when every time is censored", _no_events, Tier.UNUSUAL),
        _many_rows(_censored),
        *(one for one in common.invalid(_censored) if one.id == "nan"),
    ),
    from_integers=_censored_from_integers,
    layouts=(AS_DRAWN,),
)
