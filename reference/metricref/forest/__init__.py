"""The random-patches forest: patches.py draws, growing.py grows, voting.py votes, and ensemble.py joins them."""

from .ensemble import RandomPatchesClassifier
from .tree import DecisionTreeClassifier

__all__ = ["DecisionTreeClassifier", "RandomPatchesClassifier"]
