"""Reads which rows a one-tree forest drew: a classifier's from its leaves, and a regressor's from one mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.encoding import Array
from . import designs
from .designs import Design
from .trials import ROUNDING, Model


@dataclass(frozen=True)
class Watch:
    rows: int
    watched: Sequence[int]
    #: How many fits it takes to grow suspicious, and then to be sure.
    stages: Sequence[int]


class LeavesHideRows(Exception):
    """A row that was drawn does not always get a leaf of its own."""


class ByLeaves:
    """Give each row its own place and label, and a tree predicts the labels of the rows that it drew."""

    def __init__(self, model: Model, watch: Watch, verifies: bool = True) -> None:
        self._model, self.watch, self._verifies = model, watch, verifies

    def design(self, hidden: Sequence[int] | None = None) -> Design:
        """Each hidden row gets a place and a label of its own. The others share place and label 0."""
        rows, hidden = self.watch.rows, self.watch.watched if hidden is None else hidden
        places = dict(zip(hidden, range(len(hidden) < rows, rows), strict=False))
        labels = [places.get(row, 0) for row in range(rows)]
        return Design([[label] for label in labels], labels, [[places[row]] for row in hidden])

    def glimpses(self, seeds: Sequence[int], known: set[int] | None = None) -> list[set[int]]:
        """One fit for each seed, in which a shallow tree shows only some of its rows."""
        hidden = [row for row in self.watch.watched if row not in (known or ())]
        design = self.design(hidden)
        return [
            {row for row, label in zip(hidden, labels, strict=True) if label == design.y[row]}
            for labels in self._model.labels(design.trials(1, seeds))
        ]

    def samples(self, seeds: Sequence[int]) -> list[set[int]]:
        return [self._verified(seed) if self._verifies else self._whole(seed) for seed in seeds]

    def _whole(self, seed: int) -> set[int]:
        """The same seed draws the same rows, so ask again about the rest."""
        found: set[int] = set()
        while len(found) < len(self.watch.watched) and (more := self.glimpses([seed], found)[0]):
            found |= more
        return found

    def _verified(self, seed: int) -> set[int]:
        found = self._whole(seed)
        alone = [self.design([row]).trial(1, seed, queries=[[0], [1]]) for row in sorted(found)]
        if self._model.mistaken(alone, [0, 1]):
            raise LeavesHideRows
        return found

    def shows_repeats(self, seeds: Sequence[int]) -> bool:
        """Whether the smaller part of some sample's distinct rows outvotes the larger, which takes repeats."""
        for seed in seeds:
            drawn = sorted(self._whole(seed))
            fewer = drawn[: (len(drawn) - 1) // 2]
            # The classes get equally many rows, in case they are weighted by their size.
            ones = [*fewer, *(row for row in self.watch.watched if row not in drawn)][: self.watch.rows // 2]
            design = designs.unsplittable([int(row in ones) for row in range(self.watch.rows)])
            if self._model.labels([design.trial(1, seed)]) == [[1]]:
                return True
        return False


class ByMean:
    """On identical rows a tree is one leaf. With powers of a base as targets, its digits count each row's draws."""

    def __init__(self, model: Model, watch: Watch) -> None:
        self._model, self.watch = model, watch
        # Among many rows, one is drawn 12 times less than once in 1e9.
        self._base = min(watch.rows + 1, 12)
        #: The seeds whose mean was not that of n draws.
        self.unread: list[int] = []

    @property
    def reads_counts(self) -> bool:
        return not self.unread

    def design(self, extra: Sequence[int] | None = None) -> Design:
        """Every target is 1, and the watched rows' are so much more."""
        extra = [self._base**digit for digit in range(len(self.watch.watched))] if extra is None else extra
        added = dict(zip(self.watch.watched, extra, strict=True))
        return designs.unsplittable([1.0 + added.get(row, 0) for row in range(self.watch.rows)])

    def _counts(self, mean: float) -> list[int] | None:
        rows, watched = self.watch.rows, len(self.watch.watched)
        total = (mean - 1) * rows
        if not abs(total - np.rint(total)) <= ROUNDING * mean * rows:
            return None
        counts = [round(total) // self._base**digit % self._base for digit in range(watched)]
        return counts if watched < rows or sum(counts) == rows else None

    def _shares(self, seed: int) -> Array:
        """Each watched row's share of the mean, however many draws there are. It takes a fit for each."""
        watched = len(self.watch.watched)
        steps = [self.design([int(row >= first) for row in range(watched)]).trial(1, seed) for first in range(watched)]
        shares: Array = -np.diff([*np.ravel(self._model.labels(steps)), 1])
        return shares

    def _drawn(self, amounts: Sequence[float] | Array) -> set[int]:
        return {row for row, amount in zip(self.watch.watched, amounts, strict=True) if amount > 4 * ROUNDING}

    def samples(self, seeds: Sequence[int]) -> list[set[int]]:
        if self.reads_counts:
            counts = [self._counts(mean) for (mean,) in self._model.labels(self.design().trials(1, seeds))]
            self.unread = [seed for seed, own in zip(seeds, counts, strict=True) if own is None]
            if self.reads_counts:
                return [self._drawn(own) for own in counts if own]
        return [self._drawn(self._shares(seed)) for seed in seeds]

    glimpses = samples

    def counts_rows_once(self, seeds: Sequence[int]) -> bool:
        drawn = (shares[shares > 4 * ROUNDING] for shares in map(self._shares, seeds))
        return all(np.allclose(shares, shares[:1], rtol=0, atol=8 * ROUNDING) for shares in drawn)


Reader = ByLeaves | ByMean
