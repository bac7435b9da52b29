"""Calibration: whether forecasts come true as often as their probabilities say."""

from . import errors

METRICS = errors.RECORDS
