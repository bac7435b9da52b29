"""Evaluates a plain NumPy formula on other numbers than floats: exactly, or with a bound on its rounding errors."""

from .exactly import exact_value
from .rebinding import Formula
from .values import Arithmetic, UnsupportedError, Values

__all__ = ["Arithmetic", "Formula", "UnsupportedError", "Values", "exact_value"]
