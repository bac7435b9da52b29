"""Matches the functions that were covered with what a target holds now."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ..core.scenarios import Trigger
from ..engine import Job, Listing
from ..targets import Subject, Target
from ..targets.base import function_of
from .answers import Fix, compare_answers
from .change import Change, Kind
from .snapshot import Snapshot, take_snapshot


@dataclass
class Inventory:
    """All that one side holds."""

    snapshots: list[Snapshot] = field(default_factory=list)
    #: What exists but was not called, and why.
    skipped: Mapping[str, str] = field(default_factory=dict)
    #: Why the target could not be loaded, if it could not.
    load_error: str | None = None

    def find(self, subject: str, name: str | None = None) -> Snapshot | None:
        """One function may be checked as several metrics, so `name` says which is preferred."""
        same = [snapshot for snapshot in self.snapshots if snapshot.subject == subject]
        return next((snapshot for snapshot in same if snapshot.name == name), same[0] if same else None)

    def has_function(self, subject: str) -> bool:
        """A part that is no longer returned counts as removed, as long as the function returns others."""
        names, function = [*(one.subject for one in self.snapshots), *self.skipped], function_of(subject)
        has_parts = any(name != function and function_of(name) == function for name in names)
        return bool(self.load_error) or subject in names or function in names or (subject == function and has_parts)


def called_for(listing: Listing, subjects: Collection[str]) -> list[Job | Subject]:
    """What must be called to learn what became of these subjects."""
    functions = set(map(function_of, subjects))
    jobs = [job for job in (*listing.jobs, *listing.unwanted) if job.subject.function in functions]
    return [*jobs, *(subject for subject in listing.others if subject.function in functions)]


def inventory_of(target: Target, listing: Listing, called: Sequence[Job | Subject]) -> Inventory:
    return Inventory([take_snapshot(target, function) for function in called], listing.reasons)


def pair_up(old: Sequence[Snapshot], new: Inventory) -> list[tuple[Snapshot | None, Snapshot | None]]:
    """By name. If one function of a metric has gone and one has come, that is a pair too."""
    pairs: list[tuple[Snapshot | None, Snapshot | None]] = []
    known = {snapshot.subject for snapshot in old}
    come = [snapshot for snapshot in new.snapshots if snapshot.subject not in known]
    gone = [snapshot for snapshot in old if not new.has_function(snapshot.subject)]
    for before in old:
        after = new.find(before.subject, before.name)
        successors = [one for one in come if one.name == before.name]
        if before.name and [one for one in gone if one.name == before.name] == [before] and len(successors) == 1:
            come.remove(after := successors[0])
        pairs.append((before, after))
    return pairs + [(None, snapshot) for snapshot in come]


def what_changed(old: Snapshot | None, new: Snapshot | None, now: Inventory, fixes: Sequence[Fix] = ()) -> list[Change]:
    """For one of `pair_up`'s pairs."""
    if old is None:
        return [_note(new, new.subject, Kind.API, f"{new.subject} is new.")] if new else []
    if new is None:
        return [_lost(old, now)] if old.name or old.forms else []
    changes = []
    if old.subject != new.subject:
        changes.append(_note(old, new.subject, Kind.API, f"{new.subject} takes the place of {old.subject}."))
    difference = compare_answers(old, new, fixes if old.name == new.name else ())
    if old.name and old.name != new.name:
        return [*changes, _another_metric(old, new, difference)]
    changes += [difference] if difference else []
    for name in sorted(new.broken_imports.keys() - old.broken_imports.keys()):
        if not any(change.fails for change in changes):
            changes.append(
                _note(old, new.subject, Kind.REGRESSED, f"Its file no longer imports: {new.broken_imports[name]}")
            )
    return changes


def _note(about: Snapshot, subject: str, kind: Kind, summary: str) -> Change:
    return Change(about.name or subject, subject, kind, Trigger.ORDINARY, summary)


def _another_metric(old: Snapshot, new: Snapshot, difference: Change | None) -> Change:
    if difference and difference.kind == Kind.REGRESSED:
        return difference
    change = difference or _note(old, new.subject, Kind.CHANGED, "")
    now = f"is now checked as {new.name}" if new.name else "is now no known metric"
    change.kind, change.summary = Kind.CHANGED, f"It was checked as {old.name}, and {now}."
    return change


def _lost(old: Snapshot, now: Inventory) -> Change:
    if not now.has_function(old.subject):
        return _note(old, old.subject, Kind.API, f"{old.subject} is gone.")
    function = function_of(old.subject)
    whole = now.find(function)
    if whole and (difference := compare_answers(old, whole)) and difference.kind == Kind.REGRESSED:
        difference.subject = old.subject
        return difference
    reason = now.load_error or now.skipped.get(old.subject) or now.skipped.get(function)
    summary = f"It can no longer be checked: {reason or 'it returns something of another shape'}."
    return _note(old, old.subject, Kind.REGRESSED, summary)
