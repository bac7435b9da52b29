"""Both approximate arithmetics must hold the true value. A bound too small would seldom show in a rounded result."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb
from gmpy2 import mpq

from metricref.exact.balls import Balls, ends, precision
from metricref.exact.pairs import Pairs

THIRD, TENTH = mpq(1, 3), mpq(0.1)
FORMULAS = {
    "sum": lambda a, b: (a + b) + (a * b - THIRD),
    "cancelled": lambda a, b: abs(a / b - 1) * b,
    "quotient": lambda a, b: (a - b) / (a + b),
    "uncertain divisor": lambda a, b: a / (a / b - 1),
    "log": lambda a, b: a.log(),
    "log of a quotient": lambda a, b: (a / b).log(),
    "log of a difference": lambda a, b: abs(a / b - 1).log(),
    "square": lambda a, b: (a.log() - b.log()).square(),
    "scaled": lambda a, b: a * (a / b).log() / b,
    "shifted": lambda a, b: a + (a / b).log(),
    "power": lambda a, b: a.power(TENTH),
    "underflowing power": lambda a, b: a.power(mpq(1.01)),
    "root": lambda a, b: (a / b).power(mpq(-41, 2)),
    "whole power": lambda a, b: (a / b).power(mpq(30)) + b.power(mpq(-2)),
}


class Truth:
    """The same operations in mpmath."""

    def __init__(self, value):
        self.value = value.value if isinstance(value, Truth) else value
        if isinstance(value, mpq):
            self.value = mpmath.mpf(int(value.numerator)) / int(value.denominator)

    def __add__(self, other):
        return Truth(self.value + Truth(other).value)

    def __sub__(self, other):
        return Truth(self.value - Truth(other).value)

    def __mul__(self, other):
        return Truth(self.value * Truth(other).value)

    def __truediv__(self, other):
        return Truth(self.value / Truth(other).value)

    def __abs__(self):
        return Truth(abs(self.value))

    def square(self):
        return self * self

    def log(self):
        return Truth(mpmath.log(self.value))

    def power(self, exponent):
        return Truth(self.value ** Truth(exponent).value)


def columns(seed=0, rows=40):
    """Positive pairs that are far apart, close together, near 1, and anywhere in the range of floats."""
    random = np.random.default_rng(seed)
    a = np.r_[random.lognormal(0, 2, 2 * rows), 1 + random.normal(0, 1e-4, rows), 10 ** random.uniform(-320, 308, rows)]
    gaps = np.r_[random.lognormal(0, 1, rows), 1 + 10 ** random.uniform(-15, -2, rows), random.random(2 * rows) + 0.01]
    a[-1] = 1e-310
    return a, a * gaps


def truths(formula, a, b):
    with mpmath.workprec(1400):
        values = [formula(Truth(mpmath.mpf(x)), Truth(mpmath.mpf(y))).value for x, y in zip(a, b, strict=True)]
        return [mpq(int(mpmath.sign(v)) * int(v.man)) * mpq(2) ** int(v.exp) for v in values]


@pytest.mark.parametrize("name", FORMULAS)
def test_every_row_and_the_total_are_enclosed(name):
    formula, (a, b) = FORMULAS[name], columns()
    exact = truths(formula, a, b)
    with np.errstate(all="ignore"):
        pairs = formula(Pairs.of(a), Pairs.of(b))
        usable = np.flatnonzero(np.isfinite(pairs.high + pairs.low + pairs.radius))
    assert set(usable) >= set(range(120))
    assert all(abs(mpq(pairs.high[k]) + mpq(pairs.low[k]) - exact[k]) <= pairs.radius[k] for k in usable)
    low, high = formula(Pairs.of(a[:40]), Pairs.of(b[:40])).total()
    assert low <= sum(exact[:40]) <= high <= low + sum(map(abs, exact[:40])) / 2**70

    with precision(70):
        rows = [ends(arb(row)) for row in formula(Balls.of(a), Balls.of(b)).rows]
        low, high = formula(Balls.of(a[:40]), Balls.of(b[:40])).total(fractions=False)
    assert holds(low, high, sum(exact[:40])) and high <= low + sum(map(abs, exact[:40])) / 2**55
    assert all(holds(*row, value) for row, value in zip(rows, exact, strict=True))


def holds(low, high, truth):
    """An interval may be one exact point, and mpmath's value is rounded to 1,400 bits."""
    return low - abs(truth) / 2**1300 <= truth <= high + abs(truth) / 2**1300


def test_overflow_gives_no_enclosure():
    with np.errstate(all="ignore"):
        assert Pairs.of(np.array([1e200, 1.0])).square().total() is None
        assert Pairs.of(np.full(4, 1e308)).total() is None


def test_numbers_wider_than_a_float_keep_their_trailing_bits():
    values = [3**60, 2**53 + 1, 0.1, mpq(1, 3)]
    pairs = Pairs.of(np.array(values, object))
    for value, high, low, radius in zip(values, pairs.high, pairs.low, pairs.radius, strict=True):
        assert abs(mpq(high) + mpq(low) - mpq(value)) <= radius <= Fraction(high) / 2**99
