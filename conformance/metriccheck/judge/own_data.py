"""The user's own data, as one more case. A wrong value on it is wrong, however unusual the rows."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from ..case import Array, Case
from ..inputs.family import Family, Tier
from ..kinds import kind_of, kinds_in
from .examiner import Examiner
from .observation import Observation

FAMILY_ID = "your-data"


class NotJudged(Exception):
    """The message completes "left out your data, because ..."."""


def is_meant_for(examiner: Examiner, data: Case) -> bool:
    """One file may hold metrics for quantities and for classes, and the data suits only some of them."""
    return kind_of(examiner.metric) in kinds_in(data)


def observe(examiners: Sequence[Examiner], data: Case) -> tuple[Examiner, Observation]:
    """On the first task that the data fits and on which the function answers. Raises NotJudged."""
    fitting = [(examiner, case) for examiner in examiners if (case := _for_task(examiner, data))]
    if not fitting:
        raise NotJudged(f"it is not input that {examiners[0].metric.name} is defined for")
    attempts = [_observe(examiner, case) for examiner, case in fitting]
    examiner, seen = next((pair for pair in attempts if pair[1].outcome.value is not None), attempts[0])
    if seen.status == "undefined":
        raise NotJudged(f"{examiner.metric.name} has no value on it ({seen.expectation.undefined})")
    if seen.status == "inconclusive":
        raise NotJudged(f"in {examiner.precision}, rounding alone may change the value by over 5%")
    if seen.status not in ("passed", "failed"):
        raise NotJudged(f"it answers with {seen.outcome.message}")
    return examiner, seen


def _for_task(examiner: Examiner, data: Case) -> Case | None:
    model = _model(examiner)
    y, p = _like(data.y_true, model.y_true), _like(data.y_pred, model.y_pred)
    if y is None or p is None:
        return None
    case = Case(y, p, data.sample_weight if "sample_weight" in examiner.subject.options else None)
    return case if examiner.task.domain.admits(case) else None


def _model(examiner: Examiner) -> Case:
    return examiner.task.domain.cases(examiner.task.domain.families[0], examiner.seed)[0]


def _observe(examiner: Examiner, case: Case) -> tuple[Examiner, Observation]:
    """Where nothing says which class is positive, the value for either is right."""
    family = Family(FAMILY_ID, "ordinary", "on your data", lambda _: [case])
    attempts = [(reading, reading.observe(family, [posed])[0]) for reading, posed in _readings(examiner, case)]
    reading, seen = next((pair for pair in attempts if pair[1].status == "passed"), attempts[0])
    if seen.outcome.kind == "refusal" and not (examiner.tier is Tier.ORDINARY and _has_usual_labels(examiner, case)):
        return reading, dataclasses.replace(seen, tier=Tier.EDGE)
    return reading, dataclasses.replace(seen, tier=Tier.ORDINARY)


def _readings(examiner: Examiner, case: Case) -> Iterator[tuple[Examiner, Case]]:
    ordinary = dataclasses.replace(examiner, tier=Tier.ORDINARY)
    settings = {**examiner.metric.defaults, **examiner.settings}
    classes = np.unique(np.concatenate([case.y_true.ravel(), case.y_pred.ravel()]))[::-1].tolist()
    if settings.get("average") != "binary" or settings["pos_label"] in classes:
        yield ordinary, case
    elif "pos_label" in examiner.subject.options:
        yield ordinary, case.with_options({"pos_label": classes[0]})
    else:
        for label in classes:
            yield dataclasses.replace(ordinary, settings={**examiner.settings, "pos_label": label}), case


def _like(values: Array, model: Array) -> Array | None:
    if values.ndim != model.ndim:
        return None
    if values.dtype.kind in "OU":
        return None if model.dtype.kind == "f" else values.astype(str)
    converted = values.astype(model.dtype)
    return converted if model.dtype.kind == "f" or (converted == values).all() else None


def _has_usual_labels(examiner: Examiner, case: Case) -> bool:
    """A function may refuse any others, and a single row."""
    model, classes = _model(examiner), np.unique(case.y_true).tolist()
    usual = model.y_true.dtype.kind == "f" or classes in (list(range(len(classes))), np.unique(model.y_true).tolist())
    return usual and examiner.task.domain.tier(case) is Tier.ORDINARY
