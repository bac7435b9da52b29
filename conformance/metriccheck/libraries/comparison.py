"""Each library's value for one input, beside the exact value, and what explains the difference."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from metricref import InvalidInputError

from ..case import Case, Value, to_plain
from ..catalogue.expectation import expect, keywords
from ..catalogue.record import Metric, Task, options_for
from ..errors import UsageError
from ..inputs.family import Family, Tier
from ..judge.battery import Battery
from ..judge.calibration import calibrated
from ..judge.diagnosis import diagnose
from ..judge.examiner import Examiner
from ..judge.observation import Observation
from ..report import SCHEMA
from ..selection import select
from ..targets import Target

Standing = Literal["agrees", "convention", "defect", "inconclusive", "no value"]
_GIVEN = Family("given", "ordinary", "on this input", lambda random: ())
#: How many failures of a family must share a cause with the given input.
_WITNESSES = 6


@dataclass(frozen=True)
class Answer:
    library: str
    subject: str
    value: Value | None
    standing: Standing
    explanation: str


@dataclass(frozen=True)
class Comparison:
    metric: str
    case: dict[str, Any]
    #: None where the textbook has no value, and then `undefined` says why.
    exact: Value | None
    undefined: str
    answers: list[Answer]

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **to_plain(dataclasses.asdict(self))}


def _posed(metric: Metric, case: Case) -> tuple[Task, Case]:
    """The task whose plain cases have this form, and the case with whole numbers where that task has labels."""
    for task in metric.tasks:
        model = task.domain.sample(np.random.default_rng(0), 20)
        if (model.y_true.ndim, model.y_pred.ndim) != (case.y_true.ndim, case.y_pred.ndim):
            continue
        labelled = [name for name in ("y_true", "y_pred") if getattr(model, name).dtype.kind == "i"]
        values = np.concatenate([[], *(getattr(case, name).ravel() for name in labelled)])
        if np.any(values % 1 != 0) or (labelled and model.y_true.max() == 1 and not np.isin(values, (0, 1)).all()):
            continue
        return task, case.but(**{name: getattr(case, name).astype(np.int64) for name in labelled})
    kinds = ", ".join(task.domain.name for task in metric.tasks)
    raise UsageError(f"This input is of no kind that {metric.name} takes ({kinds}). Check its shape and its labels.")


def compare(targets: Sequence[Target], metric: Metric, case: Case, seed: int = 0) -> Comparison:
    task, case = _posed(metric, case)
    if unknown := set(case.options) - keywords(metric):
        raise UsageError(f"{metric.name} has no option {', '.join(unknown)}. See metriccheck explain {metric.name}.")
    offered = {name: v for name, v in options_for(task.offered, case).items() if name in keywords(metric)}
    if needed := [name for name, v in offered.items() if isinstance(v, np.ndarray) and name not in case.options]:
        raise UsageError(f"{metric.name} needs {needed[0]}. Give it as --option {needed[0]}=1,2,4.")
    # The examiner gives these options to each library that takes them.
    posed = case.but(options={**offered, **case.options})
    try:
        textbook = expect(metric, posed, task.defaults, 0.0)
    except InvalidInputError as error:
        raise UsageError(f"{metric.name} cannot be computed: {error}") from error
    answers = []
    for target in targets:
        for subject, _ in select(target, target.contents().subjects, [metric.name]).jobs:
            for examiner, standing in calibrated(target, subject, metric, seed):
                if examiner.task is task:
                    answers.append(Answer(target.name, subject.name, *_answer(examiner, standing == "matches", case)))
    if not answers:
        raise UsageError(f"None of these has {metric.name} for {task.domain.name} input. Name another library.")
    return Comparison(metric.name, posed.to_json(), textbook.value, textbook.undefined, answers)


def _answer(examiner: Examiner, is_calibrated: bool, case: Case) -> tuple[Value | None, Standing, str]:
    if not examiner.subject.accepts(case):
        return None, "no value", "it does not take these weights or options"
    (seen,) = examiner.observe(_GIVEN, [case])
    if seen.outcome.value is None:
        return None, "defect" if seen.outcome.fatal else "no value", seen.outcome.message
    return seen.outcome.value, *_explain(examiner, is_calibrated, seen)


def _explain(examiner: Examiner, is_calibrated: bool, seen: Observation) -> tuple[Standing, str]:
    if seen.failed:
        return "defect", _cause(examiner, is_calibrated, seen)
    if seen.status == "undefined":
        return "convention", "its answer where the metric is undefined"
    if seen.status == "inconclusive":
        return "inconclusive", f"it works in {examiner.precision}, which cannot resolve this input"
    defaults = examiner.task.defaults
    if examiner.expect(seen.case, defaults).admits(seen.outcome.value):
        return "agrees", "" if seen.outcome.value == seen.expectation.value else f"within {examiner.precision} rounding"
    texts = {}
    for _, choice in examiner.identified:
        without = {**defaults, **{name: v for name, v in examiner.settings.items() if name not in choice.names}}
        texts[choice.text.format(**examiner.settings)] = examiner.expect(seen.case, without).admits(seen.outcome.value)
    return "convention", "; ".join([text for text, idle in texts.items() if not idle] or texts)


def _cause(examiner: Examiner, is_calibrated: bool, seen: Observation) -> str:
    """A mistaken formula that gives this value, and also the library's wrong values on generated cases."""
    families: dict[str, list[Observation]] = defaultdict(list)
    for other in Battery(examiner).run():
        if other.failed and other.outcome.finite and other.tier is not Tier.INVALID and not other.variation:
            families[other.family.id].append(other)
    for witnesses in families.values():
        cause = diagnose(examiner, [*witnesses[:_WITNESSES], seen], is_calibrated) if len(witnesses) > 1 else None
        if cause and cause.reproduces(examiner, seen, strictly=True):
            return cause.mistake.cause.format(**cause.settings)
    return f"No convention or known mistake gives this value; under its conventions it is {seen.expectation.value}."
