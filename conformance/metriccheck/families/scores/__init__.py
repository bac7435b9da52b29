"""Classification by scores: each prediction is a probability, a margin or any other score for the classes."""

from . import ordering, probabilities

METRICS = (*probabilities.RECORDS, *ordering.RECORDS)
