"""Ten times the rows, classes, outputs and functions, each beside the usual size."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import commands
import numpy as np

import metricref
from reference import Row, row

TARGET = "about 10x its time, or less"


def _classes(count: int) -> partial:
    random = np.random.default_rng(0)
    return partial(metricref.f1_score, *random.integers(0, count, (2, 20 * count)), average="macro")


def _outputs(count: int) -> partial:
    return partial(metricref.r2_score, *np.random.default_rng(0).normal(size=(2, 1000, count)))


def _tables(count: int) -> partial:
    random = np.random.default_rng(0)
    scores = random.dirichlet(np.ones(count), 10_000)
    return partial(metricref.roc_auc_score, np.arange(10_000) % count, scores, multi_class="ovr")


def rows() -> Iterator[Row]:
    yield row("macro F1, 10,000 classes", "itself on 1,000", _classes(10_000), _classes(1000), TARGET, memory=True)
    yield row("R², 1,000 outputs", "itself on 100", _outputs(1000), _outputs(100), TARGET, memory=True)
    yield row("ROC AUC, 100 classes", "itself on 10", _tables(100), _tables(10), TARGET, memory=True)
    with tempfile.TemporaryDirectory() as folder:
        for count in (5, 50):
            functions = (f"def mae_v{n}(y, p):\n    return abs(y - p).mean()\n" for n in range(count))
            Path(folder, f"m{count}.py").write_text("".join(functions))
        few, many = (commands.run([*commands.METRICCHECK, "check", f"m{n}.py"], folder, 1) for n in (5, 50))
        yield commands.row("check of 50 functions", "itself on 5", many, few[0], TARGET) | {"peer_peak_mb": few[1]}
