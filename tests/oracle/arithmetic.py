"""Every number is a Fraction. An irrational one is within 2**-BITS of its own size."""

import math
from fractions import Fraction
from functools import lru_cache

import mpmath

BITS = 6000


def fractions(values):
    return [fractions(value) if isinstance(value, list) else Fraction(value) for value in values]


def nearest(number):
    """What is within 2**-2500 of a tie is the tie, blurred by the error of a root or a logarithm."""
    if isinstance(number, float):
        return number
    number = Fraction(round(Fraction(number) * 2**2500), 2**2500)
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _through_mpmath(function, *arguments):
    sign, mantissa, exponent, _ = function(*(mpmath.mpf(a.numerator) / a.denominator for a in arguments))._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)


def root(square):
    return _through_mpmath(mpmath.sqrt, Fraction(square))


@lru_cache(256)
def log(number):
    if not number:
        raise ZeroDivisionError
    return _through_mpmath(mpmath.log, number)


@lru_cache(256)
def power(base, exponent):
    return base**exponent if exponent.denominator == 1 else _through_mpmath(mpmath.power, base, exponent)


def mean(terms, w):
    return Fraction(sum(term * weight for term, weight in zip(terms, w, strict=True))) / sum(w)


def present(y, p, w):
    """Without the rows of weight zero."""
    return map(list, zip(*(row for row in zip(y, p, w, strict=True) if row[2]), strict=True))


def columns(table):
    return list(map(list, zip(*table, strict=True))) if isinstance(table[0], list) else [table]
