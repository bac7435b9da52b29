"""Text: each row is a reference sentence and a hypothesis."""

from . import error_rates

METRICS = error_rates.RECORDS
