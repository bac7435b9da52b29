"""One query at a time. Averaged ties are the mean over every order of the tied items."""

import itertools
import math
from fractions import Fraction

from .arithmetic import log, mean, power


def orders(grades, scores, ties):
    """Each is a list of (grade, score), from the first rank on."""
    items = [(Fraction(grade), score) for grade, score in zip(grades, scores, strict=True) if score != -math.inf]
    if ties in ("best", "worst"):
        items.sort(key=lambda item: item[0], reverse=ties == "best")
    ranked = sorted(items[::-1] if ties == "last" else items, key=lambda item: -item[1])
    if ties != "average":
        return [ranked]
    groups = [set(itertools.permutations(group)) for _, group in itertools.groupby(ranked, lambda item: item[1])]
    return [list(itertools.chain(*parts)) for parts in itertools.product(*groups)]


def over_queries(of_query, usual_ties, usual_no_relevant):
    def formula(y, p, w, ties=usual_ties, no_relevant=usual_no_relevant, k=None, adaptive_k=False, **options):
        relevant = [sorted((Fraction(grade) for grade in grades if grade), reverse=True) for grades in y]
        w = [weight if own or no_relevant != "skip" else 0 for weight, own in zip(w, relevant, strict=True)]
        if options.get("denominator") == "pooled":
            options["denominator"] = mean(list(map(len, relevant)), w)
        if ties == "together":
            options["together"] = True

        def value(grades, scores, own, weight):
            if not weight:
                return 0
            if not own:
                return Fraction(1, 0) if no_relevant is None else no_relevant
            every = orders(grades, scores, ties)
            cut = min(k or math.inf, len(every[0])) if adaptive_k else k
            return Fraction(sum(of_query(order, own, cut, **options) for order in every)) / len(every)

        return mean(list(map(value, y, p, relevant, w)), w)

    return formula


def discounted(grades, gain="linear", discount="log2"):
    total = 0
    for rank, grade in enumerate(grades, 1):
        worth = {"linear": grade, "exponential": power(Fraction(2), grade) - 1, "binary": int(grade > 0)}[gain]
        below = log(Fraction(max(rank, 2) if discount == "original" else rank + 1))
        total += worth * (1 if discount == "ln" else log(Fraction(2))) / below if worth else 0
    return total


def dcg(order, relevant, k, **options):
    return discounted([grade for grade, _ in order[:k]], **options)


def ndcg(order, relevant, k, ideal="top k", **options):
    found = dcg(order, relevant, k, **options)
    return found and found / discounted(relevant if ideal == "all" else relevant[:k], **options)


FORMULAS = {"ndcg_score": over_queries(ndcg, "average", None)}
