"""For a call that rests on a guess: would the function be right if the guess had gone the other way?"""

import numpy as np

from ..core.case import Case
from ..core.metric import Metric
from ..core.scenarios import Layout
from .calibration import calibrated
from .conventions import identify_evident
from .runner import Runner


def _swapped(case: Case) -> Case:
    return case.but(truth=case.prediction, prediction=case.truth)


def _logarithms(case: Case) -> Case | None:
    if any(values.dtype.kind != "f" or (values <= -1).any() for values in (case.truth, case.prediction)):
        return None
    return case.but(truth=np.log1p(case.truth), prediction=np.log1p(case.prediction))


#: Each name completes "it is that metric if ...".
_TRANSPOSED = Layout("the matrix has the predictions in its rows; if so, pass --order prediction-first", _swapped)
_ON_LOGS = Layout("the model was fitted to log1p of the target; if so, check it through a wrapper", _logarithms)


def other_reading(runner: Runner, metric: Metric) -> str | None:
    """The words for another meaning of its input, under which it is this metric although it is not as it was called."""
    subject = runner.subject
    if not subject.guessed or any(profile.matches for profile in calibrated(runner, metric)):
        return None
    layout = _TRANSPOSED if subject.may_be_transposed else _ON_LOGS
    readings = [profile.but(layout=layout) for profile in calibrated(runner, metric) if profile.answers]
    is_right = any(identify_evident(runner, profile, profile.domain.quorum) for profile in readings)
    return layout.name if is_right else None
