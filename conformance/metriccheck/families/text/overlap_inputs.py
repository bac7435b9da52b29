"""The scenarios of BLEU, chrF, ROUGE and token F1."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from metricref.ngrams import ngram_overlap, subsequence_overlap

from ...core.case import Case
from ...core.scenarios import Random, Scenario, Tier, Trigger, never
from ..common import scenarios as common
from . import reading, tokenisation
from .inputs import each_length, unequal_lengths
from .overlap_family import OVERLAPS
from .sentences import WORDS, Pair, case_of, close_pair, edited, words
from .shapes import Cases

#: Primes keep the answers from being round numbers, which every precision gets right.
_PROBE_LENGTHS = (11, 13) * 4


def _tells_metrics_apart(reference: Sequence[str], hypothesis: Sequence[str]) -> bool:
    """Words repeat and have moved, so bags, sets and subsequences give different counts."""
    shared = ngram_overlap(reference, hypothesis, 1).shared
    differs_from_sets = len({*reference} & {*hypothesis}) < shared < min(len(reference), len(hypothesis))
    return differs_from_sets and subsequence_overlap(reference, hypothesis).shared < shared


def _probes(random: Random) -> Iterator[Case]:
    """One sentence each, which every shape can hold. In half of them the hypothesis is the longer text."""
    for index, length in enumerate(_PROBE_LENGTHS):
        pairs = (close_pair(random, length) for _ in itertools.count())
        sides = next(pair for pair in pairs if len(pair[0]) != len(pair[1]) and _tells_metrics_apart(*pair))
        shorter, longer = sorted(sides, key=len)
        yield case_of([(shorter, longer) if index // 2 % 2 else (longer, shorter)])


def _corpus(random: Random, rows: int) -> Case:
    return case_of(close_pair(random) for _ in range(rows))


def _repeating(random: Random, length: int) -> Pair:
    """A phrase comes twice on one side, and three times on the other."""
    phrase, rest = words(random, length), words(random, 3)
    twice, thrice = [*phrase * 2, *rest], [*rest[1:], *phrase * 3]
    return (twice, thrice) if random.integers(3) else (thrice, twice)


def _far_apart(random: Random, length: int) -> Pair:
    reference, hypothesis = close_pair(random, length)
    return ([*reference, *words(random, length)], hypothesis) if length % 2 else (reference, [*hypothesis, *reference])


def _broken_runs(random: Random, run: int) -> Pair:
    """They share runs of this many words, and no longer one."""
    reference = [str(word) for word in random.permutation(WORDS)]
    runs = [reference[start : start + run] for start in range(0, len(reference), run)]
    hypothesis = [word for one in reversed(runs) for word in one]
    return [*reference, "end"], [*hypothesis, *["lamp"] * int(random.integers(4))]


def _few_words(random: Random, length: int) -> Pair:
    reference = words(random, length + int(random.integers(3)))
    return reference, [*reference[: max(length - 1, 1)], *words(random, 1)][:length]


def _long(random: Random, length: int) -> Pair:
    reference = words(random, length)
    return reference, [*reference[2:], *words(random, 5)]


def _unrelated(random: Random, length: int) -> Pair:
    return words(random, length), [str(word) for word in random.choice(["lamp", "tree", "bulb", "fish"], length + 1)]


def _with_row(*odd: Callable[[Random], Pair]) -> Callable[[Random], Iterator[Case]]:
    """Corpora whose second row is unusual."""

    def make(random: Random) -> Iterator[Case]:
        for rows, draw in zip((1, 2, 3, 1, 2, 3), itertools.cycle(odd)):
            yield case_of([close_pair(random), draw(random), *(close_pair(random) for _ in range(rows - 1))])

    return make


def _references(random: Random, count: int) -> tuple[list[str], str]:
    """Each reference has its own part of the hypothesis, and one has its words in another order."""
    hypothesis = words(random, 10)
    parts = [hypothesis[:6], hypothesis[4:], [str(word) for word in random.permutation(hypothesis)]][:count]
    references = [" ".join([*part, *words(random, int(random.integers(1, 8)))]) for part in parts]
    return [references[index] for index in random.permutation(count)], " ".join(hypothesis)


def _with_references(sizes: Sequence[int]) -> Callable[[Random], Iterator[Case]]:
    def make(random: Random) -> Iterator[Case]:
        for index, rows in enumerate(sizes):
            references, hypotheses = zip(*(_references(random, 2 + index % 2) for _ in range(rows)), strict=True)
            yield Case(np.array(references), np.array(hypotheses))

    return make


def _equally_close(random: Random) -> Iterator[Case]:
    return (_with_lengths(random, (gap, -gap)) for gap in (1, -1, 2, -2, 3, -3))


def _longer_is_closer(random: Random) -> Iterator[Case]:
    return (_with_lengths(random, gaps) for gaps in ((1, -3), (-4, 2), (-2, 1), (3, -4)))


def _with_lengths(random: Random, gaps: Sequence[int]) -> Case:
    """Each reference is longer than the hypothesis by its gap."""
    hypothesis = words(random, 9)
    references = [" ".join([*hypothesis[:5], *words(random, 4 + gap)]) for gap in gaps]
    return Case(np.array([references]), np.array([" ".join(hypothesis)]))


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    """Each row is a word of one sentence, after a start that both sides share."""
    reference = [WORDS[row[0] % len(WORDS)] for row in rows]
    return case_of([([*WORDS[:4], *reference], [*WORDS[:4], *edited(reference, [row[1] for row in rows])])])


def _asking_to_smooth(random: Random) -> Iterator[Case]:
    return (case.with_options({"smooth": True}) for case in UNMATCHED_ORDER.make(random))


def _degenerate(identifier: str, when: str, make: Callable[[Random], Iterator[Case]]) -> Scenario:
    """No definition says what an empty text scores."""
    return Scenario(identifier, Trigger.DEGENERATE, when, make, Tier.UNUSUAL)


CORPORA = Scenario(
    "corpora", Trigger.ORDINARY, "on several sentences", lambda r: (_corpus(r, rows) for rows in (2, 2, 3, 3, 4, 5, 9))
)
REFERENCES = Scenario("several-references", Trigger.ORDINARY, "on several references", _with_references([1] * 14))
EQUALLY_CLOSE = Scenario("equally-close", Trigger.TIES, "when two references are as close in length", _equally_close)
LONGER_IS_CLOSER = Scenario("reference-lengths", Trigger.ORDINARY, "on references of unlike lengths", _longer_is_closer)
UNMATCHED_ORDER = Scenario(
    "unmatched-order", Trigger.ZERO, "when the longer n-grams have no match", each_length(_broken_runs, (3, 2, 1) * 3)
)
FEW_WORDS = Scenario("few-words", Trigger.SIZE, "on a few words", each_length(_few_words, (1, 2, 3) * 4), Tier.EDGE)
SOME_SHORT = Scenario(
    "some-short", Trigger.SIZE, "when one sentence is short", _with_row(lambda r: _few_words(r, int(r.integers(1, 3))))
)
_UNRELATED = Scenario("unrelated", Trigger.ZERO, "when no word is shared", each_length(_unrelated, (4, 5, 7)))
BOTH_EMPTY = _degenerate("both-empty", "when both texts are empty", each_length(lambda r, n: ([], []), (0, 0)))
SOME_EMPTY = _degenerate("some-empty-references", "when one reference is empty", _with_row(lambda r: ([], words(r, 5))))

OF_WORDS = Cases(
    OVERLAPS,
    of_one_sentence=(
        Scenario("agreement", Trigger.ORDINARY, "on ordinary input", _probes, plain=True, varied=6),
        Scenario(
            "ordinary", Trigger.ORDINARY, "on ordinary input", each_length(close_pair, [*range(6, 14)] * 2), plain=True
        ),
        Scenario("lengths", Trigger.ORDINARY, "when one text is far longer", each_length(_far_apart, range(6, 12))),
        Scenario("repeats", Trigger.TIES, "when words repeat", each_length(_repeating, (2, 3, 4) * 3)),
        UNMATCHED_ORDER,
        _UNRELATED,
        FEW_WORDS,
        # Past what a byte can count.
        Scenario("many-words", Trigger.SIZE, "on a long sentence", each_length(_long, (270,))),
        _degenerate("empty-hypothesis", "on an empty hypothesis", each_length(lambda r, n: (words(r, n), []), (4, 6))),
        _degenerate("empty-reference", "on an empty reference", each_length(lambda r, n: ([], words(r, n)), (4, 6))),
        BOTH_EMPTY,
    ),
    of_strings=tokenisation.CLOSE_PROBES,
    of_corpora=(
        CORPORA,
        Scenario(
            "many-sentences",
            Trigger.SIZE,
            "on many sentences",
            lambda random: (common.in_runs(_corpus, random, rows) for rows in (33, 65, 129, 300)),
            grows=True,
        ),
        SOME_SHORT,
        _degenerate("some-empty-hypotheses", "when one hypothesis is empty", _with_row(lambda r: (words(r, 5), []))),
        SOME_EMPTY,
        unequal_lengths(_corpus),
    ),
    of_several_references=(REFERENCES, LONGER_IS_CLOSER, EQUALLY_CLOSE),
    of_corpora_with_references=(
        Scenario(
            "corpora-with-references",
            Trigger.ORDINARY,
            "on several sentences with several references",
            _with_references((2, 2, 3, 3, 5)),
        ),
    ),
    sentence=lambda random, length: case_of([close_pair(random, length)]),
    corpus=_corpus,
    from_integers=_from_integers,
    signs=(reading.credits_shifted_text, reading.counts_words),
)
OF_CHARACTERS = replace(OF_WORDS, of_strings=tokenisation.CLOSE_PROBES[:-1], signs=(reading.credits_shifted_text,))


def _left_to_smoothing(scenario: Scenario) -> Scenario:
    """Each way of smoothing has its own rule for these cases, and no paper states it."""
    is_open = scenario in (FEW_WORDS, SOME_SHORT, _UNRELATED) or scenario.trigger is Trigger.DEGENERATE
    return replace(scenario, tier=Tier.UNUSUAL, realistic=never) if is_open else scenario


OF_BLEU = replace(
    OF_WORDS,
    of_one_sentence=(
        *map(_left_to_smoothing, OF_WORDS.of_one_sentence),
        Scenario("smoothing", Trigger.ZERO, "when the longer n-grams have no match", _asking_to_smooth),
    ),
    of_corpora=tuple(map(_left_to_smoothing, OF_WORDS.of_corpora)),
)
