"""The Tweedie family of deviances: squared error at power 0, Poisson at 1 and gamma at 2."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .errors import InvalidInputError
from .exact import Exact, Rational, rounded
from .outputs import Output, single

#: Beyond this, the powers of ordinary numbers have millions of digits.
_LARGEST_POWER = 1000


def mean_tweedie_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, power: float = 0
) -> float:
    """mean(2·(max(y, 0)^(2-q) / ((1-q)(2-q)) - y·p^(1-q) / (1-q) + p^(2-q) / (2-q))), or its limit, at power q."""
    return rounded(deviance(single(y_true, y_pred, sample_weight), tweedie_power(power)))


def mean_poisson_deviance(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """mean(2·(y·log(y/p) - y + p)), for y ≥ 0 and p > 0."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=1)


def mean_gamma_deviance(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """mean(2·(y/p - log(y/p) - 1)), for y > 0 and p > 0."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=2)


def tweedie_power(power: float) -> Rational:
    exact = inputs.number("power", power, -_LARGEST_POWER, _LARGEST_POWER)
    if 0 < exact < 1:
        raise InvalidInputError(f"power is {power}. No Tweedie distribution has a power between 0 and 1.")
    return exact


def deviance(o: Output, q: Rational, constant: Rational | None = None) -> Exact:
    """The mean deviance of the predictions, or of a positive `constant` where q is not 0."""
    if not q:
        return o.mean(o.error * o.error)
    y, p = o.arrays()
    inputs.refuse_rows("y_pred", p, p <= 0, "This deviance needs positive predictions.")
    if q >= 2:
        inputs.refuse_rows("y_true", y, y <= 0, "This deviance needs positive targets.")
    elif q >= 1:
        inputs.refuse_rows("y_true", y, y < 0, "This deviance needs targets that are not negative.")

    # `base` is y where y is positive. Elsewhere it is 1, and a zero multiplies what is made of it.
    def half(y: Any, base: Any, p: Any) -> Any:
        if q == 1:
            return y * (base / p).log() + (p - y)
        if q == 2:
            return (ratio := y / p) - 1 - ratio.log()
        saturated = (y + abs(y)) * base.power(1 - q) / (2 * (1 - q) * (2 - q))
        return saturated + p.power(1 - q) * (p / (2 - q) - y / (1 - q))

    base = np.where(y > 0, y, 1)
    if constant is None:
        return 2 * o.mean_of(half, y, base, p, where=y != p)
    return 2 * o.mean_of(half, y, base, constant, where=np.ones(o.count, bool))
