"""Chooses among proposed calls. The right one gives numbers that behave as a metric's do, whichever metric it is."""

from __future__ import annotations

import contextlib
import math
from dataclasses import replace
from typing import Any, NamedTuple, Sequence

from ..binding import Binding, keys_of
from ..wire import Unsupported, encode_result
from .calls import Call, Example

_CLASSES = [1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 0, 1, 0]
_EXAMPLES: dict[Example, tuple[list[Any], list[Any]]] = {
    Example.QUANTITIES: (
        [3.5, 1.25, 7.0, 4.5, 9.75, 2.0, 6.25, 8.5, 5.0, 1.5, 7.75, 3.0, 6.5, 2.75],
        [3.0, 2.5, 6.25, 5.0, 7.5, 2.25, 7.0, 8.0, 3.25, 2.0, 9.0, 3.75, 5.5, 1.75],
    ),
    Example.LABELS: (_CLASSES, [1, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 0]),
    Example.PROBABILITIES: (
        _CLASSES,
        [0.9, 0.2, 0.65, 0.8, 0.35, 0.1, 0.7, 0.3, 0.45, 0.6, 0.55, 0.15, 0.95, 0.25],
    ),
}
#: For the options that a function may require. Any other gets 1.
_USUAL = {"alpha": 0.3, "power": 1.5, "num_classes": 2, "threshold": 0.5, "average": "macro", "labels": [0, 1]}
#: A longer array holds a value for each row of an example, and not for each class.
_MOST_CLASSES = 3
_DEEPEST = 3
#: Two values that should agree may have been summed in another order, in float32.
_SAME = 1e-5
#: That a number follows the predictions, follows their pairing with the targets, and ignores order and repetition.
_TRAITS = 4


class Candidate(NamedTuple):
    binding: Binding
    call: Call | None = None


class _Fit(NamedTuple):
    traits: int = 0
    #: Every number that came back has all the traits.
    is_complete: bool = False
    #: Its one number is below zero.
    is_negative: bool = False


def choose(candidates: Sequence[Candidate]) -> Binding:
    """The first of the best. Raises Unsupported, with the first one's failure, if none gives a metric."""
    best, chosen, failures = _Fit(), None, []
    for candidate in candidates:
        for example in candidate.call.examples if candidate.call else Example:
            try:
                fit = _fit(candidate.binding, example)
            except Unsupported as error:
                failures.append(error)
                continue
            if fit.traits > best.traits:
                best, chosen = fit, candidate
        if best.is_complete:
            break
    if chosen is None:
        raise failures[0]
    binding, call = chosen
    return _without_sign(binding, best) if call and call.is_scorer else binding


def _fit(binding: Binding, example: Example) -> _Fit:
    truth, prediction = _EXAMPLES[example]
    plain = _numbers(binding, truth, prediction)

    def unchanged(truth: list[Any], prediction: list[Any]) -> list[bool]:
        with contextlib.suppress(Unsupported):
            if len(other := _numbers(binding, truth, prediction)) == len(plain):
                return [math.isclose(a, b, rel_tol=_SAME) for a, b in zip(plain, other)]
        return [False] * len(plain)

    other_predictions = unchanged(truth, [prediction[1]] * 4 + prediction[4:])
    other_pairs = unchanged(truth, prediction[1:] + prediction[:1])
    other_order = unchanged(truth[1:] + truth[:1], prediction[1:] + prediction[:1])
    repeated = unchanged(truth * 2, prediction * 2)
    traits = [
        1 + (not other_pairs[index]) + other_order[index] + repeated[index]
        for index, number in enumerate(plain)
        if math.isfinite(number) and not (other_predictions[index] and other_pairs[index])
    ]
    if not traits:
        raise Unsupported("no number that depends on the predictions")
    return _Fit(sum(traits), sum(traits) == _TRAITS * len(plain), len(plain) == 1 and plain[0] < 0)


def _without_sign(scorer: Binding, fit: _Fit) -> Binding:
    """A scorer that is negative here negates its metric, since the examples' predictions are better than chance."""
    if fit.is_negative:
        return replace(scorer, template=f"-{scorer.template}", higher_is_better=False)
    return replace(scorer, higher_is_better=True)


def _numbers(binding: Binding, truth: list[Any], prediction: list[Any]) -> list[float]:
    import numpy as np

    arguments = {"y_true": np.array(truth), "y_pred": np.array(prediction)}
    arrays = {"sample_weight": np.ones(len(truth)), "y_train": np.array(_EXAMPLES[Example.QUANTITIES][1])}
    arguments.update({name: arrays[name] for name in binding.required if name in arrays})
    options = {name: _USUAL.get(name, 1) for name in binding.required if name not in arrays}
    found: list[float] = []
    reply = binding.run(
        {**binding.wrapped(arguments), **options}, {}, look=lambda result: found.extend(_within(result))
    )
    if not found:
        raise Unsupported(reply.get("message", "no single number"))
    return found


def _within(result: Any, depth: int = 0) -> list[float]:
    """The single numbers in a result, however it holds them."""
    keys = keys_of(result)
    if keys and depth < _DEEPEST:
        return [number for key in keys for number in _within(result[key], depth + 1)]
    try:
        value = None if isinstance(result, bool) else encode_result(result)
    except (TypeError, ValueError, Unsupported):
        return []
    values = value if isinstance(value, list) else [value]
    return [float(one) for one in values if one is not None] if len(values) <= _MOST_CLASSES else []
