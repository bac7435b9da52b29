"""Clusterings: two partitions of the same rows, or points with their clusters."""

from . import geometry, information, pairs

METRICS = (*pairs.RECORDS, *information.RECORDS, *geometry.RECORDS)
