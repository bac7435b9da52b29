"""ranx's `evaluate`, on its own Qrels and Run."""

from __future__ import annotations

import os
from importlib.metadata import version

from ..binding import Binding
from .tables import row

# Compiling takes longer than a call may, and again for each type of input. The same source runs without it.
os.environ.setdefault("NUMBA_DISABLE_JIT", "1")
import ranx  # noqa: F401

SETUP = """\
import os
os.environ.setdefault("NUMBA_DISABLE_JIT", "1")
import ranx
def evaluate(qrels, run, metric, k=None):
    return ranx.evaluate(ranx.Qrels(qrels), ranx.Run(run), metric if k is None else f"{metric}@{k}")
"""
#: Its name for each, and ours.
METRICS = {
    "ndcg": "ndcg",
    "ndcg_burges": "ndcg",
    "dcg": "dcg",
    "dcg_burges": "dcg",
    "mrr": "mrr",
    "map": "map",
    "precision": "precision_at_k",
    "recall": "recall_at_k",
    "hit_rate": "hit_rate",
    "r-precision": "r_precision",
}


def versions() -> dict[str, str]:
    return {"ranx": version("ranx")}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            name,
            ("nested dictionaries",),
            SETUP,
            {} if metric == "r_precision" else {"k": "k"},
            template=f"evaluate({{y_true}}, {{y_pred}}, {name!r}{{keywords}})",
        )
        for name, metric in METRICS.items()
    ]
