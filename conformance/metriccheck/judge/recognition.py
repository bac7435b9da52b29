"""Tells which metric a function computes, from its values alone."""

from __future__ import annotations

from ..case import Value
from ..catalogue import METRICS, in_use, is_own
from ..catalogue.record import Metric
from ..kinds import kind_of
from ..targets import Subject, Target
from . import calibration, conventions
from .diagnosis import plain_mistake
from .examiner import Examiner

_HARD_SCORES = "hard-scores"


def recognise(target: Target, subject: Subject) -> Metric | None:
    """Of the metrics that fit, the one that needs the fewest conventions; among those, the first."""
    fits: list[tuple[int, int, Metric]] = []
    examiners: dict[tuple[str, str], Examiner] = {}
    for metric in in_use():
        for rank, task in enumerate(metric.tasks):
            examiner = Examiner(target, subject, metric, task, settings=dict(task.defaults))
            plain = task.domain.cases(task.domain.families[0], 0)[0]
            # Metrics that ask the same question share the answers.
            twin = examiners.setdefault((task.domain.name, repr(examiner.prepare(plain).to_json())), examiner)
            if twin is examiner:
                calibration.find_container(examiner, calibration.CONTAINERS)
                if examiner.fatal:
                    return None
            else:
                examiner.share_outcomes(twin)
            if conventions.identify_evident(examiner, quorum=0.75):
                fits.append((len(examiner.identified), rank, metric))
                break
        if fits and fits[-1][:2] == (0, 0):
            break
    best = min(fits, key=lambda fit: fit[:2])[2] if fits else None
    if best is None or kind_of(best) != "labels" or is_own(best):
        return best
    told = _told_from_rankings(target, subject, best)
    return None if told is best and calibration.only_coincides(target, subject, best) else told


def is_meant_as(target: Target, subject: Subject, metric: Metric) -> bool:
    """It computes this metric, or a known mistake in it."""
    standings = calibration.calibrated(target, subject, metric, seed=0)
    if any(standing == "matches" for _, standing in standings):
        return kind_of(metric) != "labels" or not calibration.only_coincides(target, subject, metric)
    examiner, standing = standings[0]
    return standing == "differs" and plain_mistake(examiner) is not None


def _told_from_rankings(target: Target, subject: Subject, metric: Metric) -> Metric | None:
    """On predictions of 0 and 1 a ranking metric may equal a label metric, as ROC AUC equals balanced accuracy."""
    for other in METRICS.values():
        task = other.tasks[0]
        if not task.domain.family(_HARD_SCORES):
            continue
        examiner = Examiner(target, subject, other, task, settings=dict(task.defaults))
        calibration.find_container(examiner, calibration.CONTAINERS)
        if not _ranks(examiner):
            return metric
        hard = conventions.probes(examiner, [_HARD_SCORES])
        if conventions.matches(examiner, hard, examiner.settings, conventions.COARSE) >= 0.75 * len(hard) > 0:
            return other
    return None


def _ranks(examiner: Examiner) -> bool:
    """It tells apart scores that all lie above 0.5, and does not hear a nudge that keeps their order."""
    cases = examiner.cases(examiner.task.domain.families[0])

    def values(start: float, slope: float) -> list[Value | None]:
        outcomes = examiner.run([case.but(y_pred=start + slope * case.y_pred) for case in cases])
        return [outcome.value if outcome.finite else None for outcome in outcomes]

    high, nudged, flipped = values(0.55, 0.4), values(0.55 + 2.0**-20, 0.4), values(0.95, -0.4)
    return None not in high and high == nudged and high != flipped
