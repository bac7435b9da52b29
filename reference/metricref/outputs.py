"""What the regression metrics share: weighted rows, and several outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .errors import InvalidInputError
from .exact import Exact, Rational, Vector, quotient_total, rational, rounded, totals

Score: TypeAlias = float | NDArray[np.float64]
MultiOutput: TypeAlias = str | ArrayLike


@dataclass
class Output:
    """One column of targets `y` and predictions `p`, with the rows' weights."""

    targets: NDArray[Any]
    predictions: NDArray[Any]
    weights: NDArray[Any] | None

    def __post_init__(self) -> None:
        self.y, self.p = Vector.of(self.targets), Vector.of(self.predictions)
        self.error = self.y - self.p
        self._w = None if self.weights is None else Vector.of(self.weights)

    def means(self, *vectors: Vector) -> list[Rational]:
        if self._w is None:
            return [total / self.y.rows for total in totals(*vectors)]
        weight, *sums = totals(self._w, *(self._w * vector for vector in vectors))
        return [total / weight for total in sums]

    def mean(self, vector: Vector) -> Rational:
        return self.means(vector)[0]

    def mean_quotient(self, numerators: Vector, denominators: Vector) -> Exact:
        if self._w is None:
            return quotient_total(numerators, denominators) / self.y.rows
        return quotient_total(self._w * numerators, denominators) / totals(self._w)[0]

    def first_row(self, where: NDArray[Any]) -> int | None:
        """The first such row that counts: one of weight zero is as good as absent."""
        rows = np.flatnonzero(where if self.weights is None else where & (self.weights != 0))
        return int(rows[0]) if len(rows) else None


def split(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> list[Output]:
    y, p = inputs.paired(inputs.reals("y_true", y_true), inputs.reals("y_pred", y_pred))
    weights = inputs.sample_weights(sample_weight, len(y))
    return [Output(y[:, column], p[:, column], weights) for column in range(y.shape[1])]


def combine(values: Sequence[Exact | float], multioutput: MultiOutput) -> Score:
    """Round once, after averaging. A float among the values is a NaN or an infinity."""
    if not isinstance(multioutput, str):
        shares = [rational(share) for share in inputs.weights("multioutput", multioutput)]
        if len(shares) != len(values):
            raise InvalidInputError(f"multioutput has {len(shares)} weights. Give {len(values)}, one per output.")
        return average(values, shares)
    if multioutput == "raw_values":
        return np.array([average([value], [1]) for value in values])
    if multioutput == "uniform_average":
        return average(values, [1] * len(values))
    raise InvalidInputError(f"multioutput is {multioutput!r}. Use 'uniform_average', 'raw_values' or weights.")


def average(values: Sequence[Exact | float], shares: Sequence[Rational]) -> float:
    counted = [(value, share) for value, share in zip(values, shares, strict=True) if share]
    if special := [value for value, _ in counted if isinstance(value, float)]:
        return sum(special)
    if len(counted) == 1:
        return rounded(counted[0][0])
    return rounded(sum(value * share for value, share in counted) / sum(shares))


def score(
    formula: Callable[[Output], Exact | float],
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    multioutput: MultiOutput,
) -> Score:
    return combine([formula(output) for output in split(y_true, y_pred, sample_weight)], multioutput)
