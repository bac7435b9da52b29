"""Evaluates the reference's formulas over `Bounded`. The allowance reaches the value on either side of an edge."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.bounded import Bounded, stack
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Formula
from ..common.conventions import plus_epsilon
from .binning import NO_BIN, Rule, binnings

#: A subject's probes are scored under many conventions, of which few change the bins.
_KEPT_BINNINGS = 512
#: A table may be passed as logits. The way there and back rounds this often, and once more for each class.
_SOFTMAX_ROUNDINGS = 8


class Bins(NamedTuple):
    """Each has an entry for every bin that holds a row."""

    accuracy: Bounded
    confidence: Bounded
    share: Bounded


class Forecasts(NamedTuple):
    came_true: Array
    confidence: Bounded
    #: False if the likeliest class of some row is a tie.
    is_settled: bool = True


type OfBins = Callable[[Bounded, Bounded, Bounded], Bounded]
#: From the confidences, their right bins and the number of bins, the bins that a mistake puts them in.
type Misplacing = Callable[[Array, Array, int], Array]


def _by_class(d: Data) -> tuple[Array, Bounded]:
    """A column for each class: whether it is the row's, and its probability."""
    p = d.p
    if d.prediction.ndim == 1:
        is_positive = d.truth == 1
        both = stack([1 - p, p])
        return np.column_stack([~is_positive, is_positive]), Bounded(both.value.T, both.radius.T, p.u)
    classes = d.prediction.shape[1]
    labels = np.sort(d.case.options.get("labels", np.arange(classes)))
    labels = labels if np.isin(d.truth, labels).all() else np.unique(d.truth)
    return d.truth[:, None] == labels, Bounded(p.value, p.radius * (classes + _SOFTMAX_ROUNDINGS), p.u)


def _forecasts(d: Data, about: str | None) -> list[Forecasts]:
    """One set, or one for each class."""
    if about is None and d.prediction.ndim == 1:
        return [Forecasts(d.truth == 1, d.p)]
    is_class, p = _by_class(d)
    if about == "each class":
        return [Forecasts(is_class[:, column], p[:, column]) for column in range(is_class.shape[1])]
    rows, likeliest = np.arange(len(is_class)), p.value.argmax(axis=1)
    top = p[rows, likeliest]
    rivals = (p.value + p.radius >= (top.value - top.radius)[:, None]).sum(axis=1)
    confidence = p[rows, is_class.argmax(axis=1)] if about == "true class" else top
    return [Forecasts(is_class[rows, likeliest], confidence, bool((rivals == 1).all()))]


def _summary(d: Data, forecasts: Forecasts, bins: Array) -> Bins:
    members = bins[:, None] == np.unique(bins[(bins != NO_BIN) & (d.w > 0)])
    weight, confidence = d.count(members), forecasts.confidence[:, None]
    in_bins = Bounded(confidence.value * members, confidence.radius * members, confidence.u)
    return Bins(d.count(members & forecasts.came_true[:, None]) / weight, d.total(in_bins) / weight, weight / d.weight)


@lru_cache(maxsize=_KEPT_BINNINGS)
def _binned(
    case: Case, roundoff: float, rule: Rule, about: str | None, misplace: Misplacing | None
) -> list[tuple[list[Bins], bool]]:
    """For each set of forecasts: its bins in each way that rounding allows, and whether those ways are all."""
    d, found = Data(case, roundoff), []
    for forecasts in _forecasts(d, about):
        ways, is_complete = binnings(forecasts.confidence, rule, d.weighted)
        if misplace:
            ways = [misplace(forecasts.confidence.value, bins, rule.n_bins) for bins in ways]
        found.append(([_summary(d, forecasts, bins) for bins in ways], is_complete and forecasts.is_settled))
    return found


def textbook(formula: OfBins, **norms: OfBins) -> Formula:
    """`norms` stand in for the formula under the convention of their name."""

    def bounded(d: Data, s: Settings) -> Bounded:
        rule = Rule(**{name: s[name] for name in Rule._fields if name in s})
        chosen, values = norms.get(s.get("norm", ""), formula), []
        for ways, is_complete in _binned(d.case, d.roundoff, rule, s.get("confidence"), s.get("misplace")):
            first, *others = (chosen(*bins) for bins in ways)
            radius = max([first.radius, *(abs(other.value - first.value) + other.radius for other in others)])
            values.append(Bounded(first.value, radius if is_complete else np.inf, first.u))
        return plus_epsilon(values[0] if len(values) == 1 else stack(values).mean(), s)

    return bounded
