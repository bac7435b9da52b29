"""The Python and pytest interfaces."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib import metadata
from os import PathLike
from typing import Any, Literal

from packaging.requirements import Requirement
lazy import pytest

from . import catalogue
from .baseline import Baseline, Entry, Review, read_baseline, review_job
from .baseline.audit import unreviewed_changes
from .baseline.coverage import functions_in, required_of
from .comparison.change import Change
from .core.case import Settings
from .core.metric import Metric
from .core.scenarios import Trigger
from .declaring import is_declared
from .engine import Job, check_pins, list_jobs, survey
from .errors import UsageError
from .formulas import declared_in, load_formula
from .judge import Plan
from .report import DEFAULT_FAIL_ON, MODELS, Result, at_least
from .targets import InProcessTarget, Target, WorkerTarget
from .targets.base import function_of
from .views.baseline import describe_replay
from .views.changes_text import describe_change
from .views.text import describe
from .worker.classes import methods_of
lazy from .catalogue.own import metric_of
lazy from .views.html import render_result

#: A function or class, which runs in this process, or a target's name as on the command line, which runs in a worker.
type Implementation = Callable[..., Any] | str
#: A metric's or a model's name, a NumPy formula or its place as in "formulas.py:nrmse", or a metric's record.
type Standard = Callable[..., Any] | Metric | str | None
#: A baseline file, or a name such as "known:scikit-learn".
type BaselineFile = str | PathLike[str] | None


class _Displayed(Result):
    """A result that Jupyter shows as a report."""

    def _repr_html_(self) -> str:
        return render_result(self)


def _target(implementation: Implementation, name: str | None, **hints: Any) -> Target:
    hints["model"] = name if name in MODELS else None
    if isinstance(implementation, str):
        return WorkerTarget(implementation, **hints)
    if not (callable(implementation) or methods_of(implementation)):
        raise UsageError(f"{implementation!r} cannot be called. Pass the function itself, not its result.")
    return InProcessTarget(implementation, **hints)


@contextmanager
def _named(standard: Standard, implementation: Implementation) -> Iterator[str | None]:
    """The standard's name in the catalogue, which holds the user's formulas for as long as this lasts."""
    if standard is None and is_declared(implementation):
        standard = implementation
    formulas = declared_in(implementation) if isinstance(implementation, str) else []
    if callable(standard) or (isinstance(standard, str) and ":" in standard):
        standard = _formula(standard)
    if isinstance(standard, Metric):
        formulas.append(standard)
    with catalogue.including(formulas):
        yield standard.name if isinstance(standard, Metric) else standard


def _formula(given: Callable[..., Any] | str) -> Metric:
    return load_formula(given) if isinstance(given, str) else metric_of(given)


def _origin(function: Implementation) -> str:
    """Its name as a target."""
    if isinstance(function, str):
        return function
    return f"{getattr(function, '__module__', '')}:{getattr(function, '__name__', type(function).__name__)}"


def _installed(entries: Sequence[Entry]) -> dict[str, str]:
    """The versions here of the packages that these entries depend on."""
    packages = {Requirement(versions).name for versions in {entry.versions for entry in entries} - {""}}
    return {package: found.version for package in packages for found in metadata.distributions(name=package)}


def _review(
    function: Implementation,
    standard: Standard,
    baseline: Baseline,
    only: Job | None = None,
    *,
    seed: int = 0,
    conventions: Settings | None = None,
    order: str | None = None,
    inputs: str | None = None,
    limits: bool = False,
) -> Review:
    plan = Plan(seed, conventions, limits=limits)
    subject = only.subject.name if only else None
    with ExitStack() as stack:
        name = stack.enter_context(_named(standard, function))
        name = only.name if only else name
        also = [function_of(subject or "")]
        target = stack.enter_context(_target(function, name, order=order, container=inputs, also=also))
        jobs = [job for job in list_jobs(target, [name] if name else []).jobs if subject in (None, job.subject.name)]
        if len(jobs) > 1:
            raise UsageError(
                f"{target.name} has {len(jobs)} implementations. Name one metric or function, or use "
                "parametrize_with_checks."
            )
        check_pins(plan, jobs)
        return review_job(target, jobs[0], plan, baseline, _installed(baseline.entries), _origin(function))


def _read(baseline: BaselineFile) -> Baseline:
    return read_baseline(str(baseline)) if baseline else Baseline()


def check(
    function: Implementation,
    metric: Standard = None,
    *,
    seed: int = 0,
    conventions: Settings | None = None,
    order: Literal["truth-first", "prediction-first"] | None = None,
    inputs: Literal["array", "list", "series", "tensor"] | None = None,
    limits: bool = False,
) -> Result:
    """Judges one implementation of one metric or formula, or of the model "random_patches" or "forest".

    `conventions` pins those intended; `{}` pins the textbook. With `limits`, those count as fragile.
    """
    review = _review(
        function, metric, Baseline(), seed=seed, conventions=conventions, order=order, inputs=inputs, limits=limits
    )
    return _Displayed(**vars(review.result))


def _raise_for(review: Review, fail_on: str, strict: bool, trigger: str | None = None) -> None:
    __tracebackhide__ = True
    result, complaints = review.result, []
    if findings := [finding for finding in review.failures(fail_on) if trigger in (None, finding.trigger)]:
        complaints += [f"{result.subject} is not a right {result.name}.", describe(findings)]
    if trigger in (None, Trigger.ORDINARY):
        complaints += [describe_change(change) for change in review.changes if change.fails]
    if gone := [replay for replay in review.gone if strict and trigger in (None, replay.entry.trigger)]:
        complaints += ["The baseline is out of date.", *map(describe_replay, gone)]
    if complaints:
        raise AssertionError("\n\n".join(complaints))


def assert_conforms(
    function: Implementation,
    metric: Standard = None,
    *,
    fail_on: str = DEFAULT_FAIL_ON,
    baseline: BaselineFile = None,
    strict: bool = False,
    **options: Any,
) -> Result:
    """As `check`, but raises AssertionError for any finding at or above `fail_on` that `baseline` does not excuse.

    With `strict`, an entry of the baseline that has gone raises too.
    """
    __tracebackhide__ = True
    at_least(fail_on, fail_on)
    review = _review(function, metric, _read(baseline), **options)
    _raise_for(review, fail_on, strict)
    return _Displayed(**vars(review.result))


def parametrize_with_checks(
    implementations: Mapping[str, Implementation] | Iterable[Implementation | tuple[Implementation, Standard]],
    *,
    fail_on: str = DEFAULT_FAIL_ON,
    baseline: BaselineFile = None,
    strict: bool = False,
    **options: Any,
) -> Any:
    """One pytest case for each implementation and trigger. The keywords are those of `assert_conforms`.

    @parametrize_with_checks([(my_r2, "r2"), my_rmse, (MyForest, "random_patches")])
    def test_metrics(function, check):
        check(function)
    """
    at_least(fail_on, fail_on)
    accepted, parameters = _read(baseline), []
    if isinstance(implementations, Mapping):
        implementations = [(function, metric) for metric, function in implementations.items()]
    for listed in [implementations] if isinstance(implementations, str) else implementations:
        function, standard = listed if isinstance(listed, tuple) else (listed, None)
        jobs, lost = _jobs_and_losses(function, standard, accepted, options.get("order"))
        parameters += [
            pytest.param(function, partial(_fail, change), id=f"{change.subject}-covered") for change in lost
        ]
        for job in jobs:
            review = cache(partial(_review, function, standard, accepted, job, **options))
            parameters += [
                pytest.param(function, _trigger_check(review, trigger, fail_on, strict), id=f"{_label(job)}-{trigger}")
                for trigger in Trigger
            ]
    return pytest.mark.parametrize(("function", "check"), parameters)


def _jobs_and_losses(
    function: Implementation, standard: Standard, baseline: Baseline, order: str | None
) -> tuple[list[Job], list[Change]]:
    """What there is to check, and what the baseline covers that has changed without being among it."""
    with _named(standard, function) as name:
        names = [name] if name else []
        covered = required_of(baseline, _origin(function), names, _installed(baseline.entries))
        with _target(function, name, order=order, also=functions_in(covered)) as target:
            listing = survey(target, names)
            lost = [change for change in unreviewed_changes(target, listing, covered) if change.fails]
            if not listing.jobs and not lost:
                raise listing.nothing_to_check(target, names)
    return listing.jobs, lost


def _fail(change: Change, function: Implementation | None = None) -> None:
    __tracebackhide__ = True
    raise AssertionError(describe_change(change))


def _label(job: Job) -> str:
    return job.name if job.subject.name == job.name else f"{job.subject.name}-{job.name}"


def _trigger_check(review: Callable[[], Review], trigger: str, fail_on: str, strict: bool) -> Callable[..., None]:
    def run(function: Implementation | None = None) -> None:
        __tracebackhide__ = True

        _raise_for(review(), fail_on, strict, trigger)
        result = review().result
        # Every call is watched for changed arguments and for state.
        if trigger not in (
            *result.triggers,
            *(finding.trigger for finding in result.counted),
            Trigger.MUTATION,
            Trigger.STATE,
        ):
            pytest.skip(f"no case with the trigger {trigger!r} applies")

    return run
