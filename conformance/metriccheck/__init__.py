"""Judges ML metrics and forests against exact arithmetic."""

from .declaring import metric
from .errors import UsageError

# So that `metriccheck --help` does not wait for NumPy.
lazy from .api import assert_conforms, check, parametrize_with_checks

__all__ = ["UsageError", "assert_conforms", "check", "metric", "parametrize_with_checks"]
