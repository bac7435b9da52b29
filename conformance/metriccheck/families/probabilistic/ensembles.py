"""The continuous ranked probability score of an ensemble."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import probabilistic

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Law, Metric, Mistake, Support, Task
from ...core.scenarios import Domain, Layout, Random, Sampler, Scenario, Tier, Trigger
from ..common import claims, laws
from ..common.order import in_the_other_order
from . import scenarios
from .family import PROBABILISTIC
from .layouts import averaged_or_not

#: Beyond this many rows, a function that pairs all the members needs much memory.
_MOST_ROWS = 40_000


def _sample(random: Random, rows: int, members: int | None = None) -> Case:
    """Biased members, in no order. The table is never square, so that no axis can pass for the other."""
    members = members or int(random.choice([count for count in (3, 6, 7, 11) if count != rows]))
    y = random.uniform(60, 200, rows)
    return Case(y, (y + random.normal(4, 10, rows))[:, None] + random.normal(0, 12, (rows, members)))


def _one_forecast(random: Random, rows: int, members: int | None = None) -> Case:
    return _sample(random, 1, members or rows)


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    numbers = np.array(rows) / 8
    return Case(numbers[:, 0], numbers[:, 1:])


def _tier(case: Case) -> Tier:
    rows, members = case.prediction.shape
    return Tier.EDGE if members in (1, rows) else Tier.ORDINARY


def _of_members(sample: Callable[..., Case]) -> list[Scenario]:
    def counts(*members: int) -> Callable[[Random], Iterator[Case]]:
        return lambda random: (sample(random, 5, count) for count in members)

    def alike(case: Case) -> Case:
        return case.but(prediction=np.repeat(case.prediction[:, :1], case.prediction.shape[1], axis=1))

    def outside(case: Case) -> Case:
        return case.but(truth=case.truth + np.resize([150, -150], case.rows))

    return [
        Scenario("members", Trigger.SIZE, "with few or many members", counts(2, 2, 4, 32, 51, 200)),
        Scenario("one-member", Trigger.DEGENERATE, "with one member", counts(1, 1, 1), Tier.EDGE),
        Scenario("no-spread", Trigger.TIES, "when the members are equal", scenarios.changed(sample, 4, alike)),
        Scenario("outside", Trigger.ORDINARY, "when every member misses alike", scenarios.changed(sample, 6, outside)),
    ]


def _members_first(case: Case) -> Case:
    case = case.expanded()
    return case.but(prediction=case.prediction.T)


def _unwrapped(case: Case) -> Case:
    return case.but(prediction=case.prediction[0], containers={**case.containers, "truth": "only_row"})


def _domain(name: str, sample: Sampler, own: Sequence[Scenario], layouts: Sequence[Layout]) -> Domain:
    def admits(case: Case) -> bool:
        return case.prediction.ndim == 2

    every = [*own, *_of_members(sample)]
    return Domain(PROBABILISTIC, name, sample, every, _from_integers, admits, _tier, layouts=layouts)


_ENSEMBLES = _domain(
    "ensembles",
    _sample,
    scenarios.of_rows(_sample),
    [
        *averaged_or_not("members last", lambda case: case, is_first=True),
        *averaged_or_not("members first", _members_first),
        *averaged_or_not("the ensemble before the targets", in_the_other_order),
    ],
)
_ONE_ENSEMBLE = replace(
    _domain(
        "one ensemble",
        _one_forecast,
        scenarios.of_values(_one_forecast),
        [
            Layout("a target and its members", _unwrapped),
            Layout("the members and their target", lambda case: in_the_other_order(_unwrapped(case)), True),
        ],
    ),
    from_integers=None,
    admits=lambda case: case.prediction.ndim == 2 and case.rows == 1 and case.sample_weight is None,
    by_row=True,
)


def _textbook(d: Data, s: Settings) -> Bounded:
    members = d.prediction.shape[1]
    y, member, balance = probabilistic.member_cells(d.truth, d.prediction)
    each_cell = d.case.but(truth=d.truth, prediction=d.prediction).take(np.arange(len(y)) // members)
    cells = Data(each_cell.but(prediction=member), d.roundoff)
    partners = np.longdouble(members - bool(s.get("fair")))
    value: Bounded = probabilistic.crps(cells.y, cells.p, balance, cells, partners)
    return value


def _mean_over_members(d: Data, term: Callable[[Bounded], Bounded]) -> Bounded:
    return d.mean(term(d.p - d.y[:, None]).mean(axis=1))


def _with_spread_times(right: Formula, d: Data, s: Settings) -> Bounded:
    error = _mean_over_members(d, Bounded.__abs__)
    return error - (error - right(d, s)) * float(s["factor"])


def _unsorted(right: Formula, d: Data, s: Settings) -> Bounded:
    members = d.prediction.shape[1]
    half_spread: Bounded = d.mean((d.p * np.arange(1 - members, members, 2)).mean(axis=1)) / (
        members - bool(s.get("fair"))
    )
    return _mean_over_members(d, Bounded.__abs__) - half_spread


def _spread(identifier: str, cause: str, factor: float) -> Mistake:
    fix = "Subtract half the mean distance between two members from their mean distance to the target."
    return Mistake(identifier, cause, fix, _with_spread_times, variants=[{"factor": factor}])


_MISTAKES = (
    _spread("no-spread", "The members' spread is left out, so it is their mean absolute error.", 0),
    _spread("spread-not-halved", "The members' spread is subtracted in full.", 2),
    _spread("spread-halved-twice", "The members' spread is halved twice, as when each pair counts once.", 0.5),
    _spread("spread-added", "Half the members' spread is added.", -1),
    Mistake("members-unsorted", "It weights the members by rank without sorting them.", "Sort them first.", _unsorted),
    Mistake(
        "error-of-the-mean",
        "It is the absolute error of the ensemble's mean.",
        "Take each member's distance to the target, and subtract half the mean distance between two members.",
        lambda right, d, s: d.mean(abs(d.p.mean(axis=1) - d.y)),
    ),
)


def _with_members(change: Callable[[np.ndarray], np.ndarray], case: Case) -> Case:
    return case.but(prediction=change(case.prediction))


def _members_error(case: Case) -> float:
    return float(
        metricref.mean_absolute_error(np.repeat(case.truth, case.prediction.shape[1]), case.prediction.ravel())
    )


_LAWS = (
    *scenarios.LAWS,
    laws.scaling(1),
    laws.SIGN_FLIP,
    laws.invariance("member-order", "Reordering the members changes nothing.", partial(_with_members, np.fliplr)),
    Law(
        "members-error",
        "The value lies between 0 and the members' mean absolute error, which it equals for one member.",
        Trigger.ORDINARY,
        laws.itself,
        lambda before, case, _: (0, _members_error(case)),
    ),
)
_FAIR = Choice({"fair": True}, "the fair form, which pairs no member with itself")
_TASK = partial(Task, support=Support.OPTIONAL, variations=[{"fair": True}, {"fair": False}])

CRPS = Metric(
    name="crps",
    title="Continuous ranked probability score",
    aliases=("continuous_ranked_probability_score", "crps_ensemble", "ensemble_crps"),
    formula="mean(mean|x - y| - mean|x - x'| / 2)",
    tex=r"\mathrm{mean}\left(\frac{1}{m}\sum_j|x_j-y|-\frac{1}{2m^2}\sum_{j,k}|x_j-x_k|\right)",
    reference=metricref.continuous_ranked_probability_score,
    textbook=_textbook,
    tasks=[_TASK(_ENSEMBLES), _TASK(_ONE_ENSEMBLE)],
    unit="the target's unit",
    undefined="in its fair form, for one member",
    lesson="The plain form scores the members as they are, and so favours large ensembles. The fair form does not.",
    conventions=[Convention("fair", [_FAIR])],
    laws=_LAWS,
    claims=[
        claims.equal(
            "repeated-members",
            "Repeating every member leaves the fair form as it is.",
            [claims.case([2.0], [[0.0, 1.0, 4.0] * times], fair=True) for times in (1, 2)],
            "It takes the copies for independent draws. Only the plain form stays.",
        ),
        claims.only_perfect(
            0, claims.case([1.0], [[0.0, 4.0]], fair=True), "The fair form is 0 for any two members around the target."
        ),
    ],
    mistakes=_MISTAKES,
    most_rows=_MOST_ROWS,
)
