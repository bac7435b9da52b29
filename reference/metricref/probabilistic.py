"""Scores of forecasts that state their uncertainty: ensembles, intervals and quantiles."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .definitions import Step, Value, pinball
from .errors import InvalidInputError, UndefinedMetricError
from .exact import Exact, Vector, rounded, widened
from .outputs import Rows

#: For each value of `closed`: how a target must compare with the lower bound, and with the upper.
SIDES = {
    "both": (np.greater_equal, np.less_equal),
    "left": (np.greater_equal, np.less),
    "right": (np.greater, np.less_equal),
    "neither": (np.greater, np.less),
}


def member_cells(y: NDArray[Any], ensemble: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """For each member of each row: the row's target, the member, and how many more members lie below it than above."""
    rows, members = ensemble.shape
    return np.repeat(y, members), np.sort(ensemble).ravel(), np.tile(np.arange(1 - members, members, 2), rows)


def crps(y: Value, member: Value, balance: Value, w: Value, partners: Value) -> Value:
    """Of `member_cells`. A member is paired with all m members, or in the fair form with the m - 1 others."""
    half_spread = np.average(member * balance, weights=w) / partners
    return np.average(abs(member - y), weights=w) - half_spread


def winkler(y: Value, lower: Value, upper: Value, w: Value, alpha: Value) -> Value:
    miss = np.maximum(lower - y, 0) + np.maximum(y - upper, 0)
    return np.average(upper - lower, weights=w) + np.average(miss, weights=w) * 2 / alpha


def covered(y: NDArray[Any], lower: NDArray[Any], upper: NDArray[Any], closed: str) -> NDArray[Any]:
    above, below = SIDES[closed]
    return np.asarray(above(y, lower) & below(y, upper))


def quantile_risk(y: Value, forecasts: Value, w: Value, levels: Value, divide: Step = np.divide) -> Value:
    """`forecasts` has a column for each of the levels."""
    losses = [pinball(y, p, w, level) for p, level in zip(forecasts, levels, strict=True)]
    return divide(sum(losses) * 2, np.average(abs(y), weights=w)) / len(losses)


def continuous_ranked_probability_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, fair: bool = False
) -> float:
    """mean|x - y| - mean|x - x'| / 2, where x and x' are members. `y_pred` has a column for each member."""
    y, ensemble, rows = _forecasts(y_true, y_pred, sample_weight)
    members = ensemble.shape[1]
    if fair and members == 1:
        raise UndefinedMetricError("one member", "The fair form needs two members. Pass fair=False for one.")
    cells = Rows(ensemble.size, None if rows.weights is None else np.repeat(rows.weights, members))
    target, member, balance = map(Vector.of, member_cells(y, ensemble))
    return rounded(crps(target, member, balance, cells, members - bool(fair)))


def interval_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, alpha: float, sample_weight: ArrayLike | None = None
) -> float:
    """Winkler's score of intervals that should miss a share alpha. `y_pred` has their lower and upper bounds."""
    y, lower, upper, rows = _intervals(y_true, y_pred, sample_weight)
    if not (share := inputs.number("alpha", alpha, 0, 1)):
        raise InvalidInputError("alpha is 0. Give the share that the intervals should miss, as 0.1 for 90% intervals.")
    return rounded(winkler(Vector.of(y), Vector.of(lower), Vector.of(upper), rows, share))


def interval_coverage(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None, closed: str = "both"
) -> float:
    """The share of the targets that lie within their bounds. `y_pred` has the lower and the upper bounds."""
    inputs.choice("closed", closed, *SIDES)
    y, lower, upper, rows = _intervals(y_true, y_pred, sample_weight)
    return rounded(rows.weight_of(covered(y, lower, upper, closed)) / rows.weight)


def weighted_quantile_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    alpha: float | None = None,
    quantiles: ArrayLike | None = None,
) -> float:
    """2·sum(pinball loss) / sum|y| at the level alpha, or its mean over `quantiles`, which has each column's level."""
    y, table, rows = _forecasts(y_true, y_pred, sample_weight)
    if (alpha is None) == (quantiles is None):
        raise InvalidInputError("It needs the levels once. Pass alpha= for one column. Pass quantiles= for several.")
    name, given = ("alpha", [alpha]) if quantiles is None else ("quantiles", np.ravel(quantiles).tolist())
    if len(given) != table.shape[1]:
        raise InvalidInputError(f"y_pred has {table.shape[1]} column(s). Pass quantiles= with a level for each.")
    levels = [inputs.number(name, level, 0, 1) for level in given]

    def divide(loss: Exact, size: Exact) -> Exact:
        if not size:
            raise UndefinedMetricError("all targets zero", "y_true is 0 in every row. Use the pinball loss.")
        return loss / size

    return rounded(quantile_risk(Vector.of(y), map(Vector.of, table.T), rows, levels, divide))


def _forecasts(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[NDArray[Any], NDArray[Any], Rows]:
    """A vector of targets, and a table with a row for each."""
    y, table = inputs.reals("y_true", y_true), inputs.reals("y_pred", y_pred)
    if y.size != len(y):
        raise InvalidInputError(f"y_true has {y.shape[1]} columns. Give one target for each row.")
    inputs.same_length("y_pred", table, len(y))
    rows = Rows(len(y), inputs.sample_weights(sample_weight, len(y)))
    return widened(y.ravel()), widened(table.reshape(len(y), -1)), rows


def _intervals(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], Rows]:
    y, bounds, rows = _forecasts(y_true, y_pred, sample_weight)
    if bounds.shape[1] != 2:
        raise InvalidInputError(f"y_pred has {bounds.shape[1]} column(s). Give two: the lower bound, then the upper.")
    lower, upper = bounds.T
    inputs.refuse_rows("y_pred", lower, lower > upper, "That is above its upper bound. Give the lower bound first.")
    return y, lower, upper, rows
