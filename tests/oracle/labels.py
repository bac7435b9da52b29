import math
from fractions import Fraction
from itertools import product

from .arithmetic import columns, mean, present, root


def accuracy(y, p, w, normalize=True):
    return mean([a == b for a, b in zip(y, p, strict=True)], w) * (1 if normalize else sum(w))


def hamming(y, p, w):
    losses = [1 - accuracy(a, b, w) for a, b in zip(columns(y), columns(p), strict=True)]
    return sum(losses) / len(losses)


def balanced_accuracy(y, p, w, adjusted=False):
    y, p, w = present(y, p, w)
    # Accuracy, when every class is given the same total weight.
    sizes = {c: mean([a == c for a in y], w) for c in y}
    score, chance = accuracy(y, p, [v / sizes[a] for a, v in zip(y, w, strict=True)]), Fraction(1, len(sizes))
    return (score - chance) / (1 - chance) if adjusted else score


def matthews(y, p, w):
    def covariance(u, v):
        return sum(
            mean([a == b == c for a, b in zip(u, v, strict=True)], w)
            - mean([a == c for a in u], w) * mean([b == c for b in v], w)
            for c in {*y, *p}
        )

    return covariance(y, p) / root(covariance(y, y) * covariance(p, p))


def kappa(y, p, w, labels=None, weights=None):
    y, p, w = present(y, p, w)
    labels = labels or sorted({*y, *p})
    rows = [(labels.index(a), labels.index(b), v) for a, b, v in zip(y, p, w, strict=True) if {a, b} <= {*labels}]
    cost = {None: bool, "linear": abs, "quadratic": lambda gap: gap * gap}[weights]
    observed = Fraction(sum(cost(a - b) * v for a, b, v in rows)) / sum(v for _, _, v in rows)
    chance = sum(cost(a - b) * u * v for (a, _, u), (_, b, v) in product(rows, rows)) / sum(v for _, _, v in rows) ** 2
    return 1 - observed / chance


def outcomes(truth, said, w):
    """The weights of true positives, false positives, false negatives and true negatives."""
    rows = list(zip(truth, said, w, strict=True))
    return [Fraction(sum(v for a, b, v in rows if (a, b) == kind)) for kind in ((1, 1), (0, 1), (1, 0), (0, 0))]


def f_beta(tp, fp, fn, tn, beta=1):
    if beta == math.inf:
        return tp / (tp + fn)
    square = Fraction(beta) ** 2
    return (1 + square) * tp / ((1 + square) * tp + square * fn + fp)


def over_classes(ratio):
    def metric(y, p, w, labels=None, pos_label=1, average="binary", zero_division=None, **options):
        def value(counts):
            try:
                return ratio(*counts, **options)
            except ZeroDivisionError:
                if zero_division is None:
                    raise
                return math.nan if math.isnan(zero_division) else Fraction(zero_division)

        y, p, w = present(y, p, w)
        if isinstance(y[0], list):
            y, p = ([[row[k] for k in labels or range(len(row))] for row in table] for table in (y, p))
        else:
            classes = [pos_label] if average == "binary" else labels or sorted({*y, *p})
            y, p = ([[label == c for c in classes] for label in column] for column in (y, p))
        if average == "samples":
            groups = [outcomes(a, b, [1] * len(a)) for a, b in zip(y, p, strict=True)]
        else:
            groups = [outcomes(a, b, w) for a, b in zip(columns(y), columns(p), strict=True)]
        if average is None:
            return list(map(value, groups))
        if average == "micro":
            return value(map(sum, columns(groups)))
        shares = {"samples": w, "weighted": [tp + fn for tp, _, fn, _ in groups]}.get(average, [1] * len(groups))
        scored = [(value(g), s) for g, s in zip(groups, shares, strict=True) if s or zero_division is not None]
        if zero_division is None:
            return mean([v for v, _ in scored], [s for _, s in scored])
        if not (scored := [(v, s) for v, s in scored if not isinstance(v, float)]):
            return math.nan
        values, shares = zip(*scored, strict=True)
        return mean(values, shares if any(shares) else [1] * len(shares))

    return metric


FORMULAS = {
    "accuracy_score": accuracy,
    "balanced_accuracy_score": balanced_accuracy,
    "precision_score": over_classes(lambda tp, fp, fn, tn: tp / (tp + fp)),
    "recall_score": over_classes(lambda tp, fp, fn, tn: tp / (tp + fn)),
    "f1_score": over_classes(f_beta),
    "fbeta_score": over_classes(f_beta),
    "jaccard_score": over_classes(lambda tp, fp, fn, tn: tp / (tp + fp + fn)),
    "matthews_corrcoef": matthews,
    "cohen_kappa_score": kappa,
    "hamming_loss": hamming,
    "specificity_score": over_classes(lambda tp, fp, fn, tn: tn / (tn + fp)),
    "negative_predictive_value": over_classes(lambda tp, fp, fn, tn: tn / (tn + fn)),
    "positive_likelihood_ratio": over_classes(lambda tp, fp, fn, tn: tp / (tp + fn) / (fp / (fp + tn))),
    "negative_likelihood_ratio": over_classes(lambda tp, fp, fn, tn: fn / (tp + fn) / (tn / (fp + tn))),
}
