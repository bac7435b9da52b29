"""The structural similarity of two pictures, window by window."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

import metricref
from metricref.images.pictures import Moments, planes, ssim_terms, window_places

from ...core.bounded import ROUNDOFF, WIDE, Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Metric, Mistake, Support, Task
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import UNPLACED
from .layouts import WHITE
from .levels import FIXED_RANGES, RANGE, RANGE_IGNORED, range_of
from .picture_inputs import FOR_SSIM, domains
from .shared import EACH_IMAGE, TRANSPOSITION, departure, on_every_task, over_images, roundoff_of

#: The window that is the whole picture.
_WHOLE = "whole"
#: A variance is a mean of squares less a squared mean, with three times a mean's error, and so is a covariance.
_ERRORS_IN_CONTRAST = 6
#: A running sum in float64 keeps an error from the brightest pixel that it has passed, for about this many steps.
_RUNNING_STEPS = 32


@lru_cache(maxsize=512)
def _filter(length: int, window: str, size: int, sigma: float, padding: str) -> Array:
    """The matrix that takes a line of pixels to its windows' means."""
    if window == _WHOLE:
        return np.ones((1, length), WIDE) / length
    offsets = np.arange(size, dtype=WIDE) - WIDE(size - 1) / 2
    weights = np.exp(-((offsets / sigma) ** 2) / 2) if window == "gaussian" else np.ones(size, WIDE)
    is_under = window_places(length, size, padding)[:, None, :] == np.arange(length)[:, None]
    return np.asarray(is_under @ (weights / weights.sum()))


@lru_cache(maxsize=256)
def _moments(case: Case, in_bytes: bool, *window: Any) -> Moments:
    y, p = (planes(side).astype(np.uint8 if in_bytes else WIDE) for side in (case.truth, case.prediction))
    down, across = (_filter(length, *window) for length in y.shape[1:])
    products = (y, p, (y * y).astype(WIDE) + p * p, y * p)
    return Moments(*(down @ one.astype(WIDE) @ across.T for one in products))


def _ssim(d: Data, s: Settings) -> Bounded:
    case, size, u = d.case, s["window_size"], roundoff_of(d)
    in_bytes = bool(s.get("in_bytes")) and case.truth.dtype == np.uint8
    moments = _moments(case, in_bytes, s["window"], size, s["sigma"], s["padding"])
    pixels = np.prod(case.truth.shape[1:3]) if s["window"] == _WHOLE else size**2
    correction = WIDE(pixels) / (pixels - (s["covariance"] == "sample"))
    c1, c2 = s.get("constants", _constants)(range_of(case, s))
    terms = s.get("terms", ssim_terms)(moments, c1, c2, correction)
    similarity = terms[0] * terms[2] / (terms[1] * terms[3])
    # The usual evaluation takes variances from raw moments, so their size beside the variances sets the error.
    in_a_mean = (pixels + 8) * u + (s["epsilon"] if s.get("epsilon_rule") == "unplaced" else 0)
    carried = _RUNNING_STEPS * ROUNDOFF["float64"] * float(max(case.truth.max(), case.prediction.max())) ** 2
    radius = _ERRORS_IN_CONTRAST * (in_a_mean + (in_a_mean * moments.squares + carried) / abs(terms[3]))
    windows = Bounded(similarity.reshape(len(case.truth), -1), radius.reshape(len(case.truth), -1), u)
    return over_images(windows.mean(1), d, s)


def _constants(levels: float) -> tuple[float, float]:
    return (levels / 100) ** 2, (levels * 3 / 100) ** 2


def _window(kind: str, size: int, covariance: str = "population") -> Choice:
    words = f"a {'Gaussian' if kind == 'gaussian' else kind} window of {size} × {size}"
    settings = {"window": kind, "window_size": size, "covariance": covariance}
    return Choice(settings, words + (", with sample covariances" if covariance == "sample" else ""))


_WINDOW = Convention(
    "window",
    [
        _window("uniform", 7, "sample"),
        _window("gaussian", 11, "sample"),
        *(_window("uniform", size) for size in (7, 11, 8, 3, 5, 9)),
        *(_window("uniform", size, "sample") for size in (11, 8, 3, 5)),
        *(_window("gaussian", size) for size in (7, 5, 3, 9)),
    ],
)
_PADDED = Convention(
    "padded", [Choice({"padding": "constant"}, "the pictures are padded, so every pixel has a window")]
)
#: These differ little from 11 × 11. SciPy's gaussian_filter reaches four standard deviations, which gives 13.
_REACH = Convention(
    "window_size",
    [Choice({"window_size": size}, f"a Gaussian window of {size} × {size}") for size in (13, 9)],
    ["agreement"],
    coarse=False,
)
_BORDER = Convention(
    "padding",
    [
        Choice({"padding": "reflect"}, "the padding mirrors the picture about its last pixel"),
        Choice({"padding": "symmetric"}, "the padding mirrors the picture about its edge"),
        Choice({"padding": "edge"}, "the padding repeats the last pixel"),
    ],
    ["ordinary"],
)


def _sample_covariance_only(moments: Moments, c1: Any, c2: Any, correction: Any) -> Sequence[Any]:
    mixed = list(ssim_terms(moments, c1, c2, 1))
    mixed[2] = ssim_terms(moments, c1, c2, correction)[2]
    return mixed


def _covariance_not_doubled(moments: Moments, c1: Any, c2: Any, correction: Any) -> Sequence[Any]:
    a, b, c, d = ssim_terms(moments, c1, c2, correction)
    return a, b, (c + c2) / 2, d


def _means_not_subtracted(moments: Moments, c1: Any, c2: Any, correction: Any) -> Sequence[Any]:
    return *ssim_terms(moments, c1, c2, correction)[:2], 2 * moments.products + c2, moments.squares + c2


def _without_luminance(moments: Moments, c1: Any, c2: Any, correction: Any) -> Sequence[Any]:
    return 1, 1, *ssim_terms(moments, c1, c2, correction)[2:]


#: A mistake hides the window, so the usual ones are tried with it.
_WINDOWS = ({}, *(choice.settings for choice in _WINDOW.choices[:5]), _window("gaussian", 13).settings)
_departure = partial(departure, variants=[{**window, **levels} for levels in FIXED_RANGES for window in _WINDOWS])
_COVARIANCES: Sequence[Settings] = (
    {},
    {"covariance": "sample"},
    {"covariance": "sample", "terms": _sample_covariance_only},
)
_CONSTANTS = "Use C1 = (0.01 * range)**2 and C2 = (0.03 * range)**2."
_MISTAKES: Sequence[Mistake] = (
    departure(
        "one-window",
        "It takes the means and variances of the whole picture, so it cannot see local structure.",
        "Compute SSIM in a sliding window, and average the windows.",
        {"window": _WHOLE},
        variants=[{**rule, **levels} for levels in FIXED_RANGES for rule in _COVARIANCES],
    ),
    _departure(
        "constants-not-squared",
        "It does not square its two constants.",
        _CONSTANTS,
        {"constants": lambda levels: np.sqrt(_constants(levels))},
    ),
    _departure(
        "constants-swapped",
        "Its two constants have changed places.",
        _CONSTANTS,
        {"constants": lambda levels: _constants(levels)[::-1]},
    ),
    _departure(
        "covariance-not-doubled",
        "It does not double the covariance, so equal pictures score below 1.",
        "Use 2 * covariance + C2.",
        {"terms": _covariance_not_doubled},
    ),
    _departure(
        "means-not-subtracted",
        "It takes the means of the squares for the variances.",
        "Subtract the squared means, and the product of the means.",
        {"terms": _means_not_subtracted},
    ),
    _departure(
        "luminance-missing",
        "It compares contrast and structure, but not brightness.",
        "Multiply by the term of the means.",
        {"terms": _without_luminance},
    ),
    departure(
        "products-wrap",
        "It multiplies the pictures in uint8, where the products wrap around at 256.",
        "Convert both pictures to float first.",
        {"in_bytes": True},
        [Trigger.DTYPE],
    ),
    RANGE_IGNORED,
)
_EACH_IMAGE = Convention("images", [EACH_IMAGE], departs=False)
_CHECKERS = [[0, 255], [255, 0]], [[255, 0], [0, 255]]

SSIM = Metric(
    name="ssim",
    title="Structural similarity",
    aliases=("structural_similarity", "structural_similarity_index_measure", "mssim"),
    formula="the mean over the windows of (2·μy·μp + C1)·(2·σyp + C2) / ((μy² + μp² + C1)·(σy² + σp² + C2))",
    tex=r"\frac{(2\mu_y\mu_p+C_1)(2\sigma_{yp}+C_2)}{(\mu_y^2+\mu_p^2+C_1)(\sigma_y^2+\sigma_p^2+C_2)}",
    reference=metricref.structural_similarity,
    textbook=_ssim,
    tasks=[
        Task(domain, Support.OPTIONAL, conventions=conventions, offered={"data_range": WHITE})
        for domain, conventions in zip(domains(FOR_SSIM), [(), (), [_EACH_IMAGE], [_EACH_IMAGE]], strict=True)
    ],
    unit="none",
    low=-1,
    high=1,
    best=1,
    fixed_scale=True,
    has_other_forms=True,
    most_exact_rows=4,
    lesson="The window and the padding change it in the first decimal, so two figures compare only under one library.",
    defaults={
        "data_range": WHITE,
        "window": "gaussian",
        "window_size": 11,
        "sigma": 1.5,
        "padding": "valid",
        "covariance": "population",
    },
    conventions=(_WINDOW, _PADDED, _BORDER, _REACH, RANGE, UNPLACED),
    laws=on_every_task(laws.SYMMETRY, TRANSPOSITION, laws.perfect(1)),
    claims=[
        claims.at_least(
            0, claims.case(*_CHECKERS, window="uniform", window_size=2), "Opposite structure has a negative covariance."
        )
    ],
    mistakes=_MISTAKES,
)
