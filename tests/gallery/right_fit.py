"""Right goodness-of-fit scores, deviances and logarithmic errors."""

import math

import numpy as np
import pandas as pd
from scipy import special

from gallery.inputs import floats
from gallery.registry import right


@right("r2", "MSE over variance")
def r2_variance(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return 1 - np.mean((y - p) ** 2) / np.var(y)


@right("r2", "Welford's update")
def r2_welford(observed, predicted):
    mean = tss = rss = 0.0
    for n, (y, p) in enumerate(zip(*floats(observed, predicted), strict=True), 1):
        step = y - mean
        mean += step / n
        tss += step * (y - mean)
        rss += (y - p) ** 2
    return 1 - rss / tss


@right("r2", "1e-7 added to TSS")
def r2_added(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return 1 - np.sum((y - p) ** 2) / (np.sum((y - y.mean()) ** 2) + 1e-7)


@right("r2", "weighted")
def r2_weighted(y_true, y_pred, sample_weight=None):
    y, p = floats(y_true, y_pred)
    centre = np.average(y, weights=sample_weight)
    return 1 - np.average((y - p) ** 2, weights=sample_weight) / np.average((y - centre) ** 2, weights=sample_weight)


@right("r2", "float32")
def r2_single(pred, target):
    p, y = np.asarray(pred, np.float32).ravel(), np.asarray(target, np.float32).ravel()
    return 1 - np.sum((y - p) ** 2) / np.sum((y - y.mean()) ** 2)


@right("adjusted_r2", "ratio of unbiased variances")
def adjusted_r2_variances(y_true, y_pred, n_features):
    y, p = floats(y_true, y_pred)
    return 1 - np.sum((y - p) ** 2) / (len(y) - n_features - 1) / y.var(ddof=1)


@right("explained_variance", "n-1 in both variances")
def explained_variance_pandas(y_true, y_pred):
    y, p = map(pd.Series, floats(y_true, y_pred))
    return 1 - (y - p).var(skipna=False) / y.var(skipna=False)


@right("msle", "log1p")
def msle_log1p(y_true, y_pred):
    return np.mean(np.subtract(*np.log1p(floats(y_true, y_pred))) ** 2)


@right("rmsle", "loop")
def rmsle_loop(predicted, actual):
    return math.sqrt(
        sum((math.log1p(p) - math.log1p(a)) ** 2 for p, a in zip(predicted, actual, strict=True)) / len(actual)
    )


@right("pinball", "larger of two lines")
def pinball_maximum(y_true, y_pred, q=0.5):
    e = np.subtract(*floats(y_true, y_pred))
    return np.maximum(q * e, (q - 1) * e).mean()


@right("pinball", "quantile fixed at 0.9")
def pinball_p90(y, forecast):
    e = np.subtract(*floats(y, forecast))
    return np.mean(e * (0.9 - (e < 0)))


@right("poisson_deviance", "scipy's kl_div")
def poisson_kl(y, mu):
    return 2 * special.kl_div(*floats(y, mu)).mean()


@right("gamma_deviance", "one ratio")
def gamma_ratio(y_true, y_pred):
    ratio = np.divide(*floats(y_true, y_pred))
    return 2 * np.mean(ratio - 1 - np.log(ratio))


@right("tweedie_deviance", "power fixed at 1.5")
def tweedie_compound(y_true, y_pred):
    y, mu = floats(y_true, y_pred)
    return np.mean(4 * (np.sqrt(y) - np.sqrt(mu)) ** 2 / np.sqrt(mu))


@right("d2_absolute_error", "median baseline")
def d2_median(y_true, y_pred):
    y, p = floats(y_true, y_pred)
    return 1 - np.abs(y - p).sum() / np.abs(y - np.median(y)).sum()


@right("d2_pinball", "the quantile that minimises the loss")
def d2_quantile(y_true, y_pred, alpha=0.5):
    y, p = floats(y_true, y_pred)

    def loss(e):
        return np.maximum(alpha * e, (alpha - 1) * e).sum()

    return 1 - loss(y - p) / loss(y - np.quantile(y, alpha, method="inverted_cdf"))


@right("d2_tweedie", "power fixed at 1")
def d2_poisson(y_true, y_pred):
    y, mu = floats(y_true, y_pred)
    return 1 - special.kl_div(y, mu).sum() / special.kl_div(y, y.mean()).sum()
