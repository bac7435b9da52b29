"""The scenarios of text, and a domain for each shape in which a function may take it."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from metricref.text import edit_distance

from ...core.case import Case
from ...core.scenarios import Domain, Layout, Random, Scenario, Tier, Trigger
from ..common import scenarios as common
from . import layouts, tokenisation
from .family import TEXT
from .sentences import WORDS, Pair, case_of, corpus, edited, pair, sentence, words

#: Primes keep the answers from being round numbers, which every precision gets right.
_PROBE_LENGTHS = (7, 11, 7, 13, 11, 7, 13, 11)
#: Past what a byte can count, in words and in characters.
_MANY_WORDS, _MANY_CHARACTERS = 270, 64


def _tells_shapes_apart(reference: Sequence[str], hypothesis: Sequence[str]) -> bool:
    """A function that misreads the shape is never right here by chance.

    It may take a token list for a corpus of one-word sentences, or call str() on a list of sentences.
    """
    edits = edit_distance(reference, hypothesis)
    in_step = sum(a != b for a, b in zip(reference, hypothesis, strict=False))
    printed = edit_distance(*(str([" ".join(side)]).split() for side in (reference, hypothesis)))
    return len(reference) != len(hypothesis) and edits < min(in_step, printed, len(reference))


def _probes(random: Random) -> Iterator[Case]:
    """One sentence each, which every shape can hold and every way of averaging scores alike.

    The hypothesis is longer in every other one, which sets apart the measures that divide by another length.
    """
    for length, is_longer in zip(_PROBE_LENGTHS, itertools.cycle((True, False))):
        pairs = (pair(random, length) for _ in itertools.count())
        yield case_of([next(one for one in pairs if _is_longer(*one) == is_longer and _tells_shapes_apart(*one))])


def _is_longer(reference: Sequence[str], hypothesis: Sequence[str]) -> bool | None:
    """None unless words and characters agree on it."""
    in_words, in_characters = len(hypothesis) > len(reference), len(" ".join(hypothesis)) > len(" ".join(reference))
    return in_words if in_words == in_characters else None


def each_length(draw: Callable[[Random, int], Pair], lengths: Sequence[int]) -> Callable[[Random], Iterator[Case]]:
    """A case of one sentence for each length."""
    return lambda random: (case_of([draw(random, length)]) for length in lengths)


def _unrelated(random: Random, length: int) -> Pair:
    return words(random, length), words(random, int(random.integers(1, 5)))


def _far_longer(random: Random, length: int) -> Pair:
    reference = words(random, length)
    return reference, [*words(random, length + 1), *reference[1:], *words(random, length)]


def _swapped(random: Random, length: int) -> Pair:
    reference, place = [str(word) for word in random.permutation(WORDS)[:length]], int(random.integers(length - 1))
    return reference, [*reference[:place], reference[place + 1], reference[place], *reference[place + 2 :]]


def _repeating(random: Random, length: int) -> Pair:
    reference = words(random, length)
    return reference, np.repeat(reference, random.integers(1, 3, length)).tolist()[:: int(random.choice([1, 2]))]


def _long(identifier: str, length: int) -> Scenario:
    """A short text on one side gives many edits and a small table, which a slow subject fills in quickly."""

    def make(random: Random) -> Iterator[Case]:
        for short in (3, 7):
            yield case_of([(words(random, length + short), words(random, short))])
            yield case_of([(words(random, short), words(random, length + short))])
        yield sentence(random, length)

    return Scenario(identifier, Trigger.SIZE, "on a long sentence", make)


def _corpora(random: Random) -> Iterator[Case]:
    return (corpus(random, rows) for rows in (2, 2, 2, 3, 3, 4, 5, 5, 7, 9, 13, 17))


def _short_sentences(random: Random, rows: int) -> Case:
    return case_of(pair(random, int(length)) for length in random.integers(1, 4, rows))


def _many_sentences(random: Random) -> Iterator[Case]:
    yield from (corpus(random, rows) for rows in (33, 65, 129))
    yield from (common.in_runs(_short_sentences, random, rows) for rows in (300, 1100))


def _one_empty(side: str) -> Callable[[Random], Iterator[Case]]:
    def make(random: Random) -> Iterator[Case]:
        for rows in (2, 3, 4, 5):
            case = corpus(random, rows)
            yield case.but(**{side: np.where(np.arange(rows) == 1, "", case.arrays()[side])})

    return make


def unequal_lengths(corpus: Callable[[Random, int], Case]) -> Scenario:
    return common.invalid_scenario(
        corpus,
        "unequal-lengths",
        "when the arguments differ in length",
        lambda case: case.take(slice(3)).but(prediction=case.prediction[:2]),
        lambda case: case.take(slice(3)).but(truth=case.truth[:2]),
    )


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    """Each row is a word of one sentence."""
    reference = [WORDS[row[0] % len(WORDS)] for row in rows]
    return case_of([(reference, edited(reference, [row[1] for row in rows]))])


def _tier(case: Case) -> Tier:
    """Many functions refuse an empty text."""
    if not all(map(str.strip, case.truth.tolist())):
        return Tier.UNUSUAL
    return Tier.ORDINARY if all(map(str.strip, case.prediction.tolist())) else Tier.EDGE


CORPORA = Scenario("corpora", Trigger.ORDINARY, "on several sentences", _corpora)
EMPTY_REFERENCE = Scenario(
    "empty-reference",
    Trigger.DEGENERATE,
    "on an empty reference",
    each_length(lambda r, n: ([], words(r, n)), (2, 3, 1, 5, 0)),
)
SOME_EMPTY = Scenario("some-empty-references", Trigger.DEGENERATE, "when one reference is empty", _one_empty("truth"))
LONG_IN_WORDS = _long("many-words", _MANY_WORDS)
LONG_IN_CHARACTERS = _long("many-characters", _MANY_CHARACTERS)

_OF_ONE_SENTENCE = (
    Scenario("agreement", Trigger.ORDINARY, "on ordinary input", _probes, plain=True),
    Scenario("ordinary", Trigger.ORDINARY, "on ordinary input", each_length(pair, [*range(4, 12)] * 5), plain=True),
    Scenario("few-words", Trigger.SIZE, "on a few words", each_length(_unrelated, (1, 2, 3, 4) * 5)),
    Scenario(
        "insertions", Trigger.ORDINARY, "when the hypothesis is far longer", each_length(_far_longer, (2, 3, 4) * 2)
    ),
    Scenario("swaps", Trigger.ORDINARY, "when two words change places", each_length(_swapped, (3, 5, 7) * 2)),
    Scenario("repeats", Trigger.TIES, "when words repeat", each_length(_repeating, (3, 5, 7) * 3)),
    LONG_IN_CHARACTERS,
    LONG_IN_WORDS,
    Scenario(
        "empty-hypothesis",
        Trigger.DEGENERATE,
        "on an empty hypothesis",
        each_length(lambda r, n: (words(r, n), []), (1, 3, 4)),
    ),
    EMPTY_REFERENCE,
)
_OF_SEVERAL = (
    CORPORA,
    Scenario("many-sentences", Trigger.SIZE, "on many sentences", _many_sentences, grows=True),
    Scenario("some-empty-hypotheses", Trigger.DEGENERATE, "when one hypothesis is empty", _one_empty("prediction")),
    SOME_EMPTY,
    unequal_lengths(_short_sentences),
)


def _of_corpora(name: str, layout: Layout, *further: Scenario) -> Domain:
    scenarios = (*_OF_ONE_SENTENCE, *_OF_SEVERAL, *further)
    return Domain(TEXT, name, corpus, scenarios, _from_integers, lambda case: True, _tier, layouts=[layout])


def _of_sentences(name: str, layout: Layout, *further: Scenario) -> Domain:
    scenarios = (*_OF_ONE_SENTENCE, *further)
    return Domain(
        TEXT,
        name,
        sentence,
        scenarios,
        _from_integers,
        lambda case: case.rows == 1,
        _tier,
        layouts=[layout],
        by_row=True,
    )


CORPUS = _of_corpora("corpus", layouts.STRINGS, *tokenisation.PROBES, common.containers(corpus)[0])
SENTENCE = _of_sentences("sentence", layouts.ONE_STRING, *tokenisation.PROBES)
TOKENISED_CORPUS = _of_corpora("tokenised corpus", layouts.TOKEN_LISTS)
TOKENISED_SENTENCE = _of_sentences("tokenised sentence", layouts.ONE_TOKEN_LIST)
