"""Does a forest beat a single tree? The reference on breast cancer, split 455/114, and on Auto MPG, split 314/78.

python -m metriccheck.forests.study
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier

import metricfixtures
from metricref import mean_squared_error, r2_score
from metricref.forest import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomPatchesClassifier,
    RandomPatchesRegressor,
)

from ..core.encoding import Array
from .statistics import at_least, coin
from .theorems import ambiguity_decomposition, brier_decomposition, hard_vote_theorems

TEST_ROWS, TEST_CARS = 114, 78
#: Enough for a sign test to reach 1e-6, with room to spare.
SPLITS, TREES = 100, 25


@dataclass(frozen=True)
class Split:
    """How many of the test rows each classifier got right."""

    trees: list[int]
    vote: int
    full_tree: int
    theorems: dict[str, bool]


@cache
def _data() -> tuple[Array, Array]:
    X, y = load_breast_cancer(return_X_y=True)
    return X, y


@cache
def _cars() -> tuple[Array, Array]:
    columns = metricfixtures.dataset("auto_mpg")
    mpg = np.array(columns.pop("mpg"))
    return np.column_stack(list(columns.values())), mpg


def divide(seed: int, regression: bool = False) -> tuple[Array, Array, Array, Array]:
    (X, y), test_rows = (_cars(), TEST_CARS) if regression else (_data(), TEST_ROWS)
    test, train = np.split(np.random.RandomState(seed).permutation(len(y)), [test_rows])
    return X[train], y[train], X[test], y[test]


@dataclass(frozen=True)
class RegressionSplit:
    """Each regressor's R² on the test rows."""

    trees: list[float]
    forest: float
    full_tree: float
    #: Whether the forest's squared error is its trees' mean error less their spread.
    decomposes: bool


def run_regression_split(seed: int, trees: int) -> RegressionSplit:
    X, y, X_test, y_test = divide(seed, regression=True)
    forest = RandomPatchesRegressor(trees, random_state=seed).fit(X, y)
    members = zip(forest.estimators_, forest.estimators_features_, strict=True)
    answers, prediction = np.array([tree.predict(X_test[:, own]) for tree, own in members]), forest.predict(X_test)
    error, mean, spread = ambiguity_decomposition(answers, y_test)
    # The forest rounds its mean to float64, and the law is of the exact one.
    is_the_forests = math.isclose(mean_squared_error(y_test, prediction), error, rel_tol=1e-13)
    return RegressionSplit(
        [float(r2_score(y_test, own)) for own in answers],
        float(r2_score(y_test, prediction)),
        float(r2_score(y_test, DecisionTreeRegressor().fit(X, y).predict(X_test))),
        error == mean - spread and is_the_forests,
    )


def run_split(seed: int, trees: int) -> Split:
    X, y, X_test, y_test = divide(seed)
    forest = RandomPatchesClassifier(trees, random_state=seed).fit(X, y)
    members = zip(forest.estimators_, forest.estimators_features_, strict=True)
    probabilities = np.array([tree.predict_proba(X_test[:, features]) for tree, features in members])
    votes, prediction = probabilities.argmax(axis=2), forest.predict(X_test)
    soft, mean, spread = brier_decomposition(probabilities, y_test)
    return Split(
        (votes == y_test).sum(axis=1).tolist(),
        int((prediction == y_test).sum()),
        int((DecisionTreeClassifier().fit(X, y).predict(X_test) == y_test).sum()),
        hard_vote_theorems(votes, prediction, y_test) | {"brier-decomposition": soft == mean - spread},
    )


def sign_test(differences: Iterable[float]) -> tuple[int, int, float]:
    """Wins, losses, and the chance of so many wins if either were as likely. Ties are set aside."""
    signs = [difference > 0 for difference in differences if difference]
    return sum(signs), len(signs) - sum(signs), at_least(coin(0.5), len(signs), sum(signs))


def paired_tests(splits: Sequence[Split]) -> dict[str, tuple[int, int, float]]:
    return {
        "beats its mean tree": sign_test(split.vote * len(split.trees) - sum(split.trees) for split in splits),
        "beats one full CART": sign_test(split.vote - split.full_tree for split in splits),
        "beats its best tree": sign_test(split.vote - max(split.trees) for split in splits),
    }


def counterexample() -> dict[str, Any]:
    """A stored forest that is worse than one of its own trees."""
    record: dict[str, Any] = json.loads((metricfixtures.FOLDER / "forests.json").read_text(encoding="utf-8"))
    return dict(record["counterexample"])


def describe(count: int = SPLITS) -> Iterator[str]:
    stored = counterexample()
    seed, trees = stored["seed"], len(stored["votes"])
    example, (X, y, X_test, y_test) = run_split(seed, trees), divide(seed)
    yield f"Refuted: {stored['claim']} Accuracy on split {seed}:"
    accuracies = {f"tree {index}": right / TEST_ROWS for index, right in enumerate(example.trees, 1)}
    accuracies["their vote"] = example.vote / TEST_ROWS
    peer = RandomForestClassifier(trees, random_state=seed).fit(X, y)
    accuracies[f"scikit-learn's forest of {trees}"] = peer.score(X_test, y_test)
    yield from (f"  {name:28} {accuracy:.3f}" for name, accuracy in accuracies.items())
    splits = [run_split(seed, TREES) for seed in range(count)]
    yield f"\nA forest of {TREES} trees on {count} splits:"
    for claim, (wins, losses, p_value) in paired_tests(splits).items():
        yield f"  {claim:28} {wins} wins, {losses} losses, p = {p_value:.1g}"
    for theorem in splits[0].theorems:
        yield f"  {theorem:28} held on {sum(split.theorems[theorem] for split in splits)}"
    yield from _describe_regression(count)


def _describe_regression(count: int) -> Iterator[str]:
    splits = [run_regression_split(seed, TREES) for seed in range(count)]
    forest = np.array([split.forest for split in splits])
    rivals: dict[str, list[float]] = {
        "its mean tree": [sum(split.trees) / TREES for split in splits],
        "one full CART": [split.full_tree for split in splits],
        "its best tree": [max(split.trees) for split in splits],
    }
    yield f"\nA regression forest of {TREES} trees on {count} splits of Auto MPG has a mean R² of {forest.mean():.3f}:"
    for rival, scores in rivals.items():
        wins, losses, p_value = sign_test(forest - scores)
        yield f"  {'beats ' + rival:28} {wins} wins, {losses} losses, p = {p_value:.1g}; R² {np.mean(scores):.3f}"
    yield f"  {'ambiguity-decomposition':28} held on {sum(split.decomposes for split in splits)}"


if __name__ == "__main__":
    print(*describe(), sep="\n")
