"""Right formulas in different styles, and four classic mistakes."""

import math

import numpy as np


def mse_loop(y_true, y_pred):
    total = 0.0
    for a, b in zip(y_true, y_pred, strict=False):
        total += (a - b) ** 2
    return total / len(y_true)


def rmse_dot(y_true, y_pred):
    error = np.asarray(y_true) - np.asarray(y_pred)
    return math.sqrt(np.dot(error, error) / len(error))


def r2_welford(y_true, y_pred):
    mean = spread = residual = 0.0
    for count, (a, b) in enumerate(zip(y_true, y_pred, strict=True), 1):
        step = a - mean
        mean += step / count
        spread += step * (a - mean)
        residual += (a - b) ** 2
    return 1 - residual / spread


def r2_float32(y_true, y_pred):
    y, p = np.float32(y_true), np.float32(y_pred)
    return 1 - ((y - p) ** 2).sum() / ((y - y.mean()) ** 2).sum()


def mape_float32_percent(y_true, y_pred):
    y, p = np.float32(y_true), np.float32(y_pred)
    return 100 * float(np.mean(np.abs(y - p) / np.maximum(np.abs(y), np.float32(1e-7))))


def r2_one_pass(y_true, y_pred):
    return 1 - np.sum((y_true - y_pred) ** 2) / (np.sum(y_true**2) - np.sum(y_true) ** 2 / len(y_true))


def r2_correlation(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1] ** 2


def mape_by_prediction(y_true, y_pred):
    return np.mean(np.abs((y_true - y_pred) / y_pred))


def rmse_n_minus_one(y_true, y_pred):
    return np.sqrt(np.sum((y_true - y_pred) ** 2) / (len(y_true) - 1))
