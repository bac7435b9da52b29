"""The one record that every view shows."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .core.encoding import to_plain
from .core.scenarios import Trigger
from .errors import UsageError

SCHEMA = 1


class Verdict(StrEnum):
    """Worst first."""

    ERROR = "error"
    WRONG = "wrong"
    UNSTABLE = "unstable"
    FRAGILE = "fragile"
    VARIANT = "variant"
    CONFORMS = "conforms"


class LawStatus(StrEnum):
    """In the order in which they outweigh one another."""

    BROKEN = "broken"
    #: The subject's own convention breaks it.
    WAIVED = "waived"
    HELD = "held"
    UNTESTED = "untested"

    @classmethod
    def of_all(cls, statuses: Iterable[LawStatus]) -> LawStatus:
        return min(statuses, key=list(cls).index, default=cls.UNTESTED)


class OwnData(StrEnum):
    JUDGED = "judged"
    NOT_JUDGED = "not judged"
    OF_ANOTHER_KIND = "of another kind"


VERDICTS = tuple(Verdict)
MODELS = ("random_patches", "forest")
DEFAULT_FAIL_ON = Verdict.UNSTABLE
#: A finding's `task`, where its `got` and `expected` are words about a fitted model.
MODEL_TASK = "model"
#: A finding's `expected`, where no number is right.
NO_NUMBER = "an error or NaN"
#: A finding's `task`, where its `expected` is the function's own value on plain arrays.
SELF_CHECK = "self-check"
HOW_TO_SAVE = "Save one with: metriccheck check TARGET --json FILE"


def at_least(verdict: str, threshold: str) -> bool:
    if threshold not in VERDICTS:
        raise UsageError(f"{threshold!r} is not a verdict. Use one of: {', '.join(VERDICTS)}.")
    return VERDICTS.index(verdict) <= VERDICTS.index(threshold)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=VERDICTS.index, default=Verdict.CONFORMS)


class Fault:
    """What a finding and a baseline's entry share, and when two of them are one."""

    id: str
    kind: Verdict
    trigger: Trigger
    summary: str
    cause: str | None
    checks: Collection[str]

    @property
    def key(self) -> tuple[str, str]:
        """Two values of one convention have one id, and are two things."""
        return self.id, self.summary if self.kind == Verdict.VARIANT else ""

    def resembles(self, other: Fault) -> bool:
        """Without a cause, the check that names a fault depends on the seed, so a shared check does as well."""
        shares_a_check = (self.trigger, self.cause) == (other.trigger, other.cause) and set(self.checks) & set(
            other.checks
        )
        return self.kind == other.kind and (self.key == other.key or bool(shares_a_check))


@dataclass
class Finding(Fault):
    #: "metric/cause" if the cause is known, otherwise "metric/check".
    id: str
    kind: Verdict
    trigger: Trigger
    summary: str
    cause: str | None = None
    fix: str | None = None
    #: The smallest input found, as Case.to_json gives it.
    case: dict[str, Any] | None = None
    expected: Any = None
    got: Any = None
    allowed: float | None = None
    #: The call as one expression, and as a whole program that prints `got`.
    call: str = ""
    snippet: str = ""
    #: The kind of input, and every check whose failures this finding accounts for.
    task: str = ""
    checks: list[str] = field(default_factory=list)
    #: For a statistical finding, the chance of evidence so strong against a right implementation.
    p_value: float | None = None
    #: Correct digits along an axis: {"axis", "points": [[x, digits, digits demanded], ...]}.
    curve: dict[str, Any] | None = None

    @property
    def is_exception(self) -> bool:
        return isinstance(self.got, str) and self.got not in ("nan", "inf", "-inf") and self.task != MODEL_TASK

    def accounts_for(self, other: Finding) -> bool:
        """It is the same fault, or the other only shows this one's trigger again on another task."""
        if (self.kind, self.id) == (other.kind, other.id):
            return True
        if (self.kind, self.trigger) != (other.kind, other.trigger):
            return False
        is_same_exception = other.is_exception and self.got == other.got
        return is_same_exception or (other.kind == Verdict.WRONG and not other.cause and self.task != other.task)


@dataclass
class Result:
    target: str
    #: The metric or the model.
    name: str
    #: What the target calls it.
    subject: str = ""
    findings: list[Finding] = field(default_factory=list)
    cases: int = 0
    #: How many of the cases had each trigger.
    triggers: dict[str, int] = field(default_factory=dict)
    #: Cases whose allowance was too wide to prove anything. They never count as passed.
    inconclusive: int = 0
    conventions: dict[str, Any] = field(default_factory=dict)
    precision: str | None = None
    worst_ulp: float | None = None
    laws: dict[str, LawStatus] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    #: Those lines of `left_out` that speak of a whole kind of input, which few functions take.
    tasks_left_out: list[str] = field(default_factory=list)
    #: Each statistical check that ran, and the most often that it accuses a right implementation.
    false_alarm_rates: dict[str, float] = field(default_factory=dict)
    #: What became of the user's own data, if there was any. `left_out` says why it was not judged.
    own_data: OwnData | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(finding.kind for finding in self.findings)

    @property
    def is_model(self) -> bool:
        return self.name in MODELS

    def add(self, new: Finding) -> None:
        """The findings stay in order, worst first."""
        if known := next((known for known in self.findings if known.accounts_for(new)), None):
            known.checks += [check for check in new.checks if check not in known.checks]
        else:
            self.findings = sorted([*self.findings, new], key=lambda finding: VERDICTS.index(finding.kind))

    def leave_out_task(self, line: str) -> None:
        self.left_out.append(line)
        self.tasks_left_out.append(line)

    def failures(self, fail_on: str = DEFAULT_FAIL_ON) -> list[Finding]:
        return [finding for finding in self.findings if at_least(finding.kind, fail_on)]

    def to_json(self) -> dict[str, Any]:
        head = {"target": self.target, "name": self.name, "verdict": self.verdict}
        return head | dict(to_plain(dataclasses.asdict(self)))

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Result:
        return cls(**known_fields(cls, {**record, "findings": _findings(record)}))


@dataclass
class SelfCheck:
    """Of a function that is no known metric. It has no verdict, because nothing says what its values should be."""

    subject: str
    findings: list[Finding]
    #: These are facts, and no faults.
    laws: dict[str, LawStatus]


@dataclass
class Report:
    target: str
    results: list[Result]
    seed: int = 0
    versions: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    self_checks: list[SelfCheck] = field(default_factory=list)

    def with_self_checks_as_results(self) -> Report:
        """Those that found something, for the views that show only results."""
        faulty = [
            Result(self.target, SELF_CHECK, one.subject, one.findings) for one in self.self_checks if one.findings
        ]
        return dataclasses.replace(self, results=[*self.results, *faulty], self_checks=[])

    def fails(self, fail_on: str = DEFAULT_FAIL_ON) -> bool:
        return any(result.failures(fail_on) for result in self.with_self_checks_as_results().results)

    def to_json(self) -> dict[str, Any]:
        results, self_checks = [one.to_json() for one in self.results], map(dataclasses.asdict, self.self_checks)
        return {"schema": SCHEMA, **vars(self), "results": results, "self_checks": to_plain(list(self_checks))}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Report:
        if record["schema"] != SCHEMA:
            raise UsageError(f"The report has schema {record['schema']}. Upgrade metriccheck to read it.")
        results = [Result.from_json(result) for result in record["results"]]
        self_checks = [SelfCheck(one["subject"], _findings(one), one["laws"]) for one in record.get("self_checks", ())]
        return cls(**known_fields(cls, {**record, "results": results, "self_checks": self_checks}))


def _findings(record: Mapping[str, Any]) -> list[Finding]:
    return [Finding(**known_fields(Finding, finding)) for finding in record["findings"]]


def known_fields(kind: type, record: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: record[f.name] for f in dataclasses.fields(kind) if f.name in record}
