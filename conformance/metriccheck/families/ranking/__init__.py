"""Ranking: each row is a query, with the items that are relevant to it and the order in which they were retrieved."""

from . import gains, hits

METRICS = (*gains.RECORDS, *hits.RECORDS)
