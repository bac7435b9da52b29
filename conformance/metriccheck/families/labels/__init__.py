"""Classification by labels: each prediction is a class."""

from . import agreement, overlap

METRICS = (*agreement.RECORDS, *overlap.RECORDS)
