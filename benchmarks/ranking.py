"""Times the exact metrics of rankings beside scikit-learn's, and compares their values."""

import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sklearn.metrics

import metricref

#: Ours, scikit-learn's, and the number of grades. Its label ranking average precision is MAP with ties together.
PAIRS = {
    "ndcg": (metricref.ndcg_score, sklearn.metrics.ndcg_score, 4),
    "ndcg, k=10": (partial(metricref.ndcg_score, k=10), partial(sklearn.metrics.ndcg_score, k=10), 4),
    "dcg": (metricref.dcg_score, sklearn.metrics.dcg_score, 4),
    "map": (
        partial(metricref.mean_average_precision, ties="together"),
        sklearn.metrics.label_ranking_average_precision_score,
        2,
    ),
}
ROWS = (1_000, 100_000)
#: How many of the rows make one query. None puts them all in one.
QUERY_LENGTHS = (10, 100, None)


def queries(rows: int, length: int | None, grades: int) -> tuple[Any, Any]:
    """The first item of each query is relevant, and a fifth of the others."""
    random, shape = np.random.default_rng(rows), (-1, length or rows)
    truth = (random.integers(1, grades, rows) * (random.random(rows) < 0.2)).reshape(shape)
    truth[:, 0] = 1
    return truth, random.normal(truth, 2)


def seconds(function: Callable[..., Any], *arguments: Any) -> float:
    """The least CPU time of five calls."""
    return min(timeit.repeat(lambda: function(*arguments), timer=time.process_time, number=1, repeat=5))


if __name__ == "__main__":
    for rows in ROWS:
        ratios = []
        for length in QUERY_LENGTHS:
            for name, (ours, theirs, grades) in PAIRS.items():
                table = queries(rows, length, grades)
                our_time, their_time = seconds(ours, *table), seconds(theirs, *table)
                ratios.append(their_time / our_time)
                print(
                    f"{name:10} {len(table[0]):6,} × {length or rows:<7,} metricref {our_time * 1e3:7.2f} ms, "
                    f"scikit-learn {their_time * 1e3:7.2f} ms, {ratios[-1]:5.2f}x; "
                    f"the values differ by {abs(ours(*table) / theirs(*table) - 1):.0e}"
                )
        print(f"{rows:,} rows: {statistics.geometric_mean(ratios):.2f}x as fast, in geometric mean")
