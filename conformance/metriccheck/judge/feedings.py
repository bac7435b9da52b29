"""Ways to feed a streaming metric. Each takes cases that the metric gets right when it is given them whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.case import Case, Settings
from ..core.encoding import is_ragged
from ..core.scenarios import Domain, Random, Scenario, Tier, Trigger
from ..families.common.scenarios import in_runs
from ..report import Verdict

#: Enough updates for a float32 total to lose the fifth digit.
LONG_STREAM = 2000
#: More than a window of recent batches usually holds.
MANY_BATCHES = 1300
_SPLITS = ([3], [1], [2, 7, 1], [4])
_FEW_ROWS, _MANY_ROWS = 4, 48


@dataclass(frozen=True)
class Feeding:
    id: str
    trigger: Trigger
    #: Completes "Wrong value ...".
    when: str
    make: Callable[[Domain, int], Iterable[Case]]
    #: The part of the metric's style that it uses, and whether it takes arrays (True), rows (False) or either.
    needs: str = "update"
    arrays: bool | None = None
    kind: Verdict = Verdict.WRONG
    may_refuse: bool = False
    #: An error below this share of the value is let pass. With 0, the case's own allowance decides.
    tolerance: float = 0.0
    #: It only says something if these feedings found nothing.
    after: Sequence[str] = ()

    def scenario(self, cases: Sequence[Case]) -> Scenario:
        return Scenario(
            self.id, self.trigger, self.when, lambda _: cases, Tier.EDGE if self.may_refuse else Tier.ORDINARY
        )


def _random(seed: int) -> Random:
    return np.random.default_rng([seed, 2])


def _short(domain: Domain, seed: int, wanted: Callable[[Scenario], bool], each: int) -> Iterator[Case]:
    for scenario in domain.scenarios:
        if scenario.tier is Tier.ORDINARY and not scenario.grows and wanted(scenario):
            cases = [c for c in domain.cases(scenario, seed) if c.repeats is None and _FEW_ROWS <= c.rows <= _MANY_ROWS]
            yield from cases[:: max(1, len(cases) // each)][:each]


def _in_turn(cases: Iterable[Case], plans: Sequence[Settings]) -> Iterator[Case]:
    return (case.but(stream=plans[index % len(plans)]) for index, case in enumerate(cases))


def _by(case: Case, values: np.ndarray) -> Case:
    if is_ragged(values):
        return case
    return case.take(np.argsort(values.reshape(case.rows, -1)[:, 0], kind="stable"))


def _splits(domain: Domain, seed: int) -> Iterator[Case]:
    """Sorted rows give batches that hold one class, or one part of the range."""
    cases = list(_short(domain, seed, lambda scenario: not scenario.cancels, 3))
    ordered = [_by(case, (case.truth, case.prediction)[index % 2]) for index, case in enumerate(cases[::2])]
    yield from _in_turn(cases + ordered, [{"batches": sizes} for sizes in _SPLITS])


def _cancelling_splits(domain: Domain, seed: int) -> Iterator[Case]:
    return _in_turn(_short(domain, seed, lambda scenario: scenario.cancels, 8), [{"batches": [2]}, {"batches": [3]}])


def _plain(domain: Domain, seed: int, count: int, rows: int = 13) -> Iterator[Case]:
    random = _random(seed)
    return (domain.sample(random, rows + index) for index in range(count))


def _planned(*plans: Settings, rows: int = 13) -> Callable[[Domain, int], Iterator[Case]]:
    def make(domain: Domain, seed: int) -> Iterator[Case]:
        weighted = _short(domain, seed, lambda scenario: scenario.id == "weights", 2)
        return _in_turn([*_plain(domain, seed, 4, rows), *weighted], plans)

    return make


def _unbounded_scores(domain: Domain, seed: int) -> Iterator[Case]:
    """Some batches lie within 0 to 1 and some do not, which misleads a metric that guesses what its scores are."""
    for case in _plain(domain, seed, 6, rows=6):
        if domain.scored and domain.family.schema.is_dense:
            yield case.but(prediction=3 * case.prediction - 1, stream={"batches": [1]})


def _raw_scores(domain: Domain, seed: int) -> Iterator[Case]:
    """Yes-or-no predictions as logits. Only a metric that reads them rightly when given them whole is held to it."""
    for case in _plain(domain, seed, 3, rows=4):
        if case.prediction.dtype.kind == "i" and not domain.scored and case.prediction.max() == 1:
            yield case.but(
                prediction=np.where(case.prediction == 1, 0.25, -1.0), stream={"batches": [1], "labels": True}
            )


def _reals(domain: Domain, seed: int, count: int, rows: int) -> list[Case]:
    return [case for case in _plain(domain, seed, count, rows) if not domain.scored and case.truth.dtype.kind == "f"]


def _long(domain: Domain, seed: int) -> Iterator[Case]:
    """One large error, and then many that are each too small to move a float32 total of errors or of squares."""
    for case in _reals(domain, seed, 1, 5):
        for outlier in (2.0**25, 2.0**12.5):
            y = np.full_like(case.truth[:2], 8.0)
            p = (y.T + np.array([round(outlier), 1])).T
            yield Case(y, p, repeats=np.array([1, LONG_STREAM]), stream={"batches": [1]})


def _many_batches(domain: Domain, seed: int) -> Iterator[Case]:
    yield in_runs(domain.sample, _random(seed), MANY_BATCHES).but(stream={"batches": [1]})


def _windows(domain: Domain, seed: int) -> Iterator[Case]:
    for case in _reals(domain, seed, 6, 4):
        yield case.but(stream={"action": "revert", "scale": 1e9})


def _perfect_windows(domain: Domain, seed: int) -> Iterator[Case]:
    for case in _reals(domain, seed, 8, 3):
        yield case.but(prediction=case.truth, stream={"action": "revert"})


_SPLIT = ("batches",)
FEEDINGS = (
    Feeding("batches", Trigger.BATCHING, "when the rows come in batches", _splits, arrays=True),
    Feeding(
        "unbounded-batches",
        Trigger.BATCHING,
        "when scores beyond 0 to 1 come in batches",
        _unbounded_scores,
        arrays=True,
        may_refuse=True,
        after=_SPLIT,
    ),
    Feeding(
        "logit-batches",
        Trigger.BATCHING,
        "when logits come in batches",
        _raw_scores,
        arrays=True,
        may_refuse=True,
        after=_SPLIT,
    ),
    Feeding(
        "offset-batches",
        Trigger.BATCHING,
        "when values with a large offset come in batches",
        _cancelling_splits,
        arrays=True,
        kind=Verdict.UNSTABLE,
        after=_SPLIT,
    ),
    Feeding(
        "empty-batch",
        Trigger.BATCHING,
        "after an empty batch",
        _planned({"batches": [5, 0, 50]}),
        arrays=True,
        kind=Verdict.FRAGILE,
        may_refuse=True,
        after=_SPLIT,
    ),
    Feeding(
        "many-batches",
        Trigger.BATCHING,
        f"when the rows come in {MANY_BATCHES:,} batches",
        _many_batches,
        arrays=True,
        may_refuse=True,
        tolerance=1e-3,
        after=_SPLIT,
    ),
    Feeding(
        "long-stream",
        Trigger.SIZE,
        f"over {LONG_STREAM:,} updates",
        _long,
        arrays=True,
        kind=Verdict.LIMIT,
        may_refuse=True,
        tolerance=1e-5,
        after=(*_SPLIT, "many-batches"),
    ),
    Feeding("reset", Trigger.STATE, "after a reset", _planned({"action": "reset"}), "reset"),
    Feeding("compute-twice", Trigger.STATE, "when it is computed twice", _planned({"action": "repeat"})),
    Feeding(
        "compute-between",
        Trigger.STATE,
        "when it is computed between updates",
        _planned({"action": "peek", "batches": [14]}, rows=30),
        may_refuse=True,
        after=(*_SPLIT, "compute-twice"),
    ),
    Feeding("two-objects", Trigger.STATE, "when two objects are in use", _planned({"action": "beside"})),
    Feeding(
        "merge",
        Trigger.STATE,
        "when states are merged",
        _planned({"action": "merge", "batches": [9]}, {"action": "merge", "batches": [2, 5]}),
        "merge",
        may_refuse=True,
        after=_SPLIT,
    ),
    Feeding(
        "reused-buffer",
        Trigger.STATE,
        "when the caller reuses its buffers",
        _planned({"action": "reuse", "batches": [4]}),
        arrays=True,
        after=_SPLIT,
    ),
    Feeding(
        "forward",
        Trigger.STATE,
        "when batches are fed by calling the object",
        _planned({"action": "forward", "batches": [14]}, rows=30),
        "forward",
        may_refuse=True,
        after=_SPLIT,
    ),
    Feeding(
        "revert",
        Trigger.STATE,
        "after other rows were added and reverted",
        _planned({"action": "revert"}),
        "revert",
        tolerance=1e-6,
    ),
    Feeding(
        "reverted-outlier",
        Trigger.STATE,
        "after a huge error was reverted, as in a rolling window",
        _windows,
        "revert",
        kind=Verdict.LIMIT,
        tolerance=1e-3,
        after=["revert"],
    ),
    Feeding(
        "reverted-to-perfect",
        Trigger.STATE,
        "when only perfect predictions are left after reverting",
        _perfect_windows,
        "revert",
        kind=Verdict.LIMIT,
        tolerance=1e-3,
        after=["revert"],
    ),
)
