"""torchmetrics' metrics of rankings. A function takes one query, and a class many."""

from __future__ import annotations

import inspect

from torchmetrics import functional, retrieval

from ..binding import Binding
from ..signatures import bind
from .tables import row

#: The metric, its function and its class.
RETRIEVAL = (
    ("ndcg", "retrieval_normalized_dcg", "RetrievalNormalizedDCG"),
    ("mrr", "retrieval_reciprocal_rank", "RetrievalMRR"),
    ("map", "retrieval_average_precision", "RetrievalMAP"),
    ("precision_at_k", "retrieval_precision", "RetrievalPrecision"),
    ("recall_at_k", "retrieval_recall", "RetrievalRecall"),
    ("hit_rate", "retrieval_hit_rate", "RetrievalHitRate"),
    ("r_precision", "retrieval_r_precision", "RetrievalRPrecision"),
)
#: A class takes all the items end to end, with the number of each one's query. Every batch brings new queries.
END_TO_END = """\
import itertools
import torch
query_numbers = itertools.count()
def end_to_end(scores, grades):
    indexes = [torch.full((len(query),), next(query_numbers)) for query in scores]
    return [torch.cat([torch.as_tensor(query) for query in part]) for part in (scores, grades, indexes)]
"""


def _function(metric: str, name: str) -> Binding:
    binding = bind(getattr(functional, name), name, f"import torch\nfrom torchmetrics.functional import {name}", metric)
    binding.tasks, binding.namespace, binding.wrap = ["one query"], None, "torch.from_numpy({})"
    return binding


def _class(metric: str, name: str) -> Binding:
    parameters = inspect.signature(getattr(retrieval, name).__init__).parameters
    batch = "(*end_to_end({y_pred}, {y_true}))"
    stream = {
        "new": f"{name}({{keywords}})",
        "update": "{metric}.update" + batch,
        "forward": "{metric}" + batch,
        "compute": "{metric}.compute()",
        "reset": "{metric}.reset()",
    }
    cutoff = next((keyword for keyword in ("top_k", "k") if keyword in parameters), None)
    options = {"k": cutoff} if cutoff else {}
    setup = f"{END_TO_END}from torchmetrics.retrieval import {name}"
    return row(metric, name, ("queries",), setup, options, stream=stream)


def bindings() -> list[Binding]:
    return [one for metric, function, kind in RETRIEVAL for one in (_function(metric, function), _class(metric, kind))]
