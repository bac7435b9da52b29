"""Runs a whole check: finds what a target holds, and has each subject judged."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .catalogue import find
from .core.expectation import choices
from .core.metric import Metric
from .errors import UsageError
from .forests import PINS, judge_forest, why_not_judged
from .judge import Plan, judge_metric
from .judge.observation import Observation
from .parallel import Progress, on_workers, quietly
from .report import MODELS, Report, Result, Unchecked
from .selection import Selection, select
from .targets import Subject, Target

NOT_IN_TARGET = "the target does not have it"
_HOW_TO_NAME = "Name the function and the metric, as in file.py:name --metric r2, or a formula with --against."


class Job(ABC):
    """One subject, and the metric or the model that it is held to."""

    subject: Subject
    #: The name that its result will have.
    name: str
    #: Those that can be pinned.
    conventions: Sequence[str]

    @abstractmethod
    def judge(self, target: Target, plan: Plan) -> tuple[Result, list[Observation]]: ...

    def __str__(self) -> str:
        return self.subject.name


class MetricJob(Job):
    def __init__(self, subject: Subject, metric: Metric) -> None:
        self.subject, self.metric, self.name = subject, metric, metric.name
        self.conventions = [name for choice in choices(metric) for name in choice.names]

    def judge(self, target: Target, plan: Plan) -> tuple[Result, list[Observation]]:
        return judge_metric(target, self.subject, self.metric, plan)


class ModelJob(Job):
    def __init__(self, subject: Subject) -> None:
        self.subject, self.name, self.conventions = subject, str(subject.metric), list(PINS)

    def judge(self, target: Target, plan: Plan) -> tuple[Result, list[Observation]]:
        result = judge_forest(target, self.subject, plan.seed, plan.pins)
        return replace(result, file=self.subject.file, line=self.subject.line, limits_count=plan.limits), []


def check_pins(plan: Plan, jobs: Sequence[Job]) -> None:
    if not jobs:
        return  # That there is nothing to check is the better message.
    known = sorted({name for job in jobs for name in job.conventions})
    for name in plan.pins or {}:
        if name not in known:
            raise UsageError(f"{name!r} is no convention of these metrics. They have: {', '.join(known) or 'none'}.")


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
    #: Those of the reasons that are about something which may be a metric.
    unchecked: list[Unchecked]

    def report(self, target: Target, results: list[Result], seed: int) -> Report:
        return Report(target.name, results, seed, target.contents().versions, self.skipped, unchecked=self.unchecked)

    @property
    def skipped(self) -> dict[str, str]:
        return dict.fromkeys(self.absent, NOT_IN_TARGET) | self.reasons

    def nothing_to_check(self, target: Target, names: Sequence[str]) -> UsageError:
        if names and all(name in MODELS for name in names):
            what = f"{' or '.join(names)} model"
            advice = (
                "Give --model and the forest's class, or a factory that takes the number of trees, "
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
    jobs, unwanted = (list[Job](itertools.starmap(MetricJob, pairs)) for pairs in (selection.jobs, selection.unwanted))
    absent = [name for name in (find(metric).name for metric in metrics) if all(job.name != name for job in jobs)]
    models = [subject for subject in contents.subjects if subject.metric in (kinds if names else MODELS)]
    for subject in models:
        if not subject.safe_to_try and len(models) > 1:
            selection.skipped[subject.name] = "it raises when called as a factory; name it to see how"
            selection.unchecked.append(subject.name)
        elif reason := why_not_judged(target, subject):
            selection.skipped[subject.name] = reason
            selection.unchecked.append(subject.name)
        else:
            jobs.append(ModelJob(subject))
    unchecked = [Unchecked(name, selection.skipped[name]) for name in dict.fromkeys(selection.unchecked)]
    judged = {job.subject.name for job in jobs}
    unchecked = [one for one in unchecked if one.subject not in judged]
    return Listing(jobs, unwanted, selection.others, selection.skipped, absent, unchecked)


def list_jobs(target: Target, names: Sequence[str] = ()) -> Listing:
    """As `survey`, but raises UsageError if there is nothing to judge."""
    listing = survey(target, names)
    if not listing.jobs:
        raise listing.nothing_to_check(target, names)
    return listing


def run_check(
    target: Target,
    metrics: Sequence[str] = (),
    plan: Plan | None = None,
    progress: Progress = quietly,
    another: Callable[[], Target] | None = None,
) -> Report:
    """`metrics` may name models too. `another` opens the same target again, to judge subjects side by side."""
    plan, listing = plan or Plan(), list_jobs(target, metrics)
    check_pins(plan, listing.jobs)
    results = on_workers(target, another, listing.jobs, lambda worker, job: job.judge(worker, plan)[0], progress)
    return listing.report(target, results, plan.seed)
