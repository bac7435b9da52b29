"""Identifies the conventions that a subject follows, before anything is judged."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.case import Case
from ..core.encoding import Value
from ..core.expectation import Expectation
from ..core.metric import Choice, Convention, Parameter
from ..core.outcome import Outcome, Reply, is_finite
from ..targets import Subject
from ..worker.signatures import leaning
from .profile import Pick, Profile
from .runner import Runner

#: Coarse conventions are told apart to this share of the value, which hides epsilons and float32.
COARSE = 2e-4
#: One probe may fit a convention by chance.
_FEWEST_WITNESSES = 2
#: A parameter is read best where it moves the value by about this share: it matters, but drowns nothing else.
_CLEAREST_EFFECT = 1 / 3
#: A round number within this share of a fitted one may be what the author wrote.
_NEARBY = 0.25
_ROUND_NUMBERS = [*(float(f"{digit}e{power}") for power in range(0, -21, -1) for digit in (1, 5)), 2.0**-52, 2.0**-23]


class Reading(NamedTuple):
    """A probe as it was sent, and the value that came back."""

    case: Case
    outcome: Outcome

    def fits(self, model: Expectation, slack: float = 0.0) -> bool:
        return model.admits(self.outcome.value, slack) if is_finite(model.value) else not self.outcome.finite


def probes(runner: Runner, profile: Profile, scenario_ids: Sequence[str]) -> list[Reading]:
    scenarios = [scenario for name in scenario_ids if (scenario := profile.domain.scenario(name))]
    answers = [answer for scenario in scenarios for answer in runner.answers(profile, scenario)]
    return [Reading(profile.prepare(case), outcome) for _, case, outcome in answers if outcome.kind is Reply.VALUE]


def plain_probes(runner: Runner, profile: Profile) -> list[Reading]:
    return probes(runner, profile, [profile.domain.plain.id])


def matches(profile: Profile, among: Sequence[Reading], slack: float = 0.0) -> int:
    """How many of the probes the profile explains."""

    def explains(model: Expectation, got: Value | None) -> bool:
        # An allowance that admits anything is no evidence for a convention.
        return model.admits(got, slack) if model.conclusive else model.relative_error(got) <= COARSE

    return sum(explains(profile.model(case), outcome.value) for case, outcome in among if outcome.finite)


def _open_conventions(profile: Profile, case: Case) -> list[Convention]:
    """Those that neither an option nor an earlier task has settled."""
    settled = [convention for convention, _ in profile.picks]
    return [one for one in profile.conventions if one.name not in case.options and one not in settled]


def _is_order_unknown(subject: Subject) -> bool:
    """As in f(s1, s2), or in a compiled function with no signature. An adapter or a class's style gives the order."""
    leanings = {leaning(name) for name in list(subject.signature)[:2]}
    return len(leanings) < 2 and not (subject.metric or subject.stream)


def combinations(profile: Profile, case: Case) -> list[list[Pick]]:
    """Every combination of the conventions that show on any input, the simplest first."""
    subject = profile.subject

    def plausible(choice: Choice) -> bool:
        denied = choice.unless_parameter and any(choice.unless_parameter in name.lower() for name in subject.signature)
        denied = denied or (choice.if_order_unknown and not _is_order_unknown(subject))
        return not denied and bool(re.search(choice.if_named, subject.name, re.IGNORECASE))

    evident = [convention for convention in _open_conventions(profile, case) if not convention.probes]
    axes = [[None, *((c, choice) for choice in c.choices if plausible(choice))] for c in evident]
    return sorted(([pick for pick in picks if pick] for picks in itertools.product(*axes)), key=len)


def identify_evident(runner: Runner, profile: Profile, quorum: float) -> Profile | None:
    """With the conventions that show on any input. None if the subject fits no combination of them."""
    if not (plain := plain_probes(runner, profile)):
        return None
    evident = [convention for convention in _open_conventions(profile, plain[0].case) if not convention.probes]
    tie_breakers = probes(runner, profile, [name for convention in evident for name in convention.tie_breakers])
    best, most = None, 0
    for picks in combinations(profile, plain[0].case):
        candidate = profile.following(picks)
        # A few probes weed out most combinations cheaply.
        if picks and not matches(candidate, plain[:5:2], COARSE):
            continue
        if (count := matches(candidate, plain, COARSE)) < quorum * len(plain):
            continue
        count += matches(candidate, tie_breakers, COARSE)
        is_more_complex = best is not None and len(candidate.picks) > len(best.picks)
        if count - most >= (_FEWEST_WITNESSES if is_more_complex else 1):
            best, most = candidate, count
        if most == len(plain) + len(tie_breakers):
            break
    return best


def identify_hidden(runner: Runner, profile: Profile) -> Profile:
    """With the conventions that only special input reveals."""
    for plain in plain_probes(runner, profile)[:1]:
        for convention in _open_conventions(profile, plain.case):
            if convention.probes and not convention.last_resort:
                profile = _Search(runner, profile, convention).best() or profile
    return profile


class _Search:
    """A choice is accepted only if it explains every probe whose value it changes."""

    def __init__(self, runner: Runner, profile: Profile, convention: Convention) -> None:
        self._runner, self._profile, self._convention = runner, profile, convention
        self._slack = COARSE if convention.coarse else 0.0
        modelled = [(probe, profile.model(probe.case)) for probe in probes(runner, profile, convention.probes)]
        #: Each probe, with what the profile expects of it without this convention.
        self._explained = [(probe, before) for probe, before in modelled if probe.fits(before, self._slack)]
        self._unexplained = [(probe, before) for probe, before in modelled if not probe.fits(before, self._slack)]

    def best(self) -> Profile | None:
        if len(self._unexplained) < _FEWEST_WITNESSES:
            return None
        tie_breakers = probes(self._runner, self._profile, self._convention.tie_breakers)
        best, most = None, 0
        for choice in self._convention.choices:
            for candidate in self._candidates(choice):
                if gain := self._gain(candidate):
                    gain += matches(candidate, tie_breakers, self._slack)
                    best, most = (candidate, gain) if gain > most else (best, most)
                    break
            if most == len(self._unexplained) + len(tie_breakers):
                break
        return best

    def _gain(self, candidate: Profile) -> int:
        """How many more probes it explains. 0 if those are too few, or if it spoils one."""
        gain = misses = 0
        for group in (self._unexplained, self._explained):
            for probe, before in group:
                after = candidate.model(probe.case)
                if probe.fits(after, self._slack):
                    gain += group is self._unexplained and (after.conclusive or not is_finite(after.value))
                elif not is_finite(before.value):
                    # The subject may treat undefined input apart, but then that input is no evidence either.
                    misses += 1
                elif not before.admits(after.value, self._slack):
                    return 0
            if gain < _FEWEST_WITNESSES:
                return 0
        defined = sum(is_finite(before.value) for _, before in self._unexplained)
        return gain if gain > misses or gain >= defined >= _FEWEST_WITNESSES else 0

    def _candidates(self, choice: Choice) -> Iterator[Profile]:
        picks = [(self._convention, choice)]
        if (fit := choice.fit) is None:
            yield self._profile.following(picks)
            return

        def with_size(size: float) -> Profile:
            return self._profile.following(picks, **{fit.name: size})

        clearest = self._by_clearness()
        if not fit.smooth:
            sized = (with_size(size) for size in _ROUND_NUMBERS if fit.low <= size <= fit.high)
            yield from (candidate for candidate in sized if matches(candidate, clearest[:1]))
            return
        for probe in clearest[:1] + clearest[1:][-1:]:
            if (solution := _solve(probe, fit, with_size)) is not None:
                yield from map(with_size, _roundings(solution))

    def _by_clearness(self) -> list[Reading]:
        def distance(pair: tuple[Reading, Expectation]) -> float:
            probe, before = pair
            effect = before.relative_error(probe.outcome.value) if is_finite(before.value) else math.inf
            return abs(math.log(effect / _CLEAREST_EFFECT)) if effect else math.inf

        ranked = [probe for probe, _ in sorted(self._unexplained, key=distance)]
        return [probe for probe in ranked if probe.outcome.finite and isinstance(probe.outcome.value, float)]


def _solve(probe: Reading, fit: Parameter, with_size: Callable[[float], Profile]) -> float | None:
    """Bisection, on a logarithmic scale."""

    def too_high(size: float) -> bool:
        return bool(np.all(np.greater(with_size(size).model(probe.case).value or 0.0, probe.outcome.value or 0.0)))

    low, high = fit.low, fit.high
    side = too_high(low)
    if too_high(high) == side:
        return None
    while low < (middle := math.sqrt(low) * math.sqrt(high)) < high:
        low, high = (middle, high) if too_high(middle) == side else (low, middle)
    return high


def _roundings(size: float) -> list[float]:
    """What an author may have written, the likeliest first."""
    decimals = [float(f"{size:.{digits}e}") for digits in range(4)]
    nearby = [decimals[0], 2.0 ** round(math.log2(size)), *decimals[1:]]
    singles = [float(np.float32(decimal)) for decimal in decimals]
    return list(dict.fromkeys(x for x in (*nearby, *singles, size) if abs(x - size) <= _NEARBY * size))
