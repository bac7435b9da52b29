"""Each function's old and new value on the user's own rows."""

from collections.abc import Iterator, Sequence

from ..comparison.answers import within_rounding_of
from ..comparison.calling import Caller
from ..comparison.change import Change, Kind
from ..core.case import Case
from ..core.family import Family
from ..core.outcome import Outcome
from ..core.scenarios import Trigger
from ..engine import Job, MetricJob
from ..judge.calibration import calibrated
from ..judge.runner import Runner
from ..targets import Subject
from .record import Diff, OwnValue
from .sides import Side


def compare_on_data(diff: Diff, old: Side, new: Side, names: Sequence[str], data: Case) -> None:
    """Adds the values to the diff, and a change for each that moves although the generated cases showed nothing."""
    before, after = _functions(old, names), _functions(new, names)
    explained = {change.subject for change in diff.changes if change.fails or change.kind is Kind.FIXED}
    for subject in {**before, **after}:
        was = _outcome(old, before[subject], data) if subject in before else None
        now = _outcome(new, after[subject], data) if subject in after else None
        if any(one and _is_per_row(one, data) for one in (was, now)):
            continue
        problems = {side: one.message for side, one in (("old", was), ("new", now)) if one and one.value is None}
        diff.data.append(OwnValue(subject, was and was.value, now and now.value, problems))
        if was and now and subject not in explained and _has_moved(old, before[subject], data, was, now):
            summary = f"On your data it gave {was.answer}, and now gives {now.answer}."
            diff.changes.append(Change(after[subject].name, subject, Kind.CHANGED, Trigger.ORDINARY, summary))


def _is_per_row(outcome: Outcome, data: Case) -> bool:
    """Such a result is no figure to report, and would put the user's rows into the report."""
    return isinstance(outcome.value, list) and len(outcome.value) == data.rows


def _has_moved(old: Side, function: MetricJob | Subject, data: Case, was: Outcome, now: Outcome) -> bool:
    """By more than rounding, in a function that repeats its own value."""
    if was.value is None or not was.finite or was.value == now.value:
        return False
    usual = within_rounding_of(was.value, old.snapshot(function), data.rows)
    again = _outcome(old, function, data).value
    return again is not None and usual.admits(again) and (now.value is None or not usual.admits(now.value))


def _functions(side: Side, names: Sequence[str]) -> dict[str, MetricJob | Subject]:
    listing = side.listing(names)
    jobs: Sequence[Job] = listing.jobs
    known = {job.subject.name: job for job in jobs if isinstance(job, MetricJob)}
    return {**known, **{subject.name: subject for subject in listing.others if not names}}


def _outcome(side: Side, function: MetricJob | Subject, data: Case) -> Outcome:
    """The first value that it gives, or else its first refusal."""
    subject = function.subject if isinstance(function, MetricJob) else function
    data = data if "sample_weight" in subject.options else data.but(sample_weight=None)
    refusals = []
    with side.afresh():
        for outcome in _attempts(side, function, data):
            if outcome.value is not None or outcome.fatal:
                return outcome
            refusals.append(outcome)
    return refusals[0] if refusals else Outcome.not_run("the rows are not input that it is defined for")


def _attempts(side: Side, function: MetricJob | Subject, data: Case) -> Iterator[Outcome]:
    """A known metric gets the rows in the form that it was seen to take. Every parameter keeps its default."""
    if isinstance(function, Subject):
        caller = Caller(side, function, [])
        for caller.container in Runner(side, function).containers(Family()):
            yield caller.call(data)
        return
    runner = Runner(side, function.subject)
    answering = [profile for profile in calibrated(runner, function.metric) if profile.answers]
    for profile in sorted(answering, key=lambda profile: not profile.matches):
        case = function.metric.family.posed(data, profile.domain)
        if case is not None and not profile.domain.by_row and profile.domain.admits(case):
            yield runner.run(profile, [case])[0]
