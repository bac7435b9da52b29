"""Puts identical cases to two releases. The exact value is computed only where their answers differ."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.case import Case
from ..core.outcome import Outcome, Reply
from ..core.scenarios import Scenario
from ..judge.battery import Battery, judged
from ..judge.evidence import check_id
from ..judge.observation import Answer, Observation
from ..judge.profile import Profile
from ..judge.runner import Runner
from . import kinds


def options_of(case: Case) -> str:
    """As "zero_division=1, labels". A release may take one value of an option and not another."""
    return ", ".join(f"{name}={value}" if np.ndim(value) == 0 else name for name, value in case.options.items())


class Release(NamedTuple):
    runner: Runner
    profile: Profile


@dataclass(frozen=True, eq=False)
class Pair:
    """One case, and what both releases did with it. The exact value is computed only on demand."""

    task: PairedTask
    answer: Answer
    new_outcome: Outcome

    @cached_property
    def old(self) -> Observation:
        return judged(*self.task.old, self.answer)

    @cached_property
    def new(self) -> Observation:
        return judged(*self.task.new, self.answer._replace(outcome=self.new_outcome))

    @property
    def drawn(self) -> Case:
        return self.answer.case

    @property
    def options(self) -> str:
        return options_of(self.drawn)

    @property
    def check(self) -> str:
        return check_id(self.task.new.profile, self.answer.check)


@dataclass(eq=False)
class PairedTask:
    """One kind of input, with each release calibrated to its own conventions."""

    old: Release
    new: Release
    cases: int = 0
    #: Each of kinds.remarks, and the cases that prompt it.
    remarks: dict[str, list[Pair]] = field(default_factory=dict)
    differing: list[Pair] = field(default_factory=list)
    #: For each set of options, whether each release gave a value on plain input.
    answered: dict[str, list[bool]] = field(default_factory=dict)

    def observe(self, scenario: Scenario, cases: Sequence[Case]) -> list[Pair]:
        return self._paired(self.old.runner.ask(self.old.profile, scenario, cases))

    def _paired(self, answers: Sequence[Answer]) -> list[Pair]:
        outcomes = self.new.runner.run(self.new.profile, [answer.case for answer in answers])
        return [Pair(self, *both) for both in zip(answers, outcomes, strict=True)]

    def run(self) -> None:
        for _, answers in itertools.groupby(self._on_old(), lambda answer: answer.scenario):
            for pair in self._paired([answer for answer in answers if self.new.profile.subject.accepts(answer.case)]):
                if Reply.UNSUPPORTED not in (pair.answer.outcome.kind, pair.new_outcome.kind):
                    self._compare(pair)

    def _compare(self, pair: Pair) -> None:
        self.cases += 1
        before, after = pair.answer.outcome, pair.new_outcome
        answered = self.answered.setdefault(pair.options, [False, False])
        if pair.answer.scenario.plain:
            answered[:] = answered[0] or before.finite, answered[1] or after.finite
        for remark in kinds.remarks(before, after):
            self.remarks.setdefault(remark, []).append(pair)
        if not kinds.same_answer(before, after):
            self.differing.append(pair)

    def _on_old(self) -> list[Answer]:
        answers = (battery := Battery(*self.old)).run()
        return answers + battery.ask(battery.crossings(answers))
