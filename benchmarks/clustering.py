"""Times the exact metrics of clusterings beside scikit-learn's, and compares their values."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import sklearn.metrics

import metricref

OF_LABELS = (
    *("rand_score", "adjusted_rand_score", "fowlkes_mallows_score", "mutual_info_score"),
    *("normalized_mutual_info_score", "adjusted_mutual_info_score"),
    *("homogeneity_score", "completeness_score", "v_measure_score"),
)
OF_POINTS = ("davies_bouldin_score", "calinski_harabasz_score", "silhouette_score")
CLUSTERS, FEATURES = 10, 4
#: The silhouette needs every pair of rows.
MOST_SILHOUETTE_ROWS = 1000
#: A function is called again and again until it has had this much CPU time.
SECONDS = 0.3


def clustered(rows: int) -> tuple[Any, Any, Any]:
    """Points, their true clusters, and a prediction in which three rows in ten are assigned at random."""
    random = np.random.default_rng(rows)
    truth = random.integers(CLUSTERS, size=rows)
    prediction = np.where(random.random(rows) < 0.3, random.integers(CLUSTERS, size=rows), truth)
    return random.normal(0, 3, (CLUSTERS, FEATURES))[truth] + random.normal(size=(rows, FEATURES)), truth, prediction


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, float]:
    """The value, and the least CPU time of a call."""
    seconds: list[float] = []
    while sum(seconds) < SECONDS:
        started = time.process_time()
        value = function(*arguments)
        seconds.append(time.process_time() - started)
    return value, min(seconds)


def speed_up(name: str, *arguments: Any) -> float:
    (ours, our_time), (theirs, their_time) = (
        timed(getattr(module, name), *arguments) for module in (metricref, sklearn.metrics)
    )
    print(
        f"{name:29} {len(arguments[0]):>7,} rows: metricref {our_time * 1e3:8.2f} ms, "
        f"scikit-learn {their_time * 1e3:7.2f} ms, {their_time / our_time:.3g}x, apart by {abs(ours - theirs):.0e}"
    )
    return their_time / our_time


if __name__ == "__main__":
    for rows in (1000, 100_000):
        points, truth, prediction = clustered(rows)
        ratios = [speed_up(name, truth, prediction) for name in OF_LABELS]
        print(f"Geometric mean of the metrics of labels: {statistics.geometric_mean(ratios):.1f}x")
        for name in OF_POINTS:
            if name != "silhouette_score" or rows <= MOST_SILHOUETTE_ROWS:
                speed_up(name, points, prediction)
