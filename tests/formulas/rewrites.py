"""Three formulas, each with a right rewrite, a wrong one and an unstable one."""

import numpy as np

import metriccheck


@metriccheck.metric(range=(0, np.inf), laws=["scale-invariance", "shift-invariance", "row-order"])
def nrmse(y_true, y_pred):
    """RMSE over the targets' standard deviation."""
    return np.sqrt(np.mean((y_true - y_pred) ** 2)) / np.std(y_true)


def stock_cost(demand, forecast, shortage=3.0, holding=0.5):
    total = 0.0
    for d, f in zip(demand, forecast, strict=True):
        total += shortage * (d - f) if d > f else holding * (f - d)
    return total / len(demand)


def drift(y_true, y_pred):
    return np.max(np.abs(np.cumsum(y_true - y_pred))) / np.median(np.abs(np.diff(y_true)))


def _vectors(y_true, y_pred):
    return np.asarray(y_true, float).ravel(), np.asarray(y_pred, float).ravel()


def nrmse_right(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    return np.linalg.norm(y - p) / np.linalg.norm(y - y.mean())


def nrmse_wrong(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    return np.sqrt(np.mean((y - p) ** 2)) / np.std(p)


def nrmse_unstable(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    return np.sqrt(np.mean((y - p) ** 2) / (np.mean(y * y) - y.mean() ** 2))


def stock_cost_right(y_true, y_pred):
    e = np.subtract(*_vectors(y_true, y_pred))
    return np.maximum(3 * e, -0.5 * e).mean()


def stock_cost_wrong(y_true, y_pred):
    e = np.subtract(*_vectors(y_true, y_pred))
    return np.maximum(3 * e, -0.5 * e).sum()


def stock_cost_unstable(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    distance = np.sqrt(np.abs(y * y - 2 * y * p + p * p))
    return np.mean(1.25 * (y - p) + 1.75 * distance)


def drift_right(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    c = np.add.accumulate(y - p)
    return max(c.max(), -c.min()) / np.quantile(abs(y[1:] - y[:-1]), 0.5)


def drift_wrong(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    return abs(np.cumsum(y - p).max()) / np.median(abs(np.diff(y)))


def drift_unstable(y_true, y_pred):
    y, p = _vectors(y_true, y_pred)
    return abs(np.cumsum(y) - np.cumsum(p)).max() / np.median(abs(np.diff(y)))
