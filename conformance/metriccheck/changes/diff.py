"""Runs identical cases on two sides, and says what changed."""

import dataclasses
from collections.abc import Sequence

from ..comparison.change import Change
from ..comparison.inventory import Inventory, called_for
from ..comparison.snapshot import Snapshot
from ..core.case import Case
from ..engine import Job, MetricJob
from ..errors import BrokenTarget
from ..parallel import Progress, quietly, side_by_side
from ..report import Report
from ..targets import Subject
from ..targets.base import function_of
from .data import compare_on_data
from .functions import compare_inventories
from .models import compare_models
from .record import Diff, NothingCompared
from .reports import Saved
from .sides import Side
from .signatures import compare_signatures
from .values import compare_values


def run_diff(
    old: Side,
    new: Side,
    names: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = quietly,
    data: Case | None = None,
) -> Diff:
    sides = old, new
    side_by_side(sides, Side.start)
    before = _inventory(old, names)
    after = _inventory_after(new, names, [snapshot.subject for snapshot in before.snapshots])

    def judged(was: Snapshot, now: Snapshot) -> tuple[list[Change], int]:
        return _compare(sides, old.job(was, names), new.job(now, names), seed)

    diff = compare_inventories(before, after, lambda one: not names or one.name in names, judged, progress)
    if not diff.compared and not diff.fails and not any(one.name for one in (*before.snapshots, *after.snapshots)):
        raise NothingCompared(str(new.listing(names).nothing_to_check(new, names)), diff)
    if data is not None and not after.load_error:
        compare_on_data(diff, old, new, names, data)
    new_versions = {} if after.load_error else new.versions
    return dataclasses.replace(
        diff, old=old.label, new=new.label, seed=seed, old_versions=old.versions, new_versions=new_versions
    )


def _inventory(side: Side, names: Sequence[str], covered: Sequence[str] = ()) -> Inventory:
    """Of what was asked for, and of whatever has become of the `covered` subjects."""
    listing = side.listing(names)
    wanted: list[Job | Subject] = [*listing.jobs, *([] if names else listing.others)]
    wanted += [function for function in called_for(listing, covered) if not any(function is one for one in wanted)]
    return Inventory(side_by_side(wanted, side.snapshot), listing.reasons)


def _inventory_after(side: Side, names: Sequence[str], covered: Sequence[str]) -> Inventory:
    try:
        side.follow(list(map(function_of, covered)))
    except BrokenTarget as error:
        if not covered:
            raise
        return Inventory(load_error=error.reason)
    return _inventory(side, names, covered)


def _compare(sides: tuple[Side, Side], old: Job, new: Job, seed: int) -> tuple[list[Change], int]:
    changes = compare_signatures(new.name, new.subject.name, old.subject.signature, new.subject.signature)
    if isinstance(new, MetricJob):
        found, cases = compare_values(sides, (old.subject, new.subject), new.metric, seed)
    else:
        found, cases = compare_models(sides, (old, new), seed)
    return changes + found, cases


def saved_now(side: Side, like: Saved, names: Sequence[str], progress: Progress, is_new: bool) -> Saved:
    """Checks a side as the saved report was checked, so that the two can be compared."""
    only, seed = names or like.only, like.report.seed
    covered = [snapshot.subject for snapshot in like.inventory().snapshots]
    inventory = _inventory_after(side, only, covered) if is_new else _inventory(side, only)
    if inventory.load_error:
        return Saved(side.label, Report(side.name, [], seed), only, load_error=inventory.load_error)
    jobs = side.listing(only).jobs
    results = side_by_side(jobs, lambda job: side.examine(job, seed)[0], progress, lambda job: job.name)
    signatures = {job.subject.name: job.subject.signature for job in jobs}
    report = Report(side.name, results, seed, side.versions, dict(inventory.skipped))
    return Saved(side.label, report, only, signatures, inventory.snapshots)
