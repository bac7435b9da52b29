"""One CART tree."""

from typing import Any, Self

import numpy as np

from .combining import Grown, vote
from .estimator import Classifier, Estimator, Regressor
from .growing import grow
from .nodes import Array, Tree


class _Cart(Estimator):
    def __init__(self, max_depth: int | None = None, min_samples_leaf: int = 1) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        limits = self._limits()
        table, weights = self._training_data(X, y, sample_weight)
        features, counts = np.arange(self.n_features_in_), (weights > 0).astype(np.int64)
        (self.tree_,) = grow(table, features[None], counts[None], limits, weights[None])
        return self

    def _grown(self) -> Grown:
        return Grown([self.tree_], [np.arange(self.n_features_in_)])

    def _adopt(self, tree: Tree) -> Self:
        """Becomes a tree that a forest has grown."""
        self.tree_, self.n_features_in_ = tree, len(tree.gains)
        return self


class DecisionTreeClassifier(Classifier, _Cart):
    """A CART tree that splits by Gini impurity, midway between two values. It uses no random numbers.

    Of equally good splits, the lowest feature wins, and then the lowest threshold. Rows of zero weight are left out.
    `tree_` holds the nodes.
    """

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the weight in the row's leaf."""
        queries = self._queries(X)
        return vote(self._grown(), queries, len(self.classes_), soft=True)


class DecisionTreeRegressor(Regressor, _Cart):
    """As `DecisionTreeClassifier`, but it splits by squared error, and a leaf predicts its rows' weighted mean."""
