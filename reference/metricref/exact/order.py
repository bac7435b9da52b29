"""Exact comparison: sorting, ranks and quantiles."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .errorfree import two_sum
from .real import Rational, rationals
from .whole import whole_numbers


def widened(values: NDArray[Any]) -> NDArray[Any]:
    """The same values, in a type that compares exactly with float64: float64 itself, where they fit."""
    if values.dtype.kind == "O" or (values.dtype.kind == "f" and values.dtype.itemsize >= 8):
        return values
    fits = values.dtype.itemsize < 8 or max(int(values.max()), -int(values.min())) <= 2**53
    return values.astype(np.float64 if fits else object)


def distances(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """Keys that sort as |a - b| does, for widened arrays."""
    if a.dtype == b.dtype == np.float64:
        # Complex numbers sort by real part first: the rounded distance, and then what rounding lost.
        high, low = np.maximum(a, b), np.minimum(a, b)
        keys = np.empty(len(a), complex)
        with np.errstate(all="ignore"):
            keys.real, keys.imag = two_sum(high, -low)
        if np.isfinite(keys).all():
            return keys
    exact: NDArray[Any] = np.abs(rationals(a) - rationals(b))
    return exact


def quantile_rows(keys: NDArray[Any], weights: NDArray[Any] | None, level: Rational) -> tuple[int, int]:
    """The rows of the least and the greatest quantile. They differ where the weight splits exactly at `level`."""
    order = keys.argsort()
    running = np.arange(1, len(keys) + 1) if weights is None else np.cumsum(whole_numbers(weights)[order])
    total = int(running[-1])
    passed, rest = map(int, divmod(level.numerator * total, level.denominator))
    needed = max(passed + bool(rest), 1), min(passed + 1, total)
    least, greatest = order[running.searchsorted(np.array(needed, running.dtype))].tolist()
    return least, greatest


class Ranked:
    """Sorted scores with whole weights, which tell how much weight lies below any score."""

    def __init__(self, scores: NDArray[Any], weights: NDArray[Any] | None) -> None:
        self._running = None
        if weights is None:
            self.scores, self.weights = np.sort(scores), np.ones(len(scores), np.int64)
        else:
            order = np.argsort(scores)
            self.scores, self.weights = scores[order], weights[order]
            self._running = np.concatenate([np.zeros(1, weights.dtype), np.cumsum(self.weights)])
        self.total = len(scores) if self._running is None else int(self._running[-1])

    def below(self, scores: NDArray[Any], side: Literal["left", "right"] = "left") -> NDArray[Any]:
        """With `side="right"`, equal scores count as below."""
        places = self.scores.searchsorted(scores, side)
        return places if self._running is None else np.asarray(self._running[places])
