"""Scores of a generating model: its perplexity on given tokens, and the chance that one of k samples passes."""

import math
from typing import Any

import numpy as np
from flint import arb
from gmpy2 import comb, mpq
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Rational, Real, rounded
from .exact.balls import ends, precision
from .exact.real import Enclosure
from .ngrams import mean

#: e to this power is past the largest float64.
_OVERFLOWS = 710
#: A term this far below the largest logit is under 2**-23000, which no precision in use can see.
_NEGLIGIBLE_GAP = 16_000


def pass_at_k(n: ArrayLike, c: ArrayLike, k: int = 1) -> float:
    """The chance that k of a problem's n samples, drawn without replacement, hold one of its c correct ones.

    With a count for each problem, it is the mean over the problems. One n may stand for all of them.
    """
    k = inputs.whole("k", k, 1)
    samples, correct = _counts("n", n), _counts("c", c)
    if np.ndim(n) == 0:
        samples = samples.repeat(len(correct))
    if len(samples) != len(correct):
        raise InvalidInputError(f"n has {len(samples)} problems and c has {len(correct)}. Give both for each.")
    inputs.refuse_rows("c", correct, correct > samples, "No more samples can be correct than were drawn.")
    inputs.refuse_rows("n", samples, samples < k, f"Draw at least k = {k} samples of each problem.")
    return rounded(mean([pass_chance(*problem, k) for problem in zip(samples.tolist(), correct.tolist(), strict=True)]))


def pass_chance(n: int, c: int, k: int) -> Rational:
    return 1 - mpq(comb(n - c, k), comb(n, k))


def _counts(name: str, values: ArrayLike) -> NDArray[np.int64]:
    counts = inputs.reals(name, np.atleast_1d(values) if np.ndim(values) == 0 else values)
    if counts.ndim != 1:
        raise InvalidInputError(f"{name} has shape {counts.shape}. Give one count for each problem.")
    inputs.refuse_rows(name, counts, (counts < 0) | (counts != np.trunc(counts)), "A count is a whole number from 0.")
    return counts.astype(np.int64)


def perplexity(y_true: ArrayLike, y_pred: ArrayLike, *, ignore_index: int | None = None) -> float:
    """exp(mean(-log softmax(logits)[token])) over all tokens but `ignore_index`.

    `y_pred` has the shape of `y_true` and a last axis for the vocabulary. Nothing is shifted.
    Log-probabilities are logits too, and -inf rules a token out.
    """
    tokens, logits = _counted_tokens(y_true, y_pred, ignore_index)
    own = logits[np.arange(len(tokens)), tokens]
    if np.isneginf(own).any():
        raise UndefinedMetricError("zero probability", "a token of y_true has the logit -inf.")
    tops = logits.max(axis=1)
    with np.errstate(over="ignore"):
        if np.mean(tops - own) > _OVERFLOWS:
            return math.inf
        counted = [row[top - row < _NEGLIGIBLE_GAP].tolist() for row, top in zip(logits, tops, strict=True)]

    def enclose(bits: int) -> Enclosure:
        with precision(bits):
            total = arb(0)
            for row, top, logit in zip(counted, map(arb, tops.tolist()), own.tolist(), strict=True):
                total += sum(((other - top).exp() for other in row), arb(0)).log() + (top - logit)
            return ends((total / len(tokens)).exp())

    return rounded(Real(enclose))


def _counted_tokens(y_true: ArrayLike, y_pred: ArrayLike, ignore_index: int | None) -> tuple[NDArray[Any], ...]:
    try:
        tokens, logits = np.asarray(y_true), np.asarray(y_pred, np.float64)
    except (TypeError, ValueError) as error:
        raise InvalidInputError(f"{error} Give arrays of numbers, padded with ignore_index.") from error
    if tokens.dtype.kind not in "iu" or not tokens.size:
        raise InvalidInputError(f"y_true holds {tokens.size} values of type {tokens.dtype}. Give integer token ids.")
    if logits.shape[:-1] != tokens.shape or not logits.ndim:
        raise InvalidInputError(
            f"y_true has shape {tokens.shape} and y_pred {logits.shape}. Give each token a row of logits."
        )
    kept = tokens != ignore_index
    tokens, logits = tokens[kept], logits[kept]
    if not len(tokens):
        raise UndefinedMetricError("no token", "every token of y_true is ignore_index.")
    if len(outside := tokens[(tokens < 0) | (tokens >= logits.shape[1])]):
        raise InvalidInputError(
            f"y_true has the token {outside[0]}, and the vocabulary has {logits.shape[1]}. "
            "Pass ignore_index= if it is padding."
        )
    if not (logits < np.inf).all():
        raise InvalidInputError("y_pred has NaN or +inf. Give finite logits, or -inf for a token that is ruled out.")
    return tokens, logits
