"""A check against a baseline: stored counterexamples first, and then which findings they excuse."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..catalogue import named
from ..comparison.answers import Fix
from ..comparison.change import Change
from ..comparison.inventory import Inventory, what_changed
from ..comparison.snapshot import Snapshot, take_snapshot
from ..core.case import Case
from ..engine import Job, Listing, survey
from ..errors import UsageError
from ..judge import Plan
from ..report import MODEL_TASK, MODELS, Finding, Result, Verdict, at_least
from ..targets import Target
from .coverage import borrowed, changed_conventions, covered_in
from .entries import Baseline, Entry, examine
from .replay import Replay, State, replay

#: Digests add logarithms, so this is a change of 0.01% in one value, and far more than another CPU makes.
_SAME_DIGEST = 1e-4


@dataclass
class Review:
    """Of one subject."""

    result: Result
    replays: list[Replay]
    #: The findings that no entry excuses, each with the entry that would.
    new: list[tuple[Finding, Entry]] = field(default_factory=list)
    #: How it differs from the baseline's snapshot of it.
    changes: list[Change] = field(default_factory=list)
    snapshot: Snapshot | None = None

    @property
    def gone(self) -> list[Replay]:
        return [one for one in self.replays if one.state != State.STANDS]

    def failures(self, fail_on: str) -> list[Finding]:
        return [finding for finding, _ in self.new if at_least(self.result.weight_of(finding), fail_on)]


def replay_job(
    target: Target, job: Job, entries: Sequence[Entry], found: Callable[[int], list[Entry]] | None = None
) -> list[Replay]:
    """`found` gives what a whole check finds under a seed, for entries that no single call can show."""
    found = found or cache(lambda seed: examine(target, job, Plan(seed))[1])
    replays = {id(entry): replay(target, job.subject, entry) for entry in entries if entry.replayable}
    return [
        replays.get(id(entry))
        or Replay(entry, State.STANDS if any(entry.id == again.id for again in found(entry.seed)) else State.FIXED)
        for entry in entries
    ]


def replay_all(
    target: Target,
    entries: Sequence[Entry],
    versions: Mapping[str, str],
    survey: Callable[[Target, Sequence[str]], Listing] = survey,
) -> list[Replay]:
    """Entries for other versions, or for subjects that the target lacks, are left out."""
    installed, replays = {**versions, **target.contents().versions}, []
    for name in dict.fromkeys(entry.name for entry in entries):
        if name not in MODELS and not named(name):
            raise UsageError(f"{name} is no known metric. If it is a formula, give it with --against FILE.py:NAME.")
        for job in survey(target, [name]).jobs:
            replays += replay_job(target, job, [entry for entry in entries if entry.concerns(job, installed)])
    return replays


def review_job(
    target: Target,
    job: Job,
    plan: Plan,
    baseline: Baseline,
    versions: Mapping[str, str] | None = None,
    origin: str = "",
    record: bool = False,
) -> Review:
    """`versions` adds to those that the target reports; `origin` names the target, if its own name does not.

    With `record`, the review has a snapshot even if the baseline has none to compare it with.
    """
    origin, installed = origin or target.name, {**(versions or {}), **target.contents().versions}
    checked = cache(lambda seed: examine(target, job, dataclasses.replace(plan, seed=seed), origin))
    entries = [entry for entry in baseline.entries if entry.concerns(job, installed)]
    replays = replay_job(target, job, entries, lambda seed: checked(seed)[1])
    # Another target's entry may excuse the very same failure, but its being fixed here says nothing about it.
    replays = [one for one in replays if one.state == State.STANDS or one.entry.is_from(origin)]
    result, found = checked(plan.seed)
    # A function that no longer runs raises on the stored inputs too, and that is no fix.
    replays = [
        one
        for one in replays
        if one.state != State.FIXED or result.verdict != Verdict.ERROR or one.entry.kind == Verdict.ERROR
    ]
    # Rounding may spare the stored input on this CPU, while the fault is as it was.
    replays = [
        Replay(one.entry, State.STANDS)
        if one.state == State.FIXED and one.entry.noisy and any(map(one.entry.resembles, found))
        else one
        for one in replays
    ]
    in_force = [one.entry for one in replays if one.state == State.STANDS]
    review = Review(result, replays, _unexcused(checked(plan.seed), in_force))
    # Only its own seed can show that a grave fault has spread, and so that it covers a second one.
    for seed in sorted({entry.seed for entry in in_force if at_least(entry.kind, Verdict.WRONG)} - {plan.seed}):
        for finding, entry in _unexcused(checked(seed), in_force):
            if not any(entry.resembles(other) for _, other in review.new):
                result.keep([*(known for known in result.every_finding if known.id != finding.id), finding])
                review.new.append((finding, entry))
    # What still fails is part of the verdict, whether or not this seed's cases met it.
    missed = [entry for entry in in_force if not any(map(entry.resembles, found))]
    result.keep([*result.every_finding, *map(_as_finding, missed)])
    candidates = [*covered_in(baseline, origin, [job.name], installed), *borrowed(baseline, origin, [job.name])]
    old = next((one for one in candidates if one.subject == job.subject.name and one.conventions is not None), None)
    if old or record:
        review.snapshot = take_snapshot(target, job).with_result(result, plan.seed)
    if old:
        fixes = [Fix(one.entry.kind, one.entry.trigger) for one in review.gone if _is_cured(one, found)]
        review.changes = changed_conventions(old, plan.seed, lambda seed: checked(seed)[0], fixes)
        differences = what_changed(old, review.snapshot, Inventory(), fixes)
        if differences and review.changes and differences[0].case:
            # The convention says what changed, and the probe shows it.
            first, example = review.changes[0], differences.pop(0)
            first.case, first.call, first.old, first.new = example.case, example.call, example.old, example.new
        review.changes += differences
    return review


def _is_cured(replayed: Replay, found: Sequence[Entry]) -> bool:
    """A convention is no fault, so its going is no cure."""
    entry = replayed.entry
    return entry.kind != Verdict.VARIANT and replayed.state == State.FIXED and not any(map(entry.resembles, found))


def _unexcused(checked: tuple[Result, list[Entry]], in_force: Sequence[Entry]) -> list[tuple[Finding, Entry]]:
    result, entries = checked
    findings = {(finding.id, finding.kind): finding for finding in result.every_finding}
    return [
        (findings[entry.id, entry.kind], entry)
        for entry in entries
        if not any(map(entry.resembles, in_force)) or _has_spread(entry, in_force)
    ]


def _has_spread(found: Entry, in_force: Sequence[Entry]) -> bool:
    """More of the very same cases fail than did, or they fail with other values."""
    comparable = [entry for entry in in_force if entry.seed == found.seed]
    if not any(map(found.resembles, comparable)):
        return False
    for check, (failed, total) in found.checks.items():
        counts = [entry.checks[check] for entry in comparable if check in entry.checks]
        was_run = counts or all(entry.edition == found.edition for entry in comparable)
        if failed and was_run and all(failed > known and total == among for known, among in counts):
            return True
    for check, (expected, got) in found.digests.items():
        for entry in comparable:
            if check in entry.digests and entry.checks[check] == found.checks[check]:
                same_cases, same_values = np.isclose(entry.digests[check], [expected, got], rtol=0, atol=_SAME_DIGEST)
                if same_cases and not same_values:
                    return True
    return False


def _as_finding(entry: Entry) -> Finding:
    finding = Finding(entry.id, entry.kind, entry.trigger, entry.summary, entry.cause, checks=list(entry.checks))
    for example in entry.examples[:1]:
        finding = dataclasses.replace(
            finding, **vars(example), task="" if Case.is_stored_in(example.case) else MODEL_TASK
        )
    return finding


def updated(baseline: Sequence[Entry], reviews: Sequence[Review]) -> list[Entry]:
    """An entry goes only if it was run and no longer stands. One for a range of versions speaks for others too."""
    new = [entry for review in reviews for _, entry in review.new]
    dropped = [one.entry for review in reviews for one in review.gone]
    for review in reviews:
        for _, entry in review.new:
            for old in (one.entry for one in review.replays if entry.resembles(one.entry)):
                if old.is_from(entry.target):
                    dropped.append(old)
                    entry.reason = entry.reason if old.reason == (old.cause or old.summary) else old.reason
    kept = [entry for entry in baseline if entry.versions or entry not in dropped]
    return kept + [entry for entry in new if entry not in kept]
