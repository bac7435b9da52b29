"""Puts cases of one task to one implementation, under the conventions that it is known to follow."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from metricref import InvalidInputError

from ..case import Case, Outcome, Settings
from ..catalogue.bounded import ROUNDOFF
from ..catalogue.expectation import Expectation, expect, modelled, reference_has
from ..catalogue.record import Choice, Convention, Metric, Task, options_for
from ..inputs.family import Family, Tier
from ..targets import Subject, Target
from .encodings import ENCODINGS
from .observation import Observation

#: Each hang costs a whole time-out and each crash a restart, so a check puts up with only so many.
MAX_TIMEOUTS = 2
MAX_CRASHES = 6
_UNTRIED = Outcome("unsupported", message="not tried after repeated crashes or time-outs")


@dataclass
class Examiner:
    target: Target
    subject: Subject
    metric: Metric
    task: Task
    seed: int = 0
    #: No case counts as more ordinary than this.
    tier: Tier = Tier.ORDINARY
    #: The container for a function that takes no arrays.
    container: str = "array"
    encoding: str = "vectors"
    precision: str = "float64"
    settings: dict[str, Any] = field(default_factory=dict)
    identified: list[tuple[Convention, Choice]] = field(default_factory=list)
    fatal: list[Outcome] = field(default_factory=list)
    _outcomes: dict[str, tuple[list[Case], list[Outcome]]] = field(default_factory=dict)

    @property
    def roundoff(self) -> float:
        return ROUNDOFF[self.precision]

    @property
    def exhausted(self) -> bool:
        return len(self.fatal) >= MAX_CRASHES or sum(o.kind == "timeout" for o in self.fatal) >= MAX_TIMEOUTS

    def use_container(self, container: str) -> None:
        self.container = container
        self._outcomes.clear()

    def share_outcomes(self, other: Examiner) -> None:
        self.container, self._outcomes = other.container, other._outcomes

    def prepare(self, case: Case) -> Case:
        taken = self.subject.options
        offered = {k: v for k, v in options_for(self.task.offered, case).items() if k in taken}
        required = {k: v for k, v in self.metric.defaults.items() if k in self.subject.required}
        if offered or required:
            case = case.but(options={**required, **offered, **case.options})
        if case.sample_weight is None and "sample_weight" in self.subject.required:
            case = case.but(sample_weight=np.ones(len(case.y_true)))
        if self.container != "array" and not case.containers:
            arrays = [*case.arrays(), *(k for k, v in case.options.items() if isinstance(v, np.ndarray))]
            case = case.but(containers=dict.fromkeys(arrays, self.container))
        return case

    def run(self, cases: Sequence[Case]) -> list[Outcome]:
        if self.exhausted:
            return [_UNTRIED] * len(cases)
        sent = [self.encode(self.prepare(case)) for case in cases]
        outcomes = self.target.run(self.subject, [case for case in sent if case])
        self.fatal += [outcome for outcome in outcomes if outcome.fatal]
        replies = iter(outcomes)
        return [
            next(replies) if case else Outcome("unsupported", message=f"not possible as {self.encoding}")
            for case in sent
        ]

    def encode(self, case: Case) -> Case | None:
        return ENCODINGS[self.encoding](case)

    def cases(self, family: Family, draw: int = 0) -> list[Case]:
        if family.unless_option in self.subject.options:
            return []
        return [case for case in self.task.domain.cases(family, self.seed, draw) if self.subject.accepts(case)]

    def outcomes(self, family: Family) -> tuple[list[Case], list[Outcome]]:
        """Run once, for identifying conventions and then for judging."""
        if family.id not in self._outcomes:
            cases = self.cases(family)
            self._outcomes[family.id] = cases, self.run(cases)
        return self._outcomes[family.id]

    def has_run(self, family: Family) -> bool:
        return family.id in self._outcomes

    def observe(self, family: Family, cases: Sequence[Case]) -> list[Observation]:
        return self.judge(family, cases, self.run(cases))

    def judge(self, family: Family, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> list[Observation]:
        return [self._judge(family, case, outcome) for case, outcome in zip(cases, outcomes, strict=True)]

    def expect(self, case: Case, settings: Settings | None = None) -> Expectation:
        return expect(self.metric, case, self.settings if settings is None else settings, self.roundoff)

    def model(self, case: Case, settings: Settings, roundoff: float | None = None) -> Expectation:
        roundoff = self.roundoff if roundoff is None else roundoff
        return modelled(self.metric, self.metric.textbook, case, settings, roundoff)

    def _judge(self, family: Family, drawn: Case, outcome: Outcome) -> Observation:
        case, tier = self.prepare(drawn), self._tier(family, drawn)
        expectation = Expectation(None)
        if tier is not Tier.INVALID and outcome.kind != "unsupported":
            try:
                expectation = self.expect(case)
            except InvalidInputError:
                outcome = Outcome("unsupported", message="outside the metric's domain under these options")
        if tier is Tier.EXTREME and not outcome.fatal and not self._within_reach(case, expectation):
            outcome = Outcome("unsupported", message="beyond the working precision")
        observation = Observation(family, drawn, case, tier, outcome, expectation)
        if (
            observation.failed
            and tier < Tier.UNUSUAL
            and (self._textbook_is_silent(case) or self._ignores_mode(observation))
        ):
            return dataclasses.replace(observation, tier=Tier.UNUSUAL)
        return observation

    def _tier(self, family: Family, case: Case) -> Tier:
        tier = self.metric.tiers.get(family.id, family.tier)
        assert tier is not None
        # An option of the same name may have other values in this implementation, so it may refuse ours.
        if tier < Tier.UNUSUAL:
            tier = max(tier, self.task.domain.tier(case), Tier.EDGE if case.options else Tier.ORDINARY)
        return max(tier, self.tier)

    def _textbook_is_silent(self, case: Case) -> bool:
        """Only a convention gives this case a value."""
        fallbacks = {name for convention, choice in self.identified if convention.probes for name in choice.names}
        plain = {name: value for name, value in self.settings.items() if name not in fallbacks}
        return bool(fallbacks) and self.expect(case, plain).value is None

    def _ignores_mode(self, seen: Observation) -> bool:
        """It treats this mode as it treats a made-up one, so it does not claim to have it."""
        options = seen.drawn.options
        modes = {k: "made-up" for k in options if isinstance(options[k], str | None) or k == self.task.claimed_by}
        if not modes or seen.outcome.value is None:
            return False
        return self.run([seen.drawn.with_options(modes)])[0].value == seen.outcome.value

    def _within_reach(self, case: Case, expectation: Expectation) -> bool:
        """An extreme case is fair only if its floats and its answer fit the precision in use."""
        arrays = [array for array in (case.y_true, case.y_pred) if array.dtype.kind == "f"]
        with np.errstate(all="ignore"):
            if self.precision != "float64" and any((a.astype(self.precision) != a).any() for a in arrays):
                return False
        if expectation.value is None:
            return True
        limits = min((np.finfo(t) for t in (self.precision, *(a.dtype for a in arrays))), key=lambda f: f.bits)
        sizes = np.abs(expectation.size)
        if not (np.all(sizes > float(limits.tiny)) and np.all(sizes < float(limits.max))):
            return False
        settings = {**self.metric.defaults, **self.settings, **case.options}
        if reference_has(self.metric, settings):
            return True
        own = self.model(case, self.settings, roundoff=0.0)
        return bool(np.all(own.allowed < 1e-6 * own.size))
