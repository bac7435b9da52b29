"""One baseline for many releases: an entry that stays the same from release to release gets a range of versions."""

import dataclasses
from collections.abc import Mapping, Sequence

from packaging.requirements import Requirement
from packaging.version import Version

from .entries import Baseline, Entry
from .file import write_baseline
from .replay import same_failure


def write_ranges(
    path: str, package: str, found: Mapping[str, Sequence[Entry]], earlier: Baseline, names: Sequence[str]
) -> None:
    """It replaces the file's entries for the metrics, target and releases that were checked, and keeps the others."""
    entries, first = across_releases(package, found, earlier.entries), _start(next(iter(found)), None)
    targets = {entry.target for entry in entries}
    kept = []
    for entry in earlier.entries:
        wanted = Requirement(entry.versions) if entry.versions else None
        if not wanted or wanted.name != package or entry.target not in targets or (names and entry.name not in names):
            kept.append(entry)
            continue
        bounds = {bound.operator: bound.version for bound in wanted.specifier}
        if Version(start := bounds.get(">=", "0")) < Version(first):
            end = min(bounds.get("<", first), first, key=Version)
            kept.append(dataclasses.replace(entry, versions=f"{package}>={start},<{end}"))
    write_baseline(path, Baseline(kept + entries, earlier.snapshots))


def across_releases(package: str, found: Mapping[str, Sequence[Entry]], earlier: Sequence[Entry] = ()) -> list[Entry]:
    """`found` is by release, oldest first. What the newest has is expected to last. `earlier` lends its reasons."""
    releases = list(found)
    starts = [_start(release, previous) for release, previous in zip(releases, [None, *releases], strict=False)]
    reasons = {
        (entry.id, entry.kind): entry.reason for entry in earlier if entry.reason != (entry.cause or entry.summary)
    }
    every: list[Entry] = []
    running: list[Entry] = []
    for start, entries in zip(starts, found.values(), strict=True):
        continued = [old for old in running if any(_continues(old, entry) for entry in entries)]
        for ended in (old for old in running if old not in continued):
            ended.versions += f",<{start}"
        begun = [
            # Digests are of one release, and the range may come to span several.
            dataclasses.replace(
                e, versions=f"{package}>={start}", reason=reasons.get((e.id, e.kind), e.reason), digests={}
            )
            for e in entries
            if not any(_continues(old, e) for old in continued)
        ]
        every, running = every + begun, continued + begun
    return every


def _start(release: str, previous: str | None) -> str:
    """A release stands for its whole minor series, unless another of that series was checked before it."""
    series = Version(release).release[:2]
    return release if previous and Version(previous).release[:2] == series else ".".join(map(str, series))


def _continues(old: Entry, new: Entry) -> bool:
    if (old.subject, old.id, old.kind, old.summary, old.checks) != (
        new.subject,
        new.id,
        new.kind,
        new.summary,
        new.checks,
    ):
        return False
    if not old.replayable:
        return True
    return len(old.examples) == len(new.examples) and all(
        a.case == b.case and same_failure(a, b.got) for a, b in zip(old.examples, new.examples, strict=True)
    )
