"""Puts trials to one model, and keeps what is learnt about it."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..report import Finding, Result
from ..targets import Subject, Target
from . import snippets
from .designs import Trial
from .facts import Fact
from .faults import FAULTS
from .statistics import Evidence

#: Seeds stand apart, because a forest may well seed tree i with random_state + i, or 1000 * random_state + i.
_SEED_GAP, _SEED_COUNT = 401, 10_000


class Unanswered(Exception):
    """The model raised, crashed or hung."""

    def __init__(self, trial: Trial, reply: dict[str, Any]) -> None:
        self.trial, self.kind, self.message = trial, reply["kind"], reply.get("message", "")


class Halt(Exception):
    """The fault just reported would make nonsense of every later check."""


class Bench:
    def __init__(self, target: Target, subject: Subject, seed: int) -> None:
        self.subject = subject
        self.result = Result(target.name, subject.metric or "forest", subject.name)
        #: Whether it is held to the random-patches algorithm, or only profiled.
        self.strict = subject.metric == "random_patches"
        self.profile = self.result.conventions
        #: What has been established, for the checks that depend on it.
        self.facts = {Fact.STRICT} if self.strict else set()
        self._target, self._seed = target, seed
        self.begin("", "ordinary")

    def begin(self, check: str, trigger: str) -> None:
        """Each check has its own seeds, so that what one finds never changes what another sees."""
        self._check, self._trigger = check, trigger
        self._unused = np.random.default_rng([self._seed, zlib.crc32(check.encode())]).permutation(_SEED_COUNT)

    def seeds(self, count: int) -> list[int]:
        taken, self._unused = self._unused[:count], self._unused[count:]
        return [1 + _SEED_GAP * int(index) for index in taken]

    def run(self, trials: Sequence[Trial]) -> list[dict[str, Any]]:
        replies = self._target.request("trial", self.subject, trials)
        self.result.cases += len(trials)
        self.result.triggers[self._trigger] = self.result.triggers.get(self._trigger, 0) + len(trials)
        for trial, reply in zip(trials, replies, strict=True):
            if reply["kind"] != "value":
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
        self, fault: str, trials: Sequence[Trial], got: str, expected: str, shown: str = snippets.PREDICTION
    ) -> Finding:
        """Each fault is reported once, with its first example."""
        identifier = f"{self.result.name}/{fault}"
        for earlier in self.result.findings:
            if earlier.id == identifier:
                return earlier
        finding = Finding(
            identifier,
            **FAULTS[fault]._asdict(),
            case={**trials[0], "seeds": [trial["random_state"] for trial in trials]},
            expected=expected,
            got=got,
            call=snippets.call(self.subject, trials),
            snippet=snippets.snippet(self.subject, trials, shown),
            task="model",
            checks=[self._check],
        )
        self.result.findings.append(finding)
        return finding

    def found(self, *faults: str) -> bool:
        return any(finding.id.partition("/")[2] in faults for finding in self.result.findings)

    def convict(self, evidence: Evidence, trials: Sequence[Trial]) -> None:
        self.report(evidence.fault, trials, evidence.got, evidence.expected).p_value = evidence.p_value


def brief(values: Sequence[Any]) -> str:
    return "[" + ", ".join(map(repr, values[:8])) + (", ...]" if len(values) > 8 else "]")
