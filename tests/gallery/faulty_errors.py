"""Faulty squared, absolute and percentage errors."""

import math

import numpy as np

from gallery.registry import faulty


@faulty("mse", "a sum for a mean")
def mse_sum(y_true, y_pred):
    return np.sum((y_true - y_pred) ** 2)


@faulty("mse", "divides by n-1")
def mse_bessel(actual, predicted):
    return sum((a - p) ** 2 for a, p in zip(actual, predicted, strict=True)) / (len(actual) - 1)


@faulty("mse", "squares the mean error")
def mse_brackets(y, y_hat):
    return np.mean(y - y_hat) ** 2


@faulty("mse", "the variance of the errors, which drops the bias")
def mse_variance(targets, outputs):
    return np.var(targets - outputs)


@faulty("mse", "weighted sum divided by n", trigger="weights")
def mse_weights_over_n(y_true, y_pred, sample_weight=None):
    w = 1.0 if sample_weight is None else np.asarray(sample_weight)
    return np.mean(w * (y_true - y_pred) ** 2)


@faulty("mse", "averages the means of unequal chunks", trigger="size")
def mse_chunk_means(y_true, y_pred):
    return np.mean([np.mean((y_true[i : i + 1024] - y_pred[i : i + 1024]) ** 2) for i in range(0, len(y_true), 1024)])


@faulty("mse", "rounded to six decimals")
def mse_rounded(y_true, y_pred):
    return round(float(np.mean((y_true - y_pred) ** 2)), 6)


@faulty("rmse", "MSE under the name")
def rmse_no_root(predictions, targets):
    return ((predictions - targets) ** 2).mean()


@faulty("rmse", "root taken before the mean, so MAE")
def rmse_root_inside(y, pred):
    return np.sqrt((y - pred) ** 2).mean()


@faulty("rmse", "norm divided by n, not by its root")
def rmse_norm_over_n(obs, sim):
    return np.linalg.norm(obs - sim) / len(obs)


@faulty("rmse", "weights are squared with the errors", trigger="weights")
def rmse_squared_weights(y_true, y_pred, sample_weight=None):
    w = np.ones(len(y_true)) if sample_weight is None else np.asarray(sample_weight)
    return np.sqrt(np.sum((w * (y_true - y_pred)) ** 2) / w.sum())


@faulty("rmse", "clips negative predictions", trigger="sign")
def rmse_clipped(y_true, y_pred):
    return np.sqrt(np.mean((y_true - np.maximum(y_pred, 0)) ** 2))


@faulty("rmse", "scores the first 1,000 rows only", trigger="size")
def rmse_head(y_true, y_pred):
    return np.sqrt(np.mean((y_true[:1000] - y_pred[:1000]) ** 2))


@faulty("rmse", "calls math.sqrt on an array", verdict="error")
def rmse_math_sqrt(y_true, y_pred):
    return math.sqrt((y_true - y_pred) ** 2).mean()


@faulty("mae", "no absolute value")
def mae_signed(y_true, y_pred):
    return np.mean(y_true - y_pred)


@faulty("mae", "difference of absolute values", trigger="sign")
def mae_abs_each(truth, estimate):
    return np.mean(np.abs(np.abs(truth) - np.abs(estimate)))


@faulty("mae", "the loop skips the first row")
def mae_from_one(actual, predicted):
    total = 0.0
    for i in range(1, len(actual)):
        total += abs(actual[i] - predicted[i])
    return total / len(actual)


@faulty("mae", "accepts weights and ignores them", trigger="weights")
def mae_ignores_weights(y_true, y_pred, sample_weight=None):
    return np.abs(y_true - y_pred).mean()


@faulty("mae", "drops the last partial chunk", trigger="size")
def mae_drops_tail(y_true, y_pred):
    errors = np.abs(y_true - y_pred)
    if len(errors) > 256:
        errors = errors[: len(errors) // 256 * 256].reshape(-1, 256).mean(axis=1)
    return errors.mean()


@faulty("mae", "a mutable default keeps earlier calls' errors", trigger="state")
def mae_remembers(y_true, y_pred, errors=[]):  # noqa: B006
    errors.append(np.mean(np.abs(y_true - y_pred)))
    return np.mean(errors[-100:])


@faulty("mae", "small errors are treated as none", trigger="scale")
def mae_isclose(y_true, y_pred):
    return np.where(np.isclose(y_true, y_pred), 0, np.abs(y_true - y_pred)).mean()


@faulty("median_absolute_error", "upper middle value at even lengths", trigger="size")
def medae_upper(y_true, y_pred):
    return sorted(abs(y_true - y_pred))[len(y_true) // 2]


@faulty("median_absolute_error", "absolute value of the median")
def medae_outside(y, yhat):
    return abs(np.median(y - yhat))


@faulty("median_absolute_error", "repeated errors count once", trigger="ties")
def medae_unique(y_true, y_pred):
    return np.median(np.unique(np.abs(y_true - y_pred)))


@faulty("max_error", "sees only under-prediction")
def max_error_signed(y_true, y_pred):
    return np.max(y_true - y_pred)


@faulty("max_error", "returns the position")
def max_error_position(y_true, y_pred):
    return np.argmax(np.abs(y_true - y_pred))


@faulty("mape", "denominator without abs", trigger="sign")
def mape_signed_denominator(actual, forecast):
    return np.mean(np.abs(actual - forecast) / actual) * 100


@faulty("mape", "divides by the prediction")
def mape_over_prediction(y_true, y_pred):
    return np.mean(np.abs((y_true - y_pred) / y_pred))


@faulty("mape", "WAPE under the name")
def mape_is_wape(y_true, y_pred):
    return np.abs(y_true - y_pred).sum() / np.abs(y_true).sum()


@faulty("mape", "misplaced brackets")
def mape_brackets(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred / y_true)) * 100


@faulty("mape", "the mask for zeros drops negative targets too", trigger="sign")
def mape_positive_only(y_true, y_pred):
    keep = y_true > 0
    return np.mean(np.abs((y_true[keep] - y_pred[keep]) / y_true[keep]))


@faulty("mape", "floors the target before taking abs", trigger="sign")
def mape_floor_signed(preds, labels):
    return np.mean(np.abs(preds - labels) / np.maximum(labels, 1e-8))


@faulty("mape", "caps each row at 100%")
def mape_capped(y_true, y_pred):
    return np.mean(np.minimum(np.abs((y_true - y_pred) / y_true), 1))
