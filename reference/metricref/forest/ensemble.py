"""The forests: draw a patch for each tree, grow the trees, and combine their answers."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.utils import check_random_state

from ..errors import InvalidInputError, UndefinedMetricError
from ..skill import r2_score
from .combining import Grown, average, vote, winners
from .criteria import SquaredError
from .estimator import Classifier, Estimator, Regressor, require_count
from .growing import Limits, SplitDraws, Table, grow
from .nodes import Array, Tree
from .patches import Urn
from .tree import DecisionTreeClassifier, DecisionTreeRegressor

#: Trees are grown in so many batches, which keeps a batch's working memory near that of the finished forest.
_BATCHES = 10
#: With fewer trees or cells of data in a batch, NumPy's calls cost more than their work.
_FEWEST_TREES, _FEWEST_CELLS = 10, 6_000
#: With more cells, the cache overflows.
_MOST_CELLS = 300_000
#: About what a batch needs to work in.
_BYTES_PER_CELL = 48
#: Weights count as repeats of a row, up to this mean, so that huge weights cannot ask for endless draws.
_MOST_REPEATS = 16


class _Forest(Estimator):
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_samples: float | None = None,
        max_features: float | Literal["sqrt"] | None = "sqrt",
        features_per: Literal["tree", "split"] = "tree",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.features_per = features_per
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight counts as so many repeats of its row: it makes the row likelier, and adds to the draws."""
        trees, limits = require_count("n_estimators", self.n_estimators), self._limits()
        _require_choice("features_per", self.features_per, "tree", "split")
        table, weights = self._training_data(X, y, sample_weight)
        per_tree, per_split = (
            (self._width(), None) if self.features_per == "tree" else (self.n_features_in_, self._width())
        )
        self._urn = urn = Urn.of(table, weights, self._draws(weights), per_tree)
        self._seeds = check_random_state(self.random_state).randint(2**63, size=trees, dtype=np.int64).tolist()
        cells_per_tree = len(weights) * per_tree
        batch = _trees_per_batch(trees, cells_per_tree, table.criterion.counts_classes_apart)
        _keep_freed_memory(min(batch, trees) * cells_per_tree)
        batches = Parallel(self.n_jobs, prefer="threads")(
            delayed(_grow_batch)(table, urn, self._seeds[start : start + batch], limits, per_split)
            for start in range(0, trees, batch)
        )
        grown = [member for members in batches for member in members]
        self.estimators_features_ = [features for _, features in grown]
        self.estimators_ = [self._member(limits)._adopt(tree) for tree, _ in grown]
        for stale in [name for name in vars(self) if name.startswith("oob_") and name.endswith("_")]:
            delattr(self, stale)
        if self.oob_score:
            self._score_out_of_bag(table, weights)
        return self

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

    def _grown(self) -> Grown:
        return Grown([member.tree_ for member in self.estimators_], self.estimators_features_)

    def _member(self, limits: Limits) -> DecisionTreeClassifier | DecisionTreeRegressor:
        raise NotImplementedError

    def _score_out_of_bag(self, table: Table, weights: Array) -> None:
        raise NotImplementedError

    def _out_of_bag(self, X: Array, weights: Array, combine: Callable[[Grown, Array], Array]) -> tuple[Array, Array]:
        """Each row's mean answer from the trees that did not draw it, and whether there are any. If not, it is NaN."""
        sums, voters = np.zeros((len(X), *combine(self._grown(), X[:1]).shape[1:])), np.zeros(len(X))
        for tree, features, seed in zip(*self._grown(), self._seeds, strict=True):
            unseen = np.bincount(self._urn.draw(seed).rows, minlength=len(X)) == 0
            sums[unseen] += combine(Grown([tree], [features]), X[unseen])
            voters += unseen
        if not weights[voters > 0].any():
            raise InvalidInputError("Every tree drew every row, so none is out of bag. Lower max_samples or add trees.")
        with np.errstate(invalid="ignore"):
            return (sums.T / voters).T, voters > 0


class RandomPatchesClassifier(Classifier, _Forest):
    """CART trees, each on its own rows (drawn with replacement) and its own features (drawn once, without).

    max_samples    draws for each tree: a number, a share of the rows, or None for as many as there are rows
    max_features   features in each draw: a number, a share, "sqrt" for floor(√m), or None for all
    features_per   "tree" draws them once, and "split" at every split, which is the standard random forest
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
        features_per: Literal["tree", "split"] = "tree",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        voting: Literal["hard", "soft"] = "hard",
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_estimators,
            max_samples=max_samples,
            max_features=max_features,
            features_per=features_per,
            max_depth=max_depth,
            min_samples_leaf=min_samples_leaf,
            oob_score=oob_score,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.voting = voting

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the vote."""
        queries = self._queries(X)
        return self._vote(self._grown(), queries)

    def _vote(self, grown: Grown, X: Array) -> Array:
        return vote(grown, X, len(self.classes_), self.voting == "soft")

    def _limits(self) -> Limits:
        _require_choice("voting", self.voting, "hard", "soft")
        return super()._limits()

    def _member(self, limits: Limits) -> DecisionTreeClassifier:
        member = DecisionTreeClassifier(*limits)
        member.classes_ = self.classes_
        return member

    def _score_out_of_bag(self, table: Table, weights: Array) -> None:
        self.oob_decision_function_, scored = self._out_of_bag(table.X, weights, self._vote)
        right = winners(self.oob_decision_function_) == table.criterion.y
        self.oob_score_ = float(np.average(right, weights=weights * scored))


class RandomPatchesRegressor(Regressor, _Forest):
    """The mean of CART regression trees, on the patches of `RandomPatchesClassifier`.

    It has that forest's parameters, but for `voting`. `oob_score_` is the R² of `oob_prediction_`.
    """

    def _member(self, limits: Limits) -> DecisionTreeRegressor:
        return DecisionTreeRegressor(*limits)

    def _score_out_of_bag(self, table: Table, weights: Array) -> None:
        assert isinstance(table.criterion, SquaredError)
        self.oob_prediction_, scored = self._out_of_bag(table.X, weights, average)
        y = np.ldexp(table.criterion.y, table.criterion.exponent)
        try:
            self.oob_score_ = float(r2_score(y[scored], self.oob_prediction_[scored], sample_weight=weights[scored]))
        except UndefinedMetricError:
            raise InvalidInputError(
                "The targets out of bag are all equal, so they have no R². Turn off oob_score."
            ) from None


def _require_choice(name: str, value: Any, *choices: str) -> None:
    if value not in choices:
        raise InvalidInputError(f"{name} is {value!r}. Give {' or '.join(map(repr, choices))}.")


def _keep_freed_memory(cells: int) -> None:
    """glibc hands freed memory back to the system, but keeps twice the largest block that it has seen freed. Fetching
    it again for every level would take a quarter of the time. This block is never written to."""
    np.empty(_BYTES_PER_CELL * min(cells, _MOST_CELLS), dtype=np.uint8)


def _trees_per_batch(trees: int, cells_per_tree: int, counts_classes_apart: bool) -> int:
    # Counting classes apart takes twice the calls, so twice the trees share them.
    fewest = _FEWEST_TREES * (2 if counts_classes_apart else 1)
    cells = min(max(max(trees // _BATCHES, fewest) * cells_per_tree, _FEWEST_CELLS), _MOST_CELLS)
    return max(1, cells // cells_per_tree)


def _amount(name: str, value: Any, whole: int) -> int:
    if value is None:
        return whole
    if isinstance(value, float | np.floating) and 0 < value <= 1:
        # As written in decimal: 0.29 of 100 is 29, although 0.29 * 100 is less.
        return max(1, math.floor(Fraction(str(value)) * whole))
    return require_count(name, value, ", a share above 0 and up to 1.0, or None")


def _grow_batch(
    table: Table, urn: Urn, seeds: Sequence[int], limits: Limits, per_split: int | None
) -> list[tuple[Tree, Array]]:
    patches = [urn.draw(seed) for seed in seeds]
    features = np.array([patch.features for patch in patches])
    counts = np.array([np.bincount(patch.rows, minlength=len(table.X)) for patch in patches])
    draws = SplitDraws(per_split, [patch.generator for patch in patches]) if per_split else None
    return list(zip(grow(table, features, counts, limits, draws=draws), features, strict=True))
