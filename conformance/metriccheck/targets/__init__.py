"""A target takes cases and returns outcomes, in this process or in a worker."""

from .base import Subject, Target
from .in_process import InProcessTarget
from .process import WorkerTarget

__all__ = ["InProcessTarget", "Subject", "Target", "WorkerTarget"]
