"""Keeps checked code from changing the user's files by accident. It is no sandbox against hostile code."""

from .hooks import Refused, refusals
from .scopes import ThreadGuard, guard_process

__all__ = ["Refused", "ThreadGuard", "guard_process", "refusals"]
