"""Regression and forecasting: targets and predictions are quantities."""

from . import errors, logarithmic, percentages, skill

METRICS = (*errors.RECORDS, *percentages.RECORDS, *skill.RECORDS, *logarithmic.RECORDS)
