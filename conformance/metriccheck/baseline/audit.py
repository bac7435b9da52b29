"""A whole target, against a baseline if there is one: its findings, and the functions that were covered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from ..comparison.change import Change
from ..comparison.consistency import self_check
from ..comparison.inventory import Inventory, called_for, inventory_of, what_changed
from ..comparison.snapshot import Snapshot, take_snapshot
from ..engine import Job, Listing, check_pins
from ..errors import BrokenTarget, UsageError
from ..judge import Plan
from ..parallel import Progress, on_workers
from ..report import Report
from ..targets import Target
from .coverage import borrowed, functions_in, renewed, required_of
from .entries import Baseline
from .intentions import Intentions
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
    #: Set if every function is unchecked, which is no pass.
    nothing_judged: UsageError | None = None
    jobs: list[Job] = field(default_factory=list)
    load_error: str | None = None

    @property
    def changes(self) -> list[Change]:
        return [*(change for review in self.reviews for change in review.changes), *self.other_changes]

    def applied_to(self, baseline: Baseline) -> Baseline:
        # An empty snapshot records that a function is no longer checked, where its entries would say otherwise.
        held = [snapshot for snapshot in self.snapshots if snapshot.name or snapshot.forms]
        taken = {snapshot.subject for snapshot in held}
        lost = [c.subject for c in self.other_changes if c.fails and c.subject not in taken]
        snapshots = [*held, *(Snapshot(self.report.target, subject, None) for subject in dict.fromkeys(lost))]
        return Baseline(updated(baseline.entries, self.reviews), renewed(baseline.snapshots, self.covered, snapshots))


def audit(
    open_target: Callable[..., Target],
    baseline: Baseline | None,
    names: Sequence[str],
    plan: Plan,
    progress: Progress,
    versions: Mapping[str, str],
    updating: bool = False,
    with_snapshots: bool = False,
    intentions: Intentions | None = None,
    several_workers: bool = True,
) -> Audit:
    """Raises UsageError if nothing can be checked, unless that is a change from the baseline."""
    name, accepted, record = open_target().name, baseline or Baseline(), with_snapshots or baseline is not None
    intended = intentions or Intentions()
    required = required_of(accepted, name, names, versions)
    another = partial(open_target, also=functions_in(required))

    def review(worker: Target, job: Job) -> Review:
        return review_job(worker, job, intended.plan_for(job, plan), accepted, versions, record=record)

    with another() as target:
        try:
            listing = intended.survey(target, names)
        except BrokenTarget as error:
            return _of_broken_target(error, name, [] if updating else required)
        if not intended.among_others:
            check_pins(plan, listing.jobs)
        reviews = on_workers(target, another if several_workers else None, listing.jobs, review, progress)
        report = listing.report(target, [one.result for one in reviews], plan.seed)
        found = Audit(report, reviews, signatures=signatures_of(target), jobs=listing.jobs)
        others = [] if names else [subject for subject in listing.others if intended.is_likely(subject.name)]
        # A baseline holds such a function to its snapshot instead.
        report.self_checks = [] if baseline else list(filter(None, (self_check(target, subject) for subject in others)))
        found.snapshots = [one.snapshot for one in reviews if one.snapshot]
        found.snapshots += [take_snapshot(target, subject) for subject in others] if record else []
        found.covered = required_of(accepted, name, names, {**versions, **report.versions})
        found.other_changes = unreviewed_changes(target, listing, found.covered, borrowed(accepted, name, names))
        is_empty = not listing.jobs and not intended.among_others
        if is_empty and (updating or not any(change.fails for change in found.changes)):
            found.nothing_judged = listing.nothing_to_check(target, names)
            if updating or not report.unchecked:
                raise found.nothing_judged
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
    return Audit(Report(name, []), other_changes=changes, covered=covered, load_error=error.reason)
