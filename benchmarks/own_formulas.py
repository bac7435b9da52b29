"""A user's formula: its exact value beside mpmath, and its check beside that of a built-in metric."""

from collections.abc import Callable, Iterator
from functools import partial

import mpmath
import numpy as np

import metriccheck
from reference import seconds


@metriccheck.metric
def root_error(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return np.sqrt(np.mean((y_true - y_pred) ** 2))


def in_mpmath(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    with mpmath.workdps(40):
        squares = ((mpmath.mpf(y) - p) ** 2 for y, p in zip(y_true.tolist(), y_pred.tolist(), strict=True))
        return float(mpmath.sqrt(mpmath.fsum(squares) / len(y_true)))


def rewrite(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    return np.linalg.norm(y_true - y_pred) / len(y_true) ** 0.5


def row(work: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], target: str) -> dict:
    times = {"ours_seconds": seconds(ours, budget=1.0), "peer_seconds": seconds(theirs, budget=1.0)}
    return {"work": work, "peer": peer, "target": target, **times}


def rows() -> Iterator[dict]:
    for count in (10, 1_000, 100_000):
        data = np.random.default_rng(count).lognormal(3, 1, (2, count))
        ours, theirs = partial(root_error.exact, *data), partial(in_mpmath, *data)
        yield row(f"A formula's .exact, {count:,} rows", ours, "mpmath", theirs, "2x as fast")
    ours, theirs = (partial(metriccheck.check, rewrite, standard) for standard in (root_error, "rmse"))
    yield row("check against a formula", ours, "against the built-in RMSE", theirs, "at most 2x its time")
