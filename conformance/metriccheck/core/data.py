"""A case as a textbook formula sees it."""

from functools import cached_property
from typing import Any

import numpy as np

from metricref.definitions import weighted_quantile
from metricref.dispatch import Weights

from .bounded import OWN_ROUNDOFF, ROUNDOFF, Bounded
from .case import Case
from .encoding import Array

_FLOATS = {np.dtype(name).char: roundoff for name, roundoff in ROUNDOFF.items()}


def _column_as_vector(values: Array) -> Array:
    return values[:, 0] if values.ndim == 2 and values.shape[1] == 1 else values


class Data(Weights):
    """It is also the formula's `w`."""

    def __init__(self, case: Case, roundoff: float, weight_epsilon: float = 0.0) -> None:
        self.case, self.roundoff, self.weight_epsilon = case, roundoff, weight_epsilon
        self.truth, self.prediction = _column_as_vector(case.truth), _column_as_vector(case.prediction)
        self.n = case.rows
        weights = case.sample_weight
        narrow_weights = weights is not None and weights.dtype.kind == "f"
        #: The roundoff of counts and of weights.
        self.u = (self._roundoff_in(weights) if weights is not None and narrow_weights else roundoff) + OWN_ROUNDOFF

    def but(self, **changes: Any) -> Data:
        return Data(self.case.but(**changes), self.roundoff, self.weight_epsilon)

    def _roundoff_in(self, values: Array) -> float:
        # Libraries disagree on the float that integers become; float32 is the narrowest in good use.
        return max(self.roundoff, _FLOATS.get(values.dtype.char, ROUNDOFF["float32"]))

    def real(self, values: Array) -> Bounded:
        """Work on one argument alone may stay in its dtype; two arguments meet in the wider one."""
        widest = min(self._roundoff_in(self.truth), self._roundoff_in(self.prediction))
        if self.truth.dtype.kind != "f":
            widest = self._roundoff_in(self.prediction)
        return Bounded.given(values, max(self.u, self._roundoff_in(values)), widest + OWN_ROUNDOFF)

    @cached_property
    def y(self) -> Bounded:
        return self.real(self.truth)

    @cached_property
    def p(self) -> Bounded:
        return self.real(self.prediction)

    @cached_property
    def w(self) -> Array:
        """Each stored row's weight, its repeats included."""
        weights = np.ones(len(self.truth), np.longdouble)
        for factor in (self.case.sample_weight, self.case.repeats):
            if factor is not None:
                weights = weights * factor
        return weights

    @property
    def weighted(self) -> bool:
        return self.case.sample_weight is not None or self.case.repeats is not None

    def total(self, terms: Bounded) -> Bounded:
        """The weighted sum over the rows."""
        if self.weighted:
            weights = self.w.reshape(-1, *[1] * (np.ndim(terms.value) - 1))
            terms = (terms * Bounded.given(weights, terms.u)).where(weights != 0, 0)
        return terms.sum(terms=self.n)

    def count(self, rows: Array) -> Bounded:
        """The weight of the rows that are true."""
        counts = self.w @ rows
        if self.case.sample_weight is None:
            # Whole counts are exact until they become floats, but a running mean in float64 is not.
            return Bounded.given(counts, self.u, self.u + self.n * ROUNDOFF["float64"])
        # One count may be found by subtracting others, so each carries the error of the whole.
        return Bounded(counts, np.where(counts > 0, self.w.sum() * (self.n + 4) * self.u, 0), self.u)

    @cached_property
    def weight(self) -> Bounded:
        return self.count(np.ones(len(self.truth), bool))

    def mean(self, terms: Bounded) -> Bounded:
        if self.weight_epsilon:
            return self.total(terms) / (self.weight + self.weight_epsilon)
        return self.total(terms) / (self.weight if self.weighted else self.n)

    average = mean

    def variance(self, values: Bounded) -> Bounded:
        # A constant has no variance, even if its mean was rounded.
        spread: Bounded = super().variance(values)
        counted = values.value[self.w != 0]
        return spread.where((counted != counted[:1]).any(axis=0), 0)

    def quantile(self, values: Bounded, share: float) -> Bounded:
        middle, low, high = (
            weighted_quantile(numbers, share, self.w)
            for numbers in (values.value, values.value - values.radius, values.value + values.radius)
        )
        return Bounded(middle, max(high - middle, middle - low) + 2 * values.u * abs(middle), values.u)
