"""Identifies the conventions that a target follows, before anything is judged."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..case import Case, Outcome, Settings
from ..catalogue.expectation import Expectation
from ..catalogue.record import Choice, Convention, Fit
from .examiner import Examiner

#: Coarse conventions are told apart to this share of the value, which hides epsilons and float32.
COARSE = 2e-4
#: The share of the plain probes that must match; a defect may spoil the others.
QUORUM = 1 / 3
_ROUND_NUMBERS = [float(f"{digit}e{power}") for power in range(0, -21, -1) for digit in (1, 5)] + [
    2.0**-52,
    2.0**-23,
]


@dataclass(frozen=True)
class Probe:
    case: Case
    outcome: Outcome

    def fits(self, model: Expectation, slack: float = 0.0) -> bool:
        if not _finite(model):
            return not self.outcome.finite
        return model.admits(self.outcome.value, slack)


def _finite(model: Expectation) -> bool:
    return Outcome("value", model.value).finite


def probes(examiner: Examiner, family_ids: Sequence[str]) -> list[Probe]:
    families = [family for name in family_ids if (family := examiner.task.domain.family(name))]
    return [
        Probe(examiner.prepare(case), outcome)
        for family in families
        for case, outcome in zip(*examiner.outcomes(family), strict=True)
        if outcome.kind == "value"
    ]


def plain_probes(examiner: Examiner) -> list[Probe]:
    return probes(examiner, [examiner.task.domain.families[0].id])


def matches(examiner: Examiner, among: Sequence[Probe], settings: Settings, slack: float = 0.0) -> int:
    models = ((probe.outcome, examiner.model(probe.case, settings)) for probe in among if probe.outcome.finite)
    return sum(model.admits(got.value, slack) if model.conclusive else _near(model, got) for got, model in models)


def _near(model: Expectation, got: Outcome) -> bool:
    """An allowance that admits anything is no evidence for a convention."""
    return model.relative_error(got.value) <= COARSE


def open_conventions(examiner: Examiner, case: Case) -> list[Convention]:
    """Those that neither an option nor an earlier task has settled."""
    conventions = (*examiner.task.conventions, *examiner.metric.conventions)
    return [
        c for c in conventions if c.name not in case.options and all(c is not known for known, _ in examiner.identified)
    ]


def combinations(examiner: Examiner, case: Case) -> list[list[tuple[Convention, Choice]]]:
    """Every combination of the conventions that show on any input, the simplest first."""
    subject = examiner.subject

    def plausible(choice: Choice) -> bool:
        denied = choice.unless_parameter and any(choice.unless_parameter in name.lower() for name in subject.signature)
        return not denied and bool(re.search(choice.if_named, subject.name, re.IGNORECASE))

    evident = [convention for convention in open_conventions(examiner, case) if not convention.probes]
    axes = [[None, *((c, choice) for choice in c.choices if plausible(choice))] for c in evident]
    return sorted(([pick for pick in picks if pick] for picks in itertools.product(*axes)), key=len)


def with_choices(settings: Settings, picks: Sequence[tuple[Convention, Choice]]) -> dict[str, Any]:
    return {**settings, **{name: value for _, choice in picks for name, value in choice.settings.items()}}


def identify_evident(examiner: Examiner, quorum: float = QUORUM) -> bool:
    """Finds the conventions that show on any input. False if the target fits no combination."""
    plain = plain_probes(examiner)
    if not plain:
        return False
    axes = [c for c in open_conventions(examiner, plain[0].case) if not c.probes]
    tie_breakers = probes(examiner, [name for convention in axes for name in convention.tie_breakers])
    best, most = None, 0
    for picks in combinations(examiner, plain[0].case):
        settings = with_choices(examiner.settings, picks)
        # The first probes weed out most combinations cheaply.
        if picks and not matches(examiner, plain[:5:2], settings, COARSE):
            continue
        if (count := matches(examiner, plain, settings, COARSE)) < quorum * len(plain):
            continue
        count += matches(examiner, tie_breakers, settings, COARSE)
        # A convention must earn its place by more than one lucky case.
        if count > most + (best is not None and len(picks) > len(best)):
            best, most = picks, count
        if most == len(plain) + len(tie_breakers):
            break
    if best is None:
        return False
    examiner.settings = with_choices(examiner.settings, best)
    examiner.identified += best
    return True


def identify_hidden(examiner: Examiner) -> None:
    """Finds the conventions that only special input reveals."""
    plain = plain_probes(examiner)
    for convention in open_conventions(examiner, plain[0].case) if plain else ():
        if convention.probes and not convention.last_resort and (found := _Search(examiner, convention).best()):
            choice, examiner.settings = found
            examiner.identified.append((convention, choice))


class _Search:
    """A choice is accepted only if it explains every probe whose value it changes."""

    def __init__(self, examiner: Examiner, convention: Convention) -> None:
        self._examiner, self._convention = examiner, convention
        self._slack = COARSE if convention.coarse else 0.0
        self._probes = probes(examiner, convention.probes)
        self._before = [examiner.model(probe.case, examiner.settings) for probe in self._probes]
        self._fitted = [p.fits(model, self._slack) for p, model in zip(self._probes, self._before, strict=True)]

    def best(self) -> tuple[Choice, dict[str, Any]] | None:
        if self._fitted.count(False) < 2:
            return None
        tie_breakers = probes(self._examiner, self._convention.tie_breakers)
        best, most = None, 0
        for choice in self._convention.choices:
            for settings in self._candidates(choice):
                if (gain := self._gain(settings)) < 2:
                    continue
                gain += matches(self._examiner, tie_breakers, settings, self._slack)
                if gain > most:
                    best, most = (choice, settings), gain
                break
            if most == self._fitted.count(False) + len(tie_breakers):
                break
        return best

    def _gain(self, settings: Settings) -> int:
        gain = misses = 0
        for index in sorted(range(len(self._probes)), key=self._fitted.__getitem__):
            if self._fitted[index] and gain < 2:
                return 0  # Only the unexplained probes, which came first, can count for it.
            probe, before = self._probes[index], self._before[index]
            after = self._examiner.model(probe.case, settings)
            if probe.fits(after, self._slack):
                gain += not self._fitted[index] and (after.conclusive or not _finite(after))
            elif not _finite(before):
                # The target may treat undefined input apart, but then that input is no evidence either.
                misses += 1
            elif not before.admits(after.value, self._slack):
                return 0
        decided = sum(_finite(model) and not fitted for model, fitted in zip(self._before, self._fitted, strict=True))
        return gain if gain > misses or (decided >= 2 and gain >= decided) else 0

    def _candidates(self, choice: Choice) -> Iterator[dict[str, Any]]:
        settings = {**self._examiner.settings, **choice.settings}
        if (fit := choice.fit) is None:
            yield settings
            return
        for size in self._sizes(fit, settings):
            yield {**settings, fit.name: size}

    def _sizes(self, fit: Fit, settings: Settings) -> Iterator[float]:
        unexplained = [
            (before.relative_error(probe.outcome.value) if _finite(before) else math.inf, probe)
            for probe, before, fitted in zip(self._probes, self._before, self._fitted, strict=True)
            if not fitted and probe.outcome.finite and isinstance(probe.outcome.value, float)
        ]
        if not unexplained:
            return
        # A parameter is read best where it matters, but does not yet drown everything else.
        ranked = [probe for _, probe in sorted(unexplained, key=lambda pair: abs(math.log(pair[0] * 3 + 1e-300)))]
        if not fit.smooth:
            for size in _ROUND_NUMBERS:
                if fit.low <= size <= fit.high and matches(self._examiner, ranked[:1], {**settings, fit.name: size}):
                    yield size
            return
        for probe in ranked[:1] + ranked[1:][-1:]:
            if (solution := self._solve(probe, fit, settings)) is not None:
                yield from _roundings(solution)

    def _solve(self, probe: Probe, fit: Fit, settings: Settings) -> float | None:
        """Bisection, on a logarithmic scale."""

        def too_high(size: float) -> bool:
            value = self._examiner.model(probe.case, {**settings, fit.name: size}).value
            return bool(np.all(np.greater(value or 0.0, probe.outcome.value or 0.0)))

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
    return list(dict.fromkeys(x for x in (*nearby, *singles, size) if abs(x - size) <= 0.25 * size))
