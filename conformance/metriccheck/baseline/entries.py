"""What a baseline keeps of a finding."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from packaging.requirements import Requirement

from ..comparison.snapshot import Snapshot
from ..core.case import WIRE_NAMES, Case
from ..core.encoding import to_plain
from ..core.expectation import VISIBLE
from ..core.scenarios import Tier, Trigger
from ..engine import Job
from ..judge import Plan
from ..judge.observation import Observation
from ..report import Fault, Finding, Result, Verdict, at_least
from ..targets import Target

#: Only short cases are stored, so that the file stays small and readable.
_WITNESS_ROWS = 12
#: A value far below this is rounding noise about zero, and must not move a digest.
_NEGLIGIBLE = 1e-3
#: Raise this when checks are added.
_EDITION = 2
_NARROW = ("float16", "float32")


@dataclass
class Example:
    case: dict[str, Any]
    got: Any
    expected: Any
    allowed: Any = None


@dataclass
class Entry(Fault):
    target: str
    name: str
    subject: str
    id: str
    kind: Verdict
    trigger: Trigger
    summary: str
    #: Why it is accepted. An update keeps what the user wrote here.
    reason: str
    cause: str | None = None
    #: A requirement, such as "scikit-learn>=1.1,<1.6". Empty means every version.
    versions: str = ""
    seed: int = 0
    #: The counterexample. A grave finding accounts for many checks, so it keeps one more for each trigger.
    examples: list[Example] = field(default_factory=list)
    #: For each check, how many cases clearly failed under `seed`, and how many there were.
    checks: dict[str, list[int]] = field(default_factory=dict)
    #: Rounding decides the wrong value, so another CPU may give another one.
    noisy: bool = False
    #: For each check of a wrong function, a digest of the exact values that it missed and one of what it gave.
    digests: dict[str, list[float]] = field(default_factory=dict)
    #: Which set of checks was run. That a later one's new checks fail too does not show that the fault has spread.
    edition: int = 1

    @property
    def replayable(self) -> bool:
        """False where no single call shows the fault, so that the check itself must run again."""
        return (
            bool(self.examples) and Case.is_stored_in(self.examples[0].case) and not self.id.endswith("/repeatability")
        )

    def holds_for(self, versions: Mapping[str, str]) -> bool:
        wanted = Requirement(self.versions) if self.versions else None
        return not wanted or wanted.name not in versions or wanted.specifier.contains(versions[wanted.name], True)

    def concerns(self, job: Job, versions: Mapping[str, str]) -> bool:
        return (self.name, self.subject) == (job.name, job.subject.name) and self.holds_for(versions)

    def is_from(self, target: str) -> bool:
        return same_target(self.target, target)


@dataclass
class Baseline:
    entries: list[Entry] = field(default_factory=list)
    #: Every function that was covered, clean ones too.
    snapshots: list[Snapshot] = field(default_factory=list)


def same_target(first: str, second: str) -> bool:
    """lib/metrics.py, ./metrics.py:r2 and lib.metrics are one target."""
    paths = (re.findall(r"[^./\\]+", re.sub(r"(\.py|\.ipynb)?(:[\w.<>]+)?$", "", name)) for name in (first, second))
    return all(a == b for a, b in zip(*map(reversed, paths), strict=False))


def examine(target: Target, job: Job, plan: Plan, origin: str = "") -> tuple[Result, list[Entry]]:
    """The verdict, and an entry for each of its findings."""
    result, observations = job.judge(target, plan)
    by_check = defaultdict(list)
    for seen in observations:
        by_check[seen.check].append(seen)
    return result, [_entry(origin or target.name, result, found, by_check, plan.seed) for found in result.every_finding]


def _entry(
    target: str, result: Result, finding: Finding, by_check: Mapping[str, Sequence[Observation]], seed: int
) -> Entry:
    checks, digests, witnesses = {}, {}, dict[str, Observation]()
    for check in finding.checks:
        seen = by_check.get(check.partition("/")[2], ())
        clear = sorted(filter(_clearly_fails, seen), key=lambda failure: failure.case.rows)
        checks[check] = [len(clear), len(seen)]
        if finding.kind == Verdict.WRONG and (valued := [o for o in clear if o.outcome.finite and o.tier <= Tier.EDGE]):
            digests[check] = [
                _digest([o.expectation.value for o in valued]),
                _digest([o.outcome.value for o in valued]),
            ]
        for failure in clear[:1] if at_least(finding.kind, Verdict.WRONG) else ():
            if failure.case.rows <= _WITNESS_ROWS and failure.kind == finding.kind and not failure.outcome.fatal:
                witnesses.setdefault(failure.scenario.trigger, failure)
    examples = (
        [Example(finding.case, *to_plain([finding.got, finding.expected, finding.allowed]))] if finding.case else []
    )
    examples += [_example(failure) for trigger, failure in witnesses.items() if trigger != finding.trigger]
    dtypes = (finding.case or {}).get("dtypes", {})
    # On a constant target, a score is one rounding error divided by another.
    constant = finding.trigger == Trigger.DEGENERATE and dtypes.get(WIRE_NAMES["truth"]) == "float64"
    rounding = (
        constant
        or any(d in _NARROW for d in dtypes.values())
        or finding.trigger in (Trigger.OFFSET, Trigger.SCALE, Trigger.SIZE)
    )
    return Entry(
        target,
        result.name,
        result.subject,
        finding.id,
        finding.kind,
        finding.trigger,
        finding.summary,
        finding.cause or finding.summary,
        finding.cause,
        seed=seed,
        examples=examples,
        checks=checks,
        digests=digests,
        edition=_EDITION,
        noisy=finding.kind == Verdict.UNSTABLE or (finding.kind in (Verdict.FRAGILE, Verdict.LIMIT) and rounding),
    )


def _digest(values: Sequence[Any]) -> float:
    """A sum that moves when any one value does, whatever their units: each counts by its logarithm."""
    return float(np.arcsinh(np.nan_to_num(np.hstack(values), posinf=0.0, neginf=0.0) / _NEGLIGIBLE).sum())


def _clearly_fails(seen: Observation) -> bool:
    """On any CPU."""
    narrow = any(array.dtype.name in _NARROW for array in seen.case.arrays().values())
    if not seen.failed or narrow or seen.scenario.cancels or seen.scenario.grows or seen.tier is Tier.EXTREME:
        return False
    return seen.tier is Tier.INVALID or seen.severity > VISIBLE


def _example(seen: Observation) -> Example:
    return Example(
        seen.sent.to_json(), *to_plain([seen.outcome.answer, seen.expectation.value, seen.expectation.allowed])
    )
