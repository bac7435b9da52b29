"""Exact ML metrics: each returns the correctly rounded float64 of its value on the inputs given."""

from .errors import InvalidInputError, UndefinedMetricError
from .labels import accuracy_score
from .regression import (
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_squared_error,
    r2_score,
    root_mean_squared_error,
)

__all__ = [
    "InvalidInputError",
    "UndefinedMetricError",
    "accuracy_score",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_squared_error",
    "r2_score",
    "root_mean_squared_error",
]
