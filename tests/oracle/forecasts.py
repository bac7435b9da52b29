"""Calibration by listing each bin's rows, and the CRPS as the integral that defines it."""

import itertools
from fractions import Fraction

from .arithmetic import fractions, mean, present


def gaps(y, p, w, n_bins=10, closed="left"):
    """Each bin's gap and weight."""
    y, p, w = present(y, fractions(p), w)
    if isinstance(p[0], list):
        y, p = [int(row.index(max(row)) == label) for label, row in zip(y, p, strict=True)], list(map(max, p))
    for number in range(n_bins):
        low, high = Fraction(number, n_bins), Fraction(number + 1, n_bins)
        ends = {low if closed == "left" else high, *({low, high} & {0, 1})}
        rows = [row for row in zip(y, p, w, strict=True) if low < row[1] < high or row[1] in ends]
        if rows:
            outcomes, confidences, weights = zip(*rows, strict=True)
            yield abs(mean(outcomes, weights) - mean(confidences, weights)), sum(weights)


def crps(y, p, w, fair=False):
    def integral(target, members):
        count, total = len(members), 0
        for start, stop in itertools.pairwise(sorted([target, *members])):
            wrong = sum((member <= start) != (target <= start) for member in members)
            # The chance that two draws both lie on the wrong side. The fair form draws without putting back.
            total += (stop - start) * Fraction(wrong * (wrong - fair), count * (count - fair))
        return total

    return mean(list(map(integral, fractions(y), fractions(p), strict=True)), w)


def quantile_loss(target, forecast, level):
    return (target - forecast) * (level - (target < forecast))


def interval_score(y, p, w, alpha):
    alpha, rows = Fraction(alpha), zip(fractions(y), fractions(p), strict=True)
    losses = [quantile_loss(t, low, alpha / 2) + quantile_loss(t, high, 1 - alpha / 2) for t, (low, high) in rows]
    return 2 / alpha * mean(losses, w)


def coverage(y, p, w, closed="both"):
    def holds(target, low, high):
        misses_low = target < low or (target == low and closed in ("right", "neither"))
        return not (misses_low or target > high or (target == high and closed in ("left", "neither")))

    return mean([holds(target, *bounds) for target, bounds in zip(y, p, strict=True)], w)


def weighted_quantile_loss(y, p, w, alpha=None, quantiles=None):
    y, table = fractions(y), fractions(p if alpha is None else [[forecast] for forecast in p])
    levels = fractions(quantiles or [alpha])
    losses = [
        sum(map(quantile_loss, [t] * len(row), row, levels, strict=True)) / len(row)
        for t, row in zip(y, table, strict=True)
    ]
    return 2 * mean(losses, w) / mean(list(map(abs, y)), w)


FORMULAS = {
    "expected_calibration_error": lambda *rows, **options: mean(*zip(*gaps(*rows, **options), strict=True)),
    "maximum_calibration_error": lambda *rows, **options: max(gap for gap, _ in gaps(*rows, **options)),
    "continuous_ranked_probability_score": crps,
    "interval_score": interval_score,
    "interval_coverage": coverage,
    "weighted_quantile_loss": weighted_quantile_loss,
}
