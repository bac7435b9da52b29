"""Prediction intervals, as a table of two columns or as two arguments."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.scenarios import Domain, Random, Scenario, Tier, Trigger
from ...worker.bounds import UPPER
from ..common.changes import scaled, shifted
from ..common.scenarios import invalid_scenario
from . import scenarios
from .family import PROBABILISTIC
from .layouts import averaged_or_not

#: Enough plain cases to show what a value depends on.
_ASKED = 3
#: Coverage has few possible values, so a mistaken formula gets some probes right by chance.
_QUORUM = 0.75


def _sample(random: Random, rows: int) -> Case:
    """From four rows on, some targets lie below their intervals, some above and some within."""
    lower, width = random.uniform(60, 160, rows), random.uniform(10, 40, rows)
    starts = np.r_[0, -1, 1, 0, random.choice([-1, 0, 1], rows, p=[0.1, 0.7, 0.2])][:rows]
    place = random.permutation(starts) + random.uniform(0.05, 0.95, rows)
    return Case(lower + width * place, np.column_stack([lower, lower + width]))


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    numbers = np.array(rows) / 8
    return Case(numbers[:, 0] + 1 / 16, np.sort(numbers[:, 1:]))


def at_place(case: Case, place: float) -> Case:
    """Every target lies so many widths above its lower bound."""
    lower, upper = case.prediction.T
    return case.but(truth=lower + place * (upper - lower))


def _on_bounds(case: Case) -> Case:
    """Unequally many on each, so that the two bounds can be told apart."""
    lower, upper = case.prediction.T
    return case.but(truth=np.r_[lower[0], upper[1:3], case.truth[3:]])


def _without_width(case: Case) -> Case:
    lower = case.prediction[:, 0]
    return case.but(prediction=np.r_[[[lower[0], lower[0]]], case.prediction[1:]])


def _crossed(case: Case) -> Case:
    return case.but(prediction=np.r_[case.prediction[:1, ::-1], case.prediction[1:]])


_ONE_SIDED = scenarios.changed(_sample, 2, *(partial(at_place, place=at) for at in (-0.7, 0.4, 1.6)))
_SCENARIOS = (
    *scenarios.of_rows(_sample),
    Scenario("on-bounds", Trigger.TIES, "when a target is on a bound", scenarios.changed(_sample, 12, _on_bounds)),
    Scenario("all-alike", Trigger.ORDINARY, "when all targets are covered, or none", _ONE_SIDED),
    Scenario(
        "no-width",
        Trigger.DEGENERATE,
        "when an interval has no width",
        scenarios.changed(_sample, 4, _without_width),
        Tier.EDGE,
    ),
    invalid_scenario(_sample, "crossed-bounds", "when a lower bound is above its upper bound", _crossed),
)


def _as_two_arguments(case: Case) -> Case:
    containers = {name: "series" if kind == "frame" else kind for name, kind in case.containers.items()}
    containers |= {UPPER: containers["prediction"]} if "prediction" in containers else {}
    lower, upper = case.prediction.T
    return case.but(prediction=lower, further={UPPER: upper}, containers=containers)


def _reshaped(change: Callable[[Array], Array]) -> Callable[[Case], Case | None]:
    def convert(case: Case) -> Case | None:
        case = case.expanded()
        return None if "frame" in case.containers.values() else case.but(prediction=change(case.prediction))

    return convert


def _tier(case: Case) -> Tier:
    """Two rows make a square table, in which either axis may hold the bounds."""
    return Tier.EDGE if case.rows <= 2 else Tier.ORDINARY


def _admits(case: Case) -> bool:
    return case.prediction.shape[1:] == (2,) and bool((case.prediction[:, 0] <= case.prediction[:, 1]).all())


def domains(shows_it: Callable[[Behaviour], bool]) -> list[Domain]:
    """`shows_it` says whether a function behaves as the metric, right or wrong, on a few plain cases."""

    def understood_by(takes_upper: bool, plain: Behaviour) -> bool:
        few = replace(plain, answered=plain.answered[:_ASKED])
        gives_lists = all(isinstance(outcome.value, list) for _, outcome in few.answered)
        return (UPPER in plain.options) == takes_upper and bool(few.answered) and (gives_lists or shows_it(few))

    table = Domain(
        PROBABILISTIC,
        "intervals",
        _sample,
        _SCENARIOS,
        _from_integers,
        _admits,
        _tier,
        layouts=[
            *averaged_or_not("a table of bounds", lambda case: case, is_first=True),
            *averaged_or_not("a row of lower and a row of upper bounds", _reshaped(np.transpose)),
            *averaged_or_not("an (n, 2, 1) array of bounds", _reshaped(np.atleast_3d)),
        ],
        understood_by=lambda plain: understood_by(False, plain),
        quorum=_QUORUM,
    )
    bounds = replace(
        table,
        name="bounds",
        layouts=averaged_or_not("lower and upper bounds", _as_two_arguments, is_first=True),
        understood_by=lambda plain: understood_by(True, plain),
    )
    return [table, bounds]


def _values(few: Behaviour, change: Callable[[Case], Case]) -> Array:
    return np.array([one.value if isinstance(one.value, float) else np.nan for one in few.after(change)])


def _heeds_both_bounds(few: Behaviour) -> bool:
    """A function of other tables, such as one of class scores, may read only one column or neither."""
    within = _values(few, lambda case: at_place(case, 0.5))
    return all((_values(few, partial(at_place, place=at)) != within).all() for at in (-2, 3))


def is_in_the_targets_unit(few: Behaviour) -> bool:
    """Scores that are divided by a range or a scale bear Winkler's name too."""
    plain = _values(few, lambda case: case)
    moved = _values(few, lambda case: shifted(scaled(case, 4), 64))
    return bool(np.allclose(moved, 4 * plain, rtol=1e-3)) and (UPPER in few.options or _heeds_both_bounds(few))


def counts_covered_rows(few: Behaviour) -> bool:
    """Where every target is covered it gives 1, 100 or the number of rows, and not a distance from some level."""
    within = _values(few, lambda case: at_place(case, 0.5))
    rows = np.array([case.rows for case, _ in few.answered])
    is_full = any(np.allclose(within, full, rtol=0.1) for full in (1, 100, rows))
    is_a_count = few.is_unmoved_by(lambda case: shifted(scaled(case, 4), 64))
    return is_full and is_a_count and (UPPER in few.options or _heeds_both_bounds(few))
