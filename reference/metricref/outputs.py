"""What the regression metrics share: weighted rows, and several outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Exact, Formula, Rational, Vector, rational, rounded, row_total, totals, weighted_sum, widened

Score: TypeAlias = float | NDArray[np.float64]
MultiOutput: TypeAlias = str | ArrayLike


class Rows:
    """Weighted sums and means. A row of weight zero is as good as absent."""

    def __init__(self, count: int, weights: NDArray[Any] | None) -> None:
        self.count, self.weights = count, weights
        self._w = None if weights is None else Vector.of(weights)

    @property
    def weight(self) -> Rational:
        return rational(self.count) if self._w is None else totals(self._w)[0]

    def means(self, *vectors: Vector) -> list[Rational]:
        if self._w is None:
            return [total / self.count for total in totals(*vectors)]
        weight, *sums = totals(self._w, *(self._w * vector for vector in vectors))
        return [total / weight for total in sums]

    def mean(self, vector: Vector) -> Rational:
        return self.means(vector)[0]

    def mean_parts(self, vector: Vector) -> tuple[Rational, Rational]:
        """The means of max(x, 0) and of max(-x, 0)."""
        size, net = self.means(abs(vector), vector)
        return (size + net) / 2, (size - net) / 2

    def mean_of(self, formula: Formula, *columns: Any, where: NDArray[Any]) -> Exact:
        """The mean of a formula with quotients, logarithms or powers, which is zero outside `where`."""
        if self.weights is None:
            return row_total(formula, columns, where) / self.count
        weighted = row_total(lambda w, *rest: w * formula(*rest), (self.weights, *columns), self.counted(where))
        return weighted / self.weight

    def share(self, where: NDArray[Any], normalize: bool = True) -> float:
        """The weight of the chosen rows, as a share of all or as it is."""
        chosen = np.count_nonzero(where) if self._w is None else totals(self._w * Vector.of(where))[0]
        return rounded(rational(chosen) / (self.weight if normalize else 1))

    def counted(self, where: NDArray[Any]) -> NDArray[Any]:
        return where if self.weights is None else where & (self.weights != 0)

    def undefined_at(self, where: NDArray[Any], reason: str, detail: str) -> None:
        """Raises if any such row counts. The first one's number goes into `detail`."""
        if (rows := self.counted(where)).any():
            raise UndefinedMetricError(reason, detail.format(row=rows.argmax()))


class Output(Rows):
    """One column of targets `y` and predictions `p`."""

    def __init__(self, targets: NDArray[Any], predictions: NDArray[Any], weights: NDArray[Any] | None) -> None:
        super().__init__(len(targets), weights)
        self.targets, self.predictions = targets, predictions
        self.y, self.p = Vector.of(targets), Vector.of(predictions)
        self.error = self.y - self.p

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Targets and predictions, in types that compare exactly."""
        return widened(self.targets), widened(self.predictions)


def split(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> list[Output]:
    y, p = inputs.paired(inputs.reals("y_true", y_true), inputs.reals("y_pred", y_pred))
    weights = inputs.sample_weights(sample_weight, len(y))
    return [Output(y[:, column], p[:, column], weights) for column in range(y.shape[1])]


def single(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> Output:
    first, *others = split(y_true, y_pred, sample_weight)
    if others:
        raise InvalidInputError(f"y_true has {len(others) + 1} columns. This metric takes one output at a time.")
    return first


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
    return rounded(weighted_sum(*zip(*counted, strict=True)) / sum(shares))


def score(
    formula: Callable[[Output], Exact | float],
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    multioutput: MultiOutput,
) -> Score:
    return combine([formula(output) for output in split(y_true, y_pred, sample_weight)], multioutput)
