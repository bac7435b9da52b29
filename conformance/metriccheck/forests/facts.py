"""What one check establishes about a forest, so that a later check may rely on it."""

from __future__ import annotations

from enum import Enum, auto


class Fact(Enum):
    #: It is held to the random-patches algorithm.
    STRICT = auto()
    #: With n_estimators=1 it is one tree, and that tree learns.
    ONE_TREE_WORKS = auto()
    FOLLOWS_ITS_SEED = auto()
    TAKES_ANY_LABELS = auto()
    NEVER_AVERAGES_LABELS = auto()
    BOOTSTRAPS = auto()
    #: Given three features, each tree draws one, so a prediction shows which.
    DRAWS_ONE_FEATURE_OF_THREE = auto()
    TAKES_THE_MAJORITY = auto()
    #: Some vote came from trees that follow different features.
    TREES_DIFFER = auto()
    #: Some vote of an odd number of trees came from all three features.
    USES_THREE_FEATURES = auto()
    VOTES_HARD = auto()
