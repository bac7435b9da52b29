"""What the regression metrics share: weighted rows, and several outputs."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .dispatch import Weights
from .errors import InvalidInputError, UndefinedMetricError
from .exact import (
    BLOCK_ROWS,
    Exact,
    Rational,
    Real,
    Vector,
    quantile_rows,
    rational,
    rounded,
    totals,
    weighted_sum,
    widened,
)

type Score = float | NDArray[np.float64]
type MultiOutput = str | ArrayLike


class Rows(Weights):
    """Exact weighted means: the `w` of a formula. A row of weight zero is as good as absent."""

    def __init__(self, count: int, weights: NDArray[Any] | None) -> None:
        self.count, self.weights = count, weights
        self._w = None if weights is None else Vector.of(weights)
        self._waiting: dict[Hashable, Vector] = {}
        self._means: dict[Hashable, Rational] = {}

    @property
    def weight(self) -> Rational:
        return rational(self.count) if self._w is None else totals(self._w)[0]

    def weight_of(self, where: NDArray[Any]) -> Rational:
        return rational(int(np.count_nonzero(where))) if self._w is None else totals(self._w * where)[0]

    def means(self, *polynomials: Vector) -> list[Rational]:
        sums = totals(*polynomials, weights=self._w)
        weight = self.count if self._w is None else sums.pop()
        return [total / weight for total in sums]

    def mean(self, terms: Vector) -> Exact:
        if self.weights is None:
            return terms.mean()
        if terms.is_polynomial:
            return self.means(terms)[0]
        return (terms * self._w).total(where=self.weights != 0) / self.weight

    def average(self, terms: Vector) -> Exact:
        """On long input a mean waits until it is needed, so that one pass serves all the means of a formula."""
        if self.count <= BLOCK_ROWS or not terms.is_polynomial:
            return self.mean(terms)
        self._waiting[terms.key] = terms

        def enclose(bits: int) -> tuple[Rational, Rational]:
            if self._waiting:
                self._means.update(zip(self._waiting, self.means(*self._waiting.values()), strict=True))
                self._waiting.clear()
            return self._means[terms.key], self._means[terms.key]

        return Real(enclose)

    def variance(self, values: Vector) -> Exact:
        mean = self.average(values)
        return self.average(values * values) - mean * mean

    def covariance(self, first: Vector, second: Vector) -> Exact:
        return self.average(first * second) - self.average(first) * self.average(second)

    def counted(self, where: NDArray[Any]) -> NDArray[Any]:
        return where if self.weights is None else where & (self.weights != 0)

    def undefined_at(self, where: NDArray[Any], reason: str, detail: str) -> None:
        """Raises if any such row counts. The first one's number goes into `detail`."""
        if np.count_nonzero(rows := self.counted(where)):
            raise UndefinedMetricError(reason, detail.format(row=rows.argmax()))


class Output(Rows):
    """One column of targets `y` and predictions `p`."""

    def __init__(self, targets: NDArray[Any], predictions: NDArray[Any], weights: NDArray[Any] | None) -> None:
        super().__init__(len(targets), weights)
        self.targets, self.predictions = targets, predictions
        self.y, self.p = Vector.of(targets), Vector.of(predictions)

    @property
    def error(self) -> Vector:
        return self.y - self.p

    def arrays(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Targets and predictions, in types that compare exactly."""
        return widened(self.targets), widened(self.predictions)

    def loss(self, formula: Callable[..., Exact], **keywords: Any) -> Exact:
        """A formula whose terms of `p` are zero where y = p. Those rows are skipped, so that zero stays exact."""
        y, p = self.arrays()
        return formula(Vector.of(y), Vector.of(p, nonzero=y != p), self, **keywords)


def quantile(values: Vector, level: Any, w: Rows) -> Rational:
    """The exact form of `definitions.weighted_quantile`."""
    least, greatest = quantile_rows(values.sort_keys(), w.weights, rational(level))
    return values.at(least) if least == greatest else (values.at(least) + values.at(greatest)) / 2


def exactly(formula: Callable[..., Exact], **keywords: Any) -> Callable[[Output], Exact]:
    """A formula of `y`, `p` and `w`, for `score`."""
    return lambda o: formula(o.y, o.p, o, **keywords)


def refusing_zero(reason: str, detail: str) -> Callable[[Exact, Exact], Exact]:
    """A formula's `divide`."""

    def divide(above: Exact, below: Exact) -> Exact:
        if not below:
            raise UndefinedMetricError(reason, detail)
        return above / below

    return divide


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
    if len(values) == 1:
        return values[0] if isinstance(values[0], float) else rounded(values[0])
    counted = [(value, share) for value, share in zip(values, shares, strict=True) if share]
    if special := [value for value, _ in counted if isinstance(value, float)]:
        return sum(special)
    return rounded(weighted_sum(*zip(*counted, strict=True)) / sum(shares))


def score(
    formula: Callable[[Output], Exact | float],
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sample_weight: ArrayLike | None,
    multioutput: MultiOutput,
) -> Score:
    return combine([formula(output) for output in split(y_true, y_pred, sample_weight)], multioutput)
