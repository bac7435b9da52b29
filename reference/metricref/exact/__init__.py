"""Exact arithmetic: vectors that never round, and real numbers that round once."""

from .real import Exact, Rational, Real, rational, rounded, sqrt
from .vector import Vector, maximum, quotient_total, totals

__all__ = [
    "Exact",
    "Rational",
    "Real",
    "Vector",
    "maximum",
    "quotient_total",
    "rational",
    "rounded",
    "sqrt",
    "totals",
]
