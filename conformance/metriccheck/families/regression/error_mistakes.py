"""Mistakes in error metrics and deviances."""

from collections.abc import Callable

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake
from ..common.mistakes import instead


def _expanded_square(d: Data) -> Bounded:
    return d.mean(d.y**2) - 2 * d.mean(d.y * d.p) + d.mean(d.p**2)


def _middle(right: Formula, d: Data, s: Settings) -> Bounded:
    return d.quantile(abs(d.y - d.p), 0.5 + s["side"] * 1e-12)


def _unsorted_middle(d: Data) -> Bounded:
    errors = abs(d.y - d.p)
    return (errors[(len(errors) - 1) // 2] + errors[len(errors) // 2]) / 2


def _without_small_errors(right: Formula, d: Data, s: Settings) -> Bounded:
    close = np.isclose(d.truth, d.prediction, s["share"], s["tolerance"])
    return right(d.but(prediction=np.where(close, d.truth, d.prediction)), s)


_TOLERANCE = Mistake(
    "small-errors-dropped",
    "Errors below {tolerance:g} count as none, which depends on the unit.",
    "Count every error.",
    _without_small_errors,
    variants=[{"tolerance": 10.0**-power, "share": share} for power in range(3, 13) for share in (0, 1e-5)],
)
_CANCELS = "The square is expanded to y² - 2yp + p², which cancels.", "Subtract before squaring."
_INSIDE = "Square each error, then average."

ROOTS = (
    Mistake(
        "n-minus-one",
        "The sum of squares is divided by n - 1.",
        "Divide by n: this is a mean, not an estimate of a variance.",
        lambda right, d, s: right(d, s) * (d.y.lift(d.n) / (d.n - 1)).sqrt(),
    ),
    Mistake(
        "sum-for-mean",
        "It is the root of the sum of squares, not of their mean.",
        "Divide by n under the root.",
        lambda right, d, s: right(d, s) * d.weight.sqrt(),
    ),
    Mistake(
        "divided-outside-root",
        "It divides by n after taking the root.",
        "Divide by n under the root.",
        lambda right, d, s: right(d, s) / d.weight.sqrt(),
    ),
)

MSE = (
    _TOLERANCE,
    instead("expanded-square", *_CANCELS, _expanded_square, unstable=True),
    instead("squared-mean", "The mean error is squared.", _INSIDE, lambda d: d.mean(d.y - d.p) ** 2),
    instead("squared-mae", "The mean absolute error is squared.", _INSIDE, lambda d: d.mean(abs(d.y - d.p)) ** 2),
    instead("variance", "It is the errors' variance, which forgives bias.", _INSIDE, lambda d: d.variance(d.y - d.p)),
    instead("brackets", "Only the prediction is squared.", "Write (y - p)**2.", lambda d: d.mean(d.y - d.p**2)),
    instead("squares-apart", "It subtracts the squares.", "Write (y - p)**2.", lambda d: d.mean(d.y**2 - d.p**2)),
)

RMSE = (
    _TOLERANCE,
    instead("half-for-root", "x**1/2 halves the MSE.", "Write x**0.5.", lambda d: d.mean((d.y - d.p) ** 2) / 2),
    *ROOTS,
    instead("expanded-square", *_CANCELS, lambda d: _expanded_square(d).at_least(0).sqrt(), unstable=True),
    instead("squared-mean", "The errors are averaged before squaring.", _INSIDE, lambda d: abs(d.mean(d.y - d.p))),
    instead(
        "standard-deviation",
        "It is the errors' standard deviation, which forgives bias.",
        "Do not subtract the mean error.",
        lambda d: d.variance(d.y - d.p).sqrt(),
    ),
)

_EACH_ERROR = "Take the absolute value of each error."
MAE = (
    _TOLERANCE,
    instead("no-abs", "Errors of opposite sign cancel.", _EACH_ERROR, lambda d: d.mean(d.y - d.p)),
    instead("no-abs", "Errors of opposite sign cancel.", _EACH_ERROR, lambda d: d.mean(d.p - d.y)),
    instead(
        "abs-outside", "The absolute value is taken after averaging.", _EACH_ERROR, lambda d: abs(d.mean(d.y - d.p))
    ),
)

MEDIAN = (
    Mistake(
        "one-middle-value",
        "Where two errors share the middle, it takes the {which} one.",
        "Average the two.",
        _middle,
        variants=[{"side": 1, "which": "upper"}, {"side": -1, "which": "lower"}],
    ),
    instead("not-sorted", "It takes the middle row without sorting.", "Sort the errors first.", _unsorted_middle),
    instead(
        "abs-outside", "It is the size of the median error.", _EACH_ERROR, lambda d: abs(d.quantile(d.y - d.p, 0.5))
    ),
    instead(
        "deviation-from-median",
        "It is the errors' median absolute deviation, which forgives bias.",
        "Do not subtract the median error.",
        lambda d: d.quantile(abs(d.y - d.p - d.quantile(d.y - d.p, 0.5)), 0.5),
    ),
)

_SIDES = [{"side": 1}, {"side": -1}]
MAX_ERROR = (
    Mistake(
        "no-abs",
        "Only errors of one sign are seen.",
        _EACH_ERROR,
        lambda right, d, s: ((d.y - d.p) * s["side"]).max(),
        variants=_SIDES,
    ),
    Mistake(
        "abs-outside",
        "The absolute value is taken after the maximum.",
        _EACH_ERROR,
        lambda right, d, s: abs(((d.y - d.p) * s["side"]).max()),
        variants=_SIDES,
    ),
)

PINBALL = (
    Mistake(
        "alpha-reversed",
        "α and 1 - α have changed places.",
        "Too low a prediction, y > p, costs α.",
        lambda right, d, s: right(d, {**s, "alpha": 1 - s["alpha"]}),
    ),
    Mistake(
        "alpha-ignored", "α is ignored.", "Use it in both branches.", lambda right, d, s: right(d, {**s, "alpha": 0.5})
    ),
)

POISSON = (
    Mistake(
        "zero-times-log-zero",
        "A zero target gives 0·log(0), which is NaN.",
        "Take that term as 0, as scipy.special.xlogy does.",
        lambda right, d, s: 2 * d.mean(d.y * (d.y / d.p).log() - d.y + d.p),
        breaks=True,
    ),
    instead(
        "linear-term-missing",
        "The term - y + p is missing.",
        "It only sums to zero for a model fitted with an intercept; keep it.",
        lambda d: 2 * d.mean((d.y * (d.y / d.p).log()).or_zero()),
    ),
    instead(
        "likelihood",
        "It is the negative log-likelihood, without the saturated model's terms.",
        "Use 2·mean(y·log(y/p) - y + p).",
        lambda d: d.mean(d.p - d.y * d.p.log()),
    ),
)


def logarithmic(finish: Callable[[Bounded], Bounded]) -> tuple[Mistake, ...]:
    def of(difference: Callable[[Data], Bounded]) -> Callable[[Data], Bounded]:
        return lambda d: finish(d.mean(difference(d) ** 2))

    def in_base(base: int) -> Mistake:
        change = of(lambda d: (d.y.log1p() - d.p.log1p()) / np.log(np.longdouble(base)))
        return instead("logarithm-base", f"The logarithm's base is {base}.", "Use the natural logarithm.", change)

    fix = "Use log1p(y) - log1p(p)."
    return (
        instead("no-plus-one", "The 1 is missing inside the logarithm.", fix, of(lambda d: d.y.log() - d.p.log())),
        instead("log-of-error", "It takes the logarithm of the error.", fix, of(lambda d: abs(d.y - d.p).log1p())),
        in_base(10),
        in_base(2),
    )
