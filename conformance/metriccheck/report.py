"""The one record that every view shows."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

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
    #: A kind of finding that is no verdict: a failure on input that is extreme, or that no caller should pass.
    LIMIT = "limit"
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


KINDS_OF_FINDING = tuple(Verdict)
VERDICTS = tuple(verdict for verdict in Verdict if verdict is not Verdict.LIMIT)
#: Most plain NumPy code fails on these, and nearly all of it on the last two.
_COMMON_TRIGGERS = (Trigger.DTYPE, Trigger.SHAPE, Trigger.CONTAINER)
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
    return verdict != Verdict.LIMIT and VERDICTS.index(verdict) <= VERDICTS.index(threshold)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=KINDS_OF_FINDING.index, default=Verdict.CONFORMS)


def by_kind(fault: Fault) -> int:
    """Sorts the worst first."""
    return KINDS_OF_FINDING.index(fault.kind)


def _by_interest(fault: Fault) -> tuple[int, int]:
    """Of the fragile findings, those that set a function apart come first."""
    is_common = fault.kind == Verdict.FRAGILE and fault.trigger in _COMMON_TRIGGERS
    return by_kind(fault), 1 + _COMMON_TRIGGERS.index(fault.trigger) if is_common else 0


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
        # Files of release 0.1.0 call a limit fragile.
        is_as_grave = self.kind == other.kind or {self.kind, other.kind} == {Verdict.FRAGILE, Verdict.LIMIT}
        return is_as_grave and (self.key == other.key or bool(shares_a_check))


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
class Patch:
    """Lines for the top of a function, which were run and seen to cure these findings."""

    code: str
    cures: list[str]


@dataclass
class Result:
    target: str
    #: The metric or the model.
    name: str
    #: What the target calls it.
    subject: str = ""
    findings: list[Finding] = field(default_factory=list)
    cases: int = 0
    file: str | None = None
    line: int | None = None
    limits: list[Finding] = field(default_factory=list)
    #: With --limits, they count as fragile.
    limits_count: bool = False
    patch: Patch | None = None
    #: How many of the cases had each trigger.
    triggers: dict[str, int] = field(default_factory=dict)
    #: Cases whose allowance was too wide to prove anything. They never count as passed.
    inconclusive: int = 0
    conventions: dict[str, Any] = field(default_factory=dict)
    #: The parameters that it has fixed inside, such as a threshold or β, with the values that it was seen to use.
    recovered: dict[str, str] = field(default_factory=dict)
    #: Its parameters that kept their defaults in every case.
    untried_parameters: list[str] = field(default_factory=list)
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
        return worst(self.weight_of(finding) for finding in self.counted)

    @property
    def every_finding(self) -> list[Finding]:
        return sorted([*self.findings, *self.limits], key=by_kind)

    @property
    def counted(self) -> list[Finding]:
        return self.every_finding if self.limits_count else self.findings

    def weight_of(self, finding: Finding) -> Verdict:
        return Verdict.FRAGILE if self.limits_count and finding.kind == Verdict.LIMIT else finding.kind

    @property
    def is_model(self) -> bool:
        return self.name in MODELS

    def add(self, new: Finding) -> None:
        """The findings stay in order, worst first."""
        if known := next((known for known in self.every_finding if known.accounts_for(new)), None):
            known.checks += [check for check in new.checks if check not in known.checks]
        else:
            self.keep([*self.every_finding, new])

    def keep(self, findings: Iterable[Finding]) -> None:
        """These take the place of its findings and its limits."""
        ordered = sorted(findings, key=_by_interest)
        self.findings = [finding for finding in ordered if finding.kind != Verdict.LIMIT]
        self.limits = [finding for finding in ordered if finding.kind == Verdict.LIMIT]

    def leave_out_task(self, line: str) -> None:
        self.left_out.append(line)
        self.tasks_left_out.append(line)

    def failures(self, fail_on: str = DEFAULT_FAIL_ON) -> list[Finding]:
        return [finding for finding in self.counted if at_least(self.weight_of(finding), fail_on)]

    def to_json(self) -> dict[str, Any]:
        head = {"target": self.target, "name": self.name, "verdict": self.verdict}
        return head | dict(to_plain(dataclasses.asdict(self)))

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Result:
        patch = Patch(**record["patch"]) if record.get("patch") else None
        parsed = {"findings": _findings(record), "limits": _findings(record, "limits"), "patch": patch}
        return cls(**known_fields(cls, {**record, **parsed}))


@dataclass
class SelfCheck:
    """Of a function that is no known metric. It has no verdict, because nothing says what its values should be."""

    subject: str
    findings: list[Finding]
    #: These are facts, and no faults.
    laws: dict[str, LawStatus]


class Unchecked(NamedTuple):
    """It may be a metric, but could not be called or identified."""

    subject: str
    reason: str


@dataclass
class Report:
    target: str
    results: list[Result]
    seed: int = 0
    versions: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    self_checks: list[SelfCheck] = field(default_factory=list)
    #: Those of the skipped that may be metrics.
    unchecked: list[Unchecked] = field(default_factory=list)

    def worst_first(self) -> list[Result]:
        return sorted(self.results, key=lambda result: VERDICTS.index(result.verdict))

    @property
    def not_metrics(self) -> dict[str, str]:
        """The rest of the skipped, and why."""
        unchecked = {one.subject for one in self.unchecked}
        return {name: reason for name, reason in self.skipped.items() if name not in unchecked}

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
        lists = {
            "results": results,
            "self_checks": list(self_checks),
            "unchecked": [one._asdict() for one in self.unchecked],
        }
        return {"schema": SCHEMA, **vars(self), **to_plain(lists)}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Report:
        if record["schema"] != SCHEMA:
            raise UsageError(f"The report has schema {record['schema']}. Upgrade metriccheck to read it.")
        results = [Result.from_json(result) for result in record["results"]]
        self_checks = [SelfCheck(one["subject"], _findings(one), one["laws"]) for one in record.get("self_checks", ())]
        unchecked = [Unchecked(one["subject"], one["reason"]) for one in record.get("unchecked", ())]
        return cls(
            **known_fields(cls, {**record, "results": results, "self_checks": self_checks, "unchecked": unchecked})
        )


def _findings(record: Mapping[str, Any], key: str = "findings") -> list[Finding]:
    return [Finding(**known_fields(Finding, finding)) for finding in record.get(key, ())]


def known_fields(kind: type, record: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: record[f.name] for f in dataclasses.fields(kind) if f.name in record}
