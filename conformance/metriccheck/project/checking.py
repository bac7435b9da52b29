"""Checks each file that is worth importing, and joins what is found into one report."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..baseline.audit import Audit, audit
from ..baseline.entries import Baseline
from ..comparison.inventory import Inventory, what_changed
from ..engine import NOT_IN_TARGET, check_pins
from ..errors import BrokenTarget, UsageError
from ..judge import Plan
from ..parallel import MAX_WORKERS, Progress, quietly, side_by_side
from ..report import Report, Unchecked
from ..targets.base import function_of
from ..worker.loading import SOURCE_SUFFIXES
from .members import Member
from .opening import Opener
from .records import GONE, Records

#: More would not fit on the report's first line.
_MOST_NAMED = 4


@dataclass(kw_only=True)
class ProjectAudit(Audit):
    """What was skipped or unchecked, and each signature, is named as in file.py:name."""

    records: Records
    #: As the command named them.
    targets: Sequence[str]
    #: By the name of each member that was imported.
    parts: dict[str, Audit]
    #: The files whose source shows no sign of a metric.
    not_imported: list[str] = field(default_factory=list)
    #: Set if a function that was asked for by name is unchecked.
    asked_in_vain: UsageError | None = None

    def applied_to(self, baseline: Baseline) -> Baseline:
        shares = self.records.shared(baseline)
        renewed = {name: part.applied_to(shares[name]) for name, part in self.parts.items()}
        return self.records.joined({**shares, **renewed})


@dataclass
class Run:
    """What is asked of every file."""

    names: Sequence[str] = ()
    plan: Plan = field(default_factory=Plan)
    baseline: Baseline | None = None
    updating: bool = False
    with_snapshots: bool = False


def audit_project(
    members: Sequence[Member],
    opener: Opener,
    records: Records,
    targets: Sequence[str],
    run: Run,
    progress: Progress = quietly,
) -> ProjectAudit:
    shares = records.shared(run.baseline or Baseline())
    chosen = [one for one in members if one.is_worth_importing or one.name in shares or opener.settings_of(one)]

    def check(member: Member) -> Audit:
        share = None if run.baseline is None else shares.get(member.name, Baseline())
        return _audit_of(member, opener, share, run, alone=len(chosen) < MAX_WORKERS)

    audits = side_by_side(chosen, check, progress, lambda member: member.name)
    parts = {member.name: part for member, part in zip(chosen, audits, strict=True)}
    check_pins(run.plan, [job for part in audits for job in part.jobs])
    label = " ".join(targets) if len(targets) <= _MOST_NAMED else f"{len(targets)} targets"
    whole = ProjectAudit(_joined(parts, label, run), records=records, targets=list(targets), parts=parts)
    whole.not_imported = [member.name for member in members if member.name not in parts]
    for name, part in parts.items():
        for change in part.changes:
            change.file = name
        whole.reviews += part.reviews
        whole.snapshots += part.snapshots
        whole.other_changes += part.other_changes
        whole.signatures |= {qualified(name, subject): own for subject, own in part.signatures.items()}
    for old in shares.get(GONE, Baseline()).snapshots:
        whole.other_changes += [replace(change, file=old.target) for change in what_changed(old, None, Inventory())]
    whole.asked_in_vain = _asked_in_vain(chosen, parts, opener)
    if not whole.report.results:
        whole.nothing_judged = UsageError(
            f"Found no {' or '.join(run.names) or 'metric'} to check in {'this folder' if label == '.' else label}. "
            "Name a function and its metric, as in file.py:name --metric r2."
        )
    return whole


def qualified(member: str, subject: str) -> str:
    return member if subject == member else f"{member}:{subject}"


def file_and_subject(name: str) -> tuple[str | None, str]:
    """Undoes `qualified`. A file that could not be loaded is its own subject."""
    if name.endswith(SOURCE_SUFFIXES):
        return name, name
    parts = re.fullmatch(r"(.+?):([\w. ]+(?:\[.*)?)", name)
    return (parts[1], parts[2]) if parts and not re.match(r"[\w.]+\[", name) else (None, name)


def _audit_of(member: Member, opener: Opener, share: Baseline | None, run: Run, alone: bool) -> Audit:
    """A few files may each use several workers. Many run side by side themselves."""
    try:
        found = audit(
            partial(opener.open, member),
            share,
            run.names,
            run.plan,
            quietly,
            opener.versions,
            run.updating,
            run.with_snapshots,
            opener.intentions(member),
            several_workers=alone,
        )
    except BrokenTarget as error:
        found = Audit(Report(member.name, []), load_error=error.reason)
    if problem := found.load_error or member.problem:
        _leave_unchecked(found.report, member.name, f"it could not be loaded: {problem}")
    return found


def _leave_unchecked(report: Report, subject: str, reason: str) -> None:
    report.skipped[subject] = reason
    report.unchecked = [*report.unchecked, Unchecked(subject, reason)]


def _joined(parts: Mapping[str, Audit], label: str, run: Run) -> Report:
    whole = Report(label, [], run.plan.seed)
    for name, report in ((name, part.report) for name, part in parts.items()):
        whole.results += report.results
        whole.versions |= report.versions
        whole.self_checks += [replace(one, subject=qualified(name, one.subject)) for one in report.self_checks]
        whole.skipped |= {qualified(name, own): why for own, why in report.skipped.items() if why != NOT_IN_TARGET}
        whole.unchecked += [one._replace(subject=qualified(name, one.subject)) for one in report.unchecked]
    found = {result.name for result in whole.results}
    whole.skipped |= dict.fromkeys(itertools.filterfalse(found.__contains__, run.names), NOT_IN_TARGET)
    return whole


def _asked_in_vain(members: Sequence[Member], parts: Mapping[str, Audit], opener: Opener) -> UsageError | None:
    missed = []
    for member in members:
        report = parts[member.name].report
        unchecked = {function_of(one.subject) for one in report.unchecked}
        judged = {function_of(result.subject) for result in report.results}
        named = [name for name in opener.named_in(member) if name not in judged]
        missed += [qualified(member.name, name) for name in named if {name, member.name} & unchecked]
    if not missed:
        return None
    advice = " If it has moved or gone, correct [tool.metriccheck]." if opener.project.config.functions else ""
    return UsageError(f"{', '.join(missed)} was asked for by name, but is unchecked. The report says why.{advice}")
