"""A whole target against a baseline: its findings, and the functions that were covered."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..comparison.change import Change
from ..comparison.inventory import Inventory, called_for, inventory_of, what_changed
from ..comparison.snapshot import Snapshot, take_snapshot
from ..engine import Job, Listing, Progress, check_pins, on_workers, survey
from ..errors import BrokenTarget
from ..judge import Plan
from ..report import Report
from ..targets import Target
from .coverage import borrowed, functions_in, renewed, required_of
from .entries import Baseline
from .review import Review, review_job, updated


@dataclass
class Audit:
    report: Report
    reviews: list[Review] = field(default_factory=list)
    #: Of covered functions that have no review: those that are no known metric, and those that were lost.
    other_changes: list[Change] = field(default_factory=list)
    #: What the baseline held for this run, and what the run found.
    covered: list[Snapshot] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)
    signatures: dict[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def changes(self) -> list[Change]:
        return [*(change for review in self.reviews for change in review.changes), *self.other_changes]

    def applied_to(self, baseline: Baseline) -> Baseline:
        # An empty snapshot records that a function is no longer checked, where its entries would say otherwise.
        taken = {snapshot.subject for snapshot in self.snapshots}
        lost = [c.subject for c in self.other_changes if c.fails and c.subject not in taken]
        snapshots = [*self.snapshots, *(Snapshot(self.report.target, subject, None) for subject in dict.fromkeys(lost))]
        return Baseline(updated(baseline.entries, self.reviews), renewed(baseline.snapshots, self.covered, snapshots))


def audit(
    open_target: Callable[..., Target],
    baseline: Baseline,
    names: Sequence[str],
    plan: Plan,
    progress: Progress,
    versions: Mapping[str, str],
    updating: bool = False,
) -> Audit:
    """Raises UsageError if nothing can be checked, unless that is a change from the baseline."""
    name = open_target().name
    required = required_of(baseline, name, names, versions)

    def another() -> Target:
        return open_target(also=functions_in(required))

    with another() as target:
        try:
            listing = survey(target, names)
        except BrokenTarget as error:
            return _of_broken_target(error, name, [] if updating else required)
        jobs, found = listing.jobs, Audit(Report(name, [], plan.seed, target.contents().versions, listing.skipped))
        found.signatures = signatures_of(target)
        check_pins(plan, jobs)

        def work(worker: Target, job: Job) -> Review:
            progress(len(found.reviews), len(jobs), job.subject.name)
            return review_job(worker, job, plan, baseline, versions, record=True)

        for review in on_workers(target, another, jobs, work):
            found.reviews.append(review)
            found.report.results.append(review.result)
            found.snapshots += [review.snapshot] if review.snapshot else []
        found.covered = required_of(baseline, name, names, {**versions, **target.contents().versions})
        others = [] if names else [take_snapshot(target, subject) for subject in listing.others]
        found.snapshots += [snapshot for snapshot in others if snapshot.forms]
        found.other_changes = unreviewed_changes(target, listing, found.covered, borrowed(baseline, name, names))
        if not jobs and (updating or not any(change.fails for change in found.changes)):
            raise listing.nothing_to_check(target, names)
    return found


def signatures_of(target: Target) -> dict[str, Mapping[str, str]]:
    return {subject.name: subject.signature for subject in target.contents().subjects if subject.signature}


def unreviewed_changes(
    target: Target, listing: Listing, covered: Sequence[Snapshot], borrowed: Sequence[Snapshot] = ()
) -> list[Change]:
    """What became of each covered function that is not checked as the metric that it was."""
    reviewed = {(job.subject.name, job.name) for job in listing.jobs}
    present = {*listing.reasons, *(job.subject.name for job in (*listing.jobs, *listing.unwanted))}
    pending = [*covered, *(snapshot for snapshot in borrowed if snapshot.subject in present)]
    pending = [snapshot for snapshot in pending if (snapshot.subject, snapshot.name) not in reviewed]
    now = inventory_of(target, listing, called_for(listing, [snapshot.subject for snapshot in pending]))
    return [change for old in pending for change in what_changed(old, now.find(old.subject), now)]


def _of_broken_target(error: BrokenTarget, name: str, covered: list[Snapshot]) -> Audit:
    now = Inventory(load_error=error.reason)
    if not (changes := [change for old in covered for change in what_changed(old, None, now)]):
        raise error
    return Audit(Report(name, []), other_changes=changes, covered=covered)
