"""Tells which metric a function computes, from its values alone."""

from __future__ import annotations

from ..catalogue import METRICS
from ..catalogue.record import Metric
from ..targets import Subject, Target
from . import calibration, conventions
from .examiner import Examiner


def recognise(target: Target, subject: Subject) -> Metric | None:
    """Of the metrics that fit, the one that needs the fewest conventions; among those, the first."""
    fits: list[tuple[int, int, Metric]] = []
    examiners: dict[tuple[str, str], Examiner] = {}
    for metric in METRICS.values():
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
    return min(fits, key=lambda fit: fit[:2])[2] if fits else None
