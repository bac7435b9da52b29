"""The expected and the maximum calibration error."""

from dataclasses import replace

import numpy as np

import metricref
from metricref.calibration import expected_gap, largest_gap

from ...core.bounded import Bounded
from ...core.case import Case
from ...core.metric import Choice, Claim, Convention, Law, Metric
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED, parameter
from . import mistakes
from .inputs import TASKS
from .reading import DEFAULT_BINS, FIXED_BINS
from .textbook import textbook

_BINNING = Convention(
    "binning",
    [
        Choice({"binning": "equal counts"}, "the bins hold equally many rows"),
        Choice({"binning": "equal counts, rest last"}, "the bins hold equally many rows, and the last holds the rest"),
        Choice({"binning": "quantiles"}, "the edges are quantiles of the confidences"),
        Choice({"binning": "observed range"}, "the bins span the confidences that occur, not 0 to 1"),
    ],
)
_CLOSED = Convention(
    "closed", [Choice({"closed": "right"}, "a probability on an edge is in the lower bin")], ["edges"], departs=False
)
#: Mistakes are tried under the choices of the last convention first.
_CONVENTIONS = (_CLOSED, UNPLACED, _BINNING, PERCENT, parameter("n_bins", FIXED_BINS))


def _root_mean_square(accuracy: Bounded, confidence: Bounded, share: Bounded) -> Bounded:
    return (share * (accuracy - confidence) ** 2).sum().sqrt()


def _mean_gap(accuracy: Bounded, confidence: Bounded, share: Bounded) -> Bounded:
    return abs(accuracy - confidence).mean()


def _with_bins(case: Case, count: int) -> Case:
    return case.with_options({"n_bins": count})


def _overall_gap(case: Case) -> float:
    return metricref.expected_calibration_error(case.truth, case.prediction, n_bins=1)


_AT_LEAST_OVERALL_GAP = Law(
    "overall-gap",
    "The value is at least the gap between the accuracy and the mean confidence of all the rows.",
    Trigger.ORDINARY,
    laws.itself,
    lambda before, case, _: (_overall_gap(case), np.inf),
)
_LAWS = (*laws.ROW_LAWS, replace(laws.bounds(0, 1), on_every_task=True), _AT_LEAST_OVERALL_GAP)
_ACROSS_AN_EDGE = claims.case([1, 0], [0.45, 0.55])
_CLAIMS = (
    Claim(
        "rises-with-bins",
        "More bins never lower the value.",
        (_with_bins(_ACROSS_AN_EDGE, 2), _with_bins(_ACROSS_AN_EDGE, 3)),
        lambda fewer, more: fewer <= more,
        "Three bins put these rows together, and their errors cancel. Only splitting every bin never lowers it.",
    ),
    claims.only_perfect(0, claims.case([0, 1], [0.5, 0.5]), "Always forecasting the base rate is calibrated."),
)

ECE = Metric(
    name="ece",
    title="Expected calibration error",
    aliases=("expected_calibration_error",),
    formula="sum(share · |acc - conf|) over the bins",
    tex=r"\sum_b \frac{n_b}{n}\,|\mathrm{acc}_b-\mathrm{conf}_b|",
    reference=metricref.expected_calibration_error,
    textbook=textbook(expected_gap, l2=_root_mean_square),
    tasks=TASKS,
    unit="a probability",
    high=1,
    fixed_scale=True,
    lesson="It depends on the bins, so report their number. A forecast can be calibrated and still tell nothing.",
    defaults={"n_bins": DEFAULT_BINS},
    conventions=(Convention("norm", [Choice({"norm": "l2"}, "it is the gaps' root mean square")]), *_CONVENTIONS),
    laws=_LAWS,
    claims=(
        *_CLAIMS,
        claims.mean_of_batches(claims.case([0, 1], [0.5, 0.5]), 1, "Errors cancel within a bin, across the batches."),
    ),
    mistakes=mistakes.of_the_mean(expected_gap),
)

_MEAN_FOR_MAXIMUM = Choice({"norm": "mean"}, "its M stands for the bins' mean gap", if_named="^(?!.*max).*mce")
MCE = replace(
    ECE,
    name="mce",
    title="Maximum calibration error",
    aliases=("maximum_calibration_error", "max_calibration_error"),
    formula="max(|acc - conf|) over the bins that hold a row",
    tex=r"\max_b\,|\mathrm{acc}_b-\mathrm{conf}_b|",
    reference=metricref.maximum_calibration_error,
    textbook=textbook(largest_gap, mean=_mean_gap),
    lesson="One bin decides it, however few rows that bin holds, so it is noisy.",
    conventions=(Convention("norm", [_MEAN_FOR_MAXIMUM]), *_CONVENTIONS),
    claims=_CLAIMS,
    mistakes=mistakes.of_the_maximum(largest_gap),
)

RECORDS = (ECE, MCE)
