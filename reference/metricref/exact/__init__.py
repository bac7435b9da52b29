"""Exact arithmetic: vectors that never round, and real numbers that round once."""

from .order import Ranked, distances, quantile_rows, widened
from .real import Exact, Rational, Real, rational, rounded, sqrt, weighted_sum
from .rowwise import Formula, row_total
from .vector import Vector, totals
from .whole import group_totals, whole_dot, whole_numbers

__all__ = [
    "Exact",
    "Formula",
    "Ranked",
    "Rational",
    "Real",
    "Vector",
    "distances",
    "group_totals",
    "quantile_rows",
    "rational",
    "rounded",
    "row_total",
    "sqrt",
    "totals",
    "weighted_sum",
    "whole_dot",
    "whole_numbers",
    "widened",
]
