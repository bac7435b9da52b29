"""Tests a worker's side of the protocol, so that its own mistakes are not blamed on the library behind it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from .. import catalogue
from ..catalogue.naming import suggested_by
from ..core.case import Case
from ..core.metric import Metric
from ..core.outcome import Outcome, Reply
from ..errors import UsageError
from ..families.common.changes import with_cell
from ..judge.calibration import calibrated
from ..judge.profile import Profile
from ..judge.runner import Runner
from ..targets import Subject, Target
from ..worker.signatures import SYNONYMS

#: Two calls that should agree may sum in different orders, in float32.
_SAME = 1e-4
type _Run = Callable[[Sequence[Case]], list[Outcome]]


@dataclass(frozen=True)
class Step:
    name: str
    #: What is wrong and what to do about it. Empty if it passed.
    problem: str = ""


def selftest(target: Target) -> Iterator[Step]:
    try:
        subjects = target.contents().subjects
    except UsageError as error:
        advice = 'Read one line, answer {"protocol": 1, "subjects": [...]} on one line, and flush.'
        yield Step("open", f"{error} {advice} Send any other output to standard error.")
        return
    names = [subject.name for subject in subjects]
    if not names or len(set(names)) < len(names):
        yield Step("open", "List at least one subject, and give each a name of its own.")
        return
    yield Step("open")
    for subject in subjects:
        try:
            yield Step(subject.name, _problem(target, subject))
        except UsageError as error:
            yield Step(subject.name, str(error))


def _problem(target: Target, subject: Subject) -> str:
    metric = catalogue.find(subject.metric) if subject.metric else suggested_by(subject.name)
    if metric is None:
        return 'Say which metric it computes, as in "metric": "mse".'
    if problem := _misdeclared(subject, metric):
        return problem
    profiles = calibrated(runner := Runner(target, subject), metric)
    profile = next((one for one in profiles if one.matches), profiles[0])
    answers = runner.answers(profile, profile.domain.plain)
    cases, outcomes = [answer.case for answer in answers], [answer.outcome for answer in answers]
    run = partial(runner.run, profile)
    failure = next((outcome for outcome in outcomes if outcome.fatal), outcomes[0])
    if failure.kind is not Reply.VALUE:
        advice = "Write and flush one line for each item." if failure.fatal else "Check how the arrays are decoded."
        return f"An easy case got no value ({failure.kind}: {failure.message}). {advice}"
    if not profile.matches:
        return _order(run, cases, outcomes) or _easy_case(profile, cases[0], outcomes[0])
    problems = (check(run, cases, outcomes) for check in (_order, _digits, _repeats, _dtypes, _survival))
    return next(filter(None, problems), "")


def _easy_case(profile: Profile, case: Case, outcome: Outcome) -> str:
    exact = profile.expect(profile.prepare(case)).value
    return (
        f"An easy case gave {outcome.value}, and its {profile.metric.name} is {exact}. "
        "Check the order of the arguments, and that the bytes are read as little-endian values of their dtype, row "
        "by row. If all that is right, the fault is the library's: run metriccheck check."
    )


def _misdeclared(subject: Subject, metric: Metric) -> str:
    tasks = [task.domain.name for task in metric.tasks]
    if subject.tasks is not None and (not subject.tasks or set(subject.tasks) - set(tasks)):
        return f"Its tasks are {list(subject.tasks)}. Choose from those of {metric.name}: {', '.join(tasks)}."
    if unknown := set(subject.options) - set(SYNONYMS):
        return f"No case has the option {', '.join(sorted(unknown))}. The keys of options are: {', '.join(SYNONYMS)}."
    return ""


def _same(first: Outcome, second: Outcome) -> bool:
    if first.value is None or second.value is None or np.shape(first.value) != np.shape(second.value):
        return first.value is second.value
    return bool(np.allclose(first.value, second.value, rtol=_SAME, atol=0, equal_nan=True))


def _order(run: _Run, cases: list[Case], outcomes: list[Outcome]) -> str:
    if all(_same(run([case])[0], outcome) for case, outcome in zip(cases[:3], outcomes, strict=False)):
        return ""
    return "A case gets another value alone than in a batch. Write exactly one line for each item, in order."


def _digits(run: _Run, cases: list[Case], outcomes: list[Outcome]) -> str:
    values = np.hstack([outcome.value for outcome in outcomes if outcome.value is not None]).tolist()
    if any(value != round(value, 6) for value in values) or all(value == round(value) for value in values):
        return ""
    return f"Every value is rounded, as {values[0]} is. Write numbers with 17 significant digits."


def _repeats(run: _Run, cases: list[Case], outcomes: list[Outcome]) -> str:
    runs = [case.but(repeats=1 + np.arange(case.rows) ** 2 % 7) for case in cases[:2]]
    short, long = run(runs), run([case.expanded() for case in runs])
    if all(a.kind is Reply.UNSUPPORTED or _same(a, b) for a, b in zip(short, long, strict=True)):
        return ""
    return "It does not honour `repeats`. Row i of each argument stands repeats[i] times."


def _dtypes(run: _Run, cases: list[Case], outcomes: list[Outcome]) -> str:
    case = cases[0]
    narrow = {name: a.astype("float32" if a.dtype.kind == "f" else "int32") for name, a in case.arrays().items()}
    (outcome,) = run([case.but(**narrow)])
    if outcome.kind in (Reply.UNSUPPORTED, Reply.REFUSAL) or _same(outcome, outcomes[0]):
        return ""
    return 'The same values in 32 bits get another answer. Decode by `dtype`, or answer {"kind": "unsupported"}.'


def _survival(run: _Run, cases: list[Case], outcomes: list[Outcome]) -> str:
    case = cases[0]
    hostile = {
        "arguments of different lengths": case.but(prediction=case.prediction[:-1]),
        "NaN": case.but(prediction=with_cell(case.prediction, np.nan)),
        "an infinity": case.but(prediction=with_cell(case.prediction, np.inf)),
        "text": case.but(truth=case.truth.astype(str)),
        "a long line": case.take(np.arange(20_000) % case.rows),
    }
    for what, spoiled in hostile.items():
        if (outcome := run([spoiled])[0]).fatal:
            return (
                f'On {what}, {outcome.message}. Catch each error and answer {{"kind": "refusal"}}; '
                'write "nan", "inf" and "-inf" as strings.'
            )
    return ""
