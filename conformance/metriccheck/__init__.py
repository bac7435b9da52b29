"""Judges ML metrics and forests against exact arithmetic."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from .declaring import metric
from .errors import UsageError

if TYPE_CHECKING:
    from .api import assert_conforms, check, parametrize_with_checks

__all__ = ["UsageError", "assert_conforms", "check", "metric", "parametrize_with_checks"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `metriccheck --help` does not wait for NumPy.
    if name in __all__:
        return getattr(importlib.import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
