"""Hydrology's scores of a simulation. `y_true` holds the observations."""

from numpy.typing import ArrayLike

from . import definitions, inputs
from .correlation import exact_pearson
from .exact import rounded, sqrt
from .outputs import refusing_zero, single


def kling_gupta_efficiency(y_true: ArrayLike, y_pred: ArrayLike, *, version: int = 2009) -> float:
    """1 - √((r - 1)² + (std(p) / std(y) - 1)² + (mean(p) / mean(y) - 1)²), or its form of 2012 or 2021."""
    inputs.choice("version", version, 2009, 2012, 2021)
    o = single(y_true, y_pred, None)
    correlation = exact_pearson(o)
    divide = refusing_zero("zero mean", "a mean that it divides by is 0. Pass version=2021, which divides by none.")
    return rounded(definitions.kge(o.y, o.p, o, version, lambda y, p, w: correlation, divide, sqrt))


def index_of_agreement(y_true: ArrayLike, y_pred: ArrayLike, *, exponent: int = 2) -> float:
    """Willmott's 1 - sum((y - p)²) / sum((|p - mean(y)| + |y - mean(y)|)²). The modified index has exponent 1."""
    inputs.choice("exponent", exponent, 1, 2)
    o = single(y_true, y_pred, None)
    divide = refusing_zero("one value", "y_true and y_pred hold one and the same value, so no error is possible.")
    # The unit does not matter. In this one the mean is a binary fraction, so that the sums are exact.
    return rounded(definitions.index_of_agreement(o.y * o.count, o.p * o.count, o, int(exponent), divide))
