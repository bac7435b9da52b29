"""The tasks of a regression metric, where docs/adding-a-metric.md tells programs to find them."""

from ..families.regression.outputs import over_outputs, tasks

__all__ = ["over_outputs", "tasks"]
