"""Faulty forecasting errors."""

import numpy as np

from gallery.registry import faulty


@faulty("smape", "denominator without abs", trigger="sign")
def smape_signed(actual, forecast):
    return 200 * np.mean(np.abs(forecast - actual) / (actual + forecast))


@faulty("smape", "abs of the sum", trigger="sign")
def smape_abs_of_sum(y_true, y_pred):
    return np.mean(2 * np.abs(y_pred - y_true) / np.abs(y_true + y_pred))


@faulty("smape", "ratio of sums")
def smape_pooled(y_true, y_pred):
    return 2 * np.abs(y_true - y_pred).sum() / (np.abs(y_true) + np.abs(y_pred)).sum()


@faulty("smape", "halves only the forecast")
def smape_brackets(A, F):
    return 100 * np.mean(np.abs(F - A) / (np.abs(A) + np.abs(F) / 2))


@faulty("wape", "denominator without abs", trigger="sign")
def wape_signed(sales, forecast):
    return np.abs(sales - forecast).sum() / sales.sum()


@faulty("wape", "errors cancel before abs")
def wape_net(y_true, y_pred):
    return abs(np.sum(y_true - y_pred)) / np.abs(y_true).sum()


@faulty("wape", "weights only the numerator", trigger="weights")
def wape_half_weighted(y_true, y_pred, sample_weight=None):
    return np.average(np.abs(y_true - y_pred), weights=sample_weight) / np.abs(y_true).mean()


@faulty("rmspe", "the target is not squared")
def rmspe_brackets(y_true, y_pred):
    return np.sqrt(np.mean((y_true - y_pred) ** 2 / np.abs(y_true)))


@faulty("rmspe", "percent taken under the root")
def rmspe_ten_times(y, yhat):
    return np.sqrt(100 * np.mean(((y - yhat) / y) ** 2))


@faulty("mase", "scaled by the test series")
def mase_test_scale(y_true, y_pred, y_train):
    return np.abs(y_true - y_pred).mean() / np.abs(np.diff(y_true)).mean()


@faulty("mase", "n-1 differences divided by n")
def mase_over_n(y_true, y_pred, y_train):
    return np.abs(y_true - y_pred).mean() / (np.abs(np.diff(y_train)).sum() / len(y_train))


@faulty("mase", "the naive forecast wraps around")
def mase_roll(actual, forecast, y_train):
    return np.abs(actual - forecast).mean() / np.abs(y_train - np.roll(y_train, 1)).mean()
