"""What is always true of a vote, in exact arithmetic. W is the share of members that are wrong at a point."""

from __future__ import annotations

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


def brier_decomposition(probabilities: Array, truth: Array) -> tuple[Fraction, Fraction, Fraction]:
    """The soft vote's Brier score, its members' mean score, and their spread: the first is the second less the third.

    `probabilities` is [member, point, class], and `truth` holds class indices.
    """
    members, points, classes = probabilities.shape
    exact = np.asarray(np.frompyfunc(Fraction, 1, 1)(probabilities))
    ideal, vote = np.eye(classes, dtype=int)[truth], exact.sum(axis=0) / members
    return (
        ((vote - ideal) ** 2).sum() / points,
        ((exact - ideal) ** 2).sum() / (members * points),
        ((exact - vote) ** 2).sum() / (members * points),
    )
