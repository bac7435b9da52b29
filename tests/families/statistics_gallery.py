"""Biases, efficiencies, correlations and diagnostic ratios as people write them. The labels are model-labelled.

A right function has the conventions that must be identified. A faulty one has the id of its finding.
"""

import itertools
import math
import statistics

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.metrics import confusion_matrix

RIGHT, FAULTY = [], []


def right(metric, **conventions):
    return lambda function: RIGHT.append((function, metric, conventions)) or function


def faulty(metric, finding):
    return lambda function: FAULTY.append((function, metric, finding)) or function


@right("mean_error")
def mean_bias_error(y_true, y_pred, sample_weight=None):
    return np.average(y_true - y_pred, weights=sample_weight)


@right("mean_error", sign="p-y")
def bias(sim, obs):
    return sim.mean() - obs.mean()


@faulty("mean_error", "absolute-errors")
def mean_bias(actual, forecast):
    return np.abs(forecast - actual).mean()


@faulty("mean_error", "n-minus-one")
def mbe(predicted, observed):
    return sum(p - o for p, o in zip(predicted, observed, strict=True)) / (len(observed) - 1)


@right("mpe", percent=True)
def mean_percentage_error(actual, forecast):
    return 100 * np.mean((actual - forecast) / actual)


@right("mpe", sign="p-y", denominator="|y|", epsilon=1e-8)
def mpe_floored(y_pred, y_true, eps=1e-8):
    return np.mean((y_pred - y_true) / np.maximum(np.abs(y_true), eps))


@faulty("mpe", "divided-by-prediction")
def mpe(y_true, y_pred):
    return np.mean((y_true - y_pred) / y_pred) * 100


@faulty("mpe", "absolute-errors")
def mean_percent_error(y, y_hat):
    return np.mean(np.abs(1 - y_hat / y))


@right("pbias", percent=True)
def pbias(simulations, evaluation):
    return 100 * np.sum(evaluation - simulations) / np.sum(evaluation)


@right("pbias", sign="p-y")
def normalized_mean_bias(obs, model):
    return (math.fsum(model) - math.fsum(obs)) / math.fsum(obs)


@faulty("pbias", "swapped-arguments")
def percent_bias(obs, sim):
    return 100 * (sim - obs).sum() / sim.sum()


@faulty("pbias", "is-mpe")
def calc_pbias(observed, simulated):
    return np.mean((simulated - observed) / observed) * 100


@right("nrmse", normalization="range")
def nrmse_range(y_true, y_pred):
    return np.sqrt(np.mean((y_true - y_pred) ** 2)) / (y_true.max() - y_true.min())


@right("nrmse", normalization="iqr", percent=True)
def nrmse_iqr(sim, obs):
    return 100 * np.linalg.norm(sim - obs) / len(obs) ** 0.5 / np.subtract(*np.percentile(obs, [75, 25]))


@faulty("nrmse", "no-root")
def nrmse(actual, predicted):
    return np.mean((actual - predicted) ** 2) / np.std(actual)


@faulty("nrmse", "swapped-arguments")
def normalized_rmse(y_pred, y_true):
    return np.sqrt(np.mean((y_true - y_pred) ** 2)) / y_pred.mean()


@right("mdape")
def mdape(y_true, y_pred):
    return np.median(np.abs((y_true - y_pred) / y_true))


@right("mdape", percent=True, zero_targets="skipped")
def median_ape(forecast, actual):
    return 100 * statistics.median(abs(f - a) / abs(a) for f, a in zip(forecast, actual, strict=True) if a)


@faulty("mdape", "one-middle-row")
def median_absolute_percentage_error(y, y_hat):
    return sorted(abs((y - y_hat) / y))[len(y) // 2]


@faulty("mdape", "denominator-without-abs")
def medape(actual, predicted):
    return np.median(np.abs(actual - predicted) / actual)


@right("huber")
def huber(y_true, y_pred, delta=1.35):
    return special.huber(delta, y_true - y_pred).mean()


@right("huber", delta=0.5, smooth_l1=True)
def smooth_huber_loss(output, target):
    size = np.abs(output - target)
    return np.where(size < 0.5, size**2, size - 0.25).mean()


@faulty("huber", "pieces-apart")
def huber_loss(y_true, y_pred, delta=1.0):
    size = np.abs(y_true - y_pred)
    return np.mean(np.where(size <= delta, 0.5 * size**2, delta * size - 0.5 * delta))


@faulty("huber", "signed-comparison")
def my_huber(pred, target):
    error = pred - target
    return np.mean(np.where(error < 1, error**2 / 2, np.abs(error) - 0.5))


@right("rmsse")
def rmsse(y_true, y_pred, y_train, sp=1):
    return np.sqrt(np.mean((y_true - y_pred) ** 2) / np.mean((y_train[sp:] - y_train[:-sp]) ** 2))


@right("rmsse", leading_zeros="dropped")
def rmsse_m5(train, actual, forecast):
    steps = np.diff(np.trim_zeros(train, "f"))
    return np.sqrt(np.mean((actual - forecast) ** 2)) / np.sqrt(np.mean(steps**2))


@right("rmsse", naive_error="absolute")
def rmsse_2006(actual, predicted, y_train):
    return np.sqrt(np.mean(np.square((actual - predicted) / np.abs(np.diff(y_train)).mean())))


@faulty("rmsse", "naive-errors-over-n")
def root_mean_squared_scaled_error(y_true, y_pred, history):
    return np.sqrt(np.mean((y_true - y_pred) ** 2) / (np.sum(np.diff(history) ** 2) / len(history)))


@faulty("rmsse", "naive-errors-not-squared")
def compute_rmsse(forecast, actual, insample):
    return np.sqrt(np.mean((actual - forecast) ** 2) / np.mean(np.abs(np.diff(insample))))


@right("kge", truth="second")
def kge(s, o):
    return 1 - math.hypot(np.corrcoef(s, o)[0, 1] - 1, s.std() / o.std() - 1, s.sum() / o.sum() - 1)


@right("kge", version=2012)
def kge_2012(obs, sim):
    parts = np.corrcoef(obs, sim)[0, 1], stats.variation(sim) / stats.variation(obs), sim.mean() / obs.mean()
    return 1 - np.linalg.norm(np.subtract(parts, 1))


@faulty("kge", "ratio-of-variances")
def kling_gupta(observed, simulated):
    r = np.corrcoef(observed, simulated)[0, 1]
    return 1 - math.hypot(r - 1, simulated.var() / observed.var() - 1, simulated.mean() / observed.mean() - 1)


@faulty("kge", "mixed-divisors")
def calc_kge(sim, obs):
    r = np.cov(sim, obs)[0, 1] / (sim.std() * obs.std())
    return 1 - np.sqrt((r - 1) ** 2 + (sim.std() / obs.std() - 1) ** 2 + (sim.mean() / obs.mean() - 1) ** 2)


@right("index_of_agreement")
def index_of_agreement(obs, sim):
    return 1 - np.sum((obs - sim) ** 2) / np.sum((np.abs(sim - obs.mean()) + np.abs(obs - obs.mean())) ** 2)


@right("index_of_agreement", exponent=1)
def d1(predicted, measured):
    centre = np.mean(measured)
    return 1 - np.mean(abs(predicted - measured)) / np.mean(abs(predicted - centre) + abs(measured - centre))


@faulty("index_of_agreement", "mean-of-predictions")
def ioa(y_true, y_pred):
    potential = np.abs(y_pred - y_pred.mean()) + np.abs(y_true - y_true.mean())
    return 1 - np.sum((y_true - y_pred) ** 2) / np.sum(potential**2)


@faulty("index_of_agreement", "brackets")
def willmott_d(sim, obs):
    return 1 - np.sum((obs - sim) ** 2) / np.sum(np.abs(sim - obs.mean()) + np.abs(obs - obs.mean()) ** 2)


@right("pearson")
def corr(a, b):
    return np.corrcoef(a, b)[0, 1]


@right("pearson", epsilon=1e-8)
def pearson_r(preds, target):
    preds, target = preds - preds.mean(), target - target.mean()
    return preds @ target / (np.linalg.norm(preds) * np.linalg.norm(target) + 1e-8)


@faulty("pearson", "one-pass-moments")
def pearson(x, y):
    n = len(x)
    return (n * x @ y - x.sum() * y.sum()) / np.sqrt((n * x @ x - x.sum() ** 2) * (n * y @ y - y.sum() ** 2))


@faulty("pearson", "mixed-divisors")
def pearson_correlation(y_true, y_pred):
    return np.cov(y_true, y_pred)[0, 1] / (np.std(y_true) * np.std(y_pred))


@right("spearman")
def spearman(y_true, y_pred):
    return np.corrcoef(stats.rankdata(y_true), stats.rankdata(y_pred))[0, 1]


@right("spearman", percent=True)
def srocc(scores, mos):
    return 100 * pd.DataFrame({"scores": scores, "mos": mos}).corr("spearman").iloc[0, 1]


@faulty("spearman", "ties-by-position")
def spearman_corr(x, y):
    return np.corrcoef(x.argsort().argsort(), y.argsort().argsort())[0, 1]


@faulty("spearman", "shortcut-with-ties")
def spearman_rho(predictions, labels):
    gaps, n = stats.rankdata(predictions) - stats.rankdata(labels), len(labels)
    return 1 - 6 * np.sum(gaps**2) / (n * (n**2 - 1))


def signs(values):
    """Of every pair of rows, twice. It refuses long input to keep the tests quick."""
    if len(values) > 1000:
        raise ValueError("too many rows")
    return np.sign(np.subtract.outer(values, values).astype(float))


@right("kendall")
def kendall_tau(y_true, y_pred):
    y, p = signs(y_true), signs(y_pred)
    return np.sum(y * p) / np.sqrt(np.sum(y**2) * np.sum(p**2))


@right("kendall", variant="a")
def kendall(x, y):
    return np.sum(signs(x) * signs(y)) / (len(x) * (len(x) - 1))


@faulty("kendall", "ties-discordant")
def kendalls_tau(gold, predicted):
    agrees = (signs(gold) * signs(predicted))[np.triu_indices(len(gold), 1)] > 0
    return (agrees.sum() - (~agrees).sum()) / len(agrees)


@faulty("kendall", "p-value")
def kendall_corr(true, pred):
    _, tau = stats.kendalltau(true, pred)
    return tau


@right("concordance")
def ccc(y_true, y_pred):
    r = np.corrcoef(y_true, y_pred)[0, 1]
    return 2 * r * y_true.std() * y_pred.std() / (y_true.var() + y_pred.var() + (y_true.mean() - y_pred.mean()) ** 2)


@right("concordance", ddof=1, epsilon=1e-8)
def lins_ccc(output, gold):
    moments = np.cov(output, gold)
    return 2 * moments[0, 1] / (np.trace(moments) + np.mean(output - gold) ** 2 + 1e-8)


@faulty("concordance", "mixed-divisors")
def concordance_cc(x, y):
    return 2 * np.cov(x, y)[0, 1] / (np.var(x) + np.var(y) + (x.mean() - y.mean()) ** 2)


@faulty("concordance", "bias-left-out")
def concordance_correlation_coefficient(actual, predicted):
    moments = np.cov(actual, predicted, ddof=0)
    return 2 * moments[0, 1] / np.trace(moments)


@right("c_index", higher="riskier", tied_times="left out")
def c_index(risk, time, event):
    comparable = (signs(time) < 0) & (event == 1)[:, None]
    return np.mean((signs(risk)[comparable] + 1) / 2)


@right("c_index")
def get_cindex(y, f):
    if len(y) > 100:
        raise ValueError("too many rows")
    pairs = [(f[i] < f[j]) + (f[i] == f[j]) / 2 for i, j in itertools.permutations(range(len(y)), 2) if y[i] < y[j]]
    return sum(pairs) / len(pairs)


@faulty("c_index", "ties-wrong")
def concordance_index(event_indicator, event_time, estimate):
    return np.mean(signs(estimate)[(signs(event_time) < 0) & (event_indicator == 1)[:, None]] > 0)


@faulty("c_index", "censored-rows-dropped")
def harrell_c(durations, scores, events=None):
    kept = slice(None) if events is None else events == 1
    return np.mean((signs(scores[kept])[signs(durations[kept]) > 0] + 1) / 2)


def cells(y_true, y_pred):
    """TN, FP, FN and TP."""
    return [np.sum((y_true == true) & (y_pred == said)) for true in (0, 1) for said in (0, 1)]


@right("specificity")
def specificity(y_true, y_pred):
    return np.mean(y_pred[y_true == 0] == 0)


@right("specificity", epsilon=1e-7)
def true_negative_rate(preds, labels):
    return np.sum((1 - preds) * (1 - labels)) / (np.sum(1 - labels) + 1e-7)


@right("specificity", class_weights="denominators")
def class_specificity(y_true, y_pred, average=None):
    table = confusion_matrix(y_true, y_pred)
    negatives = table.sum() - table.sum(axis=1)
    scores = 1 - (table.sum(axis=0) - table.diagonal()) / negatives
    return scores if average is None else np.average(scores, weights=None if average == "macro" else negatives)


@faulty("specificity", "is-npv")
def specificity_score(y_true, y_pred):
    tn, _, fn, _ = cells(y_true, y_pred)
    return tn / (tn + fn)


@faulty("specificity", "is-recall")
def tnr(actual, predicted):
    tp, fn, fp, tn = cells(actual, predicted)  # noqa: RUF059
    return tn / (tn + fp)


@right("npv", zero_division=0)
def negative_predictive_value(y_true, y_pred):
    tn, _, fn, _ = cells(y_true, y_pred)
    return tn / (tn + fn) if tn + fn else 0.0


@right("npv", percent=True)
def npv(prediction, truth, sample_weight=None):
    return 100 * np.average((truth != 1)[prediction != 1], weights=_kept(sample_weight, prediction != 1))


def _kept(weights, rows):
    return None if weights is None else weights[rows]


@faulty("npv", "is-specificity")
def npv_score(y_true, y_pred):
    return np.mean(y_pred[y_true == 0] == 0)


@faulty("npv", "wrong-counts")
def calc_npv(labels, preds):
    return np.mean((labels == 0) & (preds == 0))


@right("lr_positive")
def positive_likelihood_ratio(y_true, y_pred):
    tn, fp, fn, tp = cells(y_true, y_pred)
    return tp / (tp + fn) / (1 - tn / (tn + fp))


@right("lr_positive", epsilon=1e-9)
def lr_plus(preds, target):
    return np.mean(preds[target == 1]) / (np.mean(preds[target == 0]) + 1e-9)


@faulty("lr_positive", "wrong-counts")
def plr(y_true, y_pred):
    _, fp, _, tp = cells(y_true, y_pred)
    return tp / fp


@faulty("lr_positive", "swapped-arguments")
def lr_positive(y_pred, y_true):
    tn, fp, fn, tp = cells(y_pred, y_true)
    return tp / (tp + fn) / (fp / (tn + fp))


@right("lr_negative")
def negative_likelihood_ratio(y_true, y_pred):
    tn, fp, fn, tp = cells(y_true, y_pred)
    return (1 - tp / (tp + fn)) / (tn / (tn + fp))


@right("lr_negative")
def nlr(predicted, actual):
    return np.mean(predicted[actual == 1] == 0) / np.mean(predicted[actual == 0] == 0)


@faulty("lr_negative", "wrong-counts")
def lr_minus(y_true, y_pred):
    tn, fp, fn, tp = cells(y_true, y_pred)
    return 1 - tp / (tp + fn) / (tn / (tn + fp))


@faulty("lr_negative", "is-lr_positive")
def lr_negative(preds, target):
    return np.mean(preds[target == 1]) / np.mean(preds[target == 0])
