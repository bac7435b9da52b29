"""Plain sentences, on which all tokenisers agree: lower-case ASCII words with single spaces."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...core.case import Case
from ...core.scenarios import Random

#: Few, so that words repeat. None is an article, a number or a filler, which normalisers delete or rewrite.
#: The fixed probes are made of these words and by `edited`, so neither may change.
WORDS = ("cat", "cart", "dog", "sun", "map", "river", "stone", "go")
#: A reference and its hypothesis.
type Pair = tuple[Sequence[str], Sequence[str]]


def case_of(pairs: Iterable[Pair]) -> Case:
    references, hypotheses = ([" ".join(words) for words in side] for side in zip(*pairs, strict=True))
    return Case(np.array(references), np.array(hypotheses))


def words(random: Random, count: int) -> list[str]:
    return [WORDS[index] for index in random.integers(len(WORDS), size=count)]


def edited(reference: Sequence[str], choices: Iterable[int]) -> list[str]:
    """Each word has a number of its own, from 0 to 1023, that says what becomes of it. Half are kept as they are."""
    hypothesis: list[str] = []
    for word, choice in zip(reference, choices, strict=True):
        other = WORDS[choice // 8 % len(WORDS)]
        substituted, deleted, inserted = [other], list[str](), [word, other]
        hypothesis += {4: substituted, 5: substituted, 6: deleted, 7: inserted}.get(choice % 8, [word])
    return hypothesis or [WORDS[0]]


def pair(random: Random, length: int | None = None) -> Pair:
    reference = words(random, length or int(random.integers(4, 12)))
    return reference, edited(reference, random.integers(1024, size=len(reference)).tolist())


def close_pair(random: Random, length: int | None = None) -> Pair:
    """They share a run of five words, which may have moved, so that n-grams of every usual order match."""
    reference = words(random, length or int(random.integers(8, 13)))
    run, rest = reference[:5], edited(reference[5:], random.integers(1024, size=len(reference) - 5).tolist())
    return reference, [*run, *rest] if random.integers(2) else [*rest, *run]


def corpus(random: Random, rows: int) -> Case:
    return case_of(pair(random) for _ in range(rows))


def sentence(random: Random, length: int) -> Case:
    return case_of([pair(random, length)])
