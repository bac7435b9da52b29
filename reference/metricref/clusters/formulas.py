"""Each metric of clusterings, written once. The reference evaluates these exactly, and the judge with error bounds."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: The rows of each cluster.
type Members = Sequence[NDArray[Any]]
type Step = Callable[..., Any]

#: The silhouette holds this many differences at a time, and not all n² of them.
_BLOCK = 2**17


# These take the pairs of rows that share a true cluster, a predicted one, or both; and the number of all pairs.


def rand(true: Any, predicted: Any, joint: Any, every: Any) -> Any:
    return (every - (true - joint) - (predicted - joint)) / every


def adjusted_rand(true: Any, predicted: Any, joint: Any, every: Any) -> Any:
    by_chance = true * predicted / every
    return (joint - by_chance) / ((true + predicted) / 2 - by_chance)


def fowlkes_mallows(true: Any, predicted: Any, joint: Any, every: Any) -> Any:
    return joint / np.sqrt(true * predicted)


def entropy(sizes: Any, groups: Any, rows: Any) -> Any:
    """In nats, where groups[i] groups have sizes[i] of the rows each."""
    return np.log(rows) - (groups * sizes * np.log(sizes)).sum() / rows


# These take the entropies of the true labels, of the predicted ones, and of the two together.

NORMALISERS: dict[str, Step] = {
    "arithmetic": lambda true, predicted, joint: (true + predicted) / 2,
    "geometric": lambda true, predicted, joint: np.sqrt(true * predicted),
    "min": lambda true, predicted, joint: np.minimum(true, predicted),
    "max": lambda true, predicted, joint: np.maximum(true, predicted),
    "joint": lambda true, predicted, joint: joint,
}


def mutual_info(true: Any, predicted: Any, joint: Any, base: float | None = None) -> Any:
    nats = true + predicted - joint
    return nats if base is None else nats / np.log(base)


def nmi(true: Any, predicted: Any, joint: Any, average_method: str) -> Any:
    return mutual_info(true, predicted, joint) / NORMALISERS[average_method](true, predicted, joint)


def ami(true: Any, predicted: Any, joint: Any, joint_by_chance: Any, average_method: str) -> Any:
    """A shuffle changes the joint entropy alone, so its mean gives the expected mutual information."""
    by_chance = mutual_info(true, predicted, joint_by_chance)
    largest = NORMALISERS[average_method](true, predicted, joint)
    return (mutual_info(true, predicted, joint) - by_chance) / (largest - by_chance)


def homogeneity(true: Any, predicted: Any, joint: Any) -> Any:
    return mutual_info(true, predicted, joint) / true


def completeness(true: Any, predicted: Any, joint: Any) -> Any:
    return mutual_info(true, predicted, joint) / predicted


def v_measure(true: Any, predicted: Any, joint: Any, beta: Any) -> Any:
    """(1 + β)hc / (βh + c), with the mutual information cancelled, so that it is 0 where h and c are."""
    information = mutual_info(true, predicted, joint)
    return (information + information * beta) / (true + predicted * beta)


# These take a table of points, and the rows of each cluster.


def squared_distance(a: Any, b: Any) -> Any:
    return np.sum((a - b) ** 2, axis=-1)


def euclidean(a: Any, b: Any) -> Any:
    return np.sqrt(squared_distance(a, b))


def other_clusters(count: int) -> NDArray[Any]:
    """Row k lists every cluster but k."""
    return np.nonzero(~np.eye(count, dtype=bool))[1].reshape(count, count - 1)


def _cluster_means(values: Any, members: Members) -> Any:
    return np.concatenate([np.mean(values[rows], axis=0)[None] for rows in members])


def _own_cluster(members: Members) -> NDArray[Any]:
    own = np.empty(sum(map(len, members)), int)
    for cluster, rows in enumerate(members):
        own[rows] = cluster
    return own


def _distance_totals(points: Any, cluster: Any, distance: Step) -> Any:
    """From each point to all the points of one cluster."""
    step = max(1, _BLOCK // cluster.size)
    blocks = (points[start : start + step, None] for start in range(0, len(points), step))
    return np.concatenate([np.sum(distance(block, cluster), axis=1) for block in blocks])


def silhouette(
    points: Any,
    members: Members,
    average: str = "micro",
    singletons: float = 0,
    distance: Step = euclidean,
    neighbours: Step = lambda sizes: sizes - 1,
    nearest: Step = np.min,
    larger: Step = np.maximum,
    divide: Step = np.divide,
) -> Any:
    own, sizes, rows = _own_cluster(members), np.array([len(one) for one in members]), np.arange(len(points))
    totals = np.concatenate([_distance_totals(points, points[one], distance)[None] for one in members])
    others = other_clusters(len(members))[own]
    within = totals[own, rows] / np.maximum(neighbours(sizes[own]), 1)
    between = nearest(totals[others, rows[:, None]] / sizes[others], axis=1)
    scale = larger(within, between)
    widths = np.where(sizes[own] > 1, divide(between - within, np.where(scale == 0, 1, scale)), singletons)
    return np.mean(widths) if average == "micro" else np.mean(_cluster_means(widths, members))


def davies_bouldin(
    points: Any,
    members: Members,
    scatter: str = "mean",
    distance: Step = euclidean,
    worst: Step = np.max,
    divide: Step = np.divide,
) -> Any:
    centroids, others = _cluster_means(points, members), other_clusters(len(members))
    radii = distance(points, centroids[_own_cluster(members)])
    scatters = _cluster_means(radii, members) if scatter == "mean" else np.sqrt(_cluster_means(radii**2, members))
    similarities = divide(scatters[:, None] + scatters[others], distance(centroids[:, None], centroids[others]))
    return np.mean(worst(similarities, axis=1))


def calinski_harabasz(
    points: Any,
    members: Members,
    square: Step = squared_distance,
    centre: Step = lambda points, centroids: np.mean(points, axis=0),
    weights: Step = len,
    divide: Step = np.divide,
) -> Any:
    centroids = _cluster_means(points, members)
    between = np.sum(square(centroids, centre(points, centroids)) * np.array([weights(one) for one in members]))
    within = np.sum(square(points, centroids[_own_cluster(members)]))
    return divide(between / (len(members) - 1), within / (len(points) - len(members)))
