"""NumPy's functions, each written once in terms of a few operations that every arithmetic has.

Each takes `lift`, which brings an operand into the arithmetic in use, and then the arguments that NumPy's takes.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from .values import VOCABULARY, UnsupportedError, Values

type Lift = Callable[[Any], Values]


def stands_for(*functions: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    return lambda meaning: VOCABULARY.update(dict.fromkeys(functions, meaning))


def reduction(*functions: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    """For a meaning that takes an axis. It gains NumPy's `keepdims`, and a `dtype` that asks for float64."""

    def register(meaning: Callable[..., Any]) -> None:
        def reduced(
            lift: Lift, a: Any, axis: int | None = None, *, dtype: Any = float, keepdims: bool = False, **more: Any
        ) -> Any:
            result = meaning(lift, lift(a).astype(dtype), axis, **more)
            kept = tuple(range(lift(a).ndim)) if axis is None else axis
            return result.moved(lambda items: np.expand_dims(items, kept)) if keepdims else result

        stands_for(*functions)(reduced)

    return register


def _on_numbers(operation: Callable[..., Any]) -> Callable[..., Values]:
    def meaning(lift: Lift, *operands: Any) -> Values:
        lifted = [lift(operand) for operand in operands]
        return Values(operation(*(operand.numbers for operand in lifted)), lifted[0].arithmetic)

    return meaning


def _comparison(holds: Callable[[Any, int], Any]) -> Callable[..., Any]:
    return lambda lift, left, right: holds(_order(lift(left), lift(right)), 0)


def _order(left: Values, right: Values) -> Any:
    return left.arithmetic.order(left.numbers, right.numbers)


VOCABULARY.update(
    {
        np.add: _on_numbers(operator.add),
        np.subtract: _on_numbers(operator.sub),
        np.multiply: _on_numbers(operator.mul),
        np.divide: _on_numbers(operator.truediv),
        np.negative: _on_numbers(operator.neg),
        np.positive: lambda lift, x: lift(x),
        np.absolute: _on_numbers(abs),
        np.fabs: _on_numbers(abs),
        np.sqrt: _on_numbers(lambda x: x.sqrt()),
        np.log: _on_numbers(lambda x: x.log()),
        np.log1p: _on_numbers(lambda x: x.log1p()),
        np.exp: _on_numbers(lambda x: x.exp()),
        np.maximum: _on_numbers(lambda x, y: x.at_least(y)),
        np.minimum: _on_numbers(lambda x, y: -(-x).at_least(-y)),
        np.square: lambda lift, x: lift(x) * x,
        np.log2: lambda lift, x: np.log(lift(x)) / np.log(lift(2)),
        np.log10: lambda lift, x: np.log(lift(x)) / np.log(lift(10)),
        np.sign: lambda lift, x: _order(lift(x), lift(0)),
        np.less: _comparison(operator.lt),
        np.less_equal: _comparison(operator.le),
        np.greater: _comparison(operator.gt),
        np.greater_equal: _comparison(operator.ge),
        np.equal: _comparison(operator.eq),
        np.not_equal: _comparison(operator.ne),
        np.copy: lambda lift, a: lift(a).copy(),
        np.ravel: lambda lift, a: lift(a).reshape(-1),
        np.reshape: lambda lift, a, shape: lift(a).reshape(shape),
        np.squeeze: lambda lift, a: lift(a).moved(np.squeeze),
        np.shape: lambda lift, a: lift(a).shape,
        np.size: lambda lift, a: lift(a).size,
        np.ndim: lambda lift, a: lift(a).ndim,
        np.zeros_like: lambda lift, a: lift(np.zeros(lift(a).shape)),
        np.ones_like: lambda lift, a: lift(np.ones(lift(a).shape)),
        np.full_like: lambda lift, a, value: lift(value).moved(lambda item: np.broadcast_to(item, lift(a).shape)),
        np.isfinite: lambda lift, x: lift(x) * 0 == 0,
    }
)


@stands_for(np.power, np.float_power)
def _power(lift: Lift, base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Values) or np.ndim(exponent):
        return np.exp(np.log(lift(base)) * exponent)
    base = lift(base)
    return np.sqrt(base) if exponent == 0.5 else Values(base.numbers ** float(exponent), base.arithmetic)


@stands_for(np.where)
def _where(lift: Lift, condition: Any, chosen: Any = None, otherwise: Any = None) -> Any:
    mask = condition != 0
    return np.where(mask) if chosen is None else lift(chosen).moved(lambda a, b: np.where(mask, a, b), otherwise)


@stands_for(np.clip)
def _clip(lift: Lift, a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = a_min if min is None else min, a_max if max is None else max
    floored = lift(a) if low is None else np.maximum(lift(a), low)
    return floored if high is None else np.minimum(floored, high)


@stands_for(np.concatenate)
def _concatenate(lift: Lift, arrays: Any) -> Values:
    return lift(arrays[0]).moved(lambda *parts: np.concatenate(parts), *arrays[1:])


def _along(a: Values, axis: int | None) -> Values:
    """With the axis to work along as the last one. None means all the items."""
    return a.reshape(-1) if axis is None else a.moved(lambda items: np.moveaxis(items, axis, -1))


def _reduced(a: Values, axis: int | None, reduce: Callable[[Any], Any]) -> Values:
    return Values(reduce(_along(a, axis).numbers), a.arithmetic)


# Input holds no NaN. Where a formula makes one and then skips it, the formula counts as having no value.
@reduction(np.sum, np.nansum)
def _sum(lift: Lift, a: Any, axis: int | None = None) -> Values:
    return _reduced(lift(a), axis, lambda numbers: numbers.sum(-1))


@reduction(np.max, np.amax, np.nanmax)
def _max(lift: Lift, a: Any, axis: int | None = None) -> Values:
    return _reduced(lift(a), axis, lambda numbers: numbers.max(-1))


@reduction(np.min, np.amin, np.nanmin)
def _min(lift: Lift, a: Any, axis: int | None = None) -> Any:
    return -np.max(-lift(a), axis)


@reduction(np.ptp)
def _range(lift: Lift, a: Any, axis: int | None = None) -> Any:
    values: Any = lift(a)
    return np.max(values, axis) - np.min(values, axis)


@reduction(np.mean, np.nanmean)
def _mean(lift: Lift, a: Any, axis: int | None = None) -> Any:
    items = _along(lift(a), axis)
    return items.sum(-1) / items.shape[-1]


@stands_for(np.average)
def _average(lift: Lift, a: Any, axis: int | None = None, weights: Any = None) -> Any:
    if weights is None:
        return lift(a).mean(axis)
    return (lift(a) * weights).sum(axis) / lift(weights).sum(axis)


@reduction(np.var, np.nanvar)
def _variance(lift: Lift, a: Any, axis: int | None = None, *, ddof: float = 0) -> Any:
    items = _along(lift(a), axis)
    return ((items - items.mean(-1)[..., None]) ** 2).sum(-1) / (items.shape[-1] - ddof)


@reduction(np.std, np.nanstd)
def _deviation(lift: Lift, a: Any, axis: int | None = None, *, ddof: float = 0) -> Any:
    return np.sqrt(lift(a).var(axis, ddof=ddof))


@stands_for(np.dot, np.matmul)
def _dot(lift: Lift, a: Any, b: Any) -> Any:
    a, b = lift(a), lift(b)
    if b.ndim > 1:
        raise UnsupportedError("a product with a matrix on the right")
    return (a * b).sum(-1) if a.ndim and b.ndim else a * b


@stands_for(np.linalg.norm)
def _norm(lift: Lift, x: Any, ord: float | None = None) -> Any:
    sizes, power = abs(lift(x)), 2 if ord is None else ord
    if sizes.ndim != 1 or power not in (1, 2, np.inf):
        raise UnsupportedError("a norm other than the 1, 2 and maximum norms of a vector")
    return sizes.max() if power == np.inf else sizes.sum() if power == 1 else np.sqrt(sizes @ sizes)


@stands_for(np.cov)
def _covariances(lift: Lift, m: Any, y: Any, *, ddof: float = 1) -> Values:
    centred = [lift(vector) - lift(vector).mean() for vector in (m, y)]
    return lift([[a @ b / (len(a) - ddof) for b in centred] for a in centred])


@stands_for(np.corrcoef)
def _correlations(lift: Lift, x: Any, y: Any) -> Any:
    covariances: Any = np.cov(lift(x), lift(y))
    deviations = np.sqrt(covariances[[0, 1], [0, 1]])
    return covariances / deviations / deviations[:, None]


@stands_for(np.isnan, np.isinf)
def _never_met(lift: Lift, x: Any) -> Any:
    """An interval cannot tell a NaN from an infinity, so a formula that meets either has no value."""
    if not np.all(finite := np.isfinite(lift(x))):
        raise ArithmeticError("it meets a NaN or an infinity")
    return ~finite


@stands_for(np.quantile, np.nanquantile)
def _quantile(lift: Lift, a: Any, q: Any, *, out_of: int = 1) -> Any:
    """Interpolated, as is NumPy's default."""
    if np.ndim(q):
        return lift([VOCABULARY[np.quantile](lift, a, one, out_of=out_of) for one in q])
    items = np.sort(lift(a).ravel())
    below = min(int(Fraction(q) / out_of * (len(items) - 1)), max(len(items) - 2, 0))
    share = lift(q) / out_of * (len(items) - 1) - below
    return items[below] + share * (items[min(below + 1, len(items) - 1)] - items[below])


@stands_for(np.percentile, np.nanpercentile)
def _percentile(lift: Lift, a: Any, q: Any) -> Any:
    return VOCABULARY[np.quantile](lift, a, q, out_of=100)


@stands_for(np.sort)
def _sort(lift: Lift, a: Any) -> Values:
    return Values(lift(a).numbers.sorted(), lift(a).arithmetic)


@reduction(np.median, np.nanmedian)
def _median(lift: Lift, a: Any, axis: int | None = None) -> Any:
    items = np.sort(_along(lift(a), axis))
    count = items.shape[-1]
    return (items[..., (count - 1) // 2] + items[..., count // 2]) / 2 if count else items.mean(-1)


@stands_for(np.diff)
def _diff(lift: Lift, a: Any, n: int = 1) -> Values:
    differences = lift(a)
    for _ in range(n):
        differences = differences[..., 1:] - differences[..., :-1]
    return differences


@stands_for(np.cumsum)
def _cumsum(lift: Lift, a: Any) -> Values:
    return _reduced(lift(a), None, lambda numbers: numbers.cumsum())
