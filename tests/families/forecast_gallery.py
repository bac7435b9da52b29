"""Calibration errors and scores of probabilistic forecasts as people write them, with what a check should say."""

import itertools
import math
import statistics

import numpy as np
from scipy.special import softmax
from scipy.stats import norm

RIGHT, FAULTY, OTHER = [], [], []


def named(function, name):
    """Several entries bear one name, so each keeps its own as its id."""
    function.id, function.__name__, function.__qualname__ = function.__name__, name, name
    return function


def right(name, metric, **conventions):
    return lambda function: RIGHT.append((named(function, name), metric, conventions)) or function


def faulty(name, metric, cause):
    return lambda function: FAULTY.append((named(function, name), metric, cause)) or function


def other(name):
    """It bears a metric's name, and is rightly something else."""
    return lambda function: OTHER.append(named(function, name)) or function


def gaps_and_shares(outcomes, confidences, bins):
    outcomes, confidences = np.asarray(outcomes, float), np.asarray(confidences, float)
    members = [bins == number for number in np.unique(bins[bins >= 0])]
    gaps = np.array([outcomes[rows].mean() - confidences[rows].mean() for rows in members])
    return gaps, np.array([rows.mean() for rows in members])


def weighted_gap(outcomes, confidences, bins):
    gaps, shares = gaps_and_shares(outcomes, confidences, bins)
    return abs(gaps) @ shares


def floored(p, count):
    return np.minimum((np.asarray(p) * count).astype(int), count - 1)


def closed_right(p, count):
    """A confidence of 0 gets the bin -1."""
    return np.searchsorted(np.linspace(0, 1, count + 1), p) - 1


@right("ece", "ece")
def by_flooring(y_true, y_prob, n_bins=10):
    return weighted_gap(y_true, y_prob, floored(y_prob, n_bins))


@right("expected_calibration_error", "ece")
def of_logits(logits, labels, num_bins=15):
    p = softmax(logits, axis=1)
    return weighted_gap(p.argmax(1) == labels, p.max(1), closed_right(p.max(1), num_bins))


@right("compute_ece", "ece", n_bins=20, percent=True)
def of_confidences(confidences, accuracies):
    return 100 * weighted_gap(accuracies, confidences, closed_right(confidences, 20))


@right("ece", "ece", binning="equal counts")
def of_equal_counts(probs, labels, bins=10):
    parts = [rows for rows in np.array_split(np.argsort(probs), bins) if len(rows)]
    return sum(abs(np.sum(labels[rows] * 1.0 - probs[rows])) for rows in parts) / len(probs)


@right("ece", "ece", confidence="top label")
def of_the_likelier_class(y, p, M=5):
    confidence = np.maximum(p, 1 - p)
    return weighted_gap((p > 0.5) == y, confidence, floored(confidence, M))


@faulty("ece", "ece", "one-in-no-bin")
def with_an_open_last_bin(y_true, y_prob, n_bins=10):
    bins = np.digitize(y_prob, np.linspace(0, 1, n_bins + 1)) - 1
    return weighted_gap(y_true, y_prob, np.where(bins < n_bins, bins, -1))


@faulty("calc_ece", "ece", "zero-in-no-bin")
def with_an_open_first_bin(probs, targets):
    return weighted_gap(targets, probs, closed_right(probs, 10))


@faulty("expected_calibration_error", "ece", "bins-unweighted")
def without_shares(probabilities, labels):
    confidence = probabilities.max(axis=1)
    return abs(gaps_and_shares(probabilities.argmax(axis=1) == labels, confidence, floored(confidence, 15))[0]).mean()


@faulty("ece", "ece", "edges-for-bins")
def with_too_few_edges(y, p, num_bins=10):
    return weighted_gap(y, p, np.digitize(p, np.linspace(0, 1, num_bins)[1:-1]))


@faulty("ece", "ece", "gap-of-each-row")
def with_the_gap_inside(y, p):
    return np.mean(abs(y - p))


@right("mce", "mce", n_bins=15)
def of_a_table(y_true, y_proba):
    confidence = y_proba.max(axis=1)
    return abs(gaps_and_shares(y_proba.argmax(axis=1) == y_true, confidence, floored(confidence, 15))[0]).max()


@right("max_calibration_error", "mce")
def in_plain_python(predictions, outcomes, n_buckets):
    buckets = {}
    for p, y in zip(predictions, outcomes, strict=True):
        buckets.setdefault(min(int(p * n_buckets), n_buckets - 1), []).append(float(y) - float(p))
    return max(abs(statistics.fmean(errors)) for errors in buckets.values())


@faulty("mce", "mce", "gaps-weighted")
def with_shares(y_true, y_prob, n_bins=10):
    gaps, shares = gaps_and_shares(y_true, y_prob, floored(y_prob, n_bins))
    return max(abs(gaps) * shares)


@faulty("maximum_calibration_error", "mce", "bins-ignored")
def with_ten_bins_always(conf, correct, bins=10):
    return abs(gaps_and_shares(correct, conf, floored(conf, 10))[0]).max()


@other("mce")
def misclassification_error(y_true, y_prob):
    return np.mean((y_prob > 0.5) != y_true)


@other("ece")
def by_a_kernel(y_true, y_prob):
    kernel = np.exp(-(((y_prob[:, None] - y_prob) / 0.1) ** 2))
    return np.mean(abs(kernel @ (y_true - y_prob) / kernel.sum(axis=1)))


@other("ece")
def with_twelve_bins(y_true, y_prob):
    return weighted_gap(y_true, y_prob, floored(y_prob, 12))


def spread(members):
    return abs(members[..., None] - members[..., None, :]).mean(axis=(-1, -2))


@right("crps", "crps")
def of_each_row(observations, forecasts):
    return abs(forecasts - observations[:, None]).mean(axis=1) - spread(forecasts) / 2


@right("crps_ensemble", "crps", fair=True)
def fair_with_members_first(samples, target):
    count = len(samples)
    return np.mean(abs(samples - target).mean(axis=0) - spread(samples.T) * count / (count - 1) / 2)


@right("crps", "crps")
def of_one_forecast(members, observed):
    pairs = itertools.product(members, repeat=2)
    return statistics.fmean(abs(x - observed) for x in members) - statistics.fmean(abs(a - b) for a, b in pairs) / 2


@faulty("crps", "crps", "spread-not-halved")
def without_the_half(y_true, ensemble):
    return np.mean(abs(ensemble - y_true[:, None]).mean(axis=1) - spread(ensemble))


@faulty("compute_crps", "crps", "members-unsorted")
def without_sorting(preds, obs):
    count = preds.shape[1]
    return np.mean(abs(preds.T - obs).mean(axis=0) - preds @ (2 * np.arange(count) + 1 - count) / count**2)


@other("crps")
def of_a_fitted_normal(y, samples):
    z = (y - samples.mean(axis=1)) / samples.std(axis=1)
    return np.mean(samples.std(axis=1) * (z * (2 * norm.cdf(z) - 1) + 2 * norm.pdf(z) - math.pi**-0.5))


def missed_by(y, lower, upper):
    return np.maximum(lower - y, 0) + np.maximum(y - upper, 0)


@right("winkler_score", "interval_score")
def of_two_bounds(y_true, lower, upper, alpha=0.1):
    return np.mean(upper - lower + 2 / alpha * missed_by(y_true, lower, upper))


@right("interval_score", "interval_score", level_in_percent=True)
def with_the_target_last(q_low, q_high, observed, level):
    return q_high - q_low + 2 / (1 - level / 100) * missed_by(observed, q_low, q_high)


@right("winkler", "interval_score")
def with_alpha_for_the_level(y, lo, hi, alpha=0.9):
    return np.mean(hi - lo + 2 / (1 - alpha) * missed_by(y, lo, hi))


@right("mean_interval_score", "interval_score", level=0.95)
def of_a_table_at_95(y, intervals):
    return np.mean(intervals[:, 1] - intervals[:, 0] + 40 * missed_by(y, *intervals.T))


@faulty("winkler_score", "interval_score", "level-for-alpha")
def with_the_level_for_alpha(actual, lower_bound, upper_bound, alpha=0.05):
    return np.mean(upper_bound - lower_bound + 2 / (1 - alpha) * missed_by(actual, lower_bound, upper_bound))


@faulty("interval_score", "interval_score", "penalty-halved")
def without_the_two(y_true, y_intervals, confidence_level):
    lower, upper = y_intervals.T
    return np.mean(upper - lower + missed_by(y_true, lower, upper) / (1 - confidence_level))


@other("winkler_score")
def over_the_range(y, lower, upper, alpha=0.1):
    return np.mean(upper - lower + 2 / alpha * missed_by(y, lower, upper)) / np.ptp(y)


@right("picp", "coverage")
def with_both_bounds(y_true, y_lower, y_upper):
    return np.mean((y_lower <= y_true) & (y_true <= y_upper))


@right("coverage", "coverage", percent=True, closed="neither")
def strictly_within(intervals, targets):
    return 100 * sum(low < y < high for (low, high), y in zip(intervals, targets, strict=True)) / len(targets)


@faulty("coverage", "coverage", "either-bound")
def with_or(y, lo, hi):
    return np.mean((y >= lo) | (y <= hi))


@faulty("empirical_coverage", "coverage", "n-minus-one")
def over_one_row_less(lb, ub, obs):
    return np.count_nonzero((lb <= obs) & (obs <= ub)) / (len(obs) - 1)


@other("coverage")
def of_one_quantile(target, forecast):
    return np.mean(target < forecast)


@other("compute_coverage")
def from_the_stated_level(y, lower, upper, level=0.9):
    return abs(np.mean((lower <= y) & (y <= upper)) - level)


@other("coverage")
def of_a_catalogue(recommended, catalogue):
    return len(set(np.ravel(recommended)) & set(np.ravel(catalogue))) / len(catalogue)


def pinball(errors, level):
    return np.maximum(level * errors, (level - 1) * errors)


@right("wql", "weighted_quantile_loss")
def at_one_level(target, forecast, q):
    return 2 * np.sum(abs((forecast - target) * ((target <= forecast) - q))) / np.sum(abs(target))


@right("mean_weighted_quantile_loss", "weighted_quantile_loss", halved=True)
def at_several_levels(y_true, y_pred, quantiles=(0.1, 0.5, 0.9)):
    return pinball(y_true[:, None] - y_pred, np.array(quantiles)).sum(axis=0).mean() / abs(y_true).sum()


@faulty("weighted_quantile_loss", "weighted_quantile_loss", "signed-total")
def over_the_signed_sum(y, y_hat, tau=0.5):
    return 2 * pinball(y - y_hat, tau).sum() / y.sum()


@faulty("quantile_risk", "weighted_quantile_loss", "levels-reversed")
def with_the_sides_swapped(preds, actuals, quantile):
    return 2 * pinball(preds - actuals, quantile).sum() / abs(actuals).sum()
