"""Times the exact correlations beside SciPy's, in one run, and compares their values."""

import math
import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import metricref

PAIRS = {
    "pearson": (metricref.pearson_correlation, stats.pearsonr),
    "spearman": (metricref.spearman_correlation, stats.spearmanr),
    "kendall": (metricref.kendall_tau, stats.kendalltau),
}
#: SciPy has no function for these, so only their growth is shown.
ALONE = {"concordance": metricref.concordance_correlation, "c_index": metricref.concordance_index}
COMPARED_ROWS, LONGEST = (1_000, 100_000), 1_000_000


def columns(rows: int, tied: bool = False) -> tuple[Any, Any]:
    """They correlate at about 0.7. Tied ones are rounded to a tenth of the targets' standard deviation."""
    y, noise = np.random.default_rng(rows).normal(size=(2, rows))
    return (y.round(1), (y + noise).round(1)) if tied else (y, y + noise)


def seconds(function: Callable[..., Any], y: Any, p: Any) -> float:
    """The least CPU time of one call, in seven rounds."""
    calls = max(1, 100_000 // len(y))
    return min(timeit.repeat(partial(function, y, p), timer=time.process_time, repeat=7, number=calls)) / calls


def compare() -> None:
    for tied in (False, True):
        ratios = []
        for name, (ours, theirs) in PAIRS.items():
            for rows in COMPARED_ROWS:
                y, p = columns(rows, tied)
                our_time, their_time = seconds(ours, y, p), seconds(theirs, y, p)
                ratios.append(their_time / our_time)
                print(
                    f"{name:9}{rows:8,} rows: metricref {our_time * 1e3:6.2f} ms, SciPy {their_time * 1e3:6.2f} ms, "
                    f"{ratios[-1]:.2f}x; the values differ by {abs(ours(y, p) - theirs(y, p)[0]):.0e}"
                )
        print(f"Geometric mean, {'with' if tied else 'without'} ties: {statistics.geometric_mean(ratios):.2f}x\n")


def growth() -> None:
    shorter = COMPARED_ROWS[-1]
    print(f"Exponent of growth from {shorter:,} to {LONGEST:,} rows. That of n·log(n) is 1.08.")
    for name, function in ({name: pair[0] for name, pair in PAIRS.items()} | ALONE).items():
        before, after = (seconds(function, *columns(rows)) for rows in (shorter, LONGEST))
        print(f"{name:12}{math.log(after / before, LONGEST / shorter):.2f}")


if __name__ == "__main__":
    # Until it has freed a large block, the allocator makes whichever function runs first pay for fresh pages.
    columns(LONGEST)
    compare()
    growth()
