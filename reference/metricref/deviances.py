"""The Tweedie family of deviances: squared error at power 0, Poisson at 1 and gamma at 2."""

from numpy.typing import ArrayLike

from . import definitions, inputs
from .errors import InvalidInputError
from .exact import Rational, rounded
from .outputs import Output, single

#: Beyond this, the powers of ordinary numbers have millions of digits.
_LARGEST_POWER = 1000


def mean_tweedie_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, power: float = 0
) -> float:
    """mean(2·(max(y, 0)^(2-q) / ((1-q)(2-q)) - y·p^(1-q) / (1-q) + p^(2-q) / (2-q))), or its limit, at power q."""
    o = single(y_true, y_pred, sample_weight)
    exponent = checked_power(o, power)
    return rounded(o.loss(definitions.tweedie_deviance, power=exponent) if exponent else definitions.mse(o.y, o.p, o))


def mean_poisson_deviance(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """mean(2·(y·log(y/p) - y + p)), for y ≥ 0 and p > 0."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=1)


def mean_gamma_deviance(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """mean(2·(y/p - log(y/p) - 1)), for y > 0 and p > 0."""
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=2)


def checked_power(o: Output, power: float) -> Rational:
    """Its exact value, once the data is known to lie in that deviance's domain."""
    exact = inputs.number("power", power, -_LARGEST_POWER, _LARGEST_POWER)
    if 0 < exact < 1:
        raise InvalidInputError(f"power is {power}. No Tweedie distribution has a power between 0 and 1.")
    y, p = o.arrays()
    if exact:
        inputs.refuse_rows("y_pred", p, p <= 0, "This deviance needs positive predictions.")
    if exact >= 2:
        inputs.refuse_rows("y_true", y, y <= 0, "This deviance needs positive targets.")
    elif exact >= 1:
        inputs.refuse_rows("y_true", y, y < 0, "This deviance needs targets that are not negative.")
    return exact
