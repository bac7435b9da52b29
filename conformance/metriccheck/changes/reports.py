"""Compares verdicts: all that saved reports hold, and the only way to compare statistical checks."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..comparison.answers import compare_conventions
from ..comparison.change import Change, Kind
from ..comparison.inventory import Inventory
from ..comparison.snapshot import Snapshot
from ..core.scenarios import Trigger
from ..engine import NOT_IN_TARGET
from ..errors import UsageError
from ..report import Finding, Report, Result, Verdict
from .functions import compare_inventories
from .record import Diff, NothingCompared
from .signatures import compare_signatures


@dataclass
class Saved:
    """A report, with what `check --json` adds to it."""

    label: str
    report: Report
    #: The names that the check was limited to, if any.
    only: Sequence[str] = ()
    signatures: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: Release 0.1.0 saved none.
    snapshots: Sequence[Snapshot] = ()
    load_error: str | None = None
    #: Of a report on a project: the files that were imported, and what the command named.
    files: Sequence[str] = ()
    targets: Sequence[str] = ()

    def covers(self, name: str | None) -> bool:
        return not self.only or name in self.only

    def inventory(self) -> Inventory:
        bare = [Snapshot(self.report.target, result.subject, result.name) for result in self.report.results]
        skipped = {name: why for name, why in self.report.skipped.items() if why != NOT_IN_TARGET}
        return Inventory(list(self.snapshots) or bare, skipped, self.load_error)


def compare_findings(name: str, subject: str, old: Sequence[Finding], new: Sequence[Finding]) -> list[Change]:
    def change(found: Finding, kind: Kind, words: str, **values: Any) -> Change:
        summary = f"{words}: {found.cause or found.summary}"
        return Change(name, subject, kind, found.trigger, summary, found.case, found.call, **values)

    def lacking(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
        return [f for f in findings if f.kind != Verdict.VARIANT and not any(map(f.resembles, others))]

    # A graver fault stops a check early or accounts for milder ones, so their absence proves nothing.
    changes = [
        change(f, Kind.REGRESSED, "New", new=f.got, exact=f.expected) for f in lacking(new, old) if not _masked(f, old)
    ]
    changes += [
        change(f, Kind.FIXED, "Gone", old=f.got, exact=f.expected, verdict=f.kind)
        for f in lacking(old, new)
        if not _masked(f, new)
    ]
    return changes


def _masked(finding: Finding, others: Sequence[Finding]) -> bool:
    if finding.kind == Verdict.ERROR:
        return False
    broad = [other for other in others if other.kind == Verdict.WRONG and other.trigger == Trigger.ORDINARY]
    return any(other.kind == Verdict.ERROR for other in others) or (finding.kind != Verdict.WRONG and bool(broad))


def compare_results(old: Result, new: Result) -> list[Change]:
    changes = compare_findings(new.name, new.subject, old.every_finding, new.every_finding)
    if Verdict.ERROR in (old.verdict, new.verdict):
        return changes
    return changes + compare_conventions(new.name, new.subject, *(r.to_json()["conventions"] for r in (old, new)))


def compare_reports(old: Saved, new: Saved, names: Sequence[str] = ()) -> Diff:
    if old.report.seed != new.report.seed:
        raise UsageError(
            f"{old.label} has seed {old.report.seed} and {new.label} has seed {new.report.seed}, so their findings "
            "may differ by chance. Make both with one --seed."
        )
    results = [{(result.subject, result.name): result for result in saved.report.results} for saved in (old, new)]

    def is_wanted(snapshot: Snapshot) -> bool:
        return old.covers(snapshot.name) and new.covers(snapshot.name) and (not names or snapshot.name in names)

    def judged(was: Snapshot, now: Snapshot) -> tuple[list[Change], int]:
        assert was.name and now.name
        changes = compare_results(results[0][was.subject, was.name], results[1][now.subject, now.name])
        if was.subject in old.signatures and now.subject in new.signatures:
            signatures = old.signatures[was.subject], new.signatures[now.subject]
            changes += compare_signatures(now.name, now.subject, *signatures)
        return changes, 0

    diff = compare_inventories(old.inventory(), new.inventory(), is_wanted, judged)
    if not diff.compared and not diff.fails:
        raise NothingCompared(
            f"{old.label} and {new.label} have no metric in common. Check the same ones in both.", diff
        )
    diff.old_versions, diff.new_versions = old.report.versions, new.report.versions
    return dataclasses.replace(diff, old=old.label, new=new.label, seed=old.report.seed, cases=None)
