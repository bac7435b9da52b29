"""Learns how a target wants its input, which conventions it follows and how precisely it works."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from ..case import Case
from . import conventions
from .examiner import Examiner

Standing = Literal["matches", "differs", "refuses"]

CONTAINERS = ("array", "list", "tensor", "float_tensor", "series")
#: Far below float32's resolution, and far above float64's.
_NUDGE = 2.0**-33


def find_container(examiner: Examiner, containers: Sequence[str]) -> None:
    """The first of them for which the target returns a value."""
    for container in [examiner.target.container] if examiner.target.container else containers:
        examiner.use_container(container)
        if conventions.plain_probes(examiner) or examiner.fatal:
            return
    examiner.use_container(examiner.target.container or containers[0])


def calibrate(examiner: Examiner, containers: Sequence[str]) -> Standing:
    find_container(examiner, containers)
    if not conventions.identify_evident(examiner):
        return "differs" if conventions.plain_probes(examiner) else "refuses"
    _measure_precision(examiner)
    return "matches"


def _measure_precision(examiner: Examiner) -> None:
    """An epsilon looks like float32 and float32 like an epsilon, so the two are found together."""
    plain = conventions.plain_probes(examiner)
    settings, identified = examiner.settings, examiner.identified

    def attempt(precision: str) -> int:
        examiner.precision, examiner.settings, examiner.identified = (
            precision,
            dict(settings),
            list(identified),
        )
        conventions.identify_hidden(examiner)
        return conventions.matches(examiner, plain, examiner.settings)

    in_double = attempt("float64")
    if in_double == len(plain):
        return
    as_double = examiner.settings, examiner.identified
    if _rounds_to_decimals(plain) or not _misses_nudges(examiner, plain) or attempt("float32") <= in_double:
        examiner.precision = "float64"
        examiner.settings, examiner.identified = as_double


def _rounds_to_decimals(plain: list[conventions.Probe]) -> bool:
    values = np.hstack([probe.outcome.value or 0.0 for probe in plain])
    return all(value == round(value, 12) for value in values.tolist())


def _misses_nudges(examiner: Examiner, plain: list[conventions.Probe]) -> bool:
    """Float32 cannot hear a tiny change in its input. A float64 formula that is slightly off can."""
    names = [name for name in ("y_true", "y_pred") if getattr(plain[0].case, name).dtype.kind == "f"]

    def nudged(case: Case, name: str) -> Case:
        values = getattr(case, name)
        return case.but(**{name: values * (1 - _NUDGE * (1 + np.arange(values.size).reshape(values.shape) % 3))})

    for name in names:
        outcomes = examiner.run([nudged(probe.case, name) for probe in plain])
        if sum(o.value == p.outcome.value for o, p in zip(outcomes, plain, strict=True)) > len(plain) / 2:
            return True
    return not names


def owes(examiner: Examiner, main: Examiner) -> bool:
    """Whether a target that is right on its main task, and not on this one, is meant for this one too."""
    if examiner.task.owed == "unless it thresholds":
        return not _thresholds(main) and "binary" not in main.subject.name.lower()
    return examiner.task.owed == "always" or (examiner.task.owed == "if symmetric" and _treats_classes_alike(examiner))


def _unmoved(examiner: Examiner, change: Callable[[Case], Case]) -> bool:
    plain = conventions.plain_probes(examiner)
    return all(
        isinstance(outcome.value, float)
        and isinstance(probe.outcome.value, float)
        and abs(outcome.value - probe.outcome.value) <= 1e-5 * max(1, abs(outcome.value))
        for outcome, probe in zip(examiner.run([change(probe.case) for probe in plain]), plain, strict=True)
    )


def _thresholds(examiner: Examiner) -> bool:
    """It takes probabilities for labels, which only makes sense for two classes."""
    return _unmoved(examiner, lambda case: case.but(y_pred=case.y_pred * 0.5 + 0.25))


def _treats_classes_alike(examiner: Examiner) -> bool:
    """A function for two classes only gives itself away when the classes are renamed."""

    def reversed_classes(case: Case) -> Case:
        last = case.y_true.max()
        return case.but(
            y_true=last - case.y_true, y_pred=last - case.y_pred if case.y_pred.ndim == 1 else case.y_pred[:, ::-1]
        )

    return _unmoved(examiner, reversed_classes)
