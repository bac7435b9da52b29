"""Checks a call, and evaluates its formula on intervals until one float remains."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import ArrayLike, NDArray

from ..errors import InvalidInputError, UndefinedMetricError
from ..exact import Real, rounded
from ..exact.balls import ends, precision
from ..exact.real import Enclosure
from ..inputs import reals, refuse_rows
from .formulas import Formula, Queries, Rules, counted_weights, mean
from .ranks import ORDERS, rank
from .reading import read

#: 2 to a higher power is no float64.
_LARGEST_EXPONENT = 1023
#: Ranks are held in int64.
_LARGEST_K = 2**62
_CHOICES: dict[str, Sequence[Any]] = {
    "no_relevant": (None, 0, 1, "skip"),
    "gain": ("linear", "exponential", "binary"),
    "discount": ("log2", "ln", "original"),
    "ideal": ("top k", "all"),
}


def _each_distinct(function: Any, plain: NDArray[Any]) -> NDArray[Any]:
    distinct, places = np.unique(plain, return_inverse=True)
    values: NDArray[Any] = np.fromiter(map(function, distinct.tolist()), object, len(distinct))[places]
    return values


class _Intervals:
    def array(self, plain: NDArray[Any]) -> NDArray[Any]:
        return _each_distinct(arb, plain.astype(np.int8) if plain.dtype.kind == "b" else plain)

    def log(self, numbers: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.log(numbers))

    def exp2(self, plain: NDArray[Any]) -> NDArray[Any]:
        return _each_distinct(lambda power: arb(2) ** arb(power), plain)

    def bincount(self, query: NDArray[np.int64], terms: NDArray[Any], queries: int) -> NDArray[Any]:
        sums, starts = np.full(queries, arb(0), object), np.flatnonzero(np.diff(query, prepend=-1))
        sums[query[starts]] = np.add.reduceat(terms, starts)
        return sums


def score(
    formula: Formula,
    y_true: Any,
    y_pred: Any,
    sample_weight: ArrayLike | None,
    rules: Rules,
    shared_ties: Sequence[str] = (),
    denominators: Sequence[str] = ("relevant",),
) -> float:
    _check(rules, {**_CHOICES, "ties": (*shared_ties, *ORDERS), "denominator": denominators})
    items = read(y_true, y_pred, rules.drop_repeats)
    if rules.gain == "exponential" and items.grades.max(initial=0) > _LARGEST_EXPONENT:
        raise InvalidInputError(f"y_true has a grade above {_LARGEST_EXPONENT}. Pass gain='linear' for such grades.")
    queries = Queries(_Intervals(), rank(items, rules.ties), rules, _weights(sample_weight, len(items.lengths)))
    require_a_value(queries)

    def enclose(bits: int) -> Enclosure:
        with precision(bits):
            interval = mean(formula, queries)
            # A gain so small that it is not yet told from 0 may stand in a denominator.
            return ends(interval) if interval.is_finite() else enclose(4 * bits)

    return rounded(Real(enclose)) + 0.0


def require_a_value(q: Queries) -> None:
    is_empty = (q.ranking.relevant == 0) & (q.weights > 0)
    if is_empty.any() and q.rules.no_relevant is None:
        advice = "Pass no_relevant= to score such a query 0 or 1, or to 'skip' it."
        raise UndefinedMetricError("nothing relevant", f"Query {is_empty.argmax()} has no relevant item. {advice}")
    if not counted_weights(q).any():
        raise UndefinedMetricError("nothing relevant", "Every query is skipped, since none has a relevant item.")


def _check(rules: Rules, choices: dict[str, Sequence[Any]]) -> None:
    k = rules.k
    if k is not None and (isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= _LARGEST_K):
        raise InvalidInputError(f"k is {k!r}. Give a whole number from 1, or None for the whole ranking.")
    for name, allowed in choices.items():
        if (value := getattr(rules, name)) not in allowed:
            raise InvalidInputError(f"{name} is {value!r}. Use one of: {', '.join(map(repr, allowed))}.")


def _weights(sample_weight: ArrayLike | None, queries: int) -> NDArray[Any]:
    if sample_weight is None:
        return np.ones(queries, np.int64)
    weights = reals("sample_weight", sample_weight)
    if weights.shape != (queries,):
        raise InvalidInputError(f"sample_weight has the shape {weights.shape}. Give one weight for each query.")
    refuse_rows("sample_weight", weights, weights < 0, "Give weights of 0 or more.")
    if not weights.any():
        raise InvalidInputError("Every weight is 0. Give at least one query a weight.")
    return weights
