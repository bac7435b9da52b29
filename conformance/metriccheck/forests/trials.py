"""A model as one check sees it: trials go in, and predictions come out."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core.outcome import Reply
from ..judge.evidence import Evidence
from ..report import MODEL_TASK, Finding
from ..targets import Subject, Target
from . import snippets
from .designs import Trial
from .facts import Fact
from .faults import FAULTS
from .statistics import TestResult

#: Seeds stand apart, because a forest may well seed tree i with random_state + i, or 1000 * random_state + i.
_SEED_GAP, _SEED_COUNT = 401, 10_000


class Unanswered(Exception):
    """The model raised, crashed or hung."""

    def __init__(self, trial: Trial, reply: dict[str, Any]) -> None:
        self.trial, self.kind, self.message = trial, Reply(reply["kind"]), reply.get("message", "")


class Halt(Exception):
    """The fault just reported would make nonsense of every later check."""


@dataclass(frozen=True)
class ForestProfile:
    """What the checks so far have established."""

    subject: Subject
    seed: int = 0
    facts: frozenset[Fact] = frozenset()
    #: How it was seen to work, such as {"vote": "hard"}.
    choices: Mapping[str, Any] = field(default_factory=dict)
    faults: frozenset[str] = frozenset()


class Model:
    def __init__(self, target: Target, profile: ForestProfile, check: str = "") -> None:
        self._target, self._before, self._check = target, profile, check
        self.subject, self.evidence, self.fits = profile.subject, Evidence(), 0
        self.facts, self.choices, self._faults = set(profile.facts), dict(profile.choices), set(profile.faults)
        #: Whether it is held to the random-patches algorithm, or only profiled.
        self.strict = Fact.STRICT in profile.facts
        # Each check has its own seeds, so that what one finds never changes what another sees.
        self._unused = np.random.default_rng([profile.seed, zlib.crc32(check.encode())]).permutation(_SEED_COUNT)

    def profile(self) -> ForestProfile:
        """With what this check has added."""
        return replace(self._before, facts=frozenset(self.facts), choices=self.choices, faults=frozenset(self._faults))

    def seeds(self, count: int) -> list[int]:
        taken, self._unused = self._unused[:count], self._unused[count:]
        return [1 + _SEED_GAP * int(index) for index in taken]

    def run(self, trials: Sequence[Trial]) -> list[dict[str, Any]]:
        replies = self._target.request("trial", self.subject, trials)
        self.fits += len(trials)
        for trial, reply in zip(trials, replies, strict=True):
            if reply["kind"] != Reply.VALUE:
                raise Unanswered(trial, reply)
            if changed := reply.get("mutated"):
                self.report("mutation", [trial], f"changed {', '.join(changed)}", "no change", shown=changed[0])
            if (count := len(reply["labels"])) != len(trial["queries"]):
                self.report("prediction-count", [trial], f"gave {count} labels", f"{len(trial['queries'])}, one a row")
                raise Halt
        return replies

    def labels(self, trials: Sequence[Trial]) -> list[list[Any]]:
        return [reply["labels"] for reply in self.run(trials)]

    def mistaken(self, trials: Sequence[Trial], expected: list[Any]) -> list[tuple[Trial, list[Any]]]:
        """The trials whose predictions are not these, with what they were."""
        return [(trial, got) for trial, got in zip(trials, self.labels(trials), strict=True) if got != expected]

    def expect(self, fault: str, trials: Sequence[Trial], expected: list[Any]) -> bool:
        """Reports the fault unless every trial predicts this."""
        mistakes = self.mistaken(trials, expected)
        for trial, got in mistakes[:1]:
            self.report(fault, [trial], f"predicted {brief(got)}", brief(expected))
        return not mistakes

    def report(
        self,
        fault: str,
        trials: Sequence[Trial],
        got: str,
        expected: str,
        shown: str = snippets.PREDICTION,
        p_value: float | None = None,
    ) -> None:
        """Each fault is reported once, with its first example."""
        if self.found(fault):
            return
        self._faults.add(fault)
        finding = Finding(
            f"{self.subject.metric}/{fault}",
            **FAULTS[fault]._asdict(),
            case={**trials[0], "seeds": [trial["random_state"] for trial in trials]},
            expected=expected,
            got=got,
            call=snippets.call(self.subject, trials),
            snippet=snippets.snippet(self.subject, trials, shown),
            task=MODEL_TASK,
            p_value=p_value,
            checks=[self._check],
        )
        self.evidence.findings.append(finding)

    def found(self, *faults: str) -> bool:
        return not self._faults.isdisjoint(faults)

    def reject(self, test: TestResult, trials: Sequence[Trial]) -> None:
        self.report(test.fault, trials, test.got, test.expected, p_value=test.p_value)


def brief(values: Sequence[Any]) -> str:
    return "[" + ", ".join(map(repr, values[:8])) + (", ...]" if len(values) > 8 else "]")
