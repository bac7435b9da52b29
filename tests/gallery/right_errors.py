"""Right squared, absolute and percentage errors."""

import math

import numpy as np

from gallery.inputs import floats
from gallery.registry import right


@right("mse", "never converts its input")
def mse_plain(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)


@right("mse", "running mean")
def mse_running(actual, predicted):
    mean = 0.0
    for n, (a, p) in enumerate(zip(actual, predicted, strict=True), 1):
        mean += ((float(a) - float(p)) ** 2 - mean) / n
    return mean


@right("mse", "variance plus squared bias")
def mse_decomposed(y, y_hat):
    e = np.subtract(*floats(y, y_hat))
    return e.var() + e.mean() ** 2


@right("mse", "float32")
def mse_single(preds, target):
    return np.mean(np.square(np.asarray(preds, np.float32) - np.asarray(target, np.float32)))


@right("mse", "weighted")
def mse_weighted(y_true, y_pred, sample_weight=None):
    return np.average(np.subtract(*floats(y_true, y_pred)) ** 2, weights=sample_weight)


@right("rmse", "norm over the root of n")
def rmse_norm(predictions, targets):
    p, y = floats(predictions, targets)
    return np.linalg.norm(p - y) / np.sqrt(len(y))


@right("rmse", "chunked sums")
def rmse_chunked(y_true, y_pred):
    e = np.subtract(*floats(y_true, y_pred))
    return math.sqrt(sum(e[i : i + 1000] @ e[i : i + 1000] for i in range(0, len(e), 1000)) / len(e))


@right("rmse", "outputs averaged after the root")
def rmse_columnwise(y_true, y_pred):
    return np.sqrt(((np.asarray(y_true, float) - np.asarray(y_pred, float)) ** 2).mean(axis=0)).mean()


@right("mae", "exact summation")
def mae_fsum(truth, estimate):
    return math.fsum(abs(float(t) - float(e)) for t, e in zip(truth, estimate, strict=True)) / len(truth)


@right("mae", "larger less smaller")
def mae_extremes(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return np.mean(np.maximum(y, p) - np.minimum(y, p))


@right("mae", "zero targets masked")
def mae_masked(preds, labels):
    p, y = floats(preds, labels)
    return np.abs(p - y)[y != 0].mean()


@right("median_absolute_error", "sorted middle pair")
def medae_sorted(y_true, y_pred):
    e = sorted(np.abs(np.subtract(*floats(y_true, y_pred))))
    return (e[len(e) // 2] + e[(len(e) - 1) // 2]) / 2


@right("max_error", "infinity norm")
def max_error_norm(y_true, y_pred):
    return np.linalg.norm(np.subtract(*floats(y_true, y_pred)), np.inf)


@right("mape", "percent")
def mape_percent(actual, forecast):
    a, f = floats(actual, forecast)
    return np.mean(np.abs((a - f) / a)) * 100


@right("mape", "percent, floor 1e-7")
def mape_floor(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return 100 * np.mean(np.abs(y - p) / np.maximum(np.abs(y), 1e-7))


@right("mape", "1e-8 added to |y|")
def mape_added(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return np.mean(np.abs(y - p) / (np.abs(y) + 1e-8))


@right("mape", "1e-10 added to y inside abs")
def mape_added_inside(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return np.mean(np.abs((y - p) / (y + 1e-10)))


@right("mape", "zero targets masked")
def mape_masked(y_pred, y_true):
    p, y = floats(y_pred, y_true)
    return np.mean(np.abs(1 - p[y != 0] / y[y != 0]))


@right("mape", "percent, a zero target counts as no error")
def mape_zero_free(actual, predicted):
    return 100 * sum(abs((a - p) / a) for a, p in zip(*floats(actual, predicted), strict=True) if a) / len(actual)


@right("smape", "0 to 200")
def smape_200(A, F):
    A, F = floats(A, F)
    return 100 / len(A) * np.sum(2 * np.abs(F - A) / (np.abs(A) + np.abs(F)))


@right("smape", "0 to 1, 0/0 counts as no error")
def smape_unit(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    size = np.abs(y) + np.abs(p)
    return np.divide(np.abs(y - p), size, out=np.zeros_like(y), where=size > 0).mean()


@right("smape", "0 to 2, 1e-8 added to the half sum")
def smape_added(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return np.mean(np.abs(y - p) / ((np.abs(y) + np.abs(p)) / 2 + 1e-8))


@right("smape", "0 to 100, floor 1e-6")
def smape_floor(actual, forecast):
    a, f = floats(actual, forecast)
    return 100 * np.mean(np.abs(a - f) / np.maximum(np.abs(a) + np.abs(f), 1e-6))


@right("wape", "percent")
def wape_percent(actual, forecast):
    a, f = floats(actual, forecast)
    return 100 * np.abs(a - f).sum() / np.abs(a).sum()


@right("wape", "1e-9 added to the sum")
def wape_added(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return np.abs(y - p).sum() / (np.abs(y).sum() + 1e-9)


@right("rmspe", "zero targets count as no error")
def rmspe_weights(y, yhat):
    y, yhat = floats(y, yhat)
    w = np.zeros(y.shape)
    w[y != 0] = 1 / y[y != 0] ** 2
    return np.sqrt(np.mean(w * (y - yhat) ** 2))


@right("mase", "seasonal naive scale")
def mase_seasonal(y_true, y_pred, y_train, m=1):
    y, p, history = floats(y_true, y_pred, y_train)
    return np.abs(y - p).mean() / np.abs(history[m:] - history[:-m]).mean()
