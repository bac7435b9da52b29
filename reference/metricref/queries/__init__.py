"""Metrics of rankings. Each is a mean over the queries, and `sample_weight` has an entry for each query.

`y_true` and `y_pred` hold one query or a list of them. A query is either each item's grade and score, or the relevant
ids and the ranked ids. Ids are text, or else the relevant ones come as a set or as a dictionary of grades.
"""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from . import formulas
from .exactly import score
from .formulas import Rules


def ndcg_score(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    adaptive_k: bool = False,
    gain: str = "linear",
    discount: str = "log2",
    ideal: str = "top k",
    ties: str = "average",
    no_relevant: float | str | None = None,
    drop_repeats: bool = False,
) -> float:
    """DCG, as a share of the DCG of the best ranking of all the judged items."""
    rules = Rules(
        k=k,
        adaptive_k=adaptive_k,
        gain=gain,
        discount=discount,
        ideal=ideal,
        ties=ties,
        no_relevant=no_relevant,
        drop_repeats=drop_repeats,
    )
    return score(formulas.ndcg, y_true, y_pred, sample_weight, rules, ["average"])
