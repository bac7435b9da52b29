"""Mistakes in R² and its relatives."""

from collections.abc import Callable

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Mistake
from ...core.scenarios import Trigger
from ..common.mistakes import instead
from .error_mistakes import PINBALL

_R2 = "Use 1 - sum((y - p)²) / sum((y - mean(y))²)."
_ONE_PASS = "one-pass-variance", "A variance is found as mean(y²) - mean(y)², which cancels."
_CENTRE = "Subtract the mean before squaring."


def _mse(d: Data) -> Bounded:
    return d.mean((d.y - d.p) ** 2)


def _one_pass(d: Data, values: Bounded) -> Bounded:
    return d.mean(values**2) - d.mean(values) ** 2


def _correlation(d: Data) -> Bounded:
    return d.mean((d.y - d.mean(d.y)) * (d.p - d.mean(d.p))) / (d.variance(d.y) * d.variance(d.p)).sqrt()


def _baseline(identifier: str, cause: str, spread: Callable[[Data], Bounded], fix: str = _R2) -> Mistake:
    """The right score, with another total sum of squares."""
    return Mistake(identifier, cause, fix, lambda right, d, s: 1 - (1 - right(d, s)) * d.variance(d.y) / spread(d))


def _gives_up(right: Formula, d: Data, s: Settings) -> Bounded:
    rows = d.n if s["summed"] else 1
    small_loss, flat = (abs(value.value) * rows <= s["tolerance"] for value in (_mse(d), d.variance(d.y)))
    if flat or (small_loss and s["loss_too"]):
        return Bounded.given(float(small_loss and s["perfect"]), d.u)
    return right(d, s)


def _takes_for_equal(right: Formula, d: Data, s: Settings) -> Bounded:
    perfect = np.allclose(d.truth, d.prediction)
    gives_up = np.allclose(d.truth, d.truth.mean()) if s["what"] == "distinct targets" else perfect
    return Bounded.given(float(perfect), d.u) if gives_up else right(d, s)


_TOLERANCE = Mistake(
    "absolute-tolerance",
    "A sum of squares below {tolerance:g} is taken for zero, which depends on the unit.",
    "Compare with zero exactly.",
    _gives_up,
    [Trigger.SCALE],
    variants=[
        {"tolerance": 10.0**-power, "summed": summed, "perfect": perfect, "loss_too": loss_too}
        for power in (8, 4, 6, 12, 10, 9, 7, 5, 15, 3)
        for summed in (True, False)
        for perfect, loss_too in ((True, True), (True, False), (False, False))
    ],
)
_BASELINES = (
    _baseline(
        "mean-of-predictions", "TSS is taken about the mean prediction.", lambda d: d.mean((d.y - d.mean(d.p)) ** 2)
    ),
    _baseline("variance-of-predictions", "It divides by the predictions' variance.", lambda d: d.variance(d.p)),
    _baseline("uncentred", "TSS is not centred on the mean.", lambda d: d.mean(d.y**2)),
    _baseline("explained-for-total", "It divides by sum((p - mean(y))²).", lambda d: d.mean((d.p - d.mean(d.y)) ** 2)),
    _baseline(
        "n-minus-one",
        "The variance divides by n - 1 and the loss by n.",
        lambda d: d.variance(d.y) * d.n / (d.n - 1),
        "Use ddof=0; pandas and torch default to 1.",
    ),
    _baseline("sum-over-mean", "A sum is divided by a mean.", lambda d: d.variance(d.y) / d.n),
    _baseline("mean-over-sum", "A mean is divided by a sum.", lambda d: d.variance(d.y) * d.n),
    _baseline("standard-deviation", "It divides by the standard deviation.", lambda d: d.variance(d.y).sqrt()),
    _baseline(
        "unweighted-mean",
        "TSS is taken about the unweighted mean.",
        lambda d: d.mean((d.y - d.y.mean()) ** 2),
        "Weight the mean too.",
    ),
    _baseline(
        "n-minus-one",
        "The loss divides by n - 1 and the variance by n.",
        lambda d: d.variance(d.y) * (d.n - 1) / d.n,
        "Divide both alike.",
    ),
    _TOLERANCE,
    Mistake(
        "relative-tolerance",
        "np.allclose takes {what} for equal when they share a large offset.",
        "Compare exactly.",
        _takes_for_equal,
        [Trigger.OFFSET],
        variants=[{"what": "distinct targets"}, {"what": "targets and predictions"}],
    ),
)

R2 = (
    instead(*_ONE_PASS, _CENTRE, lambda d: 1 - _mse(d) / _one_pass(d, d.y), unstable=True),
    instead(
        "squared-correlation",
        "It is the squared correlation, which ignores any bias or wrong scale in the predictions.",
        _R2,
        lambda d: _correlation(d) ** 2,
    ),
    instead("correlation", "It is the correlation.", _R2, _correlation),
    instead(
        "explained-over-total",
        "It is sum((p - mean(y))²) / TSS, which is R² only for a least-squares fit on these rows.",
        _R2,
        lambda d: d.mean((d.p - d.mean(d.y)) ** 2) / d.variance(d.y),
    ),
    instead("brackets", "It computes (1 - RSS) / TSS.", _R2, lambda d: (1 / d.weight - _mse(d)) / d.variance(d.y)),
    *_BASELINES,
)


def _other_freedom(right: Formula, d: Data, s: Settings) -> Bounded:
    k = s["n_features"]
    factor: float = (d.n + s["above"]) / (d.n - k + s["below"]) * (d.n - k - 1) / (d.n - 1)
    return 1 - (1 - right(d, s)) * factor


ADJUSTED_R2 = (
    Mistake(
        "squared-correlation",
        "It adjusts the squared correlation, which ignores any bias or wrong scale in the predictions.",
        _R2,
        lambda right, d, s: 1 - (1 - _correlation(d) ** 2) * (d.n - 1) / (d.n - s["n_features"] - 1),
    ),
    Mistake(
        "degrees-of-freedom",
        "The factor is (n{above:+}) / (n - k{below:+}).",
        "Use (n - 1) / (n - k - 1), where k does not count the intercept.",
        _other_freedom,
        variants=[{"above": a, "below": b} for a in (-1, 0) for b in (0, 1, -1, -2) if (a, b) != (-1, -1)],
    ),
    Mistake(
        *_ONE_PASS,
        _CENTRE,
        lambda right, d, s: 1 - _mse(d) / _one_pass(d, d.y) * (d.n - 1) / (d.n - s["n_features"] - 1),
        unstable=True,
    ),
    *_BASELINES,
)

EXPLAINED_VARIANCE = (
    instead(*_ONE_PASS, _CENTRE, lambda d: 1 - _one_pass(d, d.y - d.p) / _one_pass(d, d.y), unstable=True),
    instead(
        "ratio-of-variances",
        "It is variance(p) / variance(y).",
        "Use 1 - variance(y - p) / variance(y).",
        lambda d: d.variance(d.p) / d.variance(d.y),
    ),
    *_BASELINES,
)


def _baseline_at(right: Formula, d: Data, s: Settings, centre: Bounded) -> Bounded:
    return 1 - (1 - right(d, s)) / (1 - right(d.but(prediction=np.full(len(d.truth), float(centre.value))), s))


_UNWEIGHTED_QUANTILE = Mistake(
    "unweighted-baseline",
    "The baseline is found without the weights.",
    "Use the weighted quantile.",
    lambda right, d, s: _baseline_at(right, d, s, d.but(sample_weight=None).quantile(d.y, s.get("alpha", 0.5))),
    [Trigger.WEIGHTS],
)

D2_ABSOLUTE = (
    _UNWEIGHTED_QUANTILE,
    instead(
        "mean-baseline",
        "The baseline is the mean.",
        "Use the median, which minimises the absolute error.",
        lambda d: 1 - d.mean(abs(d.y - d.p)) / d.mean(abs(d.y - d.mean(d.y))),
    ),
)


def _pinball_about(right: Formula, d: Data, s: Settings) -> Bounded:
    return _baseline_at(right, d, s, d.mean(d.y) if s["centre"] == "mean" else d.quantile(d.y, 0.5))


D2_PINBALL = (
    *PINBALL,
    _UNWEIGHTED_QUANTILE,
    Mistake(
        "wrong-baseline",
        "The baseline is the {centre}.",
        "Use the α-quantile, which minimises the pinball loss.",
        _pinball_about,
        variants=[{"centre": "median"}, {"centre": "mean"}],
    ),
)
