"""Whether a function bins probabilities in a way that can be judged. Kernel estimates bear the same names."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from metricref.calibration import expected_gap, largest_gap

from ...core.bounded import ROUNDOFF
from ...core.case import Case, Settings
from ...core.data import Data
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


def _squeezed(start: float, step: int, case: Case) -> Case:
    """Every confidence lies in one bin. A step of -1 hands them to the rows in the other order."""
    confidence = start + np.linspace(0, _NARROW, case.rows)[::step]
    if case.prediction.ndim == 1:
        return case.but(prediction=confidence)
    is_top = case.prediction == case.prediction.max(axis=1, keepdims=True)
    rest = (1 - confidence) / (is_top.shape[1] - 1)
    return case.but(prediction=np.where(is_top, confidence[:, None], rest[:, None]))


def _has_fixed_bins(few: Behaviour) -> bool:
    """Within one bin it does not matter which row has which confidence, but it matters where that bin lies."""
    cases = [_squeezed(_HIGH, 1, case) for case, _ in few.answered]
    in_one_bin = replace(few, answered=list(zip(cases, few.run(cases), strict=True)))
    return in_one_bin.is_unmoved_by(partial(_squeezed, _HIGH, -1)) and not in_one_bin.is_unmoved_by(
        partial(_squeezed, _LOWER, 1)
    )


def _fits(few: Behaviour, candidates: Iterator[Settings]) -> bool:
    def gives(case: Case, settings: Settings, got: object) -> bool:
        values = [formula(Data(case, ROUNDOFF["float64"]), settings).value for formula in _FORMULAS]
        return isinstance(got, float) and any(
            abs(got / scale - value) < _SAME_VALUE for value in values for scale in (1, 100)
        )

    readings = ({**settings, "confidence": about} for settings in candidates for about in (None, "top label"))
    return any(all(gives(case, one, outcome.value) for case, outcome in few.answered) for one in readings)


def each_row_alone(confidence: np.ndarray, bins: np.ndarray, n_bins: int) -> np.ndarray:
    return np.arange(len(bins))


def reads_probabilities(plain: Behaviour) -> bool:
    few = replace(plain, answered=[pair for pair in plain.answered if pair[1].finite][:_ASKED])
    if len(few.answered) < _ASKED:
        return False
    takes_bins, known = "n_bins" in plain.options, (DEFAULT_BINS, *FIXED_BINS)
    if _has_fixed_bins(few):
        # A right function with an unusual number of bins inside could not be told from a wrong one.
        unusual = ({"n_bins": count} for count in range(2, max(known)) if count not in known)
        return takes_bins or _fits(few, ({"n_bins": count} for count in known)) or not _fits(few, unusual)
    rules = itertools.product([USUAL_BINS] if takes_bins else known, FROM_THE_DATA)
    unbinned: Settings = {"n_bins": 1, "misplace": each_row_alone}
    return _fits(few, iter([unbinned, *({"n_bins": count, "binning": binning} for count, binning in rules)]))
