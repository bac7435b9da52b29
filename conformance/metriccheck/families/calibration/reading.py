"""Whether a function bins probabilities in a way that can be judged. Kernel estimates bear the same names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from metricref.calibration import expected_gap, largest_gap

from ...core.bounded import ROUNDOFF
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.family import Behaviour
from .binning import FROM_THE_DATA
from .textbook import textbook

#: A function that takes the number of bins is given this one, whose edges every float holds exactly.
USUAL_BINS = 8
DEFAULT_BINS = 10
#: The other numbers that a function may have fixed inside, the likeliest first.
FIXED_BINS = (15, 20, 5, 100, 50, 25, 30, 8)
#: No usual number of bins has an edge within `_NARROW` above either of these.
_HIGH, _LOWER, _NARROW = 0.951, 0.701, 0.008
_ASKED = 3
#: Two values are the same if they differ by no more than float32 and an epsilon explain.
_SAME_VALUE = 1e-4
_FORMULAS = textbook(expected_gap), textbook(largest_gap)


def has_parameter(pattern: str, plain: Behaviour) -> bool:
    return any(re.search(pattern, name, re.IGNORECASE) for name in plain.parameters[:2])


def _squeezed(start: float, turn: float, case: Case) -> Case:
    """Every confidence lies in one bin, rising from the misses to the hits. `turn` rotates them among the rows."""
    is_vector = case.prediction.ndim == 1
    came_true = case.truth == (1 if is_vector else case.prediction.argmax(axis=1))
    places = (came_true.argsort(kind="stable").argsort() + int(turn * case.rows)) % case.rows
    confidence = start + _NARROW * places / case.rows
    return case.but(prediction=confidence) if is_vector else with_top_confidence(case, confidence)


def with_top_confidence(case: Case, confidence: Array) -> Case:
    """The other classes share the rest evenly."""
    is_top = case.prediction == case.prediction.max(axis=1, keepdims=True)
    rest = (1 - confidence) / (is_top.shape[1] - 1)
    return case.but(prediction=np.where(is_top, confidence[:, None], rest[:, None]))


def _has_fixed_bins(few: Behaviour) -> bool:
    """Within one bin it does not matter which row has which confidence, but it matters where that bin lies."""
    cases = [_squeezed(_HIGH, 0, case) for case, _ in few.answered]
    in_one_bin = replace(few, answered=list(zip(cases, few.run(cases), strict=True)))
    ignores_pairing = in_one_bin.is_unmoved_by(partial(_squeezed, _HIGH, 1 / 4))
    return ignores_pairing and not in_one_bin.is_unmoved_by(partial(_squeezed, _LOWER, 0))


def _fits(few: Behaviour, candidates: Sequence[Settings]) -> bool:
    def gives(case: Case, settings: Settings, got: object) -> bool:
        values = [formula(Data(case, ROUNDOFF["float64"]), settings).value for formula in _FORMULAS]
        return isinstance(got, float) and any(
            abs(got / scale - value) < _SAME_VALUE for value in values for scale in (1, 100)
        )

    readings = ({**settings, "confidence": about} for settings in candidates for about in (None, "top label"))
    return len(few.answered) == _ASKED and any(
        all(gives(case, one, outcome.value) for case, outcome in few.answered) for one in readings
    )


def each_row_alone(confidence: Array, bins: Array, n_bins: int) -> Array:
    return np.arange(len(bins))


def _first_answers(plain: Behaviour) -> Behaviour:
    return replace(plain, answered=[pair for pair in plain.answered if pair[1].finite][:_ASKED])


def _usual_counts(plain: Behaviour) -> tuple[int, ...]:
    return (USUAL_BINS,) if "n_bins" in plain.options else (DEFAULT_BINS, *FIXED_BINS)


def has_usual_bins(plain: Behaviour) -> bool:
    return _fits(_first_answers(plain), [{"n_bins": count} for count in _usual_counts(plain)])


def reads_probabilities(plain: Behaviour) -> bool:
    few, counts = _first_answers(plain), _usual_counts(plain)
    if _has_fixed_bins(few):
        # A right function with an unusual number of bins inside could not be told from a wrong one.
        unusual = [{"n_bins": count} for count in range(2, max(counts)) if count not in counts]
        return "n_bins" in plain.options or has_usual_bins(plain) or not _fits(few, unusual)
    following_the_data = [{"n_bins": count, "binning": binning} for count in counts for binning in FROM_THE_DATA]
    return _fits(few, [{"n_bins": 1, "misplace": each_row_alone}, *following_the_data])
