"""Findings that a user has accepted, each with the evidence that tells it from any other."""

from .entries import Baseline, Entry
from .file import read_baseline, update_baseline, write_baseline
from .review import Review, review_job

__all__ = ["Baseline", "Entry", "Review", "read_baseline", "review_job", "update_baseline", "write_baseline"]
