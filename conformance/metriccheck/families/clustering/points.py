"""Points with their clusters: their scenarios, and the shapes in which functions take them."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from metricref.clusters.formulas import euclidean

from ...core.case import Case, Reduction
from ...core.encoding import Array
from ...core.metric import Task
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger, always, never
from ..common.changes import with_cell
from ..common.order import in_the_other_order
from ..common.scenarios import in_runs, invalid_scenario
from . import shared
from .family import POINTS
from .shared import changed, held, numbered, of_lengths, typed

#: Plain coordinates are multiples of this, so that their squares are exact.
_GRID = 1 / 64
#: A plain point is this far from its centroid at least, so that no way of finding that distance loses many digits.
_CLEARANCE = 0.75
#: The distances between this many points take about a second in extended precision.
_MOST_PAIRED_ROWS = 2000


def _drawn(random: Random, rows: int, clusters: int, features: int) -> Case:
    """Clusters of uneven sizes and spreads, which overlap a little. Given the rows, none is a singleton."""
    labels = random.choice(clusters, rows, p=random.dirichlet(np.full(clusters, 3.0)))
    labels[: 2 * clusters] = np.repeat(np.arange(clusters), 2)[:rows]
    centres, spreads = random.normal(0, 2, (clusters, features)), random.uniform(1, 2, (clusters, 1))
    points = centres[labels] + spreads[labels] * random.normal(size=(rows, features))
    return Case(np.round(points / _GRID) * _GRID, labels).take(random.permutation(rows))


def sample(random: Random, rows: int) -> Case:
    return _drawn(random, rows, 3 if rows <= 12 else int(random.integers(3, 5)), int(random.integers(2, 4)))


def _is_well_spread(case: Case) -> bool:
    centroids = np.array([case.truth[case.prediction == label].mean(axis=0) for label in np.unique(case.prediction)])
    gaps = [euclidean(*pair) for pair in itertools.combinations(centroids, 2)]
    return bool(min(*gaps, *euclidean(case.truth, centroids[case.prediction])) >= _CLEARANCE)


def _probes(random: Random) -> Iterator[Case]:
    for rows in (11, 13, 7, 14, 10, 11, 13, 8):
        yield next(filter(_is_well_spread, (sample(random, rows) for _ in itertools.count())))


def _shapes(random: Random) -> Iterator[Case]:
    """Two clusters, one feature, and more features than rows."""
    shapes = (4, 2, 2), (7, 2, 3), (9, 2, 2), (8, 2, 1), (9, 3, 1), (11, 4, 1), (7, 3, 9), (8, 2, 8)
    return (_drawn(random, *shape) for shape in shapes)


def _moved(change: Callable[[Array], Array]) -> shared.Change:
    return lambda case: case.but(truth=change(case.truth))


def _with_labels(case: Case, change: Callable[[Array], Array]) -> Case:
    return case.but(prediction=change(case.prediction))


def _off_the_grid(offset: float, points: Array) -> Array:
    return np.asarray(points / 3 + offset)


def _in_tenths(dtype: str, case: Case) -> Case:
    return case.but(truth=np.round((case.truth - case.truth.min()) * 10).clip(max=255).astype(dtype))


def _singleton(case: Case) -> Case:
    return Case(np.r_[case.truth, [case.truth[0] + 3]], np.r_[case.prediction, case.prediction.max() + 1])


def _repeated(case: Case) -> Case:
    return case.take([*range(case.rows), 0, 1, 1])


def _no_scatter(case: Case) -> Case:
    return case.but(truth=case.prediction[:, None] ** [1.0, 2.0])


def _one_centroid(case: Case) -> Case:
    points = case.truth[:4]
    return Case(np.r_[points, -points], np.array([0, 0, 1, 1] * 2))


def _one_cluster(case: Case) -> Case:
    return case.but(prediction=0 * case.prediction)


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    """Each row gives two points of one cluster, so that none is a singleton."""
    first, second, cluster = np.array([(0, 0, 0), (512, 256, 1), *rows[:5]]).T
    points = np.c_[first, second] * _GRID
    return Case(np.r_[points, points + np.array([1, 2])], numbered(np.tile(cluster % 3, 2)))


def _tier(case: Case) -> Tier:
    """Functions differ on singletons, and on clusters that share all their points or their centroid."""
    if shared.skips_a_number(case.prediction):
        return Tier.UNUSUAL
    whole, clusters = case.expanded(), np.unique(case.prediction)
    groups = [whole.truth[whole.prediction.ravel() == cluster] for cluster in clusters]
    centroids = {tuple(group.mean(axis=0).flat) for group in groups}
    is_plain = len(centroids) == len(clusters) > 1 and all((group != group[0]).any() for group in groups)
    return Tier.ORDINARY if is_plain else Tier.EDGE


def _as_distances(case: Case) -> Case | None:
    is_plain = case.truth.dtype == np.float64 and case.repeats is None and not case.stream
    return case.but(truth=euclidean(case.truth[:, None], case.truth)) if is_plain else None


def _as_swapped_distances(case: Case) -> Case | None:
    return (distances := _as_distances(case)) and in_the_other_order(distances)


#: A parameter called `labels` or `y` is bound to the truth, and one called `y_pred` or `clusters` to the prediction.
_LAYOUTS = (
    Layout("points and labels", in_the_other_order),
    Layout("points and predicted labels", lambda case: case, outranks_a_wrong_value=True),
    Layout("distances and labels", _as_swapped_distances, outranks_a_wrong_value=True),
    Layout("distances and predicted labels", _as_distances, outranks_a_wrong_value=True),
    Layout(
        "one value per point",
        lambda case: in_the_other_order(case).but(reduction=Reduction.MEAN_OF_ROWS),
        reads_lists=True,
    ),
)

_ORDINARY = "on ordinary input"
SINGLETONS = Scenario("singletons", Trigger.DEGENERATE, "with a singleton", changed(sample, *[_singleton] * 4))
MANY_ROWS = Scenario(
    "many-rows",
    Trigger.SIZE,
    "on long input",
    lambda random: (in_runs(sample, random, rows) for rows in (1025, 4097, 10_001)),
    grows=True,
)
_SCENARIOS = (
    Scenario("agreement", Trigger.ORDINARY, _ORDINARY, _probes, plain=True),
    Scenario("ordinary", Trigger.ORDINARY, _ORDINARY, of_lengths(sample, *range(6, 18)), plain=True),
    Scenario("other-shapes", Trigger.ORDINARY, "with two clusters, or one feature, or many", _shapes),
    Scenario(
        "poor-clusters",
        Trigger.ORDINARY,
        "when the clusters are poor",
        changed(sample, *[partial(_with_labels, change=np.sort)] * 3),
    ),
    Scenario("repeated-points", Trigger.TIES, "when points repeat", changed(sample, *[_repeated] * 4)),
    Scenario(
        "far-points",
        Trigger.OFFSET,
        "when the points are far from the origin",
        changed(sample, *(_moved(partial(_off_the_grid, 10.0**power)) for power in (3, 4, 5, 5, 6, 6, 7, 8, 9))),
        cancels=True,
    ),
    Scenario(
        "point-units",
        Trigger.SCALE,
        "in small or large units",
        changed(sample, *(_moved(partial(np.multiply, 2.0**power)) for power in (-29, -29, -29, -20, -10, 10, 29))),
    ),
    SINGLETONS,
    Scenario(
        "bare",
        Trigger.DEGENERATE,
        "with one cluster, one centroid or no scatter",
        changed(sample, *[_no_scatter, _one_centroid, _one_cluster] * 2),
        realistic=never,
    ),
    Scenario(
        "many-points",
        Trigger.SIZE,
        "with many points and clusters",
        lambda random: (_drawn(random, rows, clusters, 2) for rows, clusters in ((33, 5), (65, 12), (257, 20))),
        grows=True,
    ),
    MANY_ROWS,
    *shared.other_names(sample, _with_labels),
    Scenario(
        "point-dtypes",
        Trigger.DTYPE,
        "when the points are not float64",
        changed(sample, *[partial(_in_tenths, dtype) for dtype in ("int64", "uint8") * 2], typed("float32", "int32")),
        Tier.UNUSUAL,
    ),
    Scenario(
        "containers",
        Trigger.CONTAINER,
        "on lists or pandas objects",
        changed(sample, held("list", "list"), held("array", "list"), held("frame", "reversed_series")),
        Tier.UNUSUAL,
    ),
    invalid_scenario(
        sample,
        "unequal-lengths",
        "when the arguments differ in length",
        lambda case: case.but(prediction=case.prediction[:-1]),
    ),
    replace(
        invalid_scenario(sample, "nan", "when a coordinate is NaN", _moved(partial(with_cell, value=np.nan))),
        realistic=always,
        documented_by=r"\bnan|\bna\b|missing|null|dropna",
    ),
)


def _is_points(case: Case) -> bool:
    return case.truth.ndim == 2 and case.prediction.ndim == 1


CLUSTERED = Domain(
    POINTS,
    "points",
    sample,
    _SCENARIOS,
    _from_integers,
    _is_points,
    _tier,
    layouts=_LAYOUTS,
    understood_by=shared.ignores_cluster_numbers,
)
TASK = Task(CLUSTERED, offered=lambda case: {"n_clusters": len(np.unique(case.prediction))})
#: For a metric of all pairs of points.
PAIRWISE_TASK = replace(
    TASK, domain=replace(CLUSTERED, admits=lambda case: _is_points(case) and case.rows <= _MOST_PAIRED_ROWS)
)
