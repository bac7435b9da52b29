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

        return mean(list(map(value, y, p, relevant, w, strict=True)), w)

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


def hit_ranks(order, k):
    return [rank for rank, (grade, _) in enumerate(order[:k], 1) if grade]


def average_precision(order, relevant, k, denominator="relevant", together=False):
    ranks = hit_ranks(order, None)
    ends = [sum(score >= order[rank - 1][1] for _, score in order) if together else rank for rank in ranks]
    if not (ends := [end for end in ends if end <= (k or math.inf)]):
        return 0
    total = sum(Fraction(len(hit_ranks(order, end)), end) for end in ends)
    return total / {"relevant": len(relevant), "capped": len(relevant[:k]), "hits": len(ends)}[denominator]


def precision(order, relevant, k, denominator="k"):
    hits = len(hit_ranks(order, k))
    return hits and Fraction(hits, len(relevant[:k]) if denominator == "capped" else k or len(order))


def recall(order, relevant, k, denominator="relevant"):
    below = {"relevant": len(relevant), "capped": len(relevant[:k])}.get(denominator, denominator)
    return Fraction(len(hit_ranks(order, k))) / below


def reciprocal_rank(order, relevant, k):
    return max((Fraction(1, rank) for rank in hit_ranks(order, k)), default=0)


FORMULAS = {
    "ndcg_score": over_queries(ndcg, "average", None),
    "dcg_score": over_queries(dcg, "average", 0),
    "mean_reciprocal_rank": over_queries(reciprocal_rank, "first", 0),
    "mean_average_precision": over_queries(average_precision, "first", None),
    "precision_at_k": over_queries(precision, "average", 0),
    "recall_at_k": over_queries(recall, "average", None),
    "hit_rate": over_queries(lambda order, relevant, k: int(bool(hit_ranks(order, k))), "first", 0),
    "r_precision": over_queries(lambda order, relevant, k: recall(order, relevant, len(relevant)), "average", None),
}
