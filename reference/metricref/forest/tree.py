"""One CART tree."""

from __future__ import annotations

from typing import Any, Self

import numpy as np

from .estimator import Classifier
from .growing import grow
from .nodes import Array, Nodes
from .voting import tally


class DecisionTreeClassifier(Classifier):
    """A CART tree that splits by Gini impurity, midway between two values. It uses no random numbers.

    Of equally good splits, the lowest feature wins, and then the lowest threshold. Rows of zero weight are left out.
    `tree_` holds the nodes.
    """

    def __init__(self, max_depth: int | None = None, min_samples_leaf: int = 1) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table, weights = self._training_data(X, y, sample_weight)
        features, counts = np.arange(self.n_features_in_), (weights > 0).astype(np.intp)
        (self.tree_,) = grow(table, features[None], counts[None], weights[None], self.max_depth, self.min_samples_leaf)
        return self

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the weight in the row's leaf."""
        queries = self._queries(X)
        return tally([self.tree_], [np.arange(self.n_features_in_)], queries, soft=True)

    def _adopt(self, nodes: Nodes, classes: Array, width: int) -> Self:
        """Becomes a tree that a forest has grown."""
        self.tree_, self.classes_, self.n_features_in_ = nodes, classes, width
        return self
