"""Errors relative to the size of the targets, or to a naive forecast. All are fractions, never percent."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import definitions, inputs
from .errors import InvalidInputError
from .exact import Exact, Vector, rational, rounded, sqrt, widened
from .outputs import MultiOutput, Output, Score, combine, exactly, quantile, refusing_zero, score, single, split


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    epsilon: float = 0.0,
) -> Score:
    """mean(|y - p| / max(|y|, epsilon)). scikit-learn's epsilon is 2**-52."""
    inputs.number("epsilon", epsilon, 0)

    def formula(o: Output) -> Exact:
        size = np.maximum(np.abs(widened(o.targets)), float(epsilon))
        o.undefined_at(size == 0, "zero target", "y_true is 0 in row {row}. Pass epsilon= to floor |y|.")
        return o.loss(definitions.mape, divide=lambda error, y: error / size)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def symmetric_mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """mean(2|y - p| / (|y| + |p|)), from 0 to 2."""

    def formula(o: Output) -> Exact:
        y, p = o.arrays()
        o.undefined_at((y == 0) & (p == 0), "zero target and prediction", "both are 0 in row {row}. Drop that row.")
        return o.loss(definitions.smape)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def weighted_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """sum(|y - p|) / sum(|y|)"""
    divide = refusing_zero("all targets zero", "y_true is 0 in every row. Use an absolute error.")
    return score(exactly(definitions.wape, divide=divide), y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """√mean(((y - p) / y)²). With several outputs, the mean of the roots."""

    def formula(o: Output) -> Exact:
        o.undefined_at(o.targets == 0, "zero target", "y_true is 0 in row {row}. Drop that row.")
        return o.loss(definitions.rmspe, sqrt=sqrt)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def median_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
) -> Score:
    """median(|y - p| / |y|). Where the weight splits evenly between two rows, their mean."""

    def formula(o: Output) -> Exact:
        o.undefined_at(o.targets == 0, "zero target", "y_true is 0 in row {row}. Drop that row.")
        # Any zero that is left has no weight.
        targets = Vector.of(np.where(o.targets == 0, 1, o.targets))
        return definitions.mdape(targets, o.p, o, quantile=quantile)

    return score(formula, y_true, y_pred, sample_weight, multioutput)


def normalized_root_mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike, *, normalization: str = "mean") -> float:
    """The RMSE over the targets' "mean", "range", standard deviation ("std") or interquartile range ("iqr")."""
    inputs.choice("normalization", normalization, *_SCALES)
    o = single(y_true, y_pred, None)
    divide = refusing_zero("zero scale", f"the {normalization} of y_true is 0. Pass normalization= to use another.")
    return rounded(definitions.nrmse(o.y, o.p, o, _SCALES[normalization](o), divide, sqrt))


def _between_quantiles(low: float, high: float, o: Output) -> Exact:
    """They are interpolated linearly, as NumPy's are."""
    ordered = Vector.of(np.sort(widened(o.targets)))

    def at(level: float) -> Exact:
        row, rest = divmod(rational(level) * (o.count - 1), 1)
        return ordered.at(int(row)) * (1 - rest) + (ordered.at(int(row) + 1) * rest if rest else 0)

    return at(high) - at(low)


_SCALES: dict[str, Callable[[Output], Exact]] = {
    "mean": lambda o: o.mean(o.y),
    "range": partial(_between_quantiles, 0, 1),
    "std": lambda o: sqrt(o.variance(o.y)),
    "iqr": partial(_between_quantiles, 0.25, 0.75),
}


def mean_absolute_scaled_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    y_train: ArrayLike,
    seasonality: int = 1,
) -> Score:
    """The mean absolute error, over that of repeating the value `seasonality` steps back in `y_train`."""
    return _scaled(definitions.mase, split(y_true, y_pred, sample_weight), multioutput, y_train, seasonality)


def root_mean_squared_scaled_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: MultiOutput = "uniform_average",
    y_train: ArrayLike,
    seasonality: int = 1,
) -> Score:
    """The RMSE, over that of repeating the value `seasonality` steps back in `y_train`."""
    formula = partial(definitions.rmsse, sqrt=sqrt)
    return _scaled(formula, split(y_true, y_pred, sample_weight), multioutput, y_train, seasonality)


def _scaled(
    formula: definitions.Step, outputs: list[Output], multioutput: MultiOutput, y_train: ArrayLike, seasonality: int
) -> Score:
    history, lag = inputs.reals("y_train", y_train), inputs.whole("seasonality", seasonality, 1)
    if len(history) <= lag:
        raise InvalidInputError(f"y_train has {len(history)} rows. Give it more than seasonality, which is {lag}.")
    series = history.reshape(len(history), -1).T
    if len(series) != len(outputs):
        raise InvalidInputError(f"y_train has {len(series)} columns. Give it {len(outputs)}, one per output.")
    divide = refusing_zero("constant training series", f"y_train repeats exactly at a lag of {lag}.")
    pairs = zip(outputs, series, strict=True)
    return combine([formula(o.y, o.p, o, Vector.of(past), lag, divide) for o, past in pairs], multioutput)
