"""What a tree predicts, and how much each cut lowers its impurity: squared error for numbers, Gini for classes.

Every running sum is of integers. So it is exact, and two features that part the rows alike get the same gain.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .histograms import Bins, Histogram, steps
from .levels import Level
from .nodes import Array, Shares, take

#: Residuals are rounded to integers whose sizes sum to this many bits in a node, which int64 holds with room to spare.
_RESIDUAL_BITS = 61


class Gains(NamedTuple):
    """A cut lowers its node's weighted impurity by `scaled` · `unit` − `offset`."""

    #: For the cut after each bin. It is never negative.
    scaled: Array
    #: For each node.
    unit: Array | float
    offset: Array | float = 0.0


def _per_balance(squares: Array, histogram: Histogram, left: Array, whole: Array) -> Array:
    """Divides by l·(n − l), in place of its arguments. It is one division of exact terms, so equal gains stay equal."""
    whole -= left
    whole *= left
    whole[histogram.by_value.ends] = 1  # No cut follows a feature's last bin.
    squares /= whole
    return squares


def _left_weight(histogram: Histogram, weight: Array) -> Array:
    return histogram.on_the_left(histogram.by_value.weight.copy(), weight).astype(float)


def _squared_sums(histogram: Histogram, residuals: Array, weight: Array) -> Array:
    """A node has the weight n and the weighted sum of targets t, of which a cut puts l and a on its left. That lowers
    the squared error by

        (a·n − t·l)²  /  (l · (n − l) · n)

    and a·n − t·l is a running sum of residuals, which returns to zero at the node's end.
    """
    sums = histogram.add_up(residuals)
    squares = np.add.accumulate(sums, out=sums).astype(float)
    del sums
    squares *= squares
    return _per_balance(squares, histogram, _left_weight(histogram, weight), histogram.spread(weight.astype(float)))


@dataclass(frozen=True)
class SquaredError:
    #: The targets over 2**exponent, which puts them within ±1, where nothing overflows.
    y: Array
    exponent: int
    counts_classes_apart = False

    @classmethod
    def of(cls, y: Array) -> SquaredError:
        exponent = int(np.frexp(np.abs(y).max())[1])
        return cls(np.ldexp(y, -exponent), exponent)

    def gains(self, level: Level, histogram: Histogram, y: Array, weights: Array, weight: Array) -> Gains:
        """`y` and `weights` are given for each sample, and `weight` for each node."""
        # Measured from one of the node's own targets, an offset costs no digits.
        one = level.one_of(np.arange(len(y)))
        targets = (y - level.spread(take(y, one))) * weights
        residuals = targets * level.spread(weight) - level.spread(level.total(targets)) * weights
        shift = _RESIDUAL_BITS - np.frexp(level.total(np.abs(residuals)))[1]
        rounded = np.ldexp(residuals, level.spread(shift)).astype(np.int64)
        rounded[one] -= level.total(rounded)
        return Gains(_squared_sums(histogram, rounded, weight), np.ldexp(1 / weight, -2 * shift))

    def leaves(self, leaf: Array, y: Array, weights: Array, nodes: int) -> tuple[Array, None]:
        """Each leaf's weighted mean. Equal targets give that very target."""
        one_target = np.zeros(nodes)
        one_target[leaf] = y
        weight = np.bincount(leaf, weights, nodes)
        excess = np.bincount(leaf, weights / weight.take(leaf) * (y - one_target.take(leaf)), nodes)
        return np.ldexp(one_target + excess, self.exponent), None


@dataclass(frozen=True)
class Gini:
    #: Class indices, in the smallest type that holds them.
    y: Array
    classes: int

    @classmethod
    def of(cls, indices: Array, classes: int) -> Gini:
        return cls(indices.astype(np.min_scalar_type(classes)), classes)

    @property
    def counts_classes_apart(self) -> bool:
        return self.classes > 2

    def gains(self, level: Level, histogram: Histogram, y: Array, weights: Array, weight: Array) -> Gains:
        if histogram.by_class is not None:
            return _gini_of_many(histogram, histogram.by_class, weight)
        # Of two classes, the Gini impurity is twice the variance of the index.
        ones = weights * y
        residuals = ones * level.spread(weight) - level.spread(level.total(ones)) * weights
        return Gains(_squared_sums(histogram, residuals, weight), 2 / weight)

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


def _class_terms(histogram: Histogram, by_class: Bins) -> tuple[Array, Array]:
    """What each bin adds to Σa² and to Σa·t, in the terms of `_gini_of_many`."""
    by_value, w, sizes = histogram.by_value, by_class.weight, steps(by_class.ends + 1)
    # It starts afresh with each class but not with each feature, so in feature f it is a + f·t.
    running = w.cumsum()
    at_ends = take(running, by_class.ends)
    totals = steps(at_ends)
    running -= (at_ends - totals).repeat(sizes)
    # A weight of w raises a² by w·(2a − w), and a·t by w·t.
    running += running
    running -= w
    running *= w
    squares = by_value.add_up(running)
    del running
    products = (totals // histogram.features).repeat(sizes)
    products *= w
    products = by_value.add_up(products)
    # This takes the 2f·t·w out again. An overflow on the way does no harm, because integers wrap around.
    twice_f = np.arange(0, 2 * histogram.features, 2)[None].repeat(len(histogram.sizes), axis=0)
    excess = twice_f.repeat(steps(by_value.ends + 1))
    excess *= products
    squares -= excess
    return squares, products


def _gini_of_many(histogram: Histogram, by_class: Bins, weight: Array) -> Gains:
    """The sum over classes of the terms of `_squared_sums`, in a time that does not grow with the classes.

    With t of a class in the node and a of it on the left,

        Σ(a·n − t·l)²  =  n · (n·Σa² + l·(Σt² − 2·Σa·t))  −  l·(n − l)·Σt²

    Both Σa² and Σa·t are running sums that end at Σt². The last term is the same for every cut, once it is divided by
    l·(n − l).
    """
    squares, products = _class_terms(histogram, by_class)
    t_squared = steps(take(squares.cumsum(), histogram.by_value.ends))[:: histogram.features]
    products = histogram.on_the_left(products, t_squared)
    products *= -2
    products += histogram.spread(t_squared)
    left = _left_weight(histogram, weight)
    products = products * left
    squares = histogram.on_the_left(squares, t_squared).astype(float)
    n = histogram.spread(weight.astype(float))
    squares *= n
    squares += products
    return Gains(_per_balance(squares, histogram, left, n), 1.0, t_squared / weight)


Criterion = SquaredError | Gini
