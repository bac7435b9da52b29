"""Runs a task's families, as far as the target's speed allows."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

from ..case import Case
from ..catalogue.record import options_for
from ..inputs.family import Family
from ..inputs.fixtures import fixture_families
from .examiner import Examiner
from .observation import Observation

#: No case is sent that is expected to take longer than this.
SLOWEST_CALL_SECONDS = 3.0
#: A target whose plain calls take longer gets only so many, unless its adapter sets a budget.
SLOW_CALL_SECONDS = 0.1
SLOW_BUDGET = 200


class Battery:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        self.left_out: list[str] = []
        self._timings: list[tuple[int, float]] = []
        domain, tiers = examiner.task.domain, examiner.metric.tiers
        every = (*domain.families, *fixture_families(examiner.metric.name, domain.name))
        self._families = [family for family in every if tiers.get(family.id, family.tier) is not None]
        self._overhead = statistics.median(outcome.seconds for outcome in examiner.outcomes(every[0])[1])
        budget = examiner.subject.budget or (SLOW_BUDGET if self._overhead > SLOW_CALL_SECONDS else None)
        #: The most cases of one family, for a slow target.
        self.quota = None if budget is None else max(2, budget // len(self._families))
        if self.quota:
            self.left_out.append(f"all but {self.quota} cases of each family, because calls are slow")

    def run(self) -> list[Observation]:
        examiner, observations = self._examiner, []
        for family in self._families:
            if examiner.has_run(family):
                cases, outcomes = examiner.outcomes(family)
                seen = examiner.judge(family, cases, outcomes)
            else:
                cases = self._thinned(examiner.cases(family))
                seen = self._growing(family, cases) if family.grows else examiner.observe(family, cases)
            observations += seen + examiner.observe(family, self._thinned(self._varied(family, cases)))
            if examiner.exhausted or any(o.outcome.fatal and o.kind == "error" for o in seen):
                self.left_out.append("the remaining cases, after a crash or a time-out")
                break
        return observations

    def _thinned(self, cases: list[Case]) -> list[Case]:
        if self.quota is None or len(cases) <= self.quota:
            return cases
        return [cases[index * len(cases) // self.quota] for index in range(self.quota)]

    def _varied(self, family: Family, cases: Sequence[Case]) -> list[Case]:
        varied = [
            case.with_options(options_for(variation, case))
            for variation in self._examiner.task.variations
            for case in cases[: family.varied]
        ]
        return [case for case in varied if self._examiner.subject.accepts(case)]

    def _growing(self, family: Family, cases: Sequence[Case]) -> list[Observation]:
        examiner, observations = self._examiner, []
        for case in sorted(cases, key=lambda c: c.rows):
            if case.rows > examiner.metric.most_rows or self._forecast(case.rows) > SLOWEST_CALL_SECONDS:
                self.left_out.append(f"{family.id} from {case.rows:,} rows on, which would take too long")
                break
            (observation,) = examiner.observe(family, [case])
            if observation.outcome.kind == "timeout" or "memory" in observation.outcome.message.lower():
                self.left_out.append(f"{family.id} from {case.rows:,} rows on: {observation.outcome.message}")
                break
            observations.append(observation)
            self._timings.append((case.rows, observation.outcome.seconds))
        return observations

    def _forecast(self, rows: int) -> float:
        """Extrapolates from the two longest cases so far, with growth between linear and quadratic."""
        if len(self._timings) < 2:
            return 0.0
        (shorter, quicker), (longest, seconds) = sorted(self._timings)[-2:]
        if seconds < 0.02 + 2 * self._overhead or longest == shorter:
            return 0.0
        growth = math.log(seconds / max(quicker, 1e-6)) / math.log(longest / shorter)
        return float(seconds * (rows / longest) ** (2 if growth > 1.6 and longest < 100_000 else 1))
