"""Holds a target to its metric's laws: on seeded cases, and then by a Hypothesis search with shrinking."""

from __future__ import annotations

import contextlib
import os
import random
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from metricref import UndefinedMetricError

from ..case import Case
from ..catalogue.expectation import factor
from ..catalogue.laws import ROW_LAWS
from ..catalogue.record import Law
from ..inputs.family import Domain, Family
from .examiner import Examiner
from .observation import Observation

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

#: Enough to try each of a law's amounts once.
SEEDED_EXAMPLES = 6
#: The battery has run a thousand cases by then, so the search is short.
SEARCHED_EXAMPLES = 25
Example = tuple[Law, Case, float]


def applicable(examiner: Examiner) -> list[Law]:
    """A metric's own laws are stated for its first task; those about rows hold on any."""
    first, weighted = examiner.task is examiner.metric.tasks[0], "sample_weight" in examiner.subject.options
    laws = [law for law in examiner.metric.laws if first or law in ROW_LAWS]
    return [law for law in laws if weighted or law.trigger != "weights"]


def observe(examiner: Examiner, law: Law, examples: Sequence[tuple[Case, float]]) -> tuple[list[Observation], set[str]]:
    """The observations, and what became of the law on each example."""
    trials = [(*law.transform(case, amount), amount) for case, amount in examples if law.precondition(case)]
    trials = [trial for trial in trials if all(map(examiner.task.domain.admits, trial[:2]))]
    cases = list(dict.fromkeys(case for trial in trials for case in trial[:2]))
    when = f"against the law that {law.statement[0].lower()}{law.statement[1:-1]}"
    family = Family(law.id, law.trigger, when, lambda _: cases, law.tier, cancels=law.trigger == "offset")
    seen = dict(zip(cases, examiner.observe(family, cases), strict=True))
    return list(seen.values()), {_standing(examiner, law, seen[a], seen[b], amount) for a, b, amount in trials}


def _standing(examiner: Examiner, law: Law, before: Observation, after: Observation, amount: float) -> str:
    if law.relation is None:
        return {"passed": "held", "failed": "broken"}.get(after.status, "untested")
    scale, relation = factor(examiner.settings), law.relation

    def within(first: float, second: float, margin: float, slack: float) -> bool:
        ends = [relation((first + side * margin) / scale, after.case, amount) for side in ((-1, 1) if margin else (0,))]
        low, high = min(end[0] for end in ends) * scale, max(end[1] for end in ends) * scale
        slack += 8 * 2.0**-53 * after.expectation.size
        return bool(low - slack <= second <= high + slack)

    def holds(first: object, second: object) -> bool | None:
        if not (isinstance(first, float) and isinstance(second, float)):
            return None
        return within(first, second, 0, 0) or within(
            first, second, before.expectation.allowed, after.expectation.allowed
        )

    try:
        in_theory = holds(before.expectation.value, after.expectation.value)
        in_practice = holds(before.outcome.value, after.outcome.value)
    except (ZeroDivisionError, UndefinedMetricError):
        return "untested"  # The textbook has no value here, so the law is silent.
    if in_theory is None or in_practice is None:
        return "untested"
    if not in_theory:
        return "waived"
    if not in_practice and (before.failed or after.failed):
        return "broken"
    return "held" if in_practice and after.status != "inconclusive" else "untested"


def seeded(examiner: Examiner, examples: int = SEEDED_EXAMPLES) -> tuple[list[Observation], dict[str, str]]:
    observations, standings = [], {}
    generator = np.random.default_rng([examiner.seed, 1])
    bases = [examiner.task.domain.sample(generator, 6 + 2 * index + index % 2) for index in range(examples)]
    for law in applicable(examiner):
        seen, outcomes = observe(examiner, law, [(c, law.amounts[i % len(law.amounts)]) for i, c in enumerate(bases)])
        observations += seen
        standings[law.id] = next((s for s in ("broken", "waived", "held") if s in outcomes), "untested")
    return observations, standings


def strategy(domain: Domain, laws: Sequence[Law]) -> SearchStrategy[Example]:
    from hypothesis import strategies as st

    assert domain.from_integers
    # One draw a row is three times quicker than three.
    row = st.binary(min_size=6, max_size=6).map(lambda raw: tuple(raw[i] % 4 * 256 + raw[i + 1] for i in (0, 2, 4)))
    cases = st.lists(row, min_size=3, max_size=10).map(domain.from_integers)
    trials = st.sampled_from([(law, amount) for law in laws for amount in law.amounts])
    return st.builds(lambda trial, case: (trial[0], case, trial[1]), trials, cases)


def _keep_hypothesis_files_away() -> None:
    """Otherwise Hypothesis leaves a folder wherever a check is run. A program that uses it has its own already."""
    if "hypothesis" not in sys.modules:
        import platformdirs

        folder = platformdirs.user_cache_path("metriccheck") / "hypothesis"
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(folder))


def search(examiner: Examiner) -> list[Observation]:
    """The observations of the smallest example that breaks a law, if Hypothesis finds one."""
    if examiner.task.domain.from_integers is None:
        return []
    _keep_hypothesis_files_away()
    import hypothesis

    def observations(example: Example) -> list[Observation]:
        law, case, amount = example
        return observe(examiner, law, [(case, amount)])[0] if examiner.task.domain.admits(case) else []

    # Rare unusual input is the battery's business: a finding that came and went would spoil a baseline.
    def breaks(example: Example) -> bool:
        return any(o.failed and o.kind != "fragile" for o in observations(example))

    settings = hypothesis.settings(
        max_examples=SEARCHED_EXAMPLES,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        verbosity=hypothesis.Verbosity.quiet,
    )
    examples = strategy(examiner.task.domain, applicable(examiner))
    with contextlib.suppress(hypothesis.errors.NoSuchExample, hypothesis.errors.Flaky):
        return observations(hypothesis.find(examples, breaks, settings=settings, random=random.Random(examiner.seed)))
    return []
