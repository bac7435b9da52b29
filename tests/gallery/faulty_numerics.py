"""Right formulas that lose digits, or that fail only on unusual input."""

import numpy as np
import pandas as pd

from gallery.registry import faulty


@faulty("r2", "one-pass TSS", verdict="unstable", trigger="offset")
def r2_one_pass(y_true, y_pred):
    y, p = np.asarray(y_true, float), np.asarray(y_pred, float)
    return 1 - np.sum((y - p) ** 2) / (np.sum(y**2) - np.sum(y) ** 2 / len(y))


@faulty("mse", "expands the square", verdict="unstable", trigger="offset")
def mse_expanded(y_true, y_pred):
    y, p = np.ravel(y_true).astype(float), np.ravel(y_pred).astype(float)
    return (y @ y - 2 * (y @ p) + p @ p) / len(y)


@faulty("rmse", "expands the square and clamps at zero", verdict="unstable", trigger="offset")
def rmse_expanded(y_true, y_pred):
    y, p = np.asarray(y_true, float), np.asarray(y_pred, float)
    return np.sqrt(max(np.mean(y * y) + np.mean(p * p) - 2 * np.mean(y * p), 0))


@faulty("explained_variance", "E[x²]-E[x]²", verdict="unstable", trigger="offset")
def explained_variance_moments(y_true, y_pred):
    y = np.asarray(y_true, float)
    e = y - np.asarray(y_pred, float)
    return 1 - (np.mean(e**2) - e.mean() ** 2) / (np.mean(y**2) - y.mean() ** 2)


@faulty("msle", "log(1+x) loses small values", verdict="unstable", trigger="scale")
def msle_one_plus(y_true, y_pred):
    return np.mean((np.log(1 + np.asarray(y_true, float)) - np.log(1 + np.asarray(y_pred, float))) ** 2)


@faulty("mse", "narrow integers overflow", verdict="fragile", trigger="dtype")
def mse_integer_overflow(y_true, y_pred):
    return np.mean((np.ravel(y_true) - np.ravel(y_pred)) ** 2)


@faulty("mae", "unsigned integers wrap around", verdict="fragile", trigger="dtype")
def mae_unsigned(y_true, y_pred):
    return np.abs(np.ravel(y_true) - np.ravel(y_pred)).mean()


@faulty("mae", "casts predictions to the targets' dtype", verdict="fragile", trigger="dtype")
def mae_cast(y_true, y_pred):
    y = np.ravel(y_true)
    return np.abs(y.astype(float) - np.ravel(y_pred).astype(y.dtype)).mean()


@faulty("rmse", "a column broadcasts against a vector", verdict="fragile", trigger="shape")
def rmse_broadcast(y_true, y_pred):
    return np.sqrt(np.mean((np.asarray(y_true, float) - np.asarray(y_pred, float)) ** 2))


@faulty("mse", "outputs are summed", verdict="fragile", trigger="shape")
def mse_outputs_summed(y_true, y_pred):
    return np.sum((np.asarray(y_true, float) - np.asarray(y_pred, float)) ** 2) / len(y_true)


@faulty("mae", "pandas aligns on the index", verdict="fragile", trigger="container")
def mae_aligned(y_true, y_pred):
    return (pd.Series(y_true, dtype=float) - pd.Series(y_pred, dtype=float)).abs().mean()


@faulty("mse", "subtracts in place", verdict="fragile", trigger="mutation")
def mse_in_place(y_true, y_pred):
    error = np.asarray(y_pred, float)
    error -= np.asarray(y_true, float)
    return np.mean(error**2)


@faulty("mae", "zip hides unequal lengths", verdict="limit", trigger="invalid")
def mae_zip(actual, predicted):
    return sum(abs(float(a) - float(p)) for a, p in zip(actual, predicted, strict=False)) / len(actual)


@faulty("rmse", "NaN counts as no error, as its name says", verdict="limit", trigger="invalid")
def rmse_nan_to_num(y_true, y_pred):
    return np.sqrt(np.mean(np.nan_to_num(np.ravel(y_true).astype(float) - np.ravel(y_pred)) ** 2))


@faulty("accuracy", "a column broadcasts against a vector", verdict="fragile", trigger="shape")
def accuracy_broadcast(y_true, y_pred):
    return np.mean(np.asarray(y_true) == np.asarray(y_pred))


@faulty("accuracy", "lists are compared whole", verdict="fragile", trigger="container")
def accuracy_lists(y_true, y_pred):
    return np.sum(y_true == y_pred) / len(y_true)


@faulty("precision", "the dot product overflows narrow labels", verdict="fragile", trigger="dtype")
def precision_dot(y_true, y_pred):
    return np.dot(y_true, y_pred) / np.sum(y_pred) if np.any(y_pred) else 0.0


@faulty("brier", "subtracts in place", verdict="fragile", trigger="mutation")
def brier_in_place(y_true, y_prob):
    y_prob -= y_true
    return np.mean(y_prob**2)
