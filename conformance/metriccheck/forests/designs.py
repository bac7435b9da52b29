"""Training sets and queries that several checks share."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

#: One fit and its queries, as worker/model_program.py describes it.
type Trial = dict[str, Any]
#: A bootstrap holds fewer than 15 of this many rows less than once in 1e10, so sizeable leaves still separate classes.
CLASS_ROWS = 60


@dataclass(frozen=True)
class Design:
    X: list[list[Any]]
    y: list[Any]
    queries: list[list[Any]]

    def trial(self, trees: int, seed: int, **extras: Any) -> Trial:
        # A model that draws from the global generators is then repeatable too, and so is its report.
        return {**vars(self), "n_estimators": trees, "random_state": seed, "global_seed": seed + 50, **extras}

    def trials(self, trees: int, seeds: Sequence[int], **extras: Any) -> list[Trial]:
        return [self.trial(trees, seed, **extras) for seed in seeds]

    def relabelled(self, names: Sequence[Any]) -> Design:
        return replace(self, y=[names[label] for label in self.y])

    def training(self) -> dict[str, Any]:
        return {"X": self.X, "y": self.y}


def blocks(parts: Sequence[tuple[Sequence[Any], Any, int]], queries: Sequence[Sequence[Any]]) -> Design:
    """Each part is a row, its label, and how many times it stands."""
    rows = [(list(row), label) for row, label, count in parts for _ in range(count)]
    return Design([row for row, _ in rows], [label for _, label in rows], [list(query) for query in queries])


def separable(first: Sequence[float], second: Sequence[float]) -> Design:
    """Class 0 at one point and class 1 at another. Any tree that splits once gets both right."""
    return blocks([(second, 1, CLASS_ROWS // 2), (first, 0, CLASS_ROWS // 2)] * 2, [first, second])


def grid(width: int, classes: int = 2) -> list[list[int]]:
    return [list(query) for query in itertools.product(range(classes), repeat=width)]


def ballot(width: int, order: Sequence[int] = (1, 0)) -> Design:
    """Every column equals the label, so a tree reads one column, and a query tells each tree how to vote."""
    return blocks([([label] * width, label, CLASS_ROWS) for label in order], grid(width, len(order)))


def leaning(width: int, sure: int, graded: bool) -> Design:
    """A ballot in which only votes for `sure` come from a pure leaf. Graded, later columns make worse trees."""
    exceptions = [8 + 3 * column * graded for column in range(width)]
    rows = [[sure if row >= count else 1 - sure for count in exceptions] for row in range(CLASS_ROWS + 6)]
    others = [[1 - sure] * width] * (CLASS_ROWS - 6)
    ones, zeros = (rows, others) if sure else (others, rows)
    return replace(ballot(width), X=ones + zeros, y=[1] * len(ones) + [0] * len(zeros))


def unsplittable(labels: Sequence[float]) -> Design:
    """Identical rows: whatever its settings, a tree is one leaf, and predicts its sample's majority or mean."""
    return Design([[0.0]] * len(labels), list(labels), [[0.0]])


def noise(classes: int = 2, rows: int = 48, width: int = 4) -> Design:
    """Labels with nothing to learn, so that predictions depend on every draw. It is the same on every machine."""
    values = np.random.RandomState(classes).randint(0, 100, (2 * rows, width)).tolist()
    return Design(values[:rows], [row % classes for row in range(rows)], values[rows:])
