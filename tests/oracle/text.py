from fractions import Fraction
from functools import cache, partial

from .arithmetic import mean


def distance(a, b):
    @cache
    def between_prefixes(i, j):
        if not i or not j:
            return i + j
        substituted = between_prefixes(i - 1, j - 1) + (a[i - 1] != b[j - 1])
        return min(substituted, between_prefixes(i - 1, j) + 1, between_prefixes(i, j - 1) + 1)

    return between_prefixes(len(a), len(b))


def error_rate(split, y, p, w, average="micro", epsilon=0):
    y, p = ([split(row) if isinstance(row, str) else row for row in side] for side in (y, p))
    counts, floor = [(distance(a, b), len(a)) for a, b in zip(y, p, strict=True)], Fraction(epsilon)
    if average == "macro":
        return mean([Fraction(edits) / max(length, floor) for edits, length in counts], w)
    edits, length = (sum(map(Fraction.__mul__, w, column, strict=True)) for column in zip(*counts, strict=True))
    return edits / max(length, floor)


FORMULAS = {"word_error_rate": partial(error_rate, str.split), "character_error_rate": partial(error_rate, list)}
