"""Runs a whole check: finds what a target holds, and has each subject judged."""

from __future__ import annotations

import os
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TypeVar

from .catalogue import find
from .catalogue.expectation import choices
from .catalogue.record import Metric
from .errors import UsageError
from .forests import PINS, judge_forest, why_not_judged
from .judge import Plan, judge_metric
from .report import MODELS, Report, Result
from .selection import Selection, select
from .targets import Subject, Target

#: Told how many subjects are done, how many there are, and which has just begun.
Progress = Callable[[int, int, str], None]
#: The judge itself runs in this process, so more workers would only wait for it.
MAX_WORKERS = 4
NOT_IN_TARGET = "the target does not have it"
_HOW_TO_NAME = "Name the function and the metric, as in file.py:name --metric r2, or a formula with --against."
_Job = TypeVar("_Job")
_Done = TypeVar("_Done")


@dataclass(frozen=True)
class Job:
    subject: Subject
    #: None for a model.
    metric: Metric | None = None

    @property
    def name(self) -> str:
        """The name that its result will have."""
        return self.metric.name if self.metric else str(self.subject.metric)

    @property
    def conventions(self) -> list[str]:
        return [name for choice in choices(self.metric) for name in choice.names] if self.metric else list(PINS)


def check_pins(plan: Plan, jobs: Sequence[Job]) -> None:
    if not jobs:
        return  # That there is nothing to check is the better message.
    known = sorted({name for job in jobs for name in job.conventions})
    for name in plan.pins or {}:
        if name not in known:
            raise UsageError(f"{name!r} is no convention of these metrics. They have: {', '.join(known) or 'none'}.")


def on_workers(
    first: Target,
    another: Callable[[], Target] | None,
    jobs: Sequence[_Job],
    work: Callable[[Target, _Job], _Done],
) -> Iterator[_Done]:
    """Does the jobs, each on a target that no other is using. The results keep the jobs' order."""
    count = min(len(jobs), os.cpu_count() or 1, MAX_WORKERS) if another else 1
    if count <= 1 or another is None:
        yield from (work(first, job) for job in jobs)
        return
    idle: queue.SimpleQueue[Target] = queue.SimpleQueue()

    def run(job: _Job) -> _Done:
        target = idle.get()
        try:
            return work(target, job)
        finally:
            idle.put(target)

    pool = ThreadPoolExecutor(count)
    with ExitStack() as stack:
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        idle.put(first)
        for _ in range(count - 1):
            idle.put(stack.enter_context(another()))
        yield from pool.map(run, jobs)


@dataclass
class Listing:
    """What a target holds, sorted by what can be done with it."""

    jobs: list[Job]
    #: Known metrics that were not asked for.
    unwanted: list[Job]
    #: Functions that may be called, but are no known metric.
    others: list[Subject]
    #: Everything that is no job, and why.
    reasons: dict[str, str]
    #: The metrics that were asked for and that it lacks.
    absent: list[str]

    @property
    def skipped(self) -> dict[str, str]:
        return dict.fromkeys(self.absent, NOT_IN_TARGET) | self.reasons

    def nothing_to_check(self, target: Target, names: Sequence[str]) -> UsageError:
        if names and all(name in MODELS for name in names):
            what = f"{' or '.join(names)} model"
            advice = (
                "Give --model and a classifier's class or factory that takes n_estimators and random_state, "
                f"as in file.py:Forest --model {names[0]}."
            )
        elif names:
            what, advice = f"{' or '.join(names)} to check", "Leave out --metric to check what it has."
        else:
            what, advice = "metric to check", _HOW_TO_NAME
        reasons = "".join(f"\n  {name}: {reason}" for name, reason in self.reasons.items())
        return UsageError(f"Found no {what} in {target.name}. {advice}{reasons}")


def survey(target: Target, names: Sequence[str] = ()) -> Listing:
    """What there is to judge under these names of metrics and models, or under any."""
    contents = target.contents()
    kinds, metrics = [n for n in names if n in MODELS], [n for n in names if n not in MODELS]
    functions = [subject for subject in contents.subjects if subject.metric not in MODELS]
    selection = select(target, functions, metrics) if metrics or not kinds else Selection(skipped={**contents.skipped})
    jobs, unwanted = ([Job(*pair) for pair in pairs] for pairs in (selection.jobs, selection.unwanted))
    absent = [name for name in (find(metric).name for metric in metrics) if all(job.name != name for job in jobs)]
    models = [subject for subject in contents.subjects if subject.metric in (kinds if names else MODELS)]
    for subject in models:
        if not subject.safe_to_try and len(models) > 1:
            selection.skipped[subject.name] = "it raises when called as a factory; name it to see how"
        elif reason := why_not_judged(target, subject):
            selection.skipped[subject.name] = reason
        else:
            jobs.append(Job(subject))
    return Listing(jobs, unwanted, selection.others, selection.skipped, absent)


def list_jobs(target: Target, names: Sequence[str] = ()) -> Listing:
    """As `survey`, but raises UsageError if there is nothing to judge."""
    listing = survey(target, names)
    if not listing.jobs:
        raise listing.nothing_to_check(target, names)
    return listing


def judge_job(target: Target, job: Job, plan: Plan) -> Result:
    if job.metric is None:
        return judge_forest(target, job.subject, plan.seed, plan.pins)
    return judge_metric(target, job.subject, job.metric, plan)[0]


def run_check(
    target: Target,
    metrics: Sequence[str] = (),
    plan: Plan | None = None,
    progress: Progress = lambda done, total, name: None,
    another: Callable[[], Target] | None = None,
    listing: Listing | None = None,
) -> Report:
    """`metrics` may name models too. `another` opens the same target again, to judge subjects side by side."""
    plan = plan or Plan()
    listing = listing or list_jobs(target, metrics)
    jobs = listing.jobs
    check_pins(plan, jobs)
    results: list[Result] = []

    def work(worker: Target, job: Job) -> Result:
        progress(len(results), len(jobs), job.subject.name)
        return judge_job(worker, job, plan)

    for result in on_workers(target, another, jobs, work):
        results.append(result)
    return Report(target.name, results, plan.seed, target.contents().versions, listing.skipped)
