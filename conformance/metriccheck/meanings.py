"""Settles a name that several families use, as `iou` is used for labels, masks and boxes."""

import re
from collections.abc import Callable, Sequence

from .catalogue import METRICS
from .catalogue.naming import Certainty, Claim
from .core.metric import Metric
from .judge.calibration import calibrated
from .judge.profile import Profile
from .judge.recognition import is_meant_as
from .judge.runner import Runner


def meaning_shown(
    runner_for: Callable[[Metric], Runner], claim: Claim | None, wanted: Sequence[Metric] = ()
) -> Claim | None:
    """The name keeps its usual meaning unless the parameters or the values show another."""
    if claim is None or not claim.others:
        return claim
    usual, others = claim.metric, list(claim.others)

    def matches(metric: Metric) -> bool:
        return any(profile.matches for profile in calibrated(runner_for(metric), metric))

    def claiming(metric: Metric) -> Claim:
        return Claim(metric, Certainty.QUALIFIED if claim.certainty is Certainty.QUALIFIED else Certainty.AMBIGUOUS)

    parameters = list(runner_for(usual).subject.signature)
    told = [one for one in others if _is_told_by(parameters, one) or (one in wanted and usual not in wanted)]
    if not told and matches(usual):
        return next((claiming(one) for one in others if _is_meant_despite(runner_for(one), one, usual)), claim)
    for metric in [*told, *(one for one in others if one not in told)]:
        if matches(metric):
            return claiming(metric)
    if not told and is_meant_as(runner_for(usual), usual):
        return claim
    for metric in told or others:
        if is_meant_as(runner_for(metric), metric):
            return claiming(metric)
    return claiming(told[0]) if told and not matches(usual) else claim


def _is_told_by(parameters: Sequence[str], metric: Metric) -> bool:
    """Only the first two hold the data; a later `mask` says which rows count."""
    return any(re.search(metric.family.told_by_parameters, name, re.IGNORECASE) for name in parameters[:2])


def _is_meant_despite(runner: Runner, metric: Metric, usual: Metric) -> bool:
    if metric.on_vectors != usual.name:
        return False
    matching = (profile for profile in calibrated(runner, metric) if profile.matches)
    return any(metric.family.is_meant_despite(usual.family, runner.behaviour(profile)) for profile in matching)


def as_on_vectors(runner: Runner, recognised: Profile | None) -> Profile | None:
    """A function of labels scores a label map too, and is no metric of images for that."""
    if recognised is None or not recognised.metric.on_vectors:
        return recognised
    profiles = calibrated(runner, METRICS[recognised.metric.on_vectors])
    return next((profile for profile in profiles if profile.matches), recognised)
