"""Compares verdicts: all that saved reports hold, and the only way to compare statistical checks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import UsageError
from ..report import Finding, Report, Result
from .record import Change, Diff
from .signatures import compare_presence, compare_signatures, paired


@dataclass
class Saved:
    """A report, with what `check --json` adds to it."""

    label: str
    report: Report
    #: The names that the check was limited to, if any.
    only: Sequence[str] = ()
    signatures: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def covers(self, name: str) -> bool:
        return not self.only or name in self.only


def compare_findings(name: str, subject: str, old: Sequence[Finding], new: Sequence[Finding]) -> list[Change]:
    def change(found: Finding, kind: str, words: str, **values: Any) -> Change:
        summary = f"{words}: {found.cause or found.summary}"
        return Change(name, subject, kind, found.trigger, summary, found.case, found.call, **values)

    def lacking(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
        return [f for f in findings if f.kind != "variant" and not any(_one_fault(f, other) for other in others)]

    # A graver fault stops a check early or accounts for milder ones, so their absence proves nothing.
    changes = [
        change(f, "regressed", "New", new=f.got, exact=f.expected) for f in lacking(new, old) if not _masked(f, old)
    ]
    changes += [
        change(f, "fixed", "Gone", old=f.got, exact=f.expected) for f in lacking(old, new) if not _masked(f, new)
    ]
    return changes


def _one_fault(a: Finding, b: Finding) -> bool:
    return a.kind == b.kind and (a.id == b.id or (a.cause == b.cause and bool(set(a.checks) & set(b.checks))))


def _masked(finding: Finding, others: Sequence[Finding]) -> bool:
    if finding.kind == "error":
        return False
    broad = [other for other in others if other.kind == "wrong" and other.trigger == "ordinary"]
    return any(other.kind == "error" for other in others) or (finding.kind != "wrong" and bool(broad))


def compare_results(old: Result, new: Result) -> list[Change]:
    changes = compare_findings(new.name, new.subject, old.findings, new.findings)
    if "error" in (old.verdict, new.verdict):
        return changes
    before, after = _conventions(old), _conventions(new)
    for name in before | after:
        # What a release does where there is no value is known only if some case got there.
        unseen = name.startswith("the answer") and not (name in before and name in after)
        if before.get(name) != after.get(name) and not unseen:
            summary = f"Another convention: {name} went from {before.get(name, 'unset')} to {after.get(name, 'unset')}."
            change = Change(new.name, new.subject, "convention", "ordinary", summary)
            change.old, change.new = before.get(name), after.get(name)
            changes.append(change)
    return changes


def _conventions(result: Result) -> dict[str, Any]:
    named = result.to_json()["conventions"]
    undefined = named.pop("undefined", {})
    rounded = {reason: float(f"{v:.5g}") if isinstance(v, float) else v for reason, v in undefined.items()}
    return dict(named) | {f"the answer for {reason}": value for reason, value in rounded.items()}


def compare_reports(old: Saved, new: Saved, names: Sequence[str] = ()) -> Diff:
    if old.report.seed != new.report.seed:
        raise UsageError(
            f"{old.label} has seed {old.report.seed} and {new.label} has seed {new.report.seed}, so their findings "
            "may differ by chance. Make both with one --seed."
        )
    every = dict.fromkeys(result.name for result in (*old.report.results, *new.report.results))
    compared = [name for name in every if old.covers(name) and new.covers(name) and (not names or name in names)]
    if not compared:
        raise UsageError(f"{old.label} and {new.label} have no metric in common. Check the same ones in both.")
    changes = []
    for name in compared:
        before, after = ({r.subject: r for r in saved.report.results if r.name == name} for saved in (old, new))
        for was, now in paired(list(before), list(after)):
            changes += compare_presence(name, was, now)
            if was is not None and now is not None:
                if was in old.signatures and now in new.signatures:
                    changes += compare_signatures(name, now, old.signatures[was], new.signatures[now])
                changes += compare_results(before[was], after[now])
    versions = old.report.versions, new.report.versions
    return Diff(old.label, new.label, changes, old.report.seed, None, compared, *versions)
