"""The forest: draw a patch for each tree, grow the trees, and let them vote."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.utils import check_random_state

from ..errors import InvalidInputError
from .estimator import Classifier, require_count
from .growing import Table, grow
from .nodes import Array, Nodes
from .patches import Urn
from .tree import DecisionTreeClassifier
from .voting import tally, winners

#: Trees are grown together until they have about this many cells of data: enough to keep NumPy busy, and no more.
_BATCH_CELLS = 50_000
#: Weights count as repeats of a row, up to this mean, so that huge weights cannot ask for endless draws.
_MOST_REPEATS = 16


class RandomPatchesClassifier(Classifier):
    """CART trees, each on its own rows (drawn with replacement) and its own features (drawn once, without).

    max_samples    draws for each tree: a number, a share of the rows, or None for as many as there are rows
    max_features   features for each tree: a number, a share, "sqrt" for floor(√m), or None for all
    voting         "hard" counts the trees' labels, and "soft" averages their probabilities
    oob_score      whether to score each training row with the trees that did not draw it
    n_jobs         joblib workers for `fit`; the forest is the same for any number

    Shares round down, to at least 1. A tied vote goes to the smallest label. Tree i is `estimators_[i]`, and was
    grown on the rows `estimators_samples_[i]` and the columns `estimators_features_[i]`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_samples: float | None = None,
        max_features: float | Literal["sqrt"] | None = "sqrt",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        voting: Literal["hard", "soft"] = "hard",
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.voting = voting
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight counts as so many repeats of its row: it makes the row likelier, and adds to the draws."""
        trees = require_count("n_estimators", self.n_estimators)
        if self.voting not in ("hard", "soft"):
            raise InvalidInputError(f"voting is {self.voting!r}. Give 'hard' or 'soft'.")
        table, weights = self._training_data(X, y, sample_weight)
        self._urn = urn = Urn.of(table.X, table.y, weights, self._draws(weights), self._width())
        self._seeds = check_random_state(self.random_state).randint(2**63, size=trees, dtype=np.int64).tolist()
        batch = max(1, _BATCH_CELLS // (len(weights) * urn.features))
        limits = (self.max_depth, self.min_samples_leaf)
        batches = Parallel(self.n_jobs, prefer="threads")(
            delayed(_grow_batch)(table, urn, self._seeds[start : start + batch], *limits)
            for start in range(0, trees, batch)
        )
        grown = [member for members in batches for member in members]
        self.estimators_features_ = [features for _, features in grown]
        self.estimators_ = [DecisionTreeClassifier(*limits)._adopt(n, self.classes_, urn.features) for n, _ in grown]
        for stale in ("oob_score_", "oob_decision_function_"):
            if hasattr(self, stale):
                delattr(self, stale)
        if self.oob_score:
            self._score_out_of_bag(table, weights)
        return self

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the vote."""
        queries, trees = self._queries(X), [member.tree_ for member in self.estimators_]
        return tally(trees, self.estimators_features_, queries, self.voting == "soft") / len(trees)

    @property
    def estimators_samples_(self) -> list[Array]:
        """Drawn again on each use, because they would outweigh the trees."""
        return [self._urn.draw(seed).rows for seed in self._seeds]

    def _draws(self, weights: Array) -> int:
        present = int(np.count_nonzero(weights))
        rows = min(max(round(weights.sum()), present), _MOST_REPEATS * present)
        return _amount("max_samples", self.max_samples, rows)

    def _width(self) -> int:
        columns = self.n_features_in_
        width = (
            math.isqrt(columns) if self.max_features == "sqrt" else _amount("max_features", self.max_features, columns)
        )
        if width > columns:
            raise InvalidInputError(f"max_features is {width}, but X has {columns} feature(s). Give at most that.")
        return width

    def _score_out_of_bag(self, table: Table, weights: Array) -> None:
        """A row that every tree drew has no vote: its probabilities are NaN, and it stays out of the score."""
        votes = np.zeros((len(weights), table.classes))
        for member, seed in zip(self.estimators_, self._seeds, strict=True):
            rows, features = self._urn.draw(seed)
            unseen = np.bincount(rows, minlength=len(weights)) == 0
            votes[unseen] += tally([member.tree_], [features], table.X[unseen], self.voting == "soft")
        counted = weights * votes.any(axis=1)
        if not counted.any():
            raise InvalidInputError("Every tree drew every row, so none is out of bag. Lower max_samples or add trees.")
        with np.errstate(invalid="ignore"):
            self.oob_decision_function_ = votes / votes.sum(axis=1, keepdims=True)
        self.oob_score_ = float(np.average(winners(votes) == table.y, weights=counted))


def _amount(name: str, value: Any, whole: int) -> int:
    if value is None:
        return whole
    if isinstance(value, float | np.floating) and 0 < value <= 1:
        # As written in decimal: 0.29 of 100 is 29, although 0.29 * 100 is less.
        return max(1, math.floor(Fraction(str(value)) * whole))
    return require_count(name, value, ", a share above 0 and up to 1.0, or None")


def _grow_batch(
    table: Table, urn: Urn, seeds: Sequence[int], max_depth: int | None, min_leaf: int
) -> list[tuple[Nodes, Array]]:
    patches = [urn.draw(seed) for seed in seeds]
    features = np.array([patch.features for patch in patches])
    counts = np.array([np.bincount(patch.rows, minlength=len(table.y)) for patch in patches])
    return list(zip(grow(table, features, counts, counts.astype(float), max_depth, min_leaf), features, strict=True))
