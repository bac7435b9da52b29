"""PSNR and SSIM. Logarithms and Gaussian weights are irrational, so both are enclosed in Arb's intervals."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, fmpq
from numpy.typing import ArrayLike

from .. import inputs
from ..errors import InvalidInputError, UndefinedMetricError
from ..exact import Rational, Real, rounded
from ..exact.balls import ends, precision
from ..exact.real import rationals
from .reading import Array, batches

#: As `numpy.pad` names them, but for "valid", which pads nothing.
PADDINGS = ("valid", "constant", "reflect", "symmetric", "edge")
#: Below this, int64 holds the sum of 2²⁹ squared differences.
_SMALL_LEVEL = 2**16


def _nearest(enclosed: Callable[[], arb]) -> float:
    def enclose(bits: int) -> tuple[Rational, Rational]:
        with precision(bits):
            return ends(enclosed())

    return rounded(Real(enclose))


def _positive(name: str, value: float) -> float:
    if not inputs.number(name, value, 0):
        raise InvalidInputError(f"{name} is 0. Give a number above 0.")
    return float(value)


def peak_signal_noise_ratio(
    y_true: ArrayLike, y_pred: ArrayLike, *, data_range: float = 255.0, images: str = "pooled"
) -> float:
    """10·log₁₀(data_range² / MSE), in decibels, for (H, W), (N, H, W) or (N, H, W, C).

    `images` is "pooled" for one MSE over the batch, or "mean" for the mean of the images' values.
    """
    inputs.choice("images", images, "pooled", "mean")
    peak = _positive("data_range", data_range)
    truth, prediction = batches(y_true, y_pred, may_have_channels=True)
    groups = len(truth) if images == "mean" else 1
    totals = _squared_errors(truth.reshape(groups, -1), prediction.reshape(groups, -1))
    if 0 in totals:
        where = f"image {totals.index(0)}" if groups > 1 else "every image"
        raise UndefinedMetricError("equal images", f"there is no error in {where}, so the ratio is infinite.")
    errors = [fmpq(int(total.numerator), int(total.denominator)) / (truth.size // groups) for total in totals]
    ratios = [fmpq(*peak.as_integer_ratio()) ** 2 / error for error in errors]
    return _nearest(lambda: 10 * sum((arb(ratio).log() for ratio in ratios), arb(0)) / arb(10).log() / groups)


def _squared_errors(truth: Array, prediction: Array) -> list[Rational]:
    sides = [side.astype(np.uint8) if side.dtype.kind == "b" else side for side in (truth, prediction)]
    if all(max(-float(side.min()), float(side.max())) < _SMALL_LEVEL and not (side % 1).any() for side in sides):
        y, p = (side.astype(np.int64) for side in sides)
    else:
        y, p = (rationals(side.ravel()).reshape(side.shape) for side in sides)
    return list(((y - p) ** 2).sum(axis=1).tolist())


class Moments(NamedTuple):
    """Each window's weighted means of y, p, y² + p² and y·p."""

    y: Any
    p: Any
    squares: Any
    products: Any

    @classmethod
    def of(cls, y: Array, p: Array, window_means: Callable[[Array], Array]) -> Moments:
        return cls(*map(window_means, (y, p, y * y + p * p, y * p)))


def ssim_terms(moments: Moments, c1: Any, c2: Any, correction: Any) -> tuple[Any, Any, Any, Any]:
    """The numerator and denominator of the luminance, and those of contrast and structure."""
    mean_product, mean_squares = moments.y * moments.p, moments.y * moments.y + moments.p * moments.p
    covariance, variances = moments.products - mean_product, moments.squares - mean_squares
    return mean_product * 2 + c1, mean_squares + c1, covariance * (2 * correction) + c2, variances * correction + c2


def window_places(length: int, size: int, padding: str) -> Array:
    """The pixels under each window along one axis. The number `length` stands for a padded zero."""
    pixels = np.arange(length)
    if padding != "valid":
        zeros: dict[str, Any] = {"constant_values": length} if padding == "constant" else {}
        pixels = np.pad(pixels, (size // 2, (size - 1) // 2), **{"mode": padding, **zeros})
    return np.lib.stride_tricks.sliding_window_view(pixels, size)


def structural_similarity(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    data_range: float = 255.0,
    window: str = "gaussian",
    window_size: int = 11,
    sigma: float = 1.5,
    padding: str = "valid",
    covariance: str = "population",
) -> float:
    """The mean SSIM of all windows, channels and images, for (H, W), (N, H, W) or (N, H, W, C).

    The defaults are those of Wang et al. (2004). `window` is "gaussian" or "uniform", `covariance` is "population" or
    "sample", and `padding` is "valid", for none, or a mode of `numpy.pad`: "constant", "reflect", "symmetric", "edge".
    """
    inputs.choice("window", window, "gaussian", "uniform")
    inputs.choice("padding", padding, *PADDINGS)
    inputs.choice("covariance", covariance, "population", "sample")
    size, peak = inputs.whole("window_size", window_size, 2), _positive("data_range", data_range)
    spread = _positive("sigma", sigma)
    truth, prediction = batches(y_true, y_pred, may_have_channels=True)
    height, width = truth.shape[1:3]
    if min(height, width) < size:
        raise InvalidInputError(
            f"The images are {height} × {width}, smaller than the window of {size}. Pass a smaller window_size. "
            "One colour picture needs the shape (1, H, W, C)."
        )

    def enclosed() -> arb:
        offsets = [arb(2 * place + 1 - size) / 2 for place in range(size)]
        weights = [(-((x / spread) * (x / spread)) / 2).exp() if window == "gaussian" else arb(1) for x in offsets]
        down, across = (_filter(length, weights, padding) for length in (height, width))
        across = across.transpose()

        def window_means(plane: Array) -> Array:
            return np.array((down * arb_mat(plane.tolist()) * across).entries(), dtype=object)

        correction = arb(size**2) / (size**2 - (covariance == "sample"))
        constants = (arb(peak) / 100) ** 2, (arb(peak) * 3 / 100) ** 2
        means = []
        for y, p in zip(_exact_planes(truth), _exact_planes(prediction), strict=True):
            a, b, c, d = ssim_terms(Moments.of(y, p, window_means), *constants, correction)
            means.append((a * c / (b * d)).sum() / len(a))
        mean: arb = sum(means, arb(0)) / len(means)
        return mean

    return _nearest(enclosed)


def planes(batch: Array) -> Array:
    """Every channel of every image, each as a table."""
    return batch if batch.ndim == 3 else np.moveaxis(batch, 3, 1).reshape(-1, *batch.shape[1:3])


def _exact_planes(batch: Array) -> Array:
    if float(abs(batch.astype(float)).max()) < _SMALL_LEVEL and not (batch % 1).any():
        return planes(batch).astype(np.int64)
    return np.asarray(np.frompyfunc(arb, 1, 1)(planes(batch)))


def _filter(length: int, weights: list[arb], padding: str) -> arb_mat:
    """The matrix that takes a line of pixels to its windows' means."""
    total = sum(weights, arb(0))
    shares, rows = [weight / total for weight in weights], []
    for places in window_places(length, len(weights), padding).tolist():
        row = [arb(0)] * (length + 1)
        for place, share in zip(places, shares, strict=True):
            row[place] += share
        rows.append(row[:length])
    return arb_mat(rows)
