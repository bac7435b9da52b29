"""Judges a forest through `fit` and `predict`, on data designed so that its predictions reveal how it was built."""

from .fingerprinting import fingerprints
from .judge import PINS, judge_forest, why_not_judged

__all__ = ["PINS", "fingerprints", "judge_forest", "why_not_judged"]
