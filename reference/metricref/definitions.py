"""Each metric's one formula. It runs as it is on floats, exactly in the reference, and with error bounds in the judge.

`y` holds the targets, `p` the predictions, and `w` the rows' weights or None. A step that implementations guard, such
as a division that may be by zero, is a parameter whose default is the plain step. Where a formula has two usual forms,
it is written in the one that loses more digits, so that the allowance covers both.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

#: A number or an array, in whichever arithmetic the formula is given.
type Value = Any
type Step = Callable[..., Value]


def variance(values: Value, w: Value) -> Value:
    return np.cov(values, aweights=w, ddof=0)


def covariance(y: Value, p: Value, w: Value) -> Value:
    return np.average((y - np.average(y, weights=w)) * (p - np.average(p, weights=w)), weights=w)


def weighted_quantile(values: Value, level: Value, w: Value) -> Value:
    """The averaged inverted CDF, under which a whole weight equals repetition."""
    order = np.argsort(values)
    reached = np.arange(1, len(values) + 1) if w is None else np.cumsum(w[order])
    ends = [np.searchsorted(reached, reached[-1] * level, side) for side in ("left", "right")]
    return values[order][np.minimum(ends, len(order) - 1)].mean()


def log_of_ratio(above: Value, below: Value) -> Value:
    return np.log(above) - np.log(below)


# Errors in the target's unit


def mse(y: Value, p: Value, w: Value) -> Value:
    return np.average((y - p) ** 2, weights=w)


def rmse(y: Value, p: Value, w: Value, sqrt: Step = np.sqrt) -> Value:
    return sqrt(mse(y, p, w))


def mae(y: Value, p: Value, w: Value) -> Value:
    return np.average(abs(y - p), weights=w)


def median_absolute_error(y: Value, p: Value, w: Value, quantile: Step = weighted_quantile) -> Value:
    return quantile(abs(y - p), 0.5, w)


def max_error(y: Value, p: Value) -> Value:
    return abs(y - p).max()


def pinball(y: Value, p: Value, w: Value, alpha: Value) -> Value:
    """Too low a prediction costs alpha for each unit, and too high a one 1 - alpha."""
    error = y - p
    return np.average(error * alpha + np.maximum(-error, 0), weights=w)


def huber(y: Value, p: Value, w: Value, delta: Value) -> Value:
    """Half the square of an error up to delta, and delta for each unit beyond."""
    size = abs(y - p)
    inner = np.minimum(size, delta)
    return np.average(inner * (2 * size - inner), weights=w) / 2


# Signed errors. `sign` is 1 for y - p, and -1 for p - y.


def mean_error(y: Value, p: Value, w: Value, sign: int = 1) -> Value:
    return sign * (np.average(y, weights=w) - np.average(p, weights=w))


def mpe(y: Value, p: Value, w: Value, sign: int = 1, divide: Step = np.divide) -> Value:
    return sign * np.average(divide(y - p, y), weights=w)


def pbias(y: Value, p: Value, w: Value, sign: int = 1, divide: Step = np.divide) -> Value:
    return divide(mean_error(y, p, w, sign), np.average(y, weights=w))


# Relative errors


def mape(y: Value, p: Value, w: Value, divide: Step = np.divide) -> Value:
    return np.average(abs(divide(y - p, y)), weights=w)


def smape(y: Value, p: Value, w: Value, divide: Step = np.divide) -> Value:
    return 2 * np.average(divide(abs(y - p), abs(y) + abs(p)), weights=w)


def wape(y: Value, p: Value, w: Value, divide: Step = np.divide) -> Value:
    return divide(mae(y, p, w), np.average(abs(y), weights=w))


def rmspe(y: Value, p: Value, w: Value, divide: Step = np.divide, sqrt: Step = np.sqrt) -> Value:
    return sqrt(np.average(divide(y - p, y) ** 2, weights=w))


def mase(y: Value, p: Value, w: Value, y_train: Value, seasonality: int, divide: Step = np.divide) -> Value:
    naive_errors = abs(y_train[seasonality:] - y_train[:-seasonality])
    return divide(mae(y, p, w), naive_errors.mean())


def mdape(y: Value, p: Value, w: Value, divide: Step = np.divide, quantile: Step = weighted_quantile) -> Value:
    return quantile(abs(divide(y - p, y)), 0.5, w)


def nrmse(y: Value, p: Value, w: Value, scale: Value, divide: Step = np.divide, sqrt: Step = np.sqrt) -> Value:
    """`scale` is a size of the targets, such as their mean or their range."""
    return divide(rmse(y, p, w, sqrt), scale)


def rmsse(
    y: Value, p: Value, w: Value, y_train: Value, seasonality: int, divide: Step = np.divide, sqrt: Step = np.sqrt
) -> Value:
    naive_errors = y_train[seasonality:] - y_train[:-seasonality]
    return sqrt(divide(mse(y, p, w), (naive_errors**2).mean()))


# Logarithmic errors and deviances


def msle(y: Value, p: Value, w: Value) -> Value:
    return mse(np.log1p(y), np.log1p(p), w)


def rmsle(y: Value, p: Value, w: Value, sqrt: Step = np.sqrt) -> Value:
    return sqrt(msle(y, p, w))


def poisson_deviance(y: Value, p: Value, w: Value, log_ratio: Step = log_of_ratio) -> Value:
    return 2 * np.average(np.where(y == 0, 0, y * log_ratio(y, p)) - y + p, weights=w)


def gamma_deviance(y: Value, p: Value, w: Value, log_ratio: Step = log_of_ratio) -> Value:
    return 2 * np.average(y / p - log_ratio(y, p) - 1, weights=w)


def tweedie_deviance(y: Value, p: Value, w: Value, power: Value, log_ratio: Step = log_of_ratio) -> Value:
    if power == 0:
        return mse(y, p, w)
    if power == 1:
        return poisson_deviance(y, p, w, log_ratio)
    if power == 2:
        return gamma_deviance(y, p, w, log_ratio)
    a, b = 1 - power, 2 - power
    return 2 * np.average(np.maximum(y, 0) ** b / (a * b) - y * p**a / a + p**b / b, weights=w)


# The share of the best constant's loss that a model removes


def r2(y: Value, p: Value, w: Value, divide: Step = np.divide) -> Value:
    return 1 - divide(mse(y, p, w), variance(y, w))


def adjusted_r2(y: Value, p: Value, w: Value, n: int, n_features: int, divide: Step = np.divide) -> Value:
    return 1 - (1 - r2(y, p, w, divide)) * (n - 1) / (n - n_features - 1)


def explained_variance(y: Value, p: Value, w: Value, divide: Step = np.divide) -> Value:
    return 1 - divide(variance(y - p, w), variance(y, w))


def d2_absolute_error(
    y: Value, p: Value, w: Value, divide: Step = np.divide, quantile: Step = weighted_quantile
) -> Value:
    return 1 - divide(mae(y, p, w), mae(y, quantile(y, 0.5, w), w))


def d2_pinball(
    y: Value, p: Value, w: Value, alpha: Value, divide: Step = np.divide, quantile: Step = weighted_quantile
) -> Value:
    return 1 - divide(pinball(y, p, w, alpha), pinball(y, quantile(y, alpha, w), w, alpha))


def d2_tweedie(y: Value, p: Value, w: Value, power: Value, divide: Step = np.divide) -> Value:
    mean = np.full_like(y, np.average(y, weights=w), dtype=float)
    return 1 - divide(tweedie_deviance(y, p, w, power), tweedie_deviance(y, mean, w, power))


# Correlation and agreement


def pearson(
    y: Value, p: Value, w: Value, covariance: Step = covariance, divide: Step = np.divide, sqrt: Step = np.sqrt
) -> Value:
    """Of mean ranks, it is Spearman's coefficient."""
    return divide(covariance(y, p, w), sqrt(variance(y, w) * variance(p, w)))


def concordance(
    y: Value, p: Value, w: Value, correction: Value = 1, covariance: Step = covariance, divide: Step = np.divide
) -> Value:
    """Lin's coefficient. For the moments of a sample, `correction` is n / (n - 1)."""
    spread = correction * (variance(y, w) + variance(p, w))
    return divide(2 * correction * covariance(y, p, w), spread + mean_error(y, p, w) ** 2)


def kendall(
    concordant: Value, discordant: Value, y_pairs: Value, p_pairs: Value, divide: Step = np.divide, sqrt: Step = np.sqrt
) -> Value:
    """Counts of pairs of rows. The variants differ in the pairs that each side counts: in tau-b, its untied ones."""
    return divide(concordant - discordant, sqrt(y_pairs * p_pairs))


def c_index(concordant: Value, tied: Value, comparable: Value, divide: Step = np.divide) -> Value:
    """Counts of the pairs of rows whose true order is known. Tied predictions count half."""
    return divide(concordant + tied / 2, comparable)


def kge(
    y: Value,
    p: Value,
    w: Value,
    version: int = 2009,
    correlation: Step = pearson,
    divide: Step = np.divide,
    sqrt: Step = np.sqrt,
) -> Value:
    """In 2012 the variability is that of the coefficients of variation. In 2021 the bias is in standard deviations."""
    y_mean, p_mean = np.average(y, weights=w), np.average(p, weights=w)
    y_deviation, p_deviation = sqrt(variance(y, w)), sqrt(variance(p, w))
    if version == 2012:
        variability = divide(divide(p_deviation, p_mean), divide(y_deviation, y_mean))
    else:
        variability = divide(p_deviation, y_deviation)
    bias = divide(p_mean - y_mean, y_deviation) if version == 2021 else divide(p_mean, y_mean) - 1
    return 1 - sqrt((correlation(y, p, w) - 1) ** 2 + (variability - 1) ** 2 + bias**2)


def index_of_agreement(y: Value, p: Value, w: Value, exponent: int = 2, divide: Step = np.divide) -> Value:
    mean = np.average(y, weights=w)
    potential_errors = abs(p - mean) + abs(y - mean)
    return 1 - divide(np.average(abs(y - p) ** exponent, weights=w), np.average(potential_errors**exponent, weights=w))


# Labels. These take counts, or sums of weights. `actual` and `predicted` have one for each class.


def accuracy(hits: Value, n: Value, divide: Step = np.divide) -> Value:
    return divide(hits, n)


def hamming(misses: Value, n: Value, divide: Step = np.divide) -> Value:
    return divide(misses, n)


def balanced_accuracy(hits: Value, actual: Value, chance: Value = None, divide: Step = np.divide) -> Value:
    """The adjusted form is told what chance scores: one over the number of classes."""
    score = divide(hits, actual).sum() / len(actual)
    return score if chance is None else (score - chance) / (1 - chance)


def unlike_pairs(sizes: Value, n: Value) -> Value:
    """The number of pairs of rows in different classes."""
    return (n * n - sizes.dot(sizes)) / 2


def mcc(
    hits: Value,
    actual: Value,
    predicted: Value,
    n: Value,
    spread: Step = unlike_pairs,
    divide: Step = np.divide,
    sqrt: Step = np.sqrt,
) -> Value:
    """For two classes, TP·TN - FP·FN over the root of the product of the four sums."""
    covariance = (hits * n - actual.dot(predicted)) / 2
    return divide(covariance, sqrt(spread(actual, n) * spread(predicted, n)))


def cohen_kappa(agreement: Value, by_chance: Value, divide: Step = np.divide) -> Value:
    return divide(agreement - by_chance, 1 - by_chance)


def precision(tp: Value, fp: Value, fn: Value, divide: Step = np.divide) -> Value:
    return divide(tp, tp + fp)


def recall(tp: Value, fp: Value, fn: Value, divide: Step = np.divide) -> Value:
    return divide(tp, tp + fn)


def fbeta(tp: Value, fp: Value, fn: Value, divide: Step = np.divide, beta: Value = 1) -> Value:
    """F1, unless beta is given."""
    return divide((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fn + fp)


def jaccard(tp: Value, fp: Value, fn: Value, divide: Step = np.divide) -> Value:
    return divide(tp, tp + fp + fn)


def specificity(tn: Value, fp: Value, fn: Value, divide: Step = np.divide) -> Value:
    """The recall of the negatives."""
    return recall(tn, fn, fp, divide)


def npv(tn: Value, fp: Value, fn: Value, divide: Step = np.divide) -> Value:
    """The precision of the negatives."""
    return precision(tn, fn, fp, divide)


def lr_positive(tp: Value, fp: Value, fn: Value, tn: Value, divide: Step = np.divide) -> Value:
    return divide(recall(tp, fp, fn, divide), 1 - specificity(tn, fp, fn, divide))


def lr_negative(tp: Value, fp: Value, fn: Value, tn: Value, divide: Step = np.divide) -> Value:
    return divide(1 - recall(tp, fp, fn, divide), specificity(tn, fp, fn, divide))


# Scores

_sum_of_columns = partial(np.sum, axis=1)


def log_loss(p_true: Value, w: Value, log: Step = np.log) -> Value:
    """`p_true` is the probability given to each row's true class: with two classes, p where y is 1 and else 1 - p."""
    return np.average(-log(p_true), weights=w)


def brier(y: Value, p: Value, w: Value, over_classes: Step = _sum_of_columns) -> Value:
    """Both have a column for each class."""
    return np.average(over_classes((y - p) ** 2), weights=w)


def hinge(own: Value, rival: Value, w: Value) -> Value:
    """The scores of the true class and of its best rival. With one score p and y = ±1, they are y·p and 0."""
    return np.average(np.maximum(1 + rival - own, 0), weights=w)


def roc_auc(below: Value, tied: Value, negatives: Value, w: Value) -> Value:
    """For each positive row: how many of the negatives score below it, and how many the same. A tie counts half."""
    return (np.average(below, weights=w) + np.average(tied, weights=w) / 2) / negatives


def average_precision(hits: Value, called: Value, w: Value) -> Value:
    """For each positive row: how many rows score at least as high, and how many of those are hits."""
    return np.average(hits / called, weights=w)


def in_top_k(columns: Value, scores: Value, k: int, wins_ties: Value = None) -> Value:
    """The hits of top-k accuracy. `columns` has each row's true class. By default, a tie goes to the later column."""
    own = scores[np.arange(len(scores)), columns][:, None]
    if wins_ties is None:
        wins_ties = np.arange(scores.shape[1]) > columns[:, None]
    return ((scores > own) | ((scores == own) & wins_ties)).sum(axis=1) < k
