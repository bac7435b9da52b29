"""The metrics that judge clusters by their points alone."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import metricref
from metricref.clusters import formulas
from metricref.clusters.counting import members_of

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Law, Metric, Mistake
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import UNPLACED
from . import partitions, points
from .textbook import OTHER_DISTANCES, of_points

#: The exact silhouette of more points than this takes longer than the subject's own call.
_MOST_EXACT_ROWS = 40
#: NumPy's `allclose` takes anything below this for 0.
_ALLCLOSE = 1e-8


def _with_step(identifier: str, cause: str, fix: str, **steps: Any) -> Mistake:
    return Mistake(identifier, cause, fix, lambda right, d, s: right(d, {**s, **steps}))


def _expanded_square(a: Any, b: Any) -> Any:
    return np.maximum(np.sum(a**2, axis=-1) - 2 * np.sum(a * b, axis=-1) + np.sum(b**2, axis=-1), 0)


def _expanded_distance(a: Any, b: Any) -> Any:
    """A point's distance to itself is set to 0."""
    is_itself = np.all(a == b, axis=-1)
    return np.where(is_itself, 0, np.sqrt(_expanded_square(a, b)))


_EXPANDED_SQUARES = replace(
    _with_step(
        "expanded-squares",
        "It expands |a - b|² into |a|² - 2a·b + |b|², which cancels far from the origin.",
        "Subtract the points first, or centre them.",
        distance=_expanded_distance,
        square=_expanded_square,
    ),
    triggers=[Trigger.OFFSET, Trigger.ORDINARY],
    unstable=True,
)
_SQUARED_DISTANCES = _with_step(
    "squared-distances", "The distances are squared.", "Take their roots.", distance=formulas.squared_distance
)


def _zero_if_small(right: Formula, d: Data, s: Settings) -> Bounded:
    groups = [d.case.truth[rows] for rows in members_of(d.case.prediction)]
    scatter = max(formulas.euclidean(group, group.mean(axis=0)).mean() for group in groups)
    return right(d, s) * (0 if scatter <= _ALLCLOSE else 1)


def _degrees_left_out(right: Formula, d: Data, s: Settings) -> Bounded:
    clusters = len(np.unique(d.prediction))
    return right(d, s) * (clusters - 1) / (d.n - clusters)


def _moving(identifier: str, statement: str, trigger: Trigger, move: formulas.Step, amounts: Sequence[float]) -> Law:
    def transform(case: Case, amount: float) -> tuple[Case, Case]:
        return case, case.but(truth=move(case.truth, amount))

    return Law(identifier, statement, trigger, transform, laws.unchanged, amounts)


_LAWS = (
    *partitions.LAWS,
    _moving("scale-invariance", "The unit of the points does not matter.", Trigger.SCALE, np.multiply, (2**-6, 8.0)),
    _moving("shift-invariance", "Moving all points alike changes nothing.", Trigger.OFFSET, np.add, (1.0, 1e3)),
)
_SQUARE = claims.case([[0.0, 0.0], [0.0, 1.0], [4.0, 0.0], [4.0, 1.0]], [0, 0, 1, 1])
_FEATURE_UNITS = claims.equal(
    "feature-units",
    "The unit of each feature does not matter.",
    (_SQUARE, _SQUARE.but(truth=_SQUARE.truth * [1, 10])),
    "The feature with the largest numbers decides the distances.",
)

SILHOUETTE = Metric(
    name="silhouette",
    title="Silhouette",
    aliases=("silhouette_score", "asw", "silhouette_width", "average_silhouette_width"),
    formula="mean((b - a) / max(a, b)), of a point's mean distances a to its own cluster and b to the nearest other",
    tex=r"\frac{1}{n}\sum_i \frac{b_i - a_i}{\max(a_i, b_i)}",
    reference=metricref.silhouette_score,
    textbook=of_points(formulas.silhouette),
    tasks=[points.PAIRWISE_TASK],
    unit="none",
    low=-1,
    high=1,
    best=1,
    fixed_scale=True,
    undefined="with one cluster",
    lesson="It favours round clusters of like spread, so the true clusters need not score best.",
    defaults={"average": "micro", "singletons": 0},
    conventions=(
        Convention("average", [Choice({"average": "macro"}, "the mean of the clusters' means")]),
        Convention("metric", [Choice({"metric": name}, f"{name} distances") for name in OTHER_DISTANCES]),
        Convention("singletons", [Choice({"singletons": 1}, "a singleton scores 1")], [points.SINGLETONS.id]),
        UNPLACED,
    ),
    laws=_LAWS,
    claims=[
        claims.at_least(0, _SQUARE.but(prediction=np.array([0, 1, 0, 1])), "A point may lie nearer another cluster."),
        _FEATURE_UNITS,
    ],
    mistakes=(
        _with_step(
            "counts-the-point-itself",
            "A point's distance to itself counts in its own cluster's mean.",
            "Divide by the cluster's size minus 1.",
            neighbours=lambda sizes: sizes,
        ),
        _with_step(
            "all-other-clusters", "b is a mean over all the other clusters.", "Take the nearest one.", nearest=np.mean
        ),
        _with_step("farthest-cluster", "b is taken from the farthest cluster.", "Take the nearest.", nearest=np.max),
        _with_step(
            "zero-without-scatter",
            "A point that lies on all the others of its cluster is taken for a singleton, and scores 0.",
            "Test the cluster's size, not whether a is 0.",
            divide=lambda gap, larger: np.where(gap == larger, 0, gap / larger),
        ),
        _with_step("over-b", "It divides by b.", "Divide by max(a, b).", larger=lambda a, b: b),
        _SQUARED_DISTANCES,
        _EXPANDED_SQUARES,
    ),
    tiers={points.MANY_ROWS.id: None},
    most_exact_rows=_MOST_EXACT_ROWS,
)

DAVIES_BOULDIN = replace(
    SILHOUETTE,
    name="davies_bouldin",
    title="Davies–Bouldin index",
    aliases=("dbi", "db_index", "davies_bouldin_index", "davies_bouldin_score"),
    formula="the clusters' mean of max((s + s′) / d), of mean distances s to the centroids and their distance d",
    tex=r"\frac{1}{k}\sum_i \max_{j \ne i} \frac{s_i + s_j}{d_{ij}}",
    reference=metricref.davies_bouldin_score,
    textbook=of_points(formulas.davies_bouldin),
    tasks=[points.TASK],
    low=0,
    high=math.inf,
    best=0,
    fixed_scale=False,
    undefined="with one cluster, or where two share a centroid",
    lesson="Lower is better. Singletons have no scatter, so a cluster for each point scores 0.",
    defaults={"scatter": "mean"},
    conventions=(
        Convention("scatter", [Choice({"scatter": "rms"}, "a scatter is the root of the mean squared distance")]),
        UNPLACED,
    ),
    claims=[
        claims.at_most(1, _SQUARE.but(prediction=np.array([0, 1, 0, 1])), "Clusters may be wider than they are apart."),
        _FEATURE_UNITS,
    ],
    mistakes=(
        _with_step("mean-similarity", "It averages over the other clusters.", "Take the most similar.", worst=np.mean),
        _with_step("least-similar", "It takes the least similar cluster.", "Take the most similar.", worst=np.min),
        Mistake(
            "sum-of-clusters",
            "The clusters' ratios are summed.",
            "Divide by the number of clusters.",
            lambda right, d, s: right(d, s) * len(np.unique(d.prediction)),
        ),
        _SQUARED_DISTANCES,
        _EXPANDED_SQUARES,
        Mistake(
            "absolute-tolerance",
            "Scatters below 1e-8 are taken for 0, and it returns the best score.",
            "Compare with 0 exactly, or with a share of the points' own spread.",
            _zero_if_small,
            [Trigger.SCALE],
        ),
    ),
    tiers={},
)

CALINSKI_HARABASZ = replace(
    DAVIES_BOULDIN,
    name="calinski_harabasz",
    title="Calinski–Harabasz index",
    aliases=("ch_index", "calinski_harabaz", "calinski_harabasz_index", "calinski_harabasz_score"),
    formula="(between / (k - 1)) / (within / (n - k)), of the sums of squares between and within the clusters",
    tex=r"\frac{\mathrm{between}/(k-1)}{\mathrm{within}/(n-k)}",
    reference=metricref.calinski_harabasz_score,
    textbook=of_points(formulas.calinski_harabasz),
    best=math.inf,
    undefined="with one cluster, or where each cluster's points are all alike",
    lesson="It grows with the number of rows, so it only compares clusterings of the same points.",
    defaults={},
    conventions=(UNPLACED,),
    claims=[
        claims.equal(
            "duplication",
            "Repeating every row changes nothing.",
            (_SQUARE, _SQUARE.take([0, 1, 2, 3] * 2)),
            "The factor n - k grows.",
        ),
        _FEATURE_UNITS,
    ],
    mistakes=(
        Mistake(
            "degrees-left-out",
            "The sums of squares are not divided by their degrees of freedom.",
            "Multiply by (n - k) / (k - 1).",
            _degrees_left_out,
        ),
        _with_step(
            "unweighted-centroids",
            "Each centroid counts once in the sum between the clusters.",
            "Weight it by its cluster's size.",
            weights=lambda rows: 1,
        ),
        _with_step(
            "mean-of-centroids",
            "The centre is the mean of the centroids.",
            "Use the mean of all the points.",
            centre=lambda points, centroids: np.mean(centroids, axis=0),
        ),
        _with_step(
            "distances-not-squared", "The distances are not squared.", "Square them.", square=formulas.euclidean
        ),
        _EXPANDED_SQUARES,
    ),
)

RECORDS = (SILHOUETTE, DAVIES_BOULDIN, CALINSKI_HARABASZ)
