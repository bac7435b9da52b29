"""The step before the formulas: from labels to the sizes of clusters, counts of pairs, and what chance would give."""

import itertools
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import inputs
from ..counts import encoded
from ..errors import InvalidInputError

#: A table with more cells than this for each row is mostly empty, and sorting finds the full ones sooner.
_CELLS_PER_ROW = 4


class Sizes(NamedTuple):
    """The rows in each true cluster, in each predicted one, and in each cell of their table. None is 0."""

    true: NDArray[Any]
    predicted: NDArray[Any]
    joint: NDArray[Any]

    @property
    def rows(self) -> int:
        return int(self.true.sum())

    def pairs(self) -> dict[str, int]:
        """The pairs of rows that share a true cluster, a predicted one, or both; and all pairs."""
        groups = {**self._asdict(), "every": np.array([self.rows])}
        return {name: int(sizes @ (sizes - 1)) // 2 for name, sizes in groups.items()}


def cluster_numbers(name: str, labels: ArrayLike) -> NDArray[Any]:
    """Each row's cluster, numbered from 0 without a gap."""
    column = inputs.labels(name, labels)
    if column.size > len(column):
        raise InvalidInputError(f"{name} has {column.shape[1]} columns. Give one label for each row.")
    return encoded(column.ravel())[1][0]


def sizes_of(y_true: ArrayLike, y_pred: ArrayLike) -> Sizes:
    y, p = cluster_numbers("y_true", y_true), cluster_numbers("y_pred", y_pred)
    inputs.same_length("y_pred", p, len(y))
    true, predicted = np.bincount(y), np.bincount(p)
    cells = y * len(predicted) + p
    if len(true) * len(predicted) > _CELLS_PER_ROW * len(y):
        return Sizes(true, predicted, np.unique(cells, return_counts=True)[1])
    joint = np.bincount(cells)
    return Sizes(true, predicted, joint[joint > 0])


def members_of(labels: ArrayLike) -> list[NDArray[Any]]:
    """The rows of each cluster."""
    numbers = cluster_numbers("labels", labels)
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])


class ByChance(NamedTuple):
    """How many cells of each size a table has, on average over every shuffle of one side's labels."""

    sizes: NDArray[Any]
    #: Whole numbers, in units of 2**-shift.
    cells: NDArray[Any]
    shift: int
    #: A bound on the sum of their errors, in the same unit. It covers the sizes that are too rare to be listed.
    error: int


def cells_by_chance(sizes: Sizes, bits: int) -> ByChance:
    """A cell's size is hypergeometric. Its chances are found outwards from the likeliest, until they round to 0."""
    rows = sizes.rows
    # Each of at most n + 1 chances is rounded down at most n times, and so is their total.
    lost = 2 * (rows + 1) ** 2 + 1
    bits += lost.bit_length()
    cells = np.zeros(min(sizes.true.max(), sizes.predicted.max()) + 1, object)
    margins = (Counter(side.tolist()).items() for side in (sizes.true, sizes.predicted))
    for (a, times_a), (b, times_b) in itertools.product(*margins):
        likeliest, elsewhere = (a + 1) * (b + 1) // (rows + 2), rows - a - b
        larger = _falling_chances(a - likeliest, b - likeliest, likeliest, elsewhere + likeliest, bits)
        smaller = _falling_chances(likeliest, elsewhere + likeliest, a - likeliest, b - likeliest, bits)
        chances = [*reversed(smaller), 1 << bits, *larger]
        scale = (times_a * times_b << 3 * bits) // sum(chances)
        cells[likeliest - len(smaller) : likeliest + len(larger) + 1] += np.array(chances, object) * scale
    listed = np.flatnonzero(cells[1:]) + 1
    return ByChance(listed, cells[listed], 3 * bits, len(sizes.true) * len(sizes.predicted) * lost << 2 * bits)


def _falling_chances(losing: int, also_losing: int, gaining: int, also_gaining: int, bits: int) -> list[int]:
    """Of a 2 × 2 table, as rows move one by one from one diagonal to the other. The table's own chance is 2**bits."""
    chances, chance = [], 1 << bits
    for moved in range(min(losing, also_losing)):
        chance = chance * ((losing - moved) * (also_losing - moved))
        chance //= (gaining + moved + 1) * (also_gaining + moved + 1)
        if not chance:
            break
        chances.append(chance)
    return chances
