"""Every pair of rows is looked at. A weight stands for that many copies of its row."""

from fractions import Fraction
from itertools import product

from .arithmetic import fractions, mean, present, root


def sign(number):
    return (number > 0) - (number < 0)


def over_pairs(term, w):
    return Fraction(sum(term(i, j) * w[i] * w[j] for i, j in product(range(len(w)), repeat=2)))


def general_coefficient(y, p, w, score):
    """Daniels' form, of which Pearson's, Spearman's and Kendall's coefficients are three cases."""

    def dot(u, v):
        return over_pairs(lambda i, j: score(u[i] - u[j]) * score(v[i] - v[j]), w)

    return dot(y, p) / root(dot(y, y) * dot(p, p))


def pearson(y, p, w):
    return general_coefficient(y, p, w, lambda gap: gap)


def spearman(y, p, w):
    def centred_ranks(column):
        return [mean([sign(own - other) for other in column], w) for own in column]

    return pearson(centred_ranks(y), centred_ranks(p), w)


def kendall(y, p, w, variant="b"):
    if variant == "b" or len(set(y)) == 1 or len(set(p)) == 1:
        return general_coefficient(y, p, w, sign)
    excess, n = over_pairs(lambda i, j: sign(y[i] - y[j]) * sign(p[i] - p[j]), w), sum(w)
    m = min(len(set(y)), len(set(p)))
    return excess / (n * (n - 1)) if variant == "a" else excess * m / (n * n * (m - 1))


def concordance(y, p, w, ddof=0):
    """One minus the squared error, over what it would be if the columns were independent."""
    n, bias = sum(w), mean(y, w) - mean(p, w)
    paired = mean([(a - b) ** 2 for a, b in zip(y, p, strict=True)], w)
    independent = over_pairs(lambda i, j: (y[i] - p[j]) ** 2, w) / n**2
    paired, independent = ((value - bias**2) * n / max(n - ddof, 0) + bias**2 for value in (paired, independent))
    return 1 - paired / independent


def c_index(y, p, w, event=None, higher="longer"):
    event, direction = event or [1] * len(y), 1 if higher == "longer" else -1

    def comes_first(i, j):
        return bool(event[i]) and (y[i] < y[j] or (y[i] == y[j] and not event[j]))

    credit = over_pairs(lambda i, j: comes_first(i, j) * (1 + direction * sign(p[j] - p[i])), w)
    return credit / 2 / over_pairs(comes_first, w)


def on_fractions(formula):
    return lambda y, p, w, **options: formula(*present(fractions(y), fractions(p), w), **options)


FORMULAS = {
    "pearson_correlation": on_fractions(pearson),
    "spearman_correlation": on_fractions(spearman),
    "kendall_tau": on_fractions(kendall),
    "concordance_correlation": on_fractions(concordance),
    "concordance_index": on_fractions(c_index),
}
