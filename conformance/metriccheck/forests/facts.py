"""What one check establishes about a forest, so that a later check may rely on it."""

from enum import Enum, auto


class Fact(Enum):
    #: It is held to the random-patches algorithm.
    STRICT = auto()
    CLASSIFIER = auto()
    REGRESSOR = auto()
    #: With n_estimators=1 it is one tree, and that tree learns.
    ONE_TREE_WORKS = auto()
    FOLLOWS_ITS_SEED = auto()
    TAKES_ANY_LABELS = auto()
    NEVER_AVERAGES_LABELS = auto()
    BOOTSTRAPS = auto()
    SEES_EVERY_ROW = auto()
    #: Given three features, each tree draws one, so a prediction shows which.
    DRAWS_ONE_FEATURE_OF_THREE = auto()
    TAKES_THE_MAJORITY = auto()
    #: Some vote came from trees that follow different features.
    TREES_DIFFER = auto()
    #: Some vote of an odd number of trees came from all three features.
    USES_THREE_FEATURES = auto()
    VOTES_HARD = auto()
    RANDOM_THRESHOLDS = auto()
    #: A leaf whose rows have one target predicts it. A boosted tree does not, because it shrinks its leaves.
    EXACT_LEAVES = auto()
    LEAVES_ARE_MEANS = auto()
    AVERAGES_ITS_TREES = auto()
