"""Faulty goodness-of-fit scores, deviances and logarithmic errors."""

import numpy as np
import pandas as pd
from scipy import special, stats

from gallery.registry import faulty


@faulty("r2", "squared correlation")
def r2_correlation(y_true, y_pred):
    return stats.pearsonr(y_true, y_pred)[0] ** 2


@faulty("r2", "TSS about the predictions' mean")
def r2_wrong_mean(y, y_hat):
    return 1 - np.sum((y - y_hat) ** 2) / np.sum((y - y_hat.mean()) ** 2)


@faulty("r2", "explained over total, true only of least squares")
def r2_explained(y, fitted):
    return np.sum((fitted - y.mean()) ** 2) / np.sum((y - y.mean()) ** 2)


@faulty("r2", "clamped at zero")
def r2_clamped(y_true, y_pred):
    return max(0.0, 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true))


@faulty("r2", "pandas' variance divides by n-1")
def r2_sample_variance(actual, predicted):
    return 1 - np.mean((actual - predicted) ** 2) / pd.Series(actual).var()


@faulty("r2", "the mean in TSS ignores the weights", trigger="weights")
def r2_unweighted_mean(y_true, y_pred, sample_weight=None):
    residual = np.average((y_true - y_pred) ** 2, weights=sample_weight)
    return 1 - residual / np.average((y_true - y_true.mean()) ** 2, weights=sample_weight)


@faulty("r2", "gives up when TSS is below an absolute threshold", trigger="scale")
def r2_threshold(y_true, y_pred):
    tss = np.sum((y_true - y_true.mean()) ** 2)
    return 0.0 if tss < 1e-10 else 1 - np.sum((y_true - y_pred) ** 2) / tss


@faulty("r2", "truth and prediction swapped")
def r2_swapped(y_pred, y_true):
    return 1 - np.sum((y_pred - y_true) ** 2) / np.sum((y_pred - y_pred.mean()) ** 2)


@faulty("adjusted_r2", "n-p for n-p-1")
def adjusted_r2_freedom(y_true, y_pred, n_features):
    n = len(y_true)
    return 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true) * (n - 1) / (n - n_features)


@faulty("adjusted_r2", "correction upside down")
def adjusted_r2_inverted(y, y_hat, p):
    r2 = 1 - np.mean((y - y_hat) ** 2) / np.var(y)
    return 1 - (1 - r2) * (len(y) - p - 1) / (len(y) - 1)


@faulty("explained_variance", "R² under the name")
def explained_variance_is_r2(y_true, y_pred):
    return 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true)


@faulty("explained_variance", "standard deviations for variances")
def explained_variance_std(y_true, y_pred):
    return 1 - np.std(y_true - y_pred) / np.std(y_true)


@faulty("msle", "log for log1p")
def msle_plain_log(y_true, y_pred):
    return np.mean((np.log(y_true) - np.log(y_pred)) ** 2)


@faulty("msle", "base-10 logarithm")
def msle_base_ten(y_true, y_pred):
    return np.mean((np.log10(1 + y_true) - np.log10(1 + y_pred)) ** 2)


@faulty("rmsle", "the 1 is added outside the logarithm")
def rmsle_brackets(y, y0):
    return np.sqrt(np.mean(((np.log(y) + 1) - (np.log(y0) + 1)) ** 2))


@faulty("rmsle", "MSLE under the name")
def rmsle_no_root(pred, actual):
    return np.mean(np.square(np.log1p(pred) - np.log1p(actual)))


@faulty("pinball", "the quantile is mirrored")
def pinball_mirrored(y_true, y_pred, alpha=0.9):
    e = y_pred - y_true
    return np.mean(np.maximum(alpha * e, (alpha - 1) * e))


@faulty("pinball", "over-prediction is rewarded")
def pinball_sign(y, forecast, q=0.5):
    return np.mean(np.where(y >= forecast, q, 1 - q) * (y - forecast))


@faulty("poisson_deviance", "no factor of two")
def poisson_half(y, mu):
    return np.mean(special.xlogy(y, y / mu) - y + mu)


@faulty("poisson_deviance", "omits the linear term")
def poisson_no_linear(y_true, y_pred):
    return 2 * np.mean(special.xlogy(y_true, y_true / y_pred))


@faulty("poisson_deviance", "NaN at a zero count", trigger="zero")
def poisson_zero_count(y_true, y_pred):
    return 2 * np.mean(y_true * np.log(y_true / y_pred) - y_true + y_pred)


@faulty("gamma_deviance", "ratio upside down")
def gamma_inverted(y_true, y_pred):
    return 2 * np.mean(np.log(y_true / y_pred) + y_pred / y_true - 1)


@faulty("gamma_deviance", "a sum for a mean")
def gamma_sum(y, mu):
    return 2 * np.sum((y - mu) / mu - np.log(y / mu))


@faulty("tweedie_deviance", "the training loss, without the target's own term")
def tweedie_loss(y_true, y_pred, power=1.5):
    return 2 * np.mean(-y_true * y_pred ** (1 - power) / (1 - power) + y_pred ** (2 - power) / (2 - power))


@faulty("d2_absolute_error", "the baseline is the mean, not the median")
def d2_mean_baseline(y_true, y_pred):
    return 1 - np.abs(y_true - y_pred).sum() / np.abs(y_true - y_true.mean()).sum()


@faulty("d2_pinball", "the baseline is the median at every quantile")
def d2_pinball_median(y_true, y_pred, alpha=0.9):
    def loss(e):
        return np.maximum(alpha * e, (alpha - 1) * e).sum()

    return 1 - loss(y_true - y_pred) / loss(y_true - np.median(y_true))


@faulty("d2_tweedie", "the null model predicts the predictions' mean")
def d2_tweedie_wrong_null(y_true, y_pred, power=1.5):
    def deviance(mu):
        a, b = 1 - power, 2 - power
        return np.sum(y_true**b / (a * b) - y_true * mu**a / a + mu**b / b)

    return 1 - deviance(y_pred) / deviance(y_pred.mean())
