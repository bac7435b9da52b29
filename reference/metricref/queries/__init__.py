"""Metrics of rankings. Each is a mean over the queries, and `sample_weight` has an entry for each query.

`y_true` and `y_pred` hold one query or a list of them. A query is either each item's grade and score, or the relevant
ids and the ranked ids. Ids are text, or else the relevant ones come as a set or as a dictionary of grades.
"""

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


def dcg_score(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    gain: str = "linear",
    discount: str = "log2",
    ties: str = "average",
    no_relevant: float | str | None = 0,
    drop_repeats: bool = False,
) -> float:
    """The sum of the top k grades, each divided by log2(rank + 1)."""
    rules = Rules(k=k, gain=gain, discount=discount, ties=ties, no_relevant=no_relevant, drop_repeats=drop_repeats)
    return score(formulas.dcg, y_true, y_pred, sample_weight, rules, ["average"])


def mean_reciprocal_rank(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    ties: str = "first",
    no_relevant: float | str | None = 0,
    drop_repeats: bool = False,
) -> float:
    """1 / the rank of the first relevant item, or 0 if none is among the top k."""
    rules = Rules(k=k, ties=ties, no_relevant=no_relevant, drop_repeats=drop_repeats)
    return score(formulas.reciprocal_rank, y_true, y_pred, sample_weight, rules)


def mean_average_precision(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    adaptive_k: bool = False,
    denominator: str = "relevant",
    ties: str = "first",
    no_relevant: float | str | None = None,
    drop_repeats: bool = False,
) -> float:
    """The precision at each relevant item among the top k, summed and divided by the number of relevant items."""
    rules = Rules(
        k=k,
        adaptive_k=adaptive_k,
        denominator=denominator,
        ties=ties,
        no_relevant=no_relevant,
        drop_repeats=drop_repeats,
    )
    return score(
        formulas.average_precision, y_true, y_pred, sample_weight, rules, ["together"], ["relevant", "capped", "hits"]
    )


def precision_at_k(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    adaptive_k: bool = False,
    denominator: str = "k",
    ties: str = "average",
    no_relevant: float | str | None = 0,
    drop_repeats: bool = False,
) -> float:
    """The relevant items among the top k, divided by k even if the ranking is shorter."""
    rules = Rules(
        k=k,
        adaptive_k=adaptive_k,
        denominator=denominator,
        ties=ties,
        no_relevant=no_relevant,
        drop_repeats=drop_repeats,
    )
    return score(formulas.precision, y_true, y_pred, sample_weight, rules, ["average"], ["k", "capped"])


def recall_at_k(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    denominator: str = "relevant",
    ties: str = "average",
    no_relevant: float | str | None = None,
    drop_repeats: bool = False,
) -> float:
    """The share of the relevant items that are among the top k."""
    rules = Rules(k=k, denominator=denominator, ties=ties, no_relevant=no_relevant, drop_repeats=drop_repeats)
    return score(formulas.recall, y_true, y_pred, sample_weight, rules, ["average"], ["relevant", "capped", "pooled"])


def hit_rate(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    k: int | None = None,
    ties: str = "first",
    no_relevant: float | str | None = 0,
    drop_repeats: bool = False,
) -> float:
    """The share of the queries that have a relevant item among the top k."""
    rules = Rules(k=k, ties=ties, no_relevant=no_relevant, drop_repeats=drop_repeats)
    return score(formulas.hit_rate, y_true, y_pred, sample_weight, rules)


def r_precision(
    y_true: Any,
    y_pred: Any,
    *,
    sample_weight: ArrayLike | None = None,
    ties: str = "average",
    no_relevant: float | str | None = None,
    drop_repeats: bool = False,
) -> float:
    """The precision among the top R items, where R items are relevant."""
    rules = Rules(ties=ties, no_relevant=no_relevant, drop_repeats=drop_repeats)
    return score(formulas.r_precision, y_true, y_pred, sample_weight, rules, ["average"])
