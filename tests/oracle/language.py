"""BLEU, chrF, ROUGE, answers, entities, pass@k and perplexity. A row of y is one reference or a list of them."""

import itertools
import math
import re
import string
from fractions import Fraction
from functools import cache

import mpmath

from .arithmetic import _through_mpmath, log, mean


def exp(number):
    return _through_mpmath(mpmath.exp, Fraction(number))


def ratio(part, whole):
    return Fraction(part) / whole if whole else Fraction(0)


def f(precision, recall, beta=1):
    return ratio((1 + Fraction(beta) ** 2) * precision * recall, Fraction(beta) ** 2 * precision + recall)


def listed(y):
    return [[row] if isinstance(row, str) else row for row in y]


def grams(items, n):
    return [tuple(items[i : i + n]) for i in range(len(items) - n + 1)]


def matches(references, hypothesis):
    return sum(min(hypothesis.count(gram), max(one.count(gram) for one in references)) for gram in set(hypothesis))


def squad(text):
    bare = "".join(letter for letter in text.lower() if letter not in string.punctuation)
    return " ".join(word for word in bare.split() if word not in ("a", "an", "the"))


def subsequence(a, b):
    @cache
    def longest(i, j):
        if not i or not j:
            return 0
        return longest(i - 1, j - 1) + 1 if a[i - 1] == b[j - 1] else max(longest(i - 1, j), longest(i, j - 1))

    return longest(len(a), len(b))


def measured(shared, given, wanted, beta=1):
    precision, recall = ratio(shared, given), ratio(shared, wanted)
    return {"precision": precision, "recall": recall, "f": f(precision, recall, beta)}


def best_mean(y, p, w, count, measure, beta=1):
    rows = [[measured(*count(one, answer), beta) for one in own] for own, answer in zip(listed(y), p, strict=True)]
    return mean([max(row, key=lambda scores: scores["f"])[measure] for row in rows], w)


def rouge_n(y, p, w, n=1, measure="f", normalize=False):
    def count(*texts):
        wanted, given = (grams((squad(text) if normalize else text).split(), n) for text in texts)
        return matches([wanted], given), len(given), len(wanted)

    return best_mean(y, p, w, count, measure)


def rouge_l(y, p, w, measure="f", beta=1):
    def count(wanted, given):
        return subsequence(wanted.split(), given.split()), len(given.split()), len(wanted.split())

    return best_mean(y, p, w, count, measure, beta)


def exact_match(y, p, w, normalize=False):
    clean = squad if normalize else str
    return mean([clean(answer) in map(clean, own) for own, answer in zip(listed(y), p, strict=True)], w)


def by_sentence(formula, y, p, w, **options):
    return mean([formula([own], [answer], [1], **options) for own, answer in zip(y, p, strict=True)], w)


def bleu(y, p, w, n=4, smooth=False, average="micro"):
    if average == "macro":
        return by_sentence(bleu, y, p, w, n=n, smooth=smooth)
    rows = [([one.split() for one in own], answer.split()) for own, answer in zip(listed(y), p, strict=True)]
    length = sum(len(answer) for _, answer in rows)
    wanted = sum(min((abs(len(one) - len(answer)), len(one)) for one in own)[1] for own, answer in rows)
    logs, missing = [], 0
    for order in range(1, n + 1):
        shared = sum(matches([grams(one, order) for one in own], grams(answer, order)) for own, answer in rows)
        total = sum(len(grams(answer, order)) for _, answer in rows)
        if order > 1 and smooth in (True, "add-one"):
            shared, total = shared + 1, total + 1
        elif order > 1 and smooth and not shared:
            missing += 1
            shared = Fraction(1, 10 if smooth == "floor" else 2**missing)
        if not shared or not total:
            return 0
        logs.append(log(ratio(shared, total)))
    return exp(sum(logs) / n + min(0, 1 - Fraction(wanted, length)))


def chrf(y, p, w, n=6, word_order=0, beta=2, average="micro"):
    if average == "macro":
        return by_sentence(chrf, y, p, w, n=n, word_order=word_order, beta=beta)

    def orders(text):
        mark = f"[{re.escape(string.punctuation)}]"
        words = " ".join(re.sub(rf"^(?:(.+)({mark})|({mark})(.+))$", r"\1\3 \2\4", word) for word in text.split())
        letters = re.sub(r"\s", "", text)
        return [grams(letters, k + 1) for k in range(n)] + [grams(words.split(), k + 1) for k in range(word_order)]

    def counts(wanted, given):
        pairs = zip(orders(wanted), orders(given), strict=True)
        return [(matches([a], b), len(b) if a else 0, len(a)) for a, b in pairs]

    def score(table):
        used = [row for row in table if row[1] and row[2]]
        return f(*(ratio(sum(Fraction(row[0], row[side]) for row in used), len(used)) for side in (1, 2)), beta)

    best = [max((counts(one, answer) for one in own), key=score) for own, answer in zip(listed(y), p, strict=True)]
    return score([[sum(row[k][side] for row in best) for side in range(3)] for k in range(n + word_order)])


def spans(rows, strict):
    """Every stretch that is one entity and cannot be made longer."""

    def joins(tags, i):
        return 0 < i < len(tags) and tags[i][0] in "IE" and tags[i - 1][0] in "BI" and tags[i][1:] == tags[i - 1][1:]

    return {
        (tags[i][2:], row, i, j)
        for row, tags in enumerate(map(str.split, rows))
        for i, j in itertools.combinations(range(len(tags) + 1), 2)
        if tags[i][0] in ("BS" if strict else "BIES")
        and not (joins(tags, i) or joins(tags, j))
        and all(joins(tags, k) for k in range(i + 1, j))
    }


def entity_f1(y, p, w, measure="f", average="micro", strict=False):
    wanted, given = spans(y, strict), spans(p, strict)
    kinds = {span[0] for span in wanted | given}
    if not kinds:
        raise ZeroDivisionError
    groups = [kinds] if average == "micro" else [{kind} for kind in kinds]
    counts = [[sum(span[0] in group for span in side) for side in (wanted & given, given, wanted)] for group in groups]
    weights = [row[2] if average == "weighted" else 1 for row in counts]
    return mean([measured(*row)[measure] for row in counts], weights) if any(weights) else 0


def pass_at_k(y, p, w, k=1):
    misses = [math.prod(Fraction(max(n - c - i, 0), n - i) for i in range(k)) for n, c in zip(y, p, strict=True)]
    return 1 - mean(misses, w)


def perplexity(y, p, w, ignore_index=None):
    steps = [pair for rows in zip(y, p, strict=True) for pair in zip(*rows, strict=True) if pair[0] != ignore_index]
    losses = [log(sum(map(exp, logits))) - Fraction(logits[token]) for token, logits in steps]
    return exp(sum(losses) / Fraction(len(losses)))


FORMULAS = {
    "bleu_score": bleu,
    "chrf_score": chrf,
    "rouge_n_score": rouge_n,
    "rouge_l_score": rouge_l,
    "token_f1_score": rouge_n,
    "exact_match_score": exact_match,
    "entity_f1_score": entity_f1,
    "pass_at_k": pass_at_k,
    "perplexity": perplexity,
}
