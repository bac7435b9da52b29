"""Learns how a target wants its input, which conventions it follows and how precisely it works."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from ..case import Case
from ..catalogue.bounded import ROUNDOFF
from ..catalogue.record import Metric
from ..targets import Subject, Target
from . import conventions
from .encodings import ENCODINGS
from .examiner import Examiner

Standing = Literal["matches", "differs", "refuses"]

CONTAINERS = ("array", "list", "tensor", "float_tensor", "series")
#: Far below float32's resolution, and far above float64's.
_NUDGE = 2.0**-33
_SCORES = re.compile("prob|score|conf|logit", re.IGNORECASE)


Standings = list[tuple[Examiner, Standing]]


def calibrated(target: Target, subject: Subject, metric: Metric, seed: int) -> Standings:
    """An examiner for each task, and how the target stands on it."""
    tasks = [task for task in metric.tasks if subject.tasks is None or task.domain.name in subject.tasks]

    def attempt(encoding: str) -> Standings:
        return _each_task([Examiner(target, subject, metric, task, seed, encoding=encoding) for task in tasks])

    standings = attempt("vectors")
    if standings[0][1] != "refuses" or standings[0][0].fatal or tasks[0] is not metric.tasks[0]:
        return standings
    fits_elsewhere = any(standing == "matches" for _, standing in standings)
    answered = None
    for encoding in list(ENCODINGS)[1:]:
        encoded = attempt(encoding)
        if encoded[0][1] == "matches":
            return [new if new[1] != "refuses" else old for new, old in zip(encoded, standings, strict=False)]
        if encoded[0][1] == "differs" and not tasks[0].domain.scored:
            answered = answered or encoded
    return standings if fits_elsewhere else answered or standings


def _each_task(examiners: Sequence[Examiner]) -> Standings:
    """Each starts from the conventions found on the first task that fitted."""
    standings: Standings = []
    first: Examiner | None = None
    for examiner in examiners:
        examiner.settings = dict(examiner.task.defaults)
        if first:
            shared = [
                (c, choice) for c, choice in first.identified if any(c is own for own in first.metric.conventions)
            ]
            examiner.identified, examiner.precision = shared, first.precision
            examiner.settings |= {name: first.settings[name] for _, choice in shared for name in choice.names}
        standings.append((examiner, calibrate(examiner, [first.container] if first else CONTAINERS)))
        if first is None and standings[-1][1] == "matches":
            first = examiner
        if examiner.fatal and first is None:
            break
    return standings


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
    telling = plain + conventions.probes(examiner, ["few-counts"])
    settings, identified = examiner.settings, examiner.identified

    def attempt(precision: str) -> int:
        examiner.precision, examiner.settings, examiner.identified = precision, dict(settings), list(identified)
        conventions.identify_hidden(examiner)
        return conventions.matches(examiner, telling, examiner.settings)

    in_double = attempt("float64")
    as_double = examiner.settings, examiner.identified
    if in_double == len(telling):
        examiner.precision = "float32" if _partly_single(examiner) else "float64"
        return
    if _rounds_to_decimals(plain):
        return
    in_single = attempt("float32") if _misses_nudges(examiner, plain) else 0
    if in_single == len(telling) and (plain[0].case.y_pred.dtype.kind == "f" or _errs_both_ways(examiner, telling)):
        return
    as_single = examiner.settings, examiner.identified
    examiner.precision, (examiner.settings, examiner.identified) = "float64", as_double
    if _last_resort(examiner, telling):
        return
    if in_single > in_double:
        examiner.precision, (examiner.settings, examiner.identified) = "float32", as_single


def _partly_single(examiner: Examiner) -> bool:
    """Float64 on plain input, but with its weights or its mask normalised in float32."""
    masks = [name for convention, _ in examiner.identified if convention.coarse for name in convention.probes]
    for family in dict.fromkeys([*masks, "equal-weights"]):
        seen = [probe for probe in conventions.probes(examiner, [family]) if probe.outcome.finite]
        unfit = [p for p in seen if not p.fits(examiner.model(p.case, examiner.settings))]
        models = [examiner.model(probe.case, examiner.settings, ROUNDOFF["float32"]) for probe in unfit]
        if len(unfit) > 2 and all(model.admits(p.outcome.value) for p, model in zip(unfit, models, strict=True)):
            return True
    return False


def _errs_both_ways(examiner: Examiner, probes: list[conventions.Probe]) -> bool:
    """Rounding does; an epsilon pulls every value the same way."""
    pairs = [(probe.outcome.value, examiner.model(probe.case, examiner.settings).value) for probe in probes]
    errors = [got / exact - 1 for got, exact in pairs if isinstance(got, float) and isinstance(exact, float) and exact]
    return min(errors, default=0) < -1e-12 and max(errors, default=0) > 1e-12


def _last_resort(examiner: Examiner, telling: list[conventions.Probe]) -> bool:
    for convention in examiner.metric.conventions:
        for choice, roomier in itertools.pairwise(convention.choices) if convention.last_resort else ():
            if conventions.matches(examiner, telling, examiner.settings | dict(choice.settings)) == len(telling):
                # The probes only bound it from below.
                others = [pick for pick in examiner.identified if "epsilon_rule" not in pick[1].settings]
                examiner.settings |= roomier.settings
                examiner.identified = [*others, (convention, roomier)]
                return True
    return False


def _rounds_to_decimals(plain: list[conventions.Probe]) -> bool:
    values = np.hstack([probe.outcome.value or 0.0 for probe in plain])
    return all(value == round(value, 12) for value in values.tolist()) and bool((np.float32(values) != values).any())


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


def only_coincides(target: Target, subject: Subject, metric: Metric) -> bool:
    """It equals a label metric on 0 and 1, as every power of |y - p| and the calibration error equal the error rate.

    Such a function takes its predictions for quantities: it says so in a parameter's name, or departs on more classes.
    """
    (main, _), *others = calibrated(target, subject, metric, seed=0)
    departs = any(standing == "differs" and owes(examiner, main) for examiner, standing in others)
    takes_scores = any(_SCORES.search(parameter) for parameter in list(subject.signature)[:2])
    return (departs or takes_scores) and _answers_between_labels(main) and not _thresholds(main)


def _answers_between_labels(examiner: Examiner) -> bool:
    case = examiner.cases(examiner.task.domain.families[0])[0]
    return examiner.run([case.but(y_pred=case.y_pred * 0.5 + 0.25)])[0].finite


def _unmoved(examiner: Examiner, change: Callable[[Case], Case]) -> bool:
    plain = conventions.plain_probes(examiner)
    return all(
        isinstance(outcome.value, float)
        and isinstance(probe.outcome.value, float)
        and abs(outcome.value - probe.outcome.value) <= 1e-5 * max(1, abs(outcome.value))
        for outcome, probe in zip(examiner.run([change(probe.case) for probe in plain]), plain, strict=True)
    )


def _thresholds(examiner: Examiner) -> bool:
    """It takes probabilities or logits for labels, which only makes sense for two classes."""
    return _unmoved(examiner, lambda case: case.but(y_pred=case.y_pred * 0.5 + 0.25)) or _unmoved(
        examiner, lambda case: case.but(y_pred=case.y_pred * 5 - 2.5)
    )


def _treats_classes_alike(examiner: Examiner) -> bool:
    """A function for two classes only gives itself away when the classes are renamed."""

    def reversed_classes(case: Case) -> Case:
        last = case.y_true.max()
        return case.but(
            y_true=last - case.y_true, y_pred=last - case.y_pred if case.y_pred.ndim == 1 else case.y_pred[:, ::-1]
        )

    return _unmoved(examiner, reversed_classes)
