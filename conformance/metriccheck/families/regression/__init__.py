"""Regression and forecasting: targets and predictions are quantities."""

from . import bias, efficiency, errors, huber, logarithmic, percentages, scaled, skill

METRICS = (
    *errors.RECORDS,
    *percentages.RECORDS,
    *skill.RECORDS,
    *logarithmic.RECORDS,
    huber.HUBER,
    *bias.RECORDS,
    *scaled.RECORDS,
    *efficiency.RECORDS,
)
