"""The peak signal-to-noise ratio."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import metricref

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Formula, Metric, Mistake, Support, Task
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.changes import mapped
from ..common.conventions import UNPLACED, epsilon, epsilon_choice, epsilon_for
from .layouts import WHITE
from .levels import FIXED_RANGES, RANGE, RANGE_IGNORED, range_of
from .picture_inputs import FOR_PSNR, domains
from .shared import EACH_IMAGE, MEAN_OF_IMAGES, TRANSPOSITION, departure, on_every_task, over_images, roundoff_of


def _decibels(peak: Bounded, error: Bounded) -> Bounded:
    """As a difference of logarithms, which rounds more than the logarithm of the ratio."""
    return (peak.log() * 2 - error.log()) * 10 / Bounded.given(10, peak.u).log()


def _guarded(error: Bounded, s: Settings) -> Bounded:
    """The function may have scaled the levels before it meets its epsilon."""
    level: float = WHITE / s.get("top_level", WHITE)
    if (added := epsilon_for("added to the root", error, s)) is not None:
        return (error.sqrt() + added * level) ** 2
    return error if (added := epsilon_for("added", error, s)) is None else error + added * level**2


def _psnr(d: Data, s: Settings) -> Bounded:
    case, u = d.case, roundoff_of(d)
    channels = case.truth.shape[3] if case.truth.ndim == 4 and s.get("channels") else 1
    y, p = (Bounded.given(side.reshape(len(side), -1, channels), u) for side in (case.truth, case.prediction))
    errors = s.get("pixel_errors", lambda y, p: (y - p) ** 2)(y, p).mean(1)
    errors = d.mean(errors)[None] if s["images"] == "pooled" else errors
    values = s.get("decibels", _decibels)(Bounded.given(range_of(case, s), u), _guarded(errors, s)).mean(1)
    if s.get("epsilon_rule") == "unplaced":
        values = Bounded(values.value, values.radius + s["epsilon"] * (1 + abs(values.value)), u)
    result: Bounded = values[0] if s["images"] == "pooled" else over_images(values, d, s)
    return result


def _in_bytes(wrapped: Callable[[Array, Array], Array]) -> Callable[[Formula, Data, Settings], Bounded]:
    def errors(y: Bounded, p: Bounded) -> Bounded:
        return Bounded.given(wrapped(y.value.astype(np.uint8), p.value.astype(np.uint8)), y.u)

    return lambda right, d, s: right(d, {**s, "pixel_errors": errors} if d.case.truth.dtype == np.uint8 else s)


_CAST = "Convert both pictures to float before subtracting."
_departure = partial(departure, variants=FIXED_RANGES)
_MISTAKES = (
    Mistake(
        "squares-wrap",
        "It squares the differences in uint8, where they wrap around at 256.",
        _CAST,
        _in_bytes(lambda y, p: (y - p) ** 2),
        [Trigger.DTYPE],
    ),
    Mistake(
        "differences-wrap",
        "It subtracts in uint8, where a negative difference wraps around.",
        _CAST,
        lambda right, d, s: _in_bytes(lambda y, p: (p - y if s["reversed"] else y - p).astype(float) ** 2)(right, d, s),
        [Trigger.DTYPE],
        [{"reversed": False}, {"reversed": True}],
    ),
    _departure(
        "peak-not-squared",
        "It divides the range, and not its square, by the MSE.",
        "Use 10 * log10(range**2 / mse).",
        {"decibels": lambda peak, error: _decibels(peak.sqrt(), error)},
    ),
    _departure(
        "root-missing",
        "It takes 20·log10 of the range over the MSE, where the root of the MSE is due.",
        "Use 20 * log10(range / sqrt(mse)).",
        {"decibels": lambda peak, error: _decibels(peak, error * error)},
    ),
    _departure(
        "natural-logarithm",
        "It takes the natural logarithm.",
        "Use log10.",
        {"decibels": lambda peak, error: _decibels(peak, error) * math.log(10)},
    ),
    _departure(
        "factor-20-on-squares",
        "It multiplies the logarithm of a ratio of squares by 20.",
        "Use 10 with the MSE, or 20 with its root.",
        {"decibels": lambda peak, error: _decibels(peak, error) * 2},
    ),
    _departure(
        "factor-10-on-roots",
        "It multiplies the logarithm of a ratio of amplitudes by 10.",
        "Use 10 with the MSE, or 20 with its root.",
        {"decibels": lambda peak, error: _decibels(peak, error) / 2},
    ),
    _departure(
        "absolute-errors",
        "It uses the mean absolute error.",
        "Square the differences.",
        {"pixel_errors": lambda y, p: abs(y - p)},
    ),
    _departure(
        "errors-summed",
        "It adds up the squared errors.",
        "Take their mean.",
        {"pixel_errors": lambda y, p: (y - p) ** 2 * y.value[0].size},
    ),
    departure("peak-256", "It takes 256 for the largest level.", "Use 255.", {"fixed_range": WHITE + 1}),
    RANGE_IGNORED,
)
_IMAGES = Convention("images", [MEAN_OF_IMAGES, EACH_IMAGE])
_CHANNELS = Convention("channels", [Choice({"channels": "mean"}, "the mean of the channels' values")])
_FIXED_RANGE = Convention(
    "fixed_range",
    [
        Choice({"fixed_range": 2.0**bits - 1}, f"the range is that of {bits} bits", unless_parameter="data_range")
        for bits in (10, 12, 16)
    ],
)
_EPSILON_RULES = {
    "added": "ε is added to the MSE",
    "added to the root": "ε is added to the root of the MSE",
}
_EPSILON = epsilon(
    ["agreement", "close", "equal"],
    *(
        replace(
            epsilon_choice(rule, f"{text} of levels up to {top}"), settings={"epsilon_rule": rule, "top_level": top}
        )
        for rule, text in _EPSILON_RULES.items()
        for top in (255, 1)
    ),
)
_BY_DOMAIN = (), (_CHANNELS,), (_IMAGES, _CHANNELS), (_IMAGES,)

PSNR = Metric(
    name="psnr",
    title="Peak signal-to-noise ratio",
    aliases=("peak_signal_noise_ratio", "peak_signal_to_noise_ratio"),
    formula="10·log10(L² / mean((y - p)²))",
    tex=r"10\log_{10}\frac{L^2}{\frac{1}{n}\sum_i (y_i-p_i)^2}",
    reference=metricref.peak_signal_noise_ratio,
    textbook=_psnr,
    tasks=[
        Task(domain, Support.OPTIONAL, conventions=conventions, offered={"data_range": WHITE})
        for domain, conventions in zip(domains(FOR_PSNR), _BY_DOMAIN, strict=True)
    ],
    unit="decibels",
    low=-math.inf,
    best=math.inf,
    undefined="where the pictures are equal",
    has_other_forms=True,
    lesson="It is the MSE on a logarithmic scale: half the error adds 6 dB. A wrong range shifts every value alike.",
    defaults={"images": "pooled", "data_range": WHITE},
    conventions=(_FIXED_RANGE, RANGE, _EPSILON, UNPLACED),
    laws=on_every_task(
        laws.SYMMETRY,
        TRANSPOSITION,
        laws.invariance(
            "negative", "Taking both pictures' negatives changes nothing.", partial(mapped, change=lambda v: WHITE - v)
        ),
    ),
    claims=[
        claims.mean_of_batches(
            claims.case([[[0, 0]], [[0, 0]]], [[[10, 10]], [[1, 1]]]), 1, "The worst picture dominates a pooled MSE."
        ),
        claims.at_least(0, claims.case([[0, 0]], [[2, 2]], data_range=1.0), "The errors may exceed the stated range."),
    ],
    mistakes=_MISTAKES,
)
