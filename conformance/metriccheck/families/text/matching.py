"""Mistakes in counting the n-grams that two texts share. Each replaces the function in the setting `MATCHING`."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from metricref.ngrams import Overlap, clipped_matches, ngrams
from metricref.text import Tokens

from .scoring import mistake

MATCHING = "matching"
type Matching = Callable[[Tokens, Tokens, int], Overlap]
type _Items = Sequence[Hashable]


def _of_ngrams(count: Callable[[_Items, _Items], tuple[int, int, int]]) -> dict[str, Matching]:
    return {MATCHING: lambda reference, hypothesis, n: Overlap(*count(ngrams(reference, n), ngrams(hypothesis, n)))}


def _as_sets(wanted: _Items, given: _Items) -> tuple[int, int, int]:
    return len({*wanted} & {*given}), len({*given}), len({*wanted})


def _matches_as_sets(wanted: _Items, given: _Items) -> tuple[int, int, int]:
    return len({*wanted} & {*given}), len(given), len(wanted)


def _found(items: _Items, among: _Items) -> int:
    return sum(map(Counter(items).__getitem__, set(among)))


def _without_the_last(wanted: _Items, given: _Items) -> tuple[int, int, int]:
    return clipped_matches([wanted[:-1]], given[:-1]), len(given[:-1]), len(wanted[:-1])


MISTAKES = (
    mistake(
        "sets",
        "Words or n-grams are held in sets, so repeats count once.",
        "Count them with a Counter, and take each as often as the text with fewer has it.",
        _of_ngrams(_as_sets),
        _of_ngrams(_matches_as_sets),
    ),
    mistake(
        "unclipped",
        "A word or an n-gram matches however often it is repeated.",
        "Count each at most as often as the other text has it.",
        _of_ngrams(lambda wanted, given: (_found(given, wanted), len(given), len(wanted))),
        _of_ngrams(lambda wanted, given: (_found(wanted, given), len(given), len(wanted))),
    ),
    mistake(
        "last-ngram-dropped",
        "The last n-gram of each text is left out.",
        "A text of length L has L - n + 1 n-grams.",
        _of_ngrams(_without_the_last),
    ),
)
