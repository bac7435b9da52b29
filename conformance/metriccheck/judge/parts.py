"""A function that returns several metrics at once, as a dict or a tuple, is one subject for each."""

from __future__ import annotations

from ..case import Outcome
from ..catalogue import find
from ..targets import Subject, Target
from ..worker.binding import with_index
from . import calibration
from .examiner import Examiner

#: One metric for each kind of input: real values, labels and scores.
_PROBES = ("mse", "accuracy", "roc_auc")


def first_answer(target: Target, subject: Subject) -> Outcome:
    """What it makes of plain input of any kind: the first answer, or else the last refusal."""
    for metric in map(find, _PROBES):
        examiner = Examiner(target, subject, metric, metric.tasks[0])
        plain = examiner.cases(examiner.task.domain.families[0])[:1]
        for container in [target.container] if target.container else calibration.CONTAINERS[:3]:
            examiner.use_container(container)
            (outcome,) = examiner.run(plain)
            if outcome.blocked:
                # A library may try its luck once, as it is first used.
                (outcome,) = examiner.run(plain)
            if outcome.parts or outcome.fatal or outcome.blocked or outcome.value is not None:
                return outcome
    return outcome


def parts_of(subject: Subject, answer: Outcome) -> dict[str | int, Subject]:
    """By key or position. Empty if it returns one number."""
    return {key: with_index(subject, f"[{key!r}]") for key in answer.parts}
