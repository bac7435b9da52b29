from fractions import Fraction
from itertools import permutations, product

from .arithmetic import columns, fractions, log, mean, present


def one_hot(y, p, labels=None, pos_label=None):
    """With one score a row, the columns are the negative class and the positive."""
    if isinstance(y[0], list):
        return y
    classes = sorted(labels or set(y))
    if not isinstance(p[0], list):
        if pos_label is None:
            pos_label = classes[1] if len(classes) == 2 else 1
        return [[int(a != pos_label), int(a == pos_label)] for a in y]
    if len(classes) < len(p[0]):
        classes = range(len(p[0]))
    return [[int(a == c) for c in classes] for a in y]


def distributions(p):
    return [row if isinstance(row, list) else [1 - row, row] for row in fractions(p)]


def log_loss(y, p, w, labels=None, normalize=True, eps=0):
    y, p, w = present(one_hot(y, p, labels), distributions(p), w)
    given = [sorted([Fraction(eps), b[a.index(1)], 1 - Fraction(eps)])[1] for a, b in zip(y, p, strict=True)]
    return -mean(map(log, given), w) * (1 if normalize else sum(w))


def brier(y, p, w, labels=None, pos_label=None, scale_by_half="auto"):
    y, p = one_hot(y, p, labels, pos_label), distributions(p)
    score = mean([sum((t - q) ** 2 for t, q in zip(a, b, strict=True)) for a, b in zip(y, p, strict=True)], w)
    return score / 2 if scale_by_half is True or (scale_by_half == "auto" and len(p[0]) == 2) else score


def hinge(y, p, w, labels=None):
    table = [row if isinstance(row, list) else [0, row] for row in fractions(p)]
    true = [row.index(1) for row in one_hot(y, p, labels)]
    return mean([max((k != t) + s - b[t] for k, s in enumerate(b)) for t, b in zip(true, table, strict=True)], w)


def top_k(y, p, w, k=2, labels=None, normalize=True):
    y, p, w = present(one_hot(y, p, labels), fractions(p), w)
    if not isinstance(p[0], list):
        cut = 0.5 if min(p) >= 0 and max(p) <= 1 else 0
        p = [[score <= cut, score > cut] for score in p]
    best = [sorted(range(len(row)), key=row.__getitem__)[-k:] for row in p]
    return mean([a.index(1) in b for a, b in zip(y, best, strict=True)], w) * (1 if normalize else sum(w))


def area(y, p, w):
    rows = list(zip(y, p, w, strict=True))
    pairs = [(Fraction((s > t) + (s >= t), 2), u * v) for (a, s, u), (b, t, v) in product(rows, rows) if a > b]
    return mean([won for won, _ in pairs], [weight for _, weight in pairs])


def step_area(y, p, w):
    y, p, w = present(y, p, w)
    total = reached = 0
    for threshold in sorted(set(p), reverse=True):
        hits = mean([a and s >= threshold for a, s in zip(y, p, strict=True)], w)
        recall = hits / mean(y, w)
        total += (recall - reached) * hits / mean([s >= threshold for s in p], w)
        reached = recall
    return total


def over_columns(binary, truth, p, w, average):
    if not isinstance(p[0], list):
        return binary(columns(truth)[1], p, w)
    if average == "micro":
        return binary([a for row in truth for a in row], [s for row in p for s in row], [v for v in w for _ in p[0]])
    if average == "samples":
        truth, p, w = present(truth, p, w)
        return mean([binary(a, b, [1] * len(a)) for a, b in zip(truth, p, strict=True)], w)
    parts = list(zip(columns(truth), columns(p), strict=True))
    if average is None:
        return [binary(a, b, w) for a, b in parts]
    shares = [mean(a, w) if average == "weighted" else 1 for a, _ in parts]
    return mean([share and binary(a, b, w) for (a, b), share in zip(parts, shares, strict=True)], shares)


def roc_auc(y, p, w, average="macro", multi_class="raise", labels=None):
    truth, p = one_hot(y, p, labels), fractions(p)
    if multi_class != "ovo":
        return over_columns(area, truth, p, w, average)
    truth, p, w = present(truth, p, w)
    areas, shares = [], []
    for a, b in permutations({row.index(1) for row in truth}, 2):
        within = [v * (row[a] + row[b]) for row, v in zip(truth, w, strict=True)]
        areas.append(area(columns(truth)[a], columns(p)[a], within))
        shares.append(sum(within) if average == "weighted" else 1)
    return mean(areas, shares)


def average_precision(y, p, w, average="macro", pos_label=1):
    return over_columns(step_area, one_hot(y, p, pos_label=pos_label), fractions(p), w, average)


FORMULAS = {
    "log_loss": log_loss,
    "brier_score_loss": brier,
    "roc_auc_score": roc_auc,
    "average_precision_score": average_precision,
    "top_k_accuracy_score": top_k,
    "hinge_loss": hinge,
}
