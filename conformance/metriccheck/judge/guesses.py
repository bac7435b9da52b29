"""For a call that rests on a guess: would the function be right if the guess had gone the other way?"""

from __future__ import annotations

from ..core.metric import Metric
from ..core.scenarios import Layout
from .calibration import calibrated
from .conventions import identify_evident
from .runner import Runner

_SWAPPED = Layout("swapped", lambda case: case.but(truth=case.prediction, prediction=case.truth))


def is_right_if_swapped(runner: Runner, metric: Metric) -> bool:
    profiles = calibrated(runner, metric)
    if any(profile.matches for profile in profiles):
        return False
    swapped = [profile.but(layout=_SWAPPED) for profile in profiles if profile.answers]
    return any(identify_evident(runner, profile, profile.domain.quorum) for profile in swapped)
