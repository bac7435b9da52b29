"""Mistakes in binning probabilities, and in summing up the bins."""

from collections.abc import Sequence

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from .binning import NO_BIN
from .reading import FIXED_BINS, each_row_alone
from .textbook import Misplacing, OfBins, textbook


def _misplaces(identifier: str, cause: str, fix: str, misplace: Misplacing, *triggers: Trigger) -> Mistake:
    return Mistake(identifier, cause, fix, lambda right, d, s: right(d, {**s, "misplace": misplace}), triggers)


def _computes(identifier: str, cause: str, fix: str, formula: OfBins) -> Mistake:
    mistaken = textbook(formula)
    return Mistake(identifier, cause, fix, lambda right, d, s: mistaken(d, s))


def _without_edges(confidence: Array, bins: Array, n_bins: int) -> Array:
    return np.where(confidence * n_bins % 1 == 0, NO_BIN, bins)


def _at_midpoints(formula: OfBins) -> Mistake:
    def mistaken(right: Formula, d: Data, s: Settings) -> Bounded:
        def with_midpoints(accuracy: Bounded, confidence: Bounded, share: Bounded) -> Bounded:
            bins = np.minimum(np.floor(confidence.value * s["n_bins"]), s["n_bins"] - 1)
            return formula(accuracy, Bounded.given(bins + 0.5, confidence.u) / s["n_bins"], share)

        return textbook(with_midpoints)(d, s)

    cause = "It compares each bin's accuracy with the bin's midpoint."
    return Mistake("bin-midpoints", cause, "Compare it with the mean confidence of the bin's rows.", mistaken)


def _in_either_metric(formula: OfBins) -> Sequence[Mistake]:
    return (
        _misplaces(
            "one-in-no-bin",
            "A probability of 1 falls in no bin.",
            "Close the last bin at 1.",
            lambda confidence, bins, n_bins: np.where(confidence == 1, NO_BIN, bins),
            Trigger.ZERO,
        ),
        _misplaces(
            "zero-in-no-bin",
            "A probability of 0 falls in no bin.",
            "Close the first bin at 0.",
            lambda confidence, bins, n_bins: np.where(confidence == 0, NO_BIN, bins),
            Trigger.ZERO,
        ),
        _misplaces(
            "extra-bin-at-one",
            "A probability of 1 gets a bin of its own, so there is one bin too many.",
            "Cap the bin's number at n_bins - 1.",
            lambda confidence, bins, n_bins: np.where(confidence == 1, n_bins, bins),
            Trigger.ZERO,
        ),
        _misplaces(
            "edges-in-no-bin",
            "A probability on an edge falls in no bin.",
            "Close each bin on one side, and the outer bins at 0 and 1.",
            _without_edges,
            Trigger.TIES,
            Trigger.ZERO,
        ),
        _misplaces(
            "last-bin-dropped",
            "The last bin is left out.",
            "Run the loop over every bin. np.digitize numbers them from 1.",
            lambda confidence, bins, n_bins: np.where(bins == n_bins - 1, NO_BIN, bins),
        ),
        _misplaces(
            "first-bin-dropped",
            "The first bin is left out.",
            "Run the loop over every bin.",
            lambda confidence, bins, n_bins: np.where(bins == 0, NO_BIN, bins),
        ),
        _misplaces(
            "gap-of-each-row",
            "It takes the gap of each row, so the bins make no difference.",
            "Average the outcomes and the confidences within a bin, and then take their gap.",
            each_row_alone,
        ),
        Mistake(
            "edges-for-bins",
            "It makes as many edges as it should make bins, which gives one bin too few.",
            "Use np.linspace(0, 1, n_bins + 1).",
            lambda right, d, s: right(d, {**s, "n_bins": s["n_bins"] - 1}),
        ),
        Mistake(
            "bins-ignored",
            "It uses {used} bins, whatever number it is given.",
            "Pass the number of bins on.",
            lambda right, d, s: right(d, {**s, "n_bins": s["used"]}),
            variants=[{"used": count} for count in (10, *FIXED_BINS)],
        ),
        Mistake(
            "true-class-confidence",
            "It takes the probability of the true class for the confidence.",
            "Take that of the predicted class: a forecast cannot depend on the outcome.",
            lambda right, d, s: right(d, {**s, "confidence": "true class"}),
        ),
        Mistake(
            "accuracy-against-probability",
            "It compares the accuracy of the thresholded predictions with the probability of class 1.",
            "Compare the share of class 1 with p, or the accuracy with max(p, 1 - p).",
            lambda right, d, s: right(d.but(truth=1 * (d.truth == (d.prediction > 0.5))), s),
        ),
        _at_midpoints(formula),
    )


def of_the_mean(formula: OfBins) -> Sequence[Mistake]:
    def over_all_bins(right: Formula, d: Data, s: Settings) -> Bounded:
        summed = textbook(lambda accuracy, confidence, share: abs(accuracy - confidence).sum())
        return summed(d, s) / (s["n_bins"] if s["divided"] else 1)

    weigh = "Weight each bin's gap by its share of the rows."
    return (
        *_in_either_metric(formula),
        _computes(
            "bins-unweighted",
            "Every bin counts alike, however few rows it holds.",
            weigh,
            lambda accuracy, confidence, share: abs(accuracy - confidence).mean(),
        ),
        Mistake(
            "gaps-summed",
            "The bins' gaps are added up without their shares.",
            weigh,
            over_all_bins,
            variants=[{"divided": True}, {"divided": False}],
        ),
        _computes(
            "signed-gaps",
            "The gaps keep their signs, so too much confidence cancels too little.",
            "Take each bin's absolute gap.",
            lambda accuracy, confidence, share: (share * (accuracy - confidence)).sum(),
        ),
        _computes(
            "squared-gaps",
            "The gaps are squared.",
            "Take each bin's absolute gap.",
            lambda accuracy, confidence, share: (share * (accuracy - confidence) ** 2).sum(),
        ),
    )


def of_the_maximum(formula: OfBins) -> Sequence[Mistake]:
    def one_sided(right: Formula, d: Data, s: Settings) -> Bounded:
        return textbook(lambda accuracy, confidence, share: ((accuracy - confidence) * s["sign"]).max())(d, s)

    return (
        *_in_either_metric(formula),
        _computes(
            "gaps-weighted",
            "Each gap is multiplied by its bin's share before the largest is taken.",
            "Take the largest gap as it is.",
            lambda accuracy, confidence, share: (share * abs(accuracy - confidence)).max(),
        ),
        Mistake(
            "signed-gaps",
            "Only too {which} confidence counts.",
            "Take each bin's absolute gap.",
            one_sided,
            variants=[{"which": "much", "sign": -1}, {"which": "little", "sign": 1}],
        ),
    )
