"""What is always true of a vote or a mean, in exact arithmetic. W is the share of members that are wrong at a point."""

from fractions import Fraction

import numpy as np

from ..core.encoding import Array


def hard_vote_theorems(votes: Array, forest: Array, truth: Array) -> dict[str, bool]:
    """`votes` is [member, point]. Wherever a plurality is wrong, W ≥ 1/2; the bounds are Markov's and Cantelli's."""
    members, points = votes.shape
    wrong = (votes != truth).sum(axis=0)
    error = Fraction(int((forest != truth).sum()), points)
    mean = Fraction(int(wrong.sum()), members * points)
    square = Fraction(int((wrong**2).sum()), members**2 * points)
    margin, margin_square = 1 - 2 * mean, 1 - 4 * mean + 4 * square
    return {
        "first-order-bound": error <= 2 * mean,
        "second-order-bound": error <= 4 * square,
        "c-bound": margin <= 0 or error <= 1 - margin**2 / margin_square,
    }


def ambiguity_decomposition(answers: Array, truth: Array) -> tuple[Fraction, Fraction, Fraction]:
    """The mean's squared error, its members' mean error, and their spread: the first is the second less the third.

    `answers` is [member, point], and may have a further axis, over which the errors are added.
    """
    members, points = answers.shape[:2]
    exact, ideal = (np.asarray(np.frompyfunc(Fraction, 1, 1)(values.astype(float))) for values in (answers, truth))
    mean = exact.sum(axis=0) / members
    return (
        ((mean - ideal) ** 2).sum() / points,
        ((exact - ideal) ** 2).sum() / (members * points),
        ((exact - mean) ** 2).sum() / (members * points),
    )


def brier_decomposition(probabilities: Array, truth: Array) -> tuple[Fraction, Fraction, Fraction]:
    """The same for a soft vote's Brier score. `probabilities` is [member, point, class], and `truth` holds indices."""
    return ambiguity_decomposition(probabilities, np.eye(probabilities.shape[2])[truth])
