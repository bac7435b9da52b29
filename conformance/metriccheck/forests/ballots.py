"""Reads a forest's answers to every query of `designs.ballot`, where each tree follows one column."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ..core.encoding import Array
from . import designs
from .designs import Trial
from .trials import Model


@cache
def _votes(width: int, classes: int, trees: int) -> Array:
    """Each tree's vote on each query, for every way of giving columns to the trees: [way, query, tree]."""
    ways = list(itertools.combinations_with_replacement(range(width), trees))
    return np.array(designs.grid(width, classes))[:, ways].transpose(1, 0, 2)


@dataclass(frozen=True)
class Ballot:
    trial: Trial
    labels: list[Any]
    classes: int = 2

    @property
    def trees(self) -> int:
        return int(self.trial["n_estimators"])

    def votes(self, trees: int | None = None) -> Array:
        return _votes(len(self.trial["X"][0]), self.classes, trees or self.trees)

    def tallies(self, trees: int | None = None) -> Array:
        return np.stack([(self.votes(trees) == label).sum(axis=2) for label in range(self.classes)], axis=2)

    def is_one_of(self, answers: Array) -> bool:
        return self.labels in answers.tolist()

    def is_plurality(self, trees: int | None = None) -> bool:
        """Whether some such trees give these answers, however they break ties."""
        tallies = self.tallies(trees)
        chosen = np.array([[label == option for option in range(self.classes)] for label in self.labels])
        return bool(((tallies == tallies.max(axis=2, keepdims=True)) & chosen).any(axis=2).all(axis=1).any())

    @property
    def follows_one_column(self) -> bool:
        return self.is_plurality(1)

    @property
    def ties_to_smallest(self) -> bool:
        return self.is_one_of(self.tallies().argmax(axis=2))

    @property
    def ties_to_largest(self) -> bool:
        return self.is_one_of(self.classes - 1 - self.tallies()[..., ::-1].argmax(axis=2))


def cast(model: Model, trials: Sequence[Trial], classes: int = 2) -> list[Ballot]:
    return [Ballot(trial, labels, classes) for trial, labels in zip(trials, model.labels(trials), strict=True)]
