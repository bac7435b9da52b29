"""Clusterings, pair by pair and point by point. The third argument of each formula, the weights, is not used."""

import itertools
from collections import Counter
from fractions import Fraction
from functools import wraps
from math import comb

from .arithmetic import fractions, log, root

MEANS = {"arithmetic": lambda a, b: (a + b) / 2, "geometric": lambda a, b: root(a * b), "min": min, "max": max}
#: A denominator of logarithms that is this small is 0, blurred by their errors.
BLUR = Fraction(1, 2**5000)


def average(values):
    values = list(values)
    return Fraction(sum(values)) / len(values)


def or_fallback(formula):
    @wraps(formula)
    def guarded(*arguments, zero_division=None, **options):
        try:
            return formula(*arguments, **options)
        except OneCluster:
            raise
        except ZeroDivisionError:
            if zero_division is None:
                raise
            return float(zero_division)

    return guarded


class OneCluster(ZeroDivisionError):
    """No fallback applies."""


def pairs(y, p):
    """Those that are together on both sides, in the truth alone, in the prediction alone, and on neither."""
    rows = itertools.combinations(zip(y, p, strict=True), 2)
    kinds = Counter((a[0] == b[0], a[1] == b[1]) for a, b in rows)
    return [Fraction(kinds[kind]) for kind in itertools.product((True, False), repeat=2)]


def rand(y, p, w):
    both, true, predicted, neither = pairs(y, p)
    return (both + neither) / (both + true + predicted + neither)


def adjusted_rand(y, p, w):
    a, b, c, d = pairs(y, p)
    return 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d))


def fowlkes_mallows(y, p, w):
    both, true, predicted, _ = pairs(y, p)
    return root(both / (both + true) * both / (both + predicted))


def entropy(labels):
    shares = [Fraction(count, len(labels)) for count in Counter(labels).values()]
    return -sum(share * log(share) for share in shares)


def cell_information(count, a, b, n):
    return Fraction(count, n) * log(Fraction(n * count, a * b))


def mutual_info(y, p, w, base=None):
    cells = Counter(zip(y, p, strict=True)).items()
    nats = sum(cell_information(count, y.count(a), p.count(b), len(y)) for (a, b), count in cells)
    return nats / log(Fraction(base)) if base else nats


def nmi(y, p, w, average_method="arithmetic"):
    if average_method == "joint":
        return mutual_info(y, p, w) / entropy(list(zip(y, p, strict=True)))
    return mutual_info(y, p, w) / MEANS[average_method](entropy(y), entropy(p))


def ami(y, p, w, average_method="arithmetic"):
    n = len(y)
    expected = sum(
        Fraction(comb(a, count) * comb(n - a, b - count), comb(n, b)) * cell_information(count, a, b, n)
        for a, b in itertools.product(Counter(y).values(), Counter(p).values())
        for count in range(1, min(a, b) + 1)
    )
    room = MEANS[average_method](entropy(y), entropy(p)) - expected
    return (mutual_info(y, p, w) - expected) / (room if abs(room) > BLUR else 0)


def homogeneity(y, p, w):
    within = ([a for a, b in zip(y, p, strict=True) if b == cluster] for cluster in set(p))
    return 1 - sum(entropy(part) * len(part) for part in within) / len(y) / entropy(y)


def v_measure(y, p, w, beta=1):
    if len(set(y)) == 1 and (len(set(p)) == 1 or not beta):
        raise ZeroDivisionError
    if not mutual_info(y, p, w):
        return 0
    h, c, beta = homogeneity(y, p, w), homogeneity(p, y, w), Fraction(beta)
    return (1 + beta) * h * c / (beta * h + c)


def clusters(points, labels):
    if len(set(labels)) == 1:
        raise OneCluster
    rows = list(zip(fractions(points), labels, strict=True))
    return [[point for point, own in rows if own == label] for label in set(labels)]


def square(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True))


def centroid(points):
    return [average(column) for column in zip(*points, strict=True)]


def silhouette(points, labels, w, singletons=0, **options):
    groups = clusters(points, labels)

    def width(point, own):
        if len(own) == 1:
            return Fraction(singletons)
        a = sum(root(square(point, other)) for other in own) / (len(own) - 1)
        b = min(average(root(square(point, other)) for other in group) for group in groups if group is not own)
        return 1 - a / b if a < b else b / a - 1 if a > b else 0

    widths = [[width(point, own) for point in own] for own in groups]
    return average(map(average, widths) if options.get("average") == "macro" else itertools.chain(*widths))


def davies_bouldin(points, labels, w, scatter="mean"):
    def spread(group):
        squares = [square(point, centroid(group)) for point in group]
        return root(average(squares)) if scatter == "rms" else average(map(root, squares))

    groups = clusters(points, labels)
    return average(
        max((spread(a) + spread(b)) / root(square(centroid(a), centroid(b))) for b in groups if b is not a)
        for a in groups
    )


def calinski_harabasz(points, labels, w):
    def scatter(group):
        return sum(square(point, centroid(group)) for point in group)

    groups = clusters(points, labels)
    within = sum(map(scatter, groups))
    return (scatter(fractions(points)) - within) / within * (len(points) - len(groups)) / (len(groups) - 1)


FORMULAS = {
    "rand_score": or_fallback(rand),
    "adjusted_rand_score": or_fallback(adjusted_rand),
    "fowlkes_mallows_score": or_fallback(fowlkes_mallows),
    "mutual_info_score": mutual_info,
    "normalized_mutual_info_score": or_fallback(nmi),
    "adjusted_mutual_info_score": or_fallback(ami),
    "homogeneity_score": or_fallback(homogeneity),
    "completeness_score": or_fallback(lambda y, p, w: homogeneity(p, y, w)),
    "v_measure_score": or_fallback(v_measure),
    "silhouette_score": silhouette,
    "davies_bouldin_score": or_fallback(davies_bouldin),
    "calinski_harabasz_score": or_fallback(calinski_harabasz),
}
