"""Puts cases to one subject. It remembers the answers to plain questions, and gives up on one that keeps crashing."""

from collections.abc import Sequence
from functools import partial

from ..core.case import Case
from ..core.family import Behaviour, Family
from ..core.outcome import Outcome, Reply
from ..core.scenarios import Scenario
from ..targets import Subject, Target
from .observation import Answer, Observation, observed
from .profile import Profile

#: Each hang costs a whole time-out and each crash a restart, so a check puts up with only so many.
MAX_TIMEOUTS = 2
MAX_CRASHES = 6


class Runner:
    def __init__(
        self, target: Target, subject: Subject, max_timeouts: int = MAX_TIMEOUTS, max_crashes: float = MAX_CRASHES
    ) -> None:
        self.target, self.subject = target, subject
        #: Every crash and time-out so far.
        self.fatal: list[Outcome] = []
        self._max_timeouts, self._max_crashes = max_timeouts, max_crashes
        self._answers: dict[tuple[object, ...], list[Answer]] = {}
        self._outcomes: dict[tuple[object, ...], list[Outcome]] = {}
        self._understood: dict[tuple[object, ...], bool] = {}

    @property
    def exhausted(self) -> bool:
        timeouts = sum(outcome.kind is Reply.TIMEOUT for outcome in self.fatal)
        return len(self.fatal) >= self._max_crashes or timeouts >= self._max_timeouts

    def containers(self, family: Family) -> Sequence[str]:
        return [self.target.container] if self.target.container else family.containers

    def as_subject(self, subject: Subject) -> Runner:
        """For the same function with fewer options. Its crashes still count."""
        other = Runner(self.target, subject)
        other.fatal, other._outcomes = self.fatal, self._outcomes
        return other

    def send(self, cases: Sequence[Case], preamble: str = "") -> list[Outcome]:
        if self.exhausted:
            return [Outcome.not_run("not tried after repeated crashes or time-outs")] * len(cases)
        outcomes = self.target.run(self.subject, cases, preamble)
        self.fatal += [outcome for outcome in outcomes if outcome.fatal]
        return outcomes

    def run(self, profile: Profile, cases: Sequence[Case]) -> list[Outcome]:
        """Each case goes in the form that the profile says it takes."""
        converted = [profile.layout.convert(profile.prepare(case)) for case in cases]
        outcomes = iter(self.send([case for case in converted if case]))
        return [
            next(outcomes) if case else Outcome.not_run(f"not possible as {profile.layout.name}") for case in converted
        ]

    def ask(self, profile: Profile, scenario: Scenario, cases: Sequence[Case]) -> list[Answer]:
        return [Answer(scenario, *pair) for pair in zip(cases, self.run(profile, cases), strict=True)]

    def observe(self, profile: Profile, scenario: Scenario, cases: Sequence[Case]) -> list[Observation]:
        return [observed(profile, answer) for answer in self.ask(profile, scenario, cases)]

    def answers(self, profile: Profile, scenario: Scenario) -> list[Answer]:
        """To the scenario's own cases. They are run once, for calibration and then for judging."""
        key = self._key(profile, scenario)
        if key not in self._answers:
            cases = profile.cases(scenario)
            self._answers[key] = [
                Answer(scenario, *pair) for pair in zip(cases, self._kept(profile, cases), strict=True)
            ]
        return self._answers[key]

    def once(self, profile: Profile, case: Case) -> Outcome:
        (outcome,) = self._kept(profile, [case])
        # A library may try its luck once, as it is first used.
        return self.run(profile, [case])[0] if outcome.blocked else outcome

    def _kept(self, profile: Profile, cases: Sequence[Case]) -> list[Outcome]:
        """Metrics that ask the same question share the outcomes."""
        keywords = repr([profile.prepare(case).keywords() for case in cases[:1]])
        question = (*cases, profile.container, profile.layout, keywords)
        if question not in self._outcomes:
            self._outcomes[question] = self.run(profile, cases)
        return self._outcomes[question]

    def has_answered(self, profile: Profile, scenario: Scenario) -> bool:
        return self._key(profile, scenario) in self._answers

    def _key(self, profile: Profile, scenario: Scenario) -> tuple[object, ...]:
        return profile.metric, profile.task, scenario, profile.seed, profile.container, profile.layout, profile.offers

    def on_plain(self, profile: Profile) -> list[Observation]:
        return [observed(profile, answer) for answer in self.answers(profile, profile.domain.plain)]

    def misreads(self, profile: Profile) -> bool:
        """Whatever it returns, it does not take this domain's input in this form."""
        if (understood_by := profile.domain.understood_by) is None:
            return False
        key = profile.domain, profile.seed, profile.container, profile.layout
        if key not in self._understood:
            self._understood[key] = understood_by(self.behaviour(profile))
        return not self._understood[key]

    def behaviour(self, profile: Profile) -> Behaviour:
        answers = self.answers(profile, profile.domain.plain)
        answered = [(case, outcome) for _, case, outcome in answers if outcome.kind is Reply.VALUE]
        return Behaviour(
            self.subject.name,
            list(self.subject.signature),
            {*self.subject.options, *profile.chosen_settings()},
            answered,
            partial(self.run, profile),
        )
