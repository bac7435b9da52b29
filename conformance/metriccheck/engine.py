"""Runs a whole check: finds what a target holds, and has each subject judged."""

from __future__ import annotations

import os
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from .catalogue.expectation import choices
from .catalogue.record import Metric
from .errors import UsageError
from .judge import Plan, judge_metric
from .report import Report, Result
from .selection import nothing_to_check, select
from .targets import Subject, Target

#: Told how many subjects are done, how many there are, and which has just begun.
Progress = Callable[[int, int, str], None]
MAX_WORKERS = 4
_Job = TypeVar("_Job")
_Done = TypeVar("_Done")


def _check_pins(plan: Plan, metrics: Sequence[Metric]) -> None:
    known = sorted({name for metric in metrics for choice in choices(metric) for name in choice.names})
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
    if count == 1 or another is None:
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


def run_check(
    target: Target,
    metrics: Sequence[str] = (),
    plan: Plan | None = None,
    progress: Progress = lambda done, total, name: None,
    another: Callable[[], Target] | None = None,
) -> Report:
    """`another` opens the same target again, so that subjects can be judged side by side."""
    plan = plan or Plan()
    selection = select(target, target.contents().subjects, metrics)
    if not (jobs := selection.jobs):
        raise nothing_to_check(target, selection, metrics)
    _check_pins(plan, [metric for _, metric in jobs])
    results: list[Result] = []

    def work(worker: Target, job: tuple[Subject, Metric]) -> Result:
        progress(len(results), len(jobs), job[0].name)
        return judge_metric(worker, *job, plan)[0]

    for result in on_workers(target, another, jobs, work):
        results.append(result)
    return Report(target.name, results, plan.seed, target.contents().versions, selection.skipped)
