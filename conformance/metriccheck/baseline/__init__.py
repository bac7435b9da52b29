"""Findings that a user has accepted, each with the evidence that tells it from any other."""

from .entries import Entry
from .file import read_baseline, update_baseline, write_baseline
from .review import Review, review_job, run_review

__all__ = ["Entry", "Review", "read_baseline", "review_job", "run_review", "update_baseline", "write_baseline"]
