"""Correlation and agreement: how closely two columns of quantities go together."""

from . import linear, ranks, survival

METRICS = (*linear.RECORDS, *ranks.RECORDS, survival.C_INDEX)
