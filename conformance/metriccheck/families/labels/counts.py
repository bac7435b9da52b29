"""What the label metrics share: counts per class, and the ways to average over classes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.encoding import Array


@dataclass(frozen=True)
class Counts:
    tp: Bounded
    fp: Bounded
    fn: Bounded
    tn: Bounded


def indicators(d: Data, labels: Any = None) -> tuple[Array, Array]:
    """For each row and class: is it the true one, and is it predicted?"""
    if d.truth.ndim == 2:
        columns = slice(None) if labels is None else list(labels)
        return d.truth[:, columns] == 1, d.prediction[:, columns] == 1
    counted = d.w != 0
    classes = np.union1d(d.truth[counted], d.prediction[counted]) if labels is None else np.array(labels)
    return d.truth[:, None] == classes, d.prediction[:, None] == classes


def count(d: Data, true: Array, predicted: Array) -> Counts:
    return Counts(*(d.count(a & b) for b in (predicted, ~predicted) for a in (true, ~true)))


def mean_of_defined(values: Bounded, shares: Bounded | None, s: Settings) -> Bounded:
    """With zero_division=nan, the classes that have no value are left out."""
    shares = Bounded.given(np.ones(len(values)), values.u, 0.0) if shares is None else shares
    kept = ~np.isnan(values.value) if s.get("zero_division") != s.get("zero_division") else shares.value != 0
    kept &= shares.value != 0
    return (values[kept] * shares[kept]).sum() / shares[kept].sum()


def averaged(score: Callable[[Counts, Settings], Bounded]) -> Callable[[Data, Settings], Bounded]:
    """Extends a score of one class's counts to every averaging mode."""

    def formula(d: Data, s: Settings) -> Bounded:
        mode = s["average"]
        if mode in ("binary", "one class"):
            return score(count(d, d.truth.ravel() == s["pos_label"], d.prediction.ravel() == s["pos_label"]), s)
        true, predicted = indicators(d, s.get("labels"))
        if mode == "samples":
            across = Data(Case(true.T, predicted.T), d.roundoff)
            return mean_of_defined(score(count(across, true.T, predicted.T), s), Bounded.given(d.w, d.u), s)
        counts = count(d, true, predicted)
        if mode == "micro":
            return score(Counts(counts.tp.sum(), counts.fp.sum(), counts.fn.sum(), counts.tn.sum()), s)
        values = score(counts, s)
        if mode is None:
            return values
        return mean_of_defined(values, counts.tp + counts.fn if mode == "weighted" else None, s)

    return formula
