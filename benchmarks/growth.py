"""Ten times the classes and outputs, each beside the usual size."""

from collections.abc import Iterator
from functools import partial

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
