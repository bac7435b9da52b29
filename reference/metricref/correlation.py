"""How closely two columns go together: in their values, in their ranks, or in the order of each pair of rows."""

from operator import truediv
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import definitions, inputs
from .concordant import Ordering, count_comparable, count_pairs
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Exact, Vector, rational, rounded, sqrt
from .outputs import Output, Rows, refusing_zero, single

_UNLESS_CONSTANT = refusing_zero("constant column", "y_true or y_pred has one value, so nothing correlates with it.")


def pearson_correlation(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """covariance(y, p) / (std(y)·std(p))"""
    return rounded(exact_pearson(single(y_true, y_pred, sample_weight)))


def spearman_correlation(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Pearson's correlation of the ranks. Tied rows share their mean rank."""
    o = single(y_true, y_pred, None)
    y_ranks, p_ranks = (Ordering.of(column).doubled_ranks() for column in (o.targets, o.predictions))
    return rounded(exact_pearson(Output(y_ranks, p_ranks, None)))


def kendall_tau(y_true: ArrayLike, y_pred: ArrayLike, *, variant: str = "b") -> float:
    """Concordant less discordant pairs of rows, as a share. The variants "a", "b" and "c" differ only on ties."""
    inputs.choice("variant", variant, "a", "b", "c")
    o = single(y_true, y_pred, None)
    pairs = count_pairs(o.targets, o.predictions)
    y_pairs, p_pairs = pairs.counted(variant)
    return rounded(definitions.kendall(pairs.concordant, pairs.discordant, y_pairs, p_pairs, _UNLESS_CONSTANT, sqrt))


def concordance_correlation(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, ddof: int = 0
) -> float:
    """Lin's 2·covariance(y, p) / (variance(y) + variance(p) + mean(y - p)²). `ddof=1` divides the moments by n - 1."""
    inputs.choice("ddof", ddof, 0, 1)
    o = single(y_true, y_pred, sample_weight)
    if (rows := o.weight) <= ddof:
        raise UndefinedMetricError("too few rows", "with ddof=1, the rows or their weights must add up to more than 1.")
    divide = refusing_zero("one value", "y_true and y_pred hold one and the same value, so nothing varies.")
    return rounded(definitions.concordance(o.y, o.p, o, rows / (rows - int(ddof)), _covariance, divide))


def concordance_index(
    y_true: ArrayLike, y_pred: ArrayLike, *, event: ArrayLike | None = None, higher: str = "longer"
) -> float:
    """Harrell's C: the share of comparable pairs of rows that the predictions put in order. A tie counts half.

    `y_true` holds the times, and `event` is 0 where one is censored. A higher prediction means "longer" or "riskier".
    """
    inputs.choice("higher", higher, "longer", "riskier")
    o = single(y_true, y_pred, None)
    concordant, tied, total = count_comparable(o.targets, o.predictions, _events(event, o.count))
    if not total:
        raise UndefinedMetricError("no comparable pairs", "no row has an event that comes before another row's time.")
    in_order = concordant if higher == "longer" else total - tied - concordant
    return rounded(definitions.c_index(in_order, rational(tied), total, truediv))


def exact_pearson(o: Output) -> Exact:
    return definitions.pearson(o.y, o.p, o, _covariance, _UNLESS_CONSTANT, sqrt)


def _covariance(y: Vector, p: Vector, w: Rows) -> Exact:
    return w.covariance(y, p)


def _events(event: ArrayLike | None, rows: int) -> NDArray[Any]:
    if event is None:
        return np.ones(rows, bool)
    given = inputs.reals("event", event)
    inputs.same_length("event", given, rows)
    if given.size > rows:
        raise InvalidInputError(f"event has shape {given.shape}. Give it one value for each row.")
    inputs.refuse_rows("event", given, (given != 0) & (given != 1), "Give 1 for an event and 0 for a censored time.")
    return np.asarray(given == 1).ravel()
