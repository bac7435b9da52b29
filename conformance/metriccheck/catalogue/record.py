"""The record of a metric, where docs/adding-a-metric.md tells programs to find it."""

from ..core.metric import Metric

__all__ = ["Metric"]
