"""What the trees and the forests share in order to be scikit-learn estimators."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, validation
from sklearn.utils.multiclass import check_classification_targets

from ..errors import InvalidInputError
from ..inputs import labels, refuse_masked
from .combining import Grown, average, winners
from .criteria import Criterion, Gini, SquaredError
from .growing import Limits, Table
from .nodes import Array


def require_count(name: str, value: Any, otherwise: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InvalidInputError(f"{name} is {value!r}. Give a whole number of at least 1{otherwise}.")
    return int(value)


class Estimator(BaseEstimator):  # type: ignore[misc]
    max_depth: int | None
    min_samples_leaf: int
    n_features_in_: int

    def _grown(self) -> Grown:
        raise NotImplementedError

    def _with_criterion(self, X: Any, y: Any) -> tuple[Array, Criterion]:
        raise NotImplementedError

    @property
    def feature_importances_(self) -> Array:
        """Each feature's share of the impurity that a tree's splits remove, averaged over the trees that remove any."""
        validation.check_is_fitted(self)
        importances = np.zeros(self.n_features_in_)
        for tree, features in zip(*self._grown(), strict=True):
            importances[features] += _shares_of(tree.gains)
        return _shares_of(importances)

    def _limits(self) -> Limits:
        depth = None if self.max_depth is None else require_count("max_depth", self.max_depth, ", or None")
        return Limits(depth, require_count("min_samples_leaf", self.min_samples_leaf))

    def _training_data(self, X: Any, y: Any, sample_weight: Any) -> tuple[Table, Array]:
        refuse_masked("y", y)
        refuse_masked("sample_weight", sample_weight)
        X, criterion = self._with_criterion(X, y)
        weights = np.ones(len(X)) if sample_weight is None else _weights(sample_weight, len(X))
        return Table.of(X, criterion), weights

    def _queries(self, X: Any) -> Array:
        validation.check_is_fitted(self)
        queries: Array = self._validated(X, reset=False)
        return queries

    def _validated(self, X: Any, **options: Any) -> Any:
        refuse_masked("X", X)
        # scikit-learn 1.6 turned the method into a function.
        validate = getattr(validation, "validate_data", None) or BaseEstimator._validate_data
        return validate(self, X, dtype=np.float64, **options)


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    def predict_proba(self, X: Any) -> Array:
        raise NotImplementedError

    def predict(self, X: Any) -> Array:
        """The likeliest class of each row. A tie goes to the smallest label."""
        chosen = winners(self.predict_proba(X))
        predicted: Array = self.classes_[chosen]
        return predicted

    def _with_criterion(self, X: Any, y: Any) -> tuple[Array, Criterion]:
        if isinstance(y, list | tuple) and any(isinstance(label, str) for label in y):
            labels("y", y)  # scikit-learn would make a class of a NaN among them.
        X, y = self._validated(X, y=y)
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        return X, Gini.of(indices, len(self.classes_))


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """The mean of the trees' leaves."""
        queries = self._queries(X)
        return average(self._grown(), queries)

    def _with_criterion(self, X: Any, y: Any) -> tuple[Array, Criterion]:
        X, y = self._validated(X, y=y)
        return X, SquaredError.of(check_array(y, ensure_2d=False, dtype=np.float64, input_name="y"))


def _shares_of(amounts: Array) -> Array:
    shares: Array = amounts / (amounts.sum() or 1)
    return shares


def _weights(sample_weight: Any, rows: int) -> Array:
    weights: Array = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InvalidInputError(
            f"sample_weight has the shape {weights.shape}. Give one weight for each of {rows} rows."
        )
    if (weights < 0).any():
        raise InvalidInputError(f"sample_weight is negative in row {weights.argmin()}. Give weights of 0 or more.")
    with np.errstate(over="ignore"):
        total = weights.sum()
    if not total:
        raise InvalidInputError("Every sample_weight is zero. Give at least one row a positive weight.")
    if not np.isfinite(total):
        raise InvalidInputError("The sum of sample_weight overflows. Divide the weights by their largest.")
    return weights
