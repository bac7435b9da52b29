"""NumPy's functions, each written once in terms of a few operations that every arithmetic has.

Each takes `lift`, which brings an operand into the arithmetic in use, and then the arguments that NumPy's takes.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .values import VOCABULARY, UnsupportedError, Values

Lift: TypeAlias = Callable[[Any], Values]


def stands_for(*functions: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    return lambda meaning: VOCABULARY.update(dict.fromkeys(functions, meaning))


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
        np.ravel: lambda lift, a: lift(a).reshape(-1),
        np.reshape: lambda lift, a, shape: lift(a).reshape(shape),
        np.squeeze: lambda lift, a: lift(a).moved(np.squeeze),
        np.shape: lambda lift, a: lift(a).shape,
        np.size: lambda lift, a: lift(a).size,
        np.ndim: lambda lift, a: lift(a).ndim,
        np.zeros_like: lambda lift, a: lift(np.zeros(lift(a).shape)),
        np.ones_like: lambda lift, a: lift(np.ones(lift(a).shape)),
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


@stands_for(np.sum)
def _sum(lift: Lift, a: Any, axis: int | None = None) -> Values:
    return _reduced(lift(a), axis, lambda numbers: numbers.sum(-1))


@stands_for(np.max, np.amax)
def _max(lift: Lift, a: Any, axis: int | None = None) -> Values:
    return _reduced(lift(a), axis, lambda numbers: numbers.max(-1))


@stands_for(np.min, np.amin)
def _min(lift: Lift, a: Any, axis: int | None = None) -> Any:
    return -np.max(-lift(a), axis)


@stands_for(np.ptp)
def _range(lift: Lift, a: Any, axis: int | None = None) -> Any:
    return np.max(lift(a), axis) - np.min(lift(a), axis)


@stands_for(np.mean)
def _mean(lift: Lift, a: Any, axis: int | None = None) -> Any:
    items = _along(lift(a), axis)
    return items.sum(-1) / items.shape[-1]


@stands_for(np.average)
def _average(lift: Lift, a: Any, axis: int | None = None, weights: Any = None) -> Any:
    if weights is None:
        return lift(a).mean(axis)
    return (lift(a) * weights).sum(axis) / lift(weights).sum(axis)


@stands_for(np.var)
def _variance(lift: Lift, a: Any, axis: int | None = None, *, ddof: float = 0) -> Any:
    items = _along(lift(a), axis)
    return ((items - items.mean(-1)[..., None]) ** 2).sum(-1) / (items.shape[-1] - ddof)


@stands_for(np.std)
def _deviation(lift: Lift, a: Any, axis: int | None = None, *, ddof: float = 0) -> Any:
    return np.sqrt(lift(a).var(axis, ddof=ddof))


@stands_for(np.dot, np.matmul)
def _dot(lift: Lift, a: Any, b: Any) -> Any:
    a, b = lift(a), lift(b)
    if b.ndim > 1:
        raise UnsupportedError("a product with a matrix on the right")
    return (a * b).sum(-1) if a.ndim and b.ndim else a * b


@stands_for(np.sort)
def _sort(lift: Lift, a: Any) -> Values:
    return Values(lift(a).numbers.sorted(), lift(a).arithmetic)


@stands_for(np.median)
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
