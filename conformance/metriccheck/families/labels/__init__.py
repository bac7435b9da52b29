"""Classification by labels: each prediction is a class."""

from . import agreement, diagnostic, overlap

METRICS = (*agreement.RECORDS, *overlap.RECORDS, *diagnostic.RECORDS)
