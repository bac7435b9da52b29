"""A model as one check sees it: trials go in, and predictions come out."""

import math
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
#: A regressor gets class k as the target k + 1, since a tree that splits by Poisson deviance needs positive targets.
_FIRST_TARGET = 1.0
#: The relative error of a mean that is worked out in single precision, with room for a few roundings.
ROUNDING = 2.0**-20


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
        self.is_regressor = Fact.REGRESSOR in profile.facts
        # Each check has its own seeds, so that what one finds never changes what another sees.
        self._unused = np.random.default_rng([profile.seed, zlib.crc32(check.encode())]).permutation(_SEED_COUNT)

    def profile(self) -> ForestProfile:
        """With what this check has added."""
        return replace(self._before, facts=frozenset(self.facts), choices=self.choices, faults=frozenset(self._faults))

    def seeds(self, count: int) -> list[int]:
        taken, self._unused = self._unused[:count], self._unused[count:]
        return [1 + _SEED_GAP * int(index) for index in taken]

    def run(self, trials: Sequence[Trial]) -> list[dict[str, Any]]:
        """A design whose `y` holds classes serves a regressor too, and the predictions are then read as classes."""
        replies = self._target.request("trial", self.subject, [self._as_sent(trial) for trial in trials])
        self.fits += len(trials)
        for trial, reply in zip(trials, replies, strict=True):
            if reply["kind"] != Reply.VALUE:
                raise Unanswered(trial, reply)
            if changed := reply.get("mutated"):
                self.report("mutation", [trial], f"changed {', '.join(changed)}", "no change", shown=changed[0])
            if (count := len(reply["labels"])) != len(trial["queries"]):
                self.report("prediction-count", [trial], f"gave {count} labels", f"{len(trial['queries'])}, one a row")
                raise Halt
            if self.is_regressor:
                read = _as_class if _has_classes(trial) else _as_number
                reply.update({part: list(map(read, reply[part])) for part in ("labels", "singly") if part in reply})
        return replies

    def _as_sent(self, trial: Trial) -> Trial:
        if not (self.is_regressor and _has_classes(trial)):
            return trial
        others = {part: self._as_sent(trial[part]) for part in ("before", "rival") if part in trial}
        return trial | others | {"y": [label + _FIRST_TARGET for label in trial["y"]]}

    def shown(self, labels: Sequence[Any]) -> str:
        """Classes as the model was given them."""
        return brief([label + _FIRST_TARGET for label in labels] if self.is_regressor else labels)

    def same(self, first: Sequence[Any], second: Sequence[Any]) -> bool:
        """A regressor may add up its trees in any order."""
        return (
            bool(np.allclose(first, second, ROUNDING, ROUNDING, equal_nan=True))
            if self.is_regressor
            else first == second
        )

    def labels(self, trials: Sequence[Trial]) -> list[list[Any]]:
        return [reply["labels"] for reply in self.run(trials)]

    def classes(self, trials: Sequence[Trial]) -> list[list[Any]]:
        """As `labels`, but a regressor's prediction counts as the nearest class."""
        return [self._nearest(trial, got) for trial, got in zip(trials, self.labels(trials), strict=True)]

    def _nearest(self, trial: Trial, labels: list[Any]) -> list[Any]:
        if not self.is_regressor:
            return labels
        classes = np.unique(trial["y"])
        return [classes[np.abs(classes - label).argmin()].item() if math.isfinite(label) else None for label in labels]

    def mistaken(self, trials: Sequence[Trial], expected: list[Any]) -> list[tuple[Trial, list[Any]]]:
        """The trials whose predictions are not these, with what they were."""
        answers = zip(trials, self.labels(trials), strict=True)
        return [(trial, got) for trial, got in answers if self._nearest(trial, got) != expected]

    def expect(self, fault: str, trials: Sequence[Trial], expected: list[Any]) -> bool:
        """Reports the fault unless every trial predicts this."""
        mistakes = self.mistaken(trials, expected)
        for trial, got in mistakes[:1]:
            self.report(fault, [trial], f"predicted {self.shown(got)}", self.shown(expected))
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
        trials = [self._as_sent(trial) for trial in trials]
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


def _has_classes(trial: Trial) -> bool:
    return isinstance(trial["y"][0], int)


def _as_number(prediction: Any) -> float:
    return float(prediction) if isinstance(prediction, int | float) else math.nan


def _as_class(prediction: Any) -> float:
    """Between two classes, it stays a fraction."""
    target = _as_number(prediction)
    is_whole = math.isfinite(target) and math.isclose(target, round(target), rel_tol=ROUNDING)
    return round(target - _FIRST_TARGET) if is_whole else target - _FIRST_TARGET


def brief(values: Sequence[Any]) -> str:
    return "[" + ", ".join(map(repr, values[:8])) + (", ...]" if len(values) > 8 else "]")
