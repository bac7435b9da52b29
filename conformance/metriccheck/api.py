"""The Python and pytest interfaces."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Literal, TypeAlias

from .case import Settings
from .engine import run_check
from .errors import UsageError
from .inputs.family import TRIGGERS
from .judge import Plan
from .report import DEFAULT_FAIL_ON, Finding, Result, at_least
from .selection import nothing_to_check, select
from .targets import InProcessTarget, Target, WorkerTarget
from .views.text import describe

#: A function, which runs in this process, or a target's name as on the command line, which runs in a worker.
Implementation: TypeAlias = Callable[..., Any] | str


def _target(implementation: Implementation, **hints: Any) -> Target:
    if isinstance(implementation, str):
        return WorkerTarget(implementation, **hints)
    if not callable(implementation):
        raise UsageError(f"{implementation!r} cannot be called. Pass the function itself, not its result.")
    return InProcessTarget(implementation, **hints)


def check(
    function: Implementation,
    metric: str | None = None,
    *,
    seed: int = 0,
    conventions: Settings | None = None,
    order: Literal["truth-first", "prediction-first"] | None = None,
    inputs: Literal["array", "list", "series", "tensor"] | None = None,
) -> Result:
    """Judges one implementation of one metric. `conventions` pins those intended; `{}` pins the textbook."""
    with _target(function, order=order, container=inputs) as target:
        names = [metric] if metric else []
        if len(jobs := select(target, target.contents().subjects, names).jobs) > 1:
            raise UsageError(f"{target.name} has {len(jobs)} implementations. Name one metric or function.")
        return run_check(target, names, Plan(seed, conventions)).results[0]


def _raise_for(result: Result, findings: list[Finding]) -> None:
    __tracebackhide__ = True
    if findings:
        raise AssertionError(f"{result.subject} is not a right {result.name}.\n\n{describe(findings)}")


def assert_conforms(
    function: Implementation, metric: str | None = None, *, fail_on: str = DEFAULT_FAIL_ON, **options: Any
) -> Result:
    """As `check`, but raises AssertionError for any finding at or above `fail_on`."""
    __tracebackhide__ = True
    result = check(function, metric, **options)
    _raise_for(result, result.failures(fail_on))
    return result


def parametrize_with_checks(
    implementations: Mapping[str, Implementation] | Iterable[Implementation | tuple[Implementation, str]],
    *,
    fail_on: str = DEFAULT_FAIL_ON,
    **options: Any,
) -> Any:
    """One pytest case for each implementation and trigger.

    @parametrize_with_checks([(my_r2, "r2"), my_rmse])
    def test_metrics(function, check):
        check(function)
    """
    import pytest

    at_least(fail_on, fail_on)
    if isinstance(implementations, Mapping):
        implementations = [(function, metric) for metric, function in implementations.items()]
    parameters = []
    for entry in [implementations] if isinstance(implementations, str) else implementations:
        function, names = (entry[0], [entry[1]]) if isinstance(entry, tuple) else (entry, [])
        with _target(function) as target:
            selection = select(target, target.contents().subjects, names)
        if not selection.jobs:
            raise nothing_to_check(target, selection, names)
        for subject, metric in selection.jobs:
            result = cache(lambda f=function, m=metric.name: check(f, m, **options))
            label = metric.name if subject.name == metric.name else f"{subject.name}-{metric.name}"
            parameters += [
                pytest.param(function, _trigger_check(result, trigger, fail_on), id=f"{label}-{trigger}")
                for trigger in TRIGGERS
            ]
    return pytest.mark.parametrize(("function", "check"), parameters)


def _trigger_check(result: Callable[[], Result], trigger: str, fail_on: str) -> Callable[..., None]:
    def run(function: Implementation | None = None) -> None:
        __tracebackhide__ = True
        import pytest

        judged = result()
        _raise_for(judged, [finding for finding in judged.failures(fail_on) if finding.trigger == trigger])
        # Every call is watched for changed arguments and for state.
        if trigger not in (*judged.triggers, "mutation", "state"):
            pytest.skip(f"no case with the trigger {trigger!r} applies")

    return run
