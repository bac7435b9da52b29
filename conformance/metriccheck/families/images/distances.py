"""The Hausdorff distance and its 95th percentile: how far apart two masks are."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

import metricref
from metricref.images.distances import points_of, squared_distances, whole_steps

from ...core.bounded import WIDE, Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Law, Metric, Mistake, Support, Task
from ...core.scenarios import Trigger
from ..common import claims, laws
from . import distance_inputs as inputs
from .shared import EACH_IMAGE, TRANSPOSITION, departure, on_every_task, over_images, roundoff_of

#: The reference takes each image of a long stream anew, and the formula takes each different one once.
_MOST_EXACT_IMAGES = 50

#: The sorted distances from the truth to the prediction, and those back.
type Both = tuple[Array, Array]
#: Takes sorted distances to one number.
type Summary = Callable[[Array], float]

#: From a percentile's place among the sorted distances, counted from 0, and their number: the place that is read.
_RANKS: dict[str, Callable[[Any, int], float]] = {
    "linear": lambda share, count: share * (count - 1),
    "nearest rank": lambda share, count: math.ceil(share * count) - 1,
    "lower": lambda share, count: math.floor(share * (count - 1)),
    "next rank": lambda share, count: min(math.floor(share * count), count - 1),
}


def _by_norm(start: Array, goal: Array, norm: float) -> Array:
    gaps = np.argwhere(start)[:, None] - np.argwhere(goal)
    return np.asarray(np.linalg.norm(gaps, norm, axis=2).min(axis=1))


@lru_cache(maxsize=256)
def _distances(case: Case, points: str, outside: bool, spacing: Sequence[float], norm: float) -> list[Both | None]:
    """For each image. None where a mask is empty."""
    steps, unit = whole_steps(spacing)

    def one_way(start: Array, goal: Array) -> Array:
        if norm != 2:
            return np.sort(_by_norm(start, goal, norm))
        return np.sqrt(np.sort(squared_distances(start, goal, steps)).astype(WIDE)) / unit

    pairs = zip(
        *([points_of(mask != 0, points, outside) for mask in side] for side in (case.truth, case.prediction)),
        strict=True,
    )
    return [(one_way(a, b), one_way(b, a)) if a.any() and b.any() else None for a, b in pairs]


def _percentile(percent: int, rank: str, ordered: Array) -> float:
    place = _RANKS[rank](WIDE(percent) / 100, len(ordered))
    below = int(place)
    return ordered[below] + (place - below) * (ordered[min(below + 1, len(ordered) - 1)] - ordered[below])  # type: ignore[no-any-return]


def _combined(both: Both, summary: Summary, s: Settings) -> float:
    if s["directions"] == "pooled" and "combine" not in s:
        return summary(np.sort(np.concatenate(both)))
    combine: Callable[[float, float], float] = s.get("combine", max)
    return combine(*map(summary, both))


def _distance(percent: int, d: Data, s: Settings) -> Bounded:
    spacing = tuple(s["spacing"][:: -1 if s.get("spacing_order") else 1])
    found = _distances(d.case, s["points"], bool(s.get("open_edges")), spacing, s.get("norm", 2))
    summary = s.get("summary", partial(_percentile, percent, s.get("rank", "linear")))
    values = np.array([_combined(both, summary, s) if both else np.nan for both in found], WIDE)
    # A percentile's place is rounded, which moves it along the gap between two distances.
    reach = np.array([sum(len(one) * one[-1] for one in both) if both else 0 for both in found])
    u = d.u if d.case.truth.dtype == bool else roundoff_of(d)
    return over_images(Bounded(values, (4 * values + reach * (percent < 100)) * u, u), d, s)


_POINTS = {
    "all": "distances are between all the masks' pixels",
    "surface": "distances are between the masks' surfaces",
    "thick surface": "distances are between surfaces that include pixels which touch the background at a corner",
}
_EDGES = Convention("open_edges", [Choice({"open_edges": True}, "the image's edge makes no surface")], ["edges"])
_SPACING = Convention(
    "spacing_order", [Choice({"spacing_order": "x, y"}, "spacing gives the width first")], ["spacing"], departs=False
)
_DIRECTIONS = Convention(
    "directions", [Choice({"directions": "larger"}, "the larger of the two directions' percentiles")], (), ["ordinary"]
)
_RANK = Convention(
    "rank",
    [
        Choice({"rank": "nearest rank"}, "the percentile is the first distance that 95% do not exceed"),
        Choice({"rank": "lower"}, "the percentile's place is rounded down"),
        Choice({"rank": "next rank"}, "the percentile is the distance at place int(0.95·n)"),
    ],
    tie_breakers=["ordinary"],
)


def _tasks(usual_points: str, percentile: int) -> list[Task]:
    choices = [Choice({"points": name}, text) for name, text in _POINTS.items() if name != usual_points]
    of_grids = Convention("points", choices, tie_breakers=["hollow", "holes"]), _EDGES, _SPACING
    task = partial(Task, support=Support.OPTIONAL, offered={"num_classes": 2, "percentile": percentile})
    each_image = Convention("images", [EACH_IMAGE], departs=False)
    return [
        task(inputs.MASK, conventions=of_grids),
        task(inputs.BATCH_OF_MASKS, conventions=(each_image, *of_grids)),
        task(inputs.POINTS, defaults={"points": "all"}),
    ]


def _combining(identifier: str, cause: str, combine: Callable[[float, float], float]) -> Mistake:
    return departure(identifier, cause, "Take the larger of the two directions.", {"combine": combine})


_MISTAKES = (
    _combining("truth-to-prediction", "It measures from the truth only, and misses stray predictions.", lambda a, b: a),
    _combining(
        "prediction-to-truth", "It measures from the prediction only, and misses what was left out.", lambda a, b: b
    ),
    _combining("nearer-direction", "It takes the smaller of the two directions.", min),
    _combining("directions-averaged", "It averages the two directions.", lambda a, b: (a + b) / 2),
    _combining("directions-added", "It adds the two directions.", lambda a, b: a + b),
    departure(
        "mean-distance",
        "It takes the mean of the distances, which hides the worst ones.",
        "Use the maximum for the Hausdorff distance, or the 95th percentile for HD95.",
        {"summary": np.mean},
        variants=[{"directions": "pooled"}, {"directions": "larger"}],
    ),
    departure(
        "not-euclidean",
        "It measures {name} distances.",
        "Use the Euclidean distance.",
        {},
        variants=[{"norm": 1, "name": "city-block"}, {"norm": math.inf, "name": "chessboard"}],
    ),
    departure(
        "spacing-ignored",
        "It ignores the spacing, and measures in pixels.",
        "Multiply the coordinates by the spacing, or pass it to the distance transform.",
        {"spacing": (1.0, 1.0)},
        [Trigger.SCALE],
    ),
)
_LAWS = on_every_task(
    laws.SYMMETRY,
    TRANSPOSITION,
    laws.perfect(0),
    laws.invariance("padding", "Adding background around both masks changes nothing.", inputs.padded, Trigger.SHAPE),
)
_FILLED, _OUTLINE = [[1, 1, 1], [1, 1, 1], [1, 1, 1]], [[1, 1, 1], [1, 0, 1], [1, 1, 1]]

HAUSDORFF = Metric(
    name="hausdorff",
    title="Hausdorff distance",
    aliases=("hausdorff_distance", "hausdorff_dist"),
    loose_names=("hd",),
    formula="max(max of d(y, P) over Y, max of d(p, Y) over P)",
    tex=r"\max\left(\max_{y\in Y} d(y,P),\ \max_{p\in P} d(p,Y)\right)",
    reference=metricref.hausdorff_distance,
    textbook=partial(_distance, 100),
    tasks=_tasks("all", 100),
    unit="pixels, or the spacing's unit",
    undefined="where a mask is empty",
    best_only_if_perfect=True,
    has_other_forms=True,
    most_exact_rows=_MOST_EXACT_IMAGES,
    lesson="One stray pixel sets it, however good the rest is.",
    defaults={"points": "all", "directions": "larger", "spacing": (1.0, 1.0)},
    laws=_LAWS,
    claims=[
        claims.only_perfect(
            0, claims.case(_FILLED, _OUTLINE, points="surface"), "A filled shape and its outline have one surface."
        )
    ],
    mistakes=_MISTAKES,
)

HD95 = replace(
    HAUSDORFF,
    name="hd95",
    title="95th-percentile Hausdorff distance",
    aliases=("hausdorff95", "hausdorff_distance_95", "95hd", "robust_hausdorff"),
    loose_names=(),
    formula="the 95th percentile of every d(y, P) and d(p, Y), between the surfaces",
    tex=r"P_{95}\left(d(y,P)_{y\in\partial Y},\ d(p,Y)_{p\in\partial P}\right)",
    reference=metricref.hausdorff_distance_95,
    textbook=partial(_distance, 95),
    tasks=_tasks("surface", 95),
    lesson="It forgives a few stray pixels. Libraries define it in several ways, so a figure needs its library's name.",
    defaults={"points": "surface", "directions": "pooled", "spacing": (1.0, 1.0)},
    conventions=(_DIRECTIONS, _RANK),
    laws=(
        *_LAWS,
        Law(
            "below-hausdorff",
            "It is at most the Hausdorff distance between the surfaces.",
            Trigger.ORDINARY,
            laws.itself,
            lambda _, case, amount: (0, metricref.hausdorff_distance(case.truth, case.prediction, points="surface")),
        ),
    ),
    claims=[
        claims.only_perfect(
            0, claims.case([[1] * 11 + [0]], [[1] * 12]), "Fewer than one distance in twenty is above 0."
        )
    ],
    mistakes=(
        departure(
            "fraction-for-percent",
            "It takes the 0.95th percentile.",
            "Pass 95 to np.percentile, or 0.95 to np.quantile.",
            {"summary": lambda ordered: np.percentile(ordered, 0.95)},
            variants=[{"directions": "pooled"}, {"directions": "larger"}],
        ),
        departure(
            "share-of-the-maximum",
            "It multiplies the largest distance by 0.95.",
            "Take the 95th percentile of the distances.",
            {"summary": lambda ordered: 0.95 * ordered[-1]},
        ),
        *_MISTAKES,
    ),
)
