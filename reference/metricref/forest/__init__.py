"""Random-patches forests: patches.py draws, growing.py grows, combining.py combines, and ensemble.py joins them."""

from .ensemble import RandomPatchesClassifier, RandomPatchesRegressor
from .tree import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = ["DecisionTreeClassifier", "DecisionTreeRegressor", "RandomPatchesClassifier", "RandomPatchesRegressor"]
