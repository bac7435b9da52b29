"""Runs a task's scenarios, as far as the subject's speed allows."""

import ast
import contextlib
import re
import statistics
from collections.abc import Collection, Sequence
from dataclasses import replace

from ..core.case import Case, Settings
from ..core.expectation import keywords
from ..core.metric import options_for
from ..core.outcome import Reply
from ..core.scenarios import Scenario, Tier, Trigger
from ..report import Verdict
from .crossings import Crossing, crossings
from .evidence import Evidence
from .fixtures import fixture_scenarios
from .observation import Answer, Observation, observed
from .profile import Profile
from .runner import Runner

#: No case is sent that is expected to take longer than this.
SLOWEST_CALL_SECONDS = 3.0
#: A subject whose plain calls take longer gets only so many, unless its adapter sets a budget.
SLOW_CALL_SECONDS = 0.1
SLOW_BUDGET = 200
#: A quicker call says more about the clock than about growth.
_MEASURABLE_SECONDS = 0.02
#: An exponent above this is taken for 2. Past these rows, the sign of a slow cache is not taken for it.
_NEARLY_QUADRATIC, _OUT_OF_CACHE_ROWS = 1.6, 100_000
#: Python's and NumPy's own words for an argument of another type or length.
_WANTS_OTHER_WEIGHTS = re.compile(r"^(AttributeError|KeyError)|broadcast|size of tensor|must be (a )?Tensor")


def run(runner: Runner, profile: Profile, known: Collection[Trigger] = ()) -> Evidence:
    """`known` are the triggers on which it already fails in another task."""
    battery = Battery(runner, profile)
    answers = battery.run()
    seen = [judged(runner, profile, answer) for answer in answers]
    # A pair says something new only if each of its features passes alone.
    failing = [one for one in seen if one.failed]
    scenarios = {one.scenario for one in failing}
    triggers = {*known, *(one.trigger for one in failing if one.kind is not Verdict.LIMIT)}
    if not any(scenario.plain for scenario in scenarios):
        pairs = [
            one for one in battery.crossings(answers) if one.base not in scenarios and one.twist.trigger not in triggers
        ]
        seen += [observed(profile, answer) for answer in battery.ask(pairs)]
    return Evidence(seen, left_out=battery.left_out)


def wants_other_weights(runner: Runner, profile: Profile) -> str | None:
    """Its message, if it takes no array of ours for its weights: they are of another type, or mean something else."""
    scenario = next((one for one in profile.domain.scenarios if one.trigger is Trigger.WEIGHTS), None)
    if scenario is None or not profile.answers or "sample_weight" in profile.subject.required:
        return None
    messages = [answer.outcome.message for answer in runner.answers(profile, scenario)]
    return messages[0] if messages and all(map(_WANTS_OTHER_WEIGHTS.search, messages)) else None


def judged(runner: Runner, profile: Profile, answer: Answer) -> Observation:
    """A subject that treats a mode as it treats a made-up one does not claim to have that mode."""
    seen, options = observed(profile, answer), answer.case.options
    modes = [name for name in options if isinstance(options[name], str | None) or name == profile.task.claimed_by]
    if modes and seen.failed and seen.tier < Tier.UNUSUAL and seen.outcome.value is not None:
        (made_up,) = runner.run(profile, [answer.case.with_options(dict.fromkeys(modes, "made-up"))])
        if made_up.value == seen.outcome.value:
            return replace(seen, tier=Tier.UNUSUAL)
    return seen


def budget_of(runner: Runner, profile: Profile) -> int | None:
    """About how many cases it gets, if calls are slow."""
    return profile.subject.budget or (SLOW_BUDGET if _usual_seconds(runner, profile) > SLOW_CALL_SECONDS else None)


def _usual_seconds(runner: Runner, profile: Profile) -> float:
    return statistics.median(answer.outcome.seconds for answer in runner.answers(profile, profile.domain.plain))


class Battery:
    def __init__(self, runner: Runner, profile: Profile) -> None:
        self._runner, self._profile = runner, profile
        self.left_out: list[str] = []
        self._timings: list[tuple[int, float]] = []
        every = (*profile.domain.scenarios, *fixture_scenarios(profile.metric.name, profile.domain.name))
        self._scenarios = [one for one in every if profile.metric.tiers.get(one.id, one.tier) is not None]
        budget = budget_of(runner, profile)
        #: The most cases of one scenario, for a slow subject.
        self.quota = None if budget is None else max(2, budget // len(self._scenarios))
        if self.quota:
            self.left_out.append(f"all but {self.quota} cases of each scenario, because calls are slow")

    def run(self) -> list[Answer]:
        runner, profile, every = self._runner, self._profile, []
        for scenario in self._scenarios:
            if runner.has_answered(profile, scenario):
                answers = runner.answers(profile, scenario)
            elif scenario.grows:
                answers = self._growing(scenario)
            else:
                answers = runner.ask(profile, scenario, self._thinned(profile.cases(scenario)))
            every += answers + runner.ask(
                profile, scenario, self._thinned(self._varied(answers[: self._cases_varied(scenario)]))
            )
            crashed = [case for _, case, outcome in answers if outcome.fatal]
            if runner.exhausted or any(profile.tier_of(scenario, case) is Tier.ORDINARY for case in crashed):
                self.left_out.append("the remaining cases, after a crash or a time-out")
                break
        return every

    def crossings(self, answers: Sequence[Answer]) -> list[Crossing]:
        return [] if self.quota else list(crossings(self._profile, answers))

    def ask(self, pairs: Sequence[Crossing]) -> list[Answer]:
        outcomes = self._runner.run(self._profile, [pair.case for pair in pairs])
        return [Answer(pair.scenario, pair.case, outcome) for pair, outcome in zip(pairs, outcomes, strict=True)]

    def _cases_varied(self, scenario: Scenario) -> int:
        """Every option meets every trigger at least once."""
        is_crossed = scenario.tier <= Tier.UNUSUAL and not scenario.is_given and not self.quota
        return max(scenario.varied, int(is_crossed))

    def _own_defaults(self, case: Case) -> Settings:
        """The subject's defaults for the options that every case overrides."""
        subject, defaults = self._profile.subject, {}
        for name, offered in self._profile.prepare(case).options.items():
            with contextlib.suppress(ValueError, SyntaxError):
                default = ast.literal_eval(subject.signature.get(subject.options[name], ""))
                if isinstance(default, int | float) and name in keywords(self._profile.metric) and default != offered:
                    defaults[name] = default
        return defaults

    def _thinned(self, cases: list[Case]) -> list[Case]:
        if self.quota is None or len(cases) <= self.quota:
            return cases
        return [cases[index * len(cases) // self.quota] for index in range(self.quota)]

    def _varied(self, answers: Sequence[Answer]) -> list[Case]:
        variations = list(self._profile.task.variations)
        for scenario, case, _ in answers[:1]:
            defaults = self._own_defaults(case) if scenario.plain else {}
            variations += [defaults] if defaults and defaults not in variations else []
        varied = [case.with_options(options_for(options, case)) for options in variations for _, case, _ in answers]
        return [case for case in varied if self._profile.subject.accepts(case)]

    def _growing(self, scenario: Scenario) -> list[Answer]:
        answers = []
        for case in sorted(self._thinned(self._profile.cases(scenario)), key=lambda case: case.rows):
            rest = f"{scenario.id} from {case.rows:,} rows on"
            if case.rows > self._profile.metric.most_rows or self._forecast(case.rows) > SLOWEST_CALL_SECONDS:
                self.left_out.append(f"{rest}, which would take too long")
                break
            (answer,) = self._runner.ask(self._profile, scenario, [case])
            if answer.outcome.kind is Reply.TIMEOUT or answer.outcome.lacks_means:
                self.left_out.append(f"{rest}: {answer.outcome.message}")
                break
            answers.append(answer)
            self._timings.append((case.rows, answer.outcome.seconds))
        return answers

    def _forecast(self, rows: int) -> float:
        """Extrapolates from the two longest cases so far, with linear or quadratic growth."""
        if len(self._timings) < 2:
            return 0.0
        (shorter, quicker), (longest, seconds) = sorted(self._timings)[-2:]
        if seconds < _MEASURABLE_SECONDS + 2 * _usual_seconds(self._runner, self._profile) or longest == shorter:
            return 0.0
        is_quadratic = seconds > quicker * (longest / shorter) ** _NEARLY_QUADRATIC and longest < _OUT_OF_CACHE_ROWS
        return seconds * (rows / longest) ** (2 if is_quadratic else 1)
