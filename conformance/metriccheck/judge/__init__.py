"""From observations of a target to findings."""

from .metric import Plan, judge_metric

__all__ = ["Plan", "judge_metric"]
