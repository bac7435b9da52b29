import math
import statistics
from fractions import Fraction

from .arithmetic import columns, fractions, log, mean, power, present, root
from .correlation import pearson


def mean_of(term):
    return lambda y, p, w, **options: mean([term(a, b, **options) for a, b in zip(y, p, strict=True)], w)


def unit_deviance(y, p, q):
    if y == p or q == 0:
        return (y - p) ** 2
    if q == 1:
        return 2 * ((y and y * (log(y) - log(p))) - y + p)
    if q == 2:
        return 2 * (log(p) - log(y) + y / p - 1)
    first = power(y, 2 - q) / (1 - q) / (2 - q) if y > 0 else 0
    return 2 * (first - y * power(p, 1 - q) / (1 - q) + power(p, 2 - q) / (2 - q))


mse = mean_of(lambda y, p: (y - p) ** 2)
mae = mean_of(lambda y, p: abs(y - p))
msle = mean_of(lambda y, p: (log(1 + y) - log(1 + p)) ** 2)
pinball = mean_of(lambda y, p, alpha=0.5: max(Fraction(alpha) * (y - p), (Fraction(alpha) - 1) * (y - p)))
tweedie = mean_of(lambda y, p, power=0: unit_deviance(y, p, Fraction(power)))


def variance(y, w):
    return mse(y, [mean(y, w)] * len(y), w)


def median_error(y, p, w):
    """The middle of the interval of points with at most half the weight on either side."""
    errors = [abs(a - b) for a, b in zip(y, p, strict=True)]
    medians = [m for m in errors if 2 * max(mean([e < m for e in errors], w), mean([e > m for e in errors], w)) <= 1]
    return (min(medians) + max(medians)) / 2


def skill(loss, baseline, force_finite):
    if baseline or force_finite is None:
        return 1 - loss / baseline
    return {True: (1, 0), False: (math.nan, -math.inf)}[force_finite][loss != 0]


def r2(y, p, w, force_finite=None):
    return skill(mse(y, p, w), variance(y, w), force_finite)


def adjusted_r2(y, p, w, n_features, force_finite=None):
    n = len(y)
    residual = n * mse(y, p, w) / max(n - n_features - 1, 0)
    return skill(residual, n * variance(y, w) / (n - 1), force_finite)


def explained_variance(y, p, w, force_finite=None):
    return skill(variance([a - b for a, b in zip(y, p, strict=True)], w), variance(y, w), force_finite)


def d2_pinball(y, p, w, alpha=0.5, force_finite=None):
    # The loss of a constant is piecewise linear, so it is least at one of the targets.
    best = min(pinball(y, [constant] * len(y), w, alpha=alpha) for constant in y)
    return skill(pinball(y, p, w, alpha=alpha), best, force_finite)


def d2_tweedie(y, p, w, power=0, force_finite=None):
    if power < 0 and mean(y, w) <= 0:
        raise ZeroDivisionError
    return skill(tweedie(y, p, w, power=power), tweedie(y, [mean(y, w)] * len(y), w, power=power), force_finite)


def mase(y, p, w, y_train, seasonality=1):
    steps = [abs(y_train[t] - y_train[t - seasonality]) for t in range(seasonality, len(y_train))]
    return mae(y, p, w) / (sum(steps) / len(steps))


def rmsse(y, p, w, y_train, seasonality=1):
    later, earlier = y_train[seasonality:], y_train[:-seasonality]
    return root(mse(y, p, w) / mse(later, earlier, [1] * len(later)))


def signed(formula):
    return lambda y, p, w, sign="y-p": formula(y, p, w) * {"y-p": 1, "p-y": -1}[sign]


def huber(y, p, delta=1):
    size, delta = abs(y - p), Fraction(delta)
    return size**2 / 2 if size <= delta else delta * (size - delta / 2)


def nrmse(y, p, w, normalization="mean"):
    every = sorted(a for a, copies in zip(y, w, strict=True) for _ in range(int(copies)))
    quartiles = statistics.quantiles(every, method="inclusive") if len(every) > 1 else every
    scales = {"mean": mean(y, w), "range": max(y) - min(y), "std": root(variance(y, w))}
    return root(mse(y, p, w)) / scales.get(normalization, quartiles[-1] - quartiles[0])


def kge(y, p, w, version=2009):
    r, spread = pearson(y, p, w), root(variance(p, w) / variance(y, w))
    if version == 2021:
        return 1 - root((r - 1) ** 2 + (spread - 1) ** 2 + (mean(p, w) - mean(y, w)) ** 2 / variance(y, w))
    level = mean(p, w) / mean(y, w)
    return 1 - root(sum((part - 1) ** 2 for part in (r, level, spread / level if version == 2012 else spread)))


def willmott(y, p, w, exponent=2):
    centre = mean(y, w)
    potential = mean_of(lambda a, b: (abs(a - centre) + abs(b - centre)) ** exponent)
    return 1 - mean_of(lambda a, b: abs(a - b) ** exponent)(y, p, w) / potential(y, p, w)


def over_outputs(formula):
    def metric(y, p, w, multioutput="uniform_average", y_train=None, **options):
        y, p, w = present(fractions(y), fractions(p), w)
        values = []
        for k, pair in enumerate(zip(columns(y), columns(p), strict=True)):
            history = {} if y_train is None else {"y_train": columns(fractions(y_train))[k]}
            values.append(formula(*pair, w, **options, **history))
        if multioutput == "raw_values":
            return values
        shares = fractions(multioutput) if isinstance(multioutput, list) else [1] * len(values)
        if multioutput == "variance_weighted" and any(variances := [variance(c, w) for c in columns(y)]):
            shares = variances
        values, _, shares = present(values, values, shares)
        return sum(special) if (special := [v for v in values if isinstance(v, float)]) else mean(values, shares)

    return metric


ONE_OUTPUT = {
    "mean_squared_error": mse,
    "root_mean_squared_error": lambda *rows: root(mse(*rows)),
    "mean_absolute_error": mae,
    "mean_absolute_percentage_error": mean_of(lambda y, p, epsilon=0: abs(y - p) / max(abs(y), Fraction(epsilon))),
    "r2_score": r2,
    "adjusted_r2_score": adjusted_r2,
    "explained_variance_score": explained_variance,
    "median_absolute_error": median_error,
    "max_error": lambda y, p, w: max(abs(a - b) for a, b in zip(y, p, strict=True)),
    "mean_squared_log_error": msle,
    "root_mean_squared_log_error": lambda *rows: root(msle(*rows)),
    "mean_pinball_loss": pinball,
    "mean_poisson_deviance": lambda *rows: tweedie(*rows, power=1),
    "mean_gamma_deviance": lambda *rows: tweedie(*rows, power=2),
    "mean_tweedie_deviance": tweedie,
    "d2_absolute_error_score": d2_pinball,
    "d2_pinball_score": d2_pinball,
    "d2_tweedie_score": d2_tweedie,
    "symmetric_mean_absolute_percentage_error": mean_of(lambda y, p: abs(y - p) / ((abs(y) + abs(p)) / 2)),
    "weighted_absolute_percentage_error": lambda y, p, w: mae(y, p, w) / mean(map(abs, y), w),
    "root_mean_squared_percentage_error": lambda *rows: root(mean_of(lambda y, p: (1 - p / y) ** 2)(*rows)),
    "mean_absolute_scaled_error": mase,
    "root_mean_squared_scaled_error": rmsse,
    "mean_error": signed(mean_of(lambda y, p: y - p)),
    "mean_percentage_error": signed(mean_of(lambda y, p: 1 - p / y)),
    "percent_bias": signed(lambda y, p, w: 1 - mean(p, w) / mean(y, w)),
    "median_absolute_percentage_error": lambda y, p, w: median_error(
        [1] * len(y), [b / a for a, b in zip(y, p, strict=True)], w
    ),
    "normalized_root_mean_squared_error": nrmse,
    "huber_loss": mean_of(huber),
    "kling_gupta_efficiency": kge,
    "index_of_agreement": willmott,
}
FORMULAS = {name: over_outputs(formula) for name, formula in ONE_OUTPUT.items()}
