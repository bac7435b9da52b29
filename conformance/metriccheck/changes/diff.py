"""Runs identical cases on two sides, and says what changed."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine import Job, Progress, list_jobs
from ..report import Report
from .models import compare_models
from .record import Change, Diff
from .reports import Saved
from .sides import Side, side_by_side
from .signatures import compare_presence, compare_signatures, paired
from .values import compare_values


def run_diff(
    old: Side, new: Side, names: Sequence[str] = (), seed: int = 0, progress: Progress = lambda *_: None
) -> Diff:
    sides = old, new
    side_by_side(sides, Side.contents)
    before, after = old.jobs(names), new.jobs(names)
    if not before and not after:
        list_jobs(new, names)  # It raises, with the reasons.
    compared = list(dict.fromkeys(job.name for job in (*after, *before)))
    pairs = []
    for name in compared:
        was, now = ({job.subject.name: job for job in jobs if job.name == name} for jobs in (before, after))
        pairs += [(name, was.get(a or ""), now.get(b or "")) for a, b in paired(list(was), list(now))]
    found = side_by_side(pairs, lambda pair: _compare(sides, *pair, seed), progress, lambda pair: pair[0])
    changes = [change for own, _ in found for change in own]
    cases = sum(count for _, count in found)
    return Diff(old.label, new.label, changes, seed, cases, compared, old.versions, new.versions)


def _compare(
    sides: tuple[Side, Side], name: str, old: Job | None, new: Job | None, seed: int
) -> tuple[list[Change], int]:
    changes = compare_presence(name, old.subject.name if old else None, new.subject.name if new else None)
    if old is None or new is None:
        return changes, 0
    changes += compare_signatures(name, new.subject.name, old.subject.signature, new.subject.signature)
    if new.metric:
        found, cases = compare_values(sides, (old.subject, new.subject), new.metric, seed)
    else:
        found, cases = compare_models(sides, (old, new), seed)
    return changes + found, cases


def saved_now(side: Side, like: Saved, names: Sequence[str], progress: Progress) -> Saved:
    """Checks a side as the saved report was checked, so that the two can be compared."""
    only, seed = names or like.only, like.report.seed
    jobs = list_jobs(side, only)[0]
    results = side_by_side(jobs, lambda job: side.examine(job, seed)[0], progress, lambda job: job.name)
    signatures = {job.subject.name: job.subject.signature for job in jobs}
    return Saved(side.label, Report(side.name, results, seed, side.versions), only, signatures)
