"""What a tree predicts, and how much each cut lowers its impurity: squared error for numbers, Gini for classes.

Every running sum is of integers. So it is exact, and two features that part the rows alike get the same gain.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .levels import Level, running_sums
from .nodes import Array, Shares, take

#: Residuals are rounded to integers whose sizes sum to this many bits in a node, which int64 holds with room to spare.
_RESIDUAL_BITS = 61


class Gains(NamedTuple):
    #: [feature, position]: how much the cut after that position lowers the node's weighted impurity.
    scaled: Array
    #: For each node, what its gains are multiplied by to undo their scaling.
    unit: Array


def _per_balance(squares: Array, level: Level, left: Array, whole: Array) -> Array:
    """Divides by l·(n − l). It is one division of exact terms, so that equal gains come out equal."""
    left *= whole - left
    left[:, level.ends] = 1  # No cut follows a node's last row.
    squares /= left
    return squares


def _squared_sums(level: Level, residuals: Array, weights: Array, whole: Array) -> Array:
    """A node has the weight n and the weighted sum of targets t, of which a cut puts l and a on its left. That lowers
    the squared error by

        (a·n − t·l)²  /  (l · (n − l) · n)

    and a·n − t·l is a running sum of residuals, which returns to zero at the node's end.
    """
    sums = level.in_every_order(residuals)
    squares = np.square(sums.cumsum(axis=1, out=sums), dtype=float)
    del sums
    return _per_balance(squares, level, level.on_the_left(level.in_every_order(weights)), whole)


@dataclass(frozen=True)
class SquaredError:
    #: The targets over 2**exponent, which puts them within ±1, where nothing overflows.
    y: Array
    exponent: int

    @classmethod
    def of(cls, y: Array) -> SquaredError:
        exponent = int(np.frexp(np.abs(y).max())[1])
        return cls(np.ldexp(y, -exponent), exponent)

    def gains(self, level: Level, y: Array, weights: Array) -> Gains:
        """`y` and `weights` are given for each sample and each position of the first feature, in that order."""
        targets = take(y, level.order[0])
        # Measured from one of the node's own targets, an offset costs no digits.
        targets -= level.spread(targets.take(level.starts))
        targets *= weights
        weight = level.total(weights)
        whole = level.spread(weight)
        residuals = targets * whole - level.spread(level.total(targets)) * weights
        shift = _RESIDUAL_BITS - np.frexp(level.total(np.abs(residuals)))[1]
        rounded = np.ldexp(residuals, level.spread(shift)).astype(np.int64)
        rounded[level.starts] -= level.total(rounded)
        return Gains(_squared_sums(level, rounded, weights, whole), np.ldexp(1 / weight, -2 * shift))

    def leaves(self, leaf: Array, y: Array, weights: Array, nodes: int) -> tuple[Array, None]:
        """Each leaf's weighted mean. Equal targets give that very target."""
        one_target = np.zeros(nodes)
        one_target[leaf] = y
        weight = np.bincount(leaf, weights, nodes)
        excess = np.bincount(leaf, weights / weight.take(leaf) * (y - one_target.take(leaf)), nodes)
        return np.ldexp(one_target + excess, self.exponent), None


@dataclass(frozen=True)
class Gini:
    #: Class indices, in the smallest type that holds them, which NumPy sorts in linear time.
    y: Array
    classes: int

    @classmethod
    def of(cls, indices: Array, classes: int) -> Gini:
        return cls(indices.astype(np.min_scalar_type(classes)), classes)

    def gains(self, level: Level, y: Array, weights: Array) -> Gains:
        weight = level.total(weights)
        whole = level.spread(weight)
        if self.classes > 2:
            return Gains(_gini_of_many(level, y, weights, whole), 1 / weight)
        # Of two classes, the Gini impurity is twice the variance of the index.
        ones = weights * take(y, level.order[0])
        residuals = ones * whole - level.spread(level.total(ones)) * weights
        return Gains(_squared_sums(level, residuals, weights, whole), 2 / weight)

    def leaves(self, leaf: Array, y: Array, weights: Array, nodes: int) -> tuple[Array, Shares]:
        """Each leaf's heaviest class, which is the smallest of equals, and the shares of the classes that it has."""
        pairs, pair = np.unique(leaf * self.classes + y, return_inverse=True)
        (node, label), weight = np.divmod(pairs, self.classes), np.bincount(pair, weights)
        heaviest, winner = np.zeros(nodes), np.full(nodes, self.classes, dtype=self.y.dtype)
        np.maximum.at(heaviest, node, weight)
        wins, label = weight == heaviest.take(node), label.astype(self.y.dtype)
        np.minimum.at(winner, node[wins], label[wins])
        share = weight / np.bincount(node, weight).take(node)
        mixed = np.bincount(node).take(node) > 1
        return winner, Shares(node[mixed], label[mixed], share[mixed])


def _gini_of_many(level: Level, y: Array, weights: Array, whole: Array) -> Array:
    """The sum over classes of the terms of `_squared_sums`, in a time that does not grow with the classes.

    With t of a class in the node and a of it on the left,

        Σ(a·n − t·l)²  =  n · (n·Σa² + l·(Σt² − 2·Σa·t))  −  l·(n − l)·Σt²

    Both Σa² and Σa·t are running sums. The last term is the same for every cut, once it is divided by l·(n − l).
    """
    left = level.in_every_order(weights)
    labels, width = take(y, level.order), left.shape[1]
    # Sorted by class, each node's samples of one class are together, and still in the feature's order.
    by_class = labels.argsort(axis=1, kind="stable")
    by_class += width * np.arange(len(left))[:, None]
    group = take(level.spread(np.arange(len(level.sizes))), by_class[0]) << 32 | take(labels, by_class[0])
    starts = np.flatnonzero(np.diff(group, prepend=-1) != 0)
    sizes = np.diff(starts, append=width)
    own = take(left, by_class)
    a = running_sums(own.copy(), starts, sizes)
    t = np.empty_like(weights)
    t[by_class[0]] = a[0].take(starts + sizes - 1).repeat(sizes)
    # A row of weight w raises a² by w·(2a − w).
    a += a
    a -= own
    a *= own
    own.ravel()[by_class] = a
    del a, by_class
    squares = level.on_the_left(own).astype(float)
    n = whole.astype(float)
    squares *= n
    t *= weights
    t_squared = level.spread(level.total(t))
    cross = level.on_the_left(level.in_every_order(-2 * t))
    cross += t_squared
    products = cross.astype(float)
    del own, cross
    left = level.on_the_left(left).astype(float)
    products *= left
    squares += products
    gains = _per_balance(squares, level, left, n)
    gains *= n
    gains -= t_squared.astype(float)
    return np.maximum(gains, 0, out=gains)


Criterion = SquaredError | Gini
