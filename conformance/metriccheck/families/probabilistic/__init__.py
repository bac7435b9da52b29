"""Probabilistic forecasts: each row has one target, and an ensemble, an interval or quantiles for it."""

from . import ensembles, intervals, quantiles

METRICS = (ensembles.CRPS, intervals.INTERVAL_SCORE, intervals.COVERAGE, quantiles.WEIGHTED_QUANTILE_LOSS)
