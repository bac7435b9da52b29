"""The metrics again, in fractions and mpmath. It shares no code with metricref."""

import math
from fractions import Fraction

import mpmath


def fractions(values):
    return [Fraction(value) for value in values]


def nearest(number):
    if isinstance(number, mpmath.mpf):
        sign, mantissa, exponent, _ = number._mpf_
        number = (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def root(square):
    above, below = math.isqrt(square.numerator), math.isqrt(square.denominator)
    if Fraction(above, below) ** 2 == square:
        return Fraction(above, below)
    with mpmath.workprec(10_000):
        return mpmath.sqrt(mpmath.mpf(square.numerator) / square.denominator)


def mean(terms, w):
    return sum(term * weight for term, weight in zip(terms, w, strict=True)) / sum(w)


def mse(y, p, w):
    return mean([(a - b) ** 2 for a, b in zip(y, p, strict=True)], w)


def rmse(y, p, w):
    return root(mse(y, p, w))


def mae(y, p, w):
    return mean([abs(a - b) for a, b in zip(y, p, strict=True)], w)


def mape(y, p, w, epsilon=0):
    return mean([c and abs(a - b) / max(abs(a), Fraction(epsilon)) for a, b, c in zip(y, p, w, strict=True)], w)


def r2(y, p, w):
    return 1 - mse(y, p, w) / mse(y, [mean(y, w)] * len(y), w)


def accuracy(y, p, w):
    return mean([a == b for a, b in zip(y, p, strict=True)], w)
