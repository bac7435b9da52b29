"""trec_eval's measures, through pytrec_eval. It gives each query's value, and the mean is taken here."""

from __future__ import annotations

from importlib.metadata import version

import pytrec_eval  # noqa: F401

from ..binding import Binding
from .tables import row

SETUP = """\
import statistics
import pytrec_eval
def trec_eval(qrels, run, measure, k=None):
    asked = measure if k is None else f"{measure}.{k}"
    by_query = pytrec_eval.RelevanceEvaluator(qrels, {asked}).evaluate(run)
    return statistics.fmean(value for values in by_query.values() for value in values.values())
"""
#: Each measure, its metric, and whether it is cut at a k.
MEASURES = (
    ("ndcg", "ndcg", False),
    ("ndcg_cut", "ndcg", True),
    ("recip_rank", "mrr", False),
    ("map", "map", False),
    ("map_cut", "map", True),
    ("P", "precision_at_k", True),
    ("recall", "recall_at_k", True),
    ("success", "hit_rate", True),
    ("Rprec", "r_precision", False),
)


def versions() -> dict[str, str]:
    return {"pytrec-eval-terrier": version("pytrec-eval-terrier")}


def bindings() -> list[Binding]:
    return [
        row(
            metric,
            measure,
            ("nested dictionaries",),
            SETUP,
            {"k": "k"} if is_cut else {},
            template=f"trec_eval({{y_true}}, {{y_pred}}, {measure!r}{{keywords}})",
        )
        for measure, metric, is_cut in MEASURES
    ]
