"""Probabilistic forecasts: each row has one target, and an ensemble, an interval or quantiles for it."""

from . import ensembles, intervals, quantiles

#: The first one's cases stand for the family, and two bounds are an ensemble too.
METRICS = (intervals.INTERVAL_SCORE, intervals.COVERAGE, ensembles.CRPS, quantiles.WEIGHTED_QUANTILE_LOSS)
