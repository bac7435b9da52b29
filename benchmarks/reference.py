"""Times metricref beside its peers: scikit-learn, `fractions` and mpmath. Run it on a quiet machine."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import mpmath
import numpy as np
import sklearn.metrics

import metricref

Row = dict[str, Any]

SUMS = ["mean_squared_error", "mean_absolute_error", "r2_score"]
COUNTS = [
    *("accuracy_score", "balanced_accuracy_score", "precision_score", "recall_score", "f1_score", "fbeta_score"),
    *("jaccard_score", "matthews_corrcoef", "cohen_kappa_score", "hamming_loss"),
]
RANKS = ["roc_auc_score", "average_precision_score"]
OPTIONS: dict[str, dict[str, Any]] = {
    "fbeta_score": {"beta": 2},
    "mean_tweedie_deviance": {"power": 1.5},
    "d2_tweedie_score": {"power": 1.5},
}
ROW_TERMS: dict[str, Callable[[Any, Any], Any]] = {
    "mean_absolute_percentage_error": lambda y, p: abs((y - p) / y),
    "symmetric_mean_absolute_percentage_error": lambda y, p: 2 * abs(y - p) / (abs(y) + abs(p)),
    "root_mean_squared_percentage_error": lambda y, p: ((y - p) / y) ** 2,
    "mean_squared_log_error": lambda y, p: mpmath.log((1 + y) / (1 + p)) ** 2,
    "mean_poisson_deviance": lambda y, p: 2 * (y * mpmath.log(y / p) - y + p),
    "mean_gamma_deviance": lambda y, p: 2 * (y / p - mpmath.log(y / p) - 1),
    "mean_tweedie_deviance": lambda y, p: 4 * (y / (root := mpmath.sqrt(p)) + root - 2 * mpmath.sqrt(y)),
    "log_loss": lambda y, p: -mpmath.log(p if y else 1 - p),
}


def data(name: str, count: int) -> tuple[Any, Any]:
    random = np.random.default_rng(count)
    if name == "top_k_accuracy_score":
        return random.permutation(count) % 5, random.dirichlet(np.ones(5), count)
    if name in COUNTS:
        return random.permutation(count) % 2, random.permutation(count) % 2
    if name in (*RANKS, "log_loss", "brier_score_loss", "hinge_loss"):
        return random.permutation(count) % 2, random.random(count)
    y = random.lognormal(3, 1, count)
    return y, y * random.lognormal(0, 0.2, count)


def call(library: Any, name: str, arrays: tuple[Any, Any], **keywords: Any) -> Callable[[], Any]:
    return partial(getattr(library, name), *arrays, **OPTIONS.get(name, {}), **keywords)


def seconds(work: Callable[[], Any], budget: float = 0.1) -> float:
    """The least CPU time of one call, among as many as fit the budget."""
    times: list[float] = []
    while sum(times) < budget or (len(times) < 3 and sum(times) < 5 * budget):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_mb(work: Callable[[], Any]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(work: str, peer: str, ours: Any, theirs: Any, target: str, memory: bool = False) -> Row:
    return {
        "work": work,
        "peer": peer,
        "ours_seconds": seconds(ours),
        "peer_seconds": seconds(theirs),
        "peak_mb": peak_mb(ours) if memory else None,
        "target": target,
    }


def beside_sklearn(name: str, count: int, target: str, weighted: bool = False) -> Row:
    arrays = data(name, count)
    keywords = {"sample_weight": np.random.default_rng(0).random(count)} if weighted else {}
    ours, theirs = (call(library, name, arrays, **keywords) for library in (metricref, sklearn.metrics))
    work = f"{name}, {count:,} {'weighted ' * weighted}rows"
    return row(work, "scikit-learn", ours, theirs, target, memory=count > 1000 and not weighted)


def with_fractions(name: str, y_true: Any, y_pred: Any) -> float:
    y, p = (list(map(Fraction, values.tolist())) for values in (y_true, y_pred))
    loss = sum(abs(a - b) if name == "mean_absolute_error" else (a - b) ** 2 for a, b in zip(y, p, strict=True))
    return float(1 - loss / (sum(a * a for a in y) - sum(y) ** 2 / len(y)) if name == "r2_score" else loss / len(y))


def with_mpmath(name: str, y_true: Any, y_pred: Any) -> float:
    with mpmath.workdps(40):
        y, p = (map(mpmath.mpf, values.tolist()) for values in (y_true, y_pred))
        return float(mpmath.fsum(map(ROW_TERMS[name], y, p, strict=True)) / len(y_true))


def rows() -> Iterator[Row]:
    shared = [name for name in metricref.__all__ if name.islower() and hasattr(sklearn.metrics, name)]
    for count in (10, 100, 1000):
        for name in shared:
            yield beside_sklearn(name, count, "2x as fast")
    for name in COUNTS + RANKS:
        yield beside_sklearn(name, 10**6, "2x as fast")
    for name in ("f1_score", *RANKS):
        yield beside_sklearn(name, 10**6, "2x as fast", weighted=True)
    for name in SUMS:
        arrays = data(name, 10**5)
        ours, theirs = call(metricref, name, arrays), partial(with_fractions, name, *arrays)
        yield row(f"{name}, 100,000 rows", "fractions", ours, theirs, "500x as fast")
        yield beside_sklearn(name, 10**7, "at most 3x its time, and 64 MB")
    for name in ROW_TERMS:
        arrays = data(name, 10**5)
        ours, theirs = call(metricref, name, arrays), partial(with_mpmath, name, *arrays)
        yield row(f"{name}, 100,000 rows", "mpmath at 40 digits", ours, theirs, "20x as fast")
        longer = call(metricref, name, data(name, 10**6))
        yield row(f"{name}, 1,000,000 rows", "itself on 100,000", longer, ours, "about 10x its time", memory=True)
    for name in (*SUMS, "mean_absolute_percentage_error", "mean_poisson_deviance"):
        y, p = data(name, 10**5)
        scales = 10.0 ** np.random.default_rng(0).integers(-300, 300, len(y))
        wide, narrow = call(metricref, name, (y * scales, p * scales)), call(metricref, name, (y, p))
        work = f"{name}, 100,000 rows from 1e-300 to 1e300"
        yield row(work, "itself on ordinary data", wide, narrow, "bounded time and memory", memory=True)


if __name__ == "__main__":
    for r in rows():
        memory = "" if r["peak_mb"] is None else f", {r['peak_mb']:.0f} MB"
        print(
            f"{r['work']:<68} {r['ours_seconds'] * 1e3:9.3f} ms {r['peer_seconds'] / r['ours_seconds']:8.2f}x "
            f"as fast as {r['peer']}{memory} (target: {r['target']})",
            flush=True,
        )
