"""Puts identical cases to two releases. The exact value is computed only where their answers differ."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..case import Case, Outcome
from ..catalogue.expectation import Expectation
from ..catalogue.record import options_for
from ..inputs.family import Family, Tier
from ..judge.battery import Battery
from ..judge.examiner import Examiner
from ..judge.observation import Observation
from . import kinds

#: How many of the ways of calling a metric are crossed with each kind of unusual input.
_CROSSED = 3


def options_of(seen: Observation) -> str:
    """As "zero_division=1, labels". A release may take one value of an option and not another."""
    return ", ".join(f"{name}={value}" if np.ndim(value) == 0 else name for name, value in seen.drawn.options.items())


class _Unjudged(Examiner):
    def judge(self, family: Family, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> list[Observation]:
        pairs = zip(cases, outcomes, strict=True)
        return [Observation(family, case, case, family.tier, outcome, Expectation(None)) for case, outcome in pairs]


@dataclass(frozen=True, eq=False)
class Pair:
    old: Observation
    new: Observation
    #: Who ran it, and can run smaller cases.
    task: PairedTask

    @property
    def options(self) -> str:
        return options_of(self.new)


@dataclass(eq=False)
class PairedTask:
    """One kind of input, with each release calibrated to its own conventions."""

    old: Examiner
    new: Examiner
    cases: int = 0
    #: Each of kinds.remarks, and the cases that prompt it. These are not judged.
    remarks: dict[str, list[Pair]] = field(default_factory=dict)
    differing: list[Pair] = field(default_factory=list)
    #: For each set of options, whether each release gave a value on plain input.
    answered: dict[str, list[bool]] = field(default_factory=dict)

    def observe(self, family: Family, cases: Sequence[Case]) -> list[Pair]:
        both = zip(self.old.observe(family, cases), self.new.observe(family, cases), strict=True)
        return [Pair(old, new, self) for old, new in both]

    def run(self) -> None:
        for family, group in itertools.groupby(self._on_old(), lambda seen: seen.family):
            olds = [seen for seen in group if self.new.subject.accepts(seen.drawn)]
            for old, outcome in zip(olds, self.new.run([seen.drawn for seen in olds]), strict=True):
                if "unsupported" not in (old.outcome.kind, outcome.kind):
                    self._compare(family, old, outcome)

    def _compare(self, family: Family, unjudged: Observation, after: Outcome) -> None:
        self.cases += 1
        before, case = unjudged.outcome, [unjudged.drawn]
        answered = self.answered.setdefault(options_of(unjudged), [False, False])
        if family.plain:
            answered[:] = answered[0] or before.finite, answered[1] or after.finite
        for remark in kinds.remarks(before, after):
            self.remarks.setdefault(remark, []).append(
                Pair(unjudged, dataclasses.replace(unjudged, outcome=after), self)
            )
        if not kinds.same_answer(before, after):
            (old,), (new,) = self.old.judge(family, case, [before]), self.new.judge(family, case, [after])
            self.differing.append(Pair(old, new, self))

    def _on_old(self) -> list[Observation]:
        runner = _Unjudged(**{f.name: getattr(self.old, f.name) for f in dataclasses.fields(Examiner)})
        battery = Battery(runner)
        observations = battery.run()
        if not battery.quota:
            for family, cases in list(_crossings(runner, observations)):
                observations += runner.observe(family, [case for case in cases if runner.subject.accepts(case)])
        return observations


def _crossings(examiner: Examiner, observations: Sequence[Observation]) -> Iterator[tuple[Family, list[Case]]]:
    """Two unusual things at once. A check leaves them out, but here they cost no exact arithmetic."""
    plain = observations[0] if observations else None
    if plain and not examiner.task.domain.family("sequences"):
        as_lists = plain.drawn.but(containers=dict.fromkeys(plain.drawn.arrays(), "list"))
        yield Family("sequences", "container", "on lists", lambda _: (), Tier.UNUSUAL), [as_lists]
    firsts = {seen.family: seen.drawn for seen in reversed(observations) if not seen.variation}
    for family, case in reversed(firsts.items()):
        odd = family.trigger in ("dtype", "degenerate", "zero") and family.tier is not Tier.INVALID
        if odd and not family.varied and not family.is_fixture and case.rows < 1000:
            yield family, [case.with_options(options_for(v, case)) for v in examiner.task.variations[:_CROSSED]]
