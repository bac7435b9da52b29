"""Exact arithmetic: vectors that never round, and real numbers that round once."""

from .limbs import BLOCK_ROWS
from .order import Ranked, quantile_rows, widened
from .real import Exact, Rational, Real, rational, rounded, settled, sqrt, weighted_sum
from .rowwise import Formula, row_total
from .vector import Vector, totals
from .whole import group_totals, whole_dot, whole_numbers

__all__ = [
    "BLOCK_ROWS",
    "Exact",
    "Formula",
    "Ranked",
    "Rational",
    "Real",
    "Vector",
    "group_totals",
    "quantile_rows",
    "rational",
    "rounded",
    "row_total",
    "settled",
    "sqrt",
    "totals",
    "weighted_sum",
    "whole_dot",
    "whole_numbers",
    "widened",
]
