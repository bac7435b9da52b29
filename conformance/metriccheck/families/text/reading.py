"""Whether a function reads text in the shape in which it was given. Most return some number for any shape."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from .sentences import WORDS

_SENTENCE = " ".join(WORDS)
#: No two of these share a word, and the last shares no letter with the others.
_OTHER, _THIRD, _UNRELATED = (
    "lamp tree road star moon coat",
    "rain lake door nest seed goat",
    "zq xzq qx zzx qq xx zx qz",
)
#: Other letters and lengths, and nothing that a stemmer cuts.
_RESPELT = dict(zip(WORDS, ("bulb", "fox", "helm", "kiwi", "walnut", "oak", "jump", "whip"), strict=True))


def values(plain: Behaviour, *calls: tuple[Sequence[object], Sequence[str]]) -> list[str] | None:
    """As text that compares equal despite rounding. None if a call has no value."""
    outcomes = plain.run([Case(np.array(truth), np.array(prediction)) for truth, prediction in calls])
    if any(outcome.value is None for outcome in outcomes):
        return None
    return [" ".join(f"{number:.4f}" for number in np.ravel(outcome.value or 0.0)) for outcome in outcomes]


def all_differ(plain: Behaviour, *calls: tuple[Sequence[object], Sequence[str]]) -> bool:
    return len(set(values(plain, *calls) or ())) == len(calls)


def credits_shifted_text(plain: Behaviour) -> bool:
    """A function of labels compares place by place, and one of tokens finds nothing in a list of sentences."""
    reference = [f"{_SENTENCE} cat"]
    outcomes = plain.run([Case(np.array(reference), np.array([one])) for one in (f"zq zq {_SENTENCE}", _UNRELATED)])
    shifted, unrelated = (outcome.value for outcome in outcomes)
    return outcomes[0].finite and shifted != unrelated and len({repr(one.value) for _, one in plain.answered}) > 2


def counts_words(plain: Behaviour) -> bool:
    """A function of tokens takes a string for a list of letters."""

    def respelt(sentences: Array) -> Array:
        return np.array([" ".join(map(_RESPELT.__getitem__, sentence.split())) for sentence in sentences.tolist()])

    few = replace(plain, answered=plain.answered[:3])
    return few.is_unmoved_by(lambda case: case.but(truth=respelt(case.truth), prediction=respelt(case.prediction)))


def compares_answers(plain: Behaviour) -> bool:
    """A function of label sets takes an anagram for a match, and one of many answers takes each letter for one."""
    scores = values(plain, *((["stone"], [answer]) for answer in ("stone", "notes", "stony", "bulky")))
    return scores is not None and scores[0] != scores[1] and len(set(scores[1:])) == 1


def takes_one_reference(plain: Behaviour) -> bool:
    """`answer in references` is right for a list, and looks for a substring if it is given a string."""
    in_a_list, in_a_string = ([["cat dog", "sun"]], ["sun"]), (["cat dog sun"], ["sun"])
    return len(set(values(plain, (["sun"], ["sun"]), in_a_list, in_a_string) or ())) != 1


def pairs_rows(plain: Behaviour) -> bool:
    """Each hypothesis meets its own reference, and the middle row counts beside the others."""
    rows = [_OTHER, _SENTENCE, _THIRD]
    in_step, one_off, rotated = rows, [_OTHER, _UNRELATED, _THIRD], [*rows[1:], _OTHER]
    return all_differ(plain, (rows, in_step), (rows, one_off), (rows, rotated))


def keeps_references_apart(plain: Behaviour) -> bool:
    """Some functions take a list of strings for the parts of one text."""
    halves = [" ".join(WORDS[:4]), " ".join(WORDS[4:])]
    start, perfect = " ".join(WORDS[:5]), ([_SENTENCE], [_SENTENCE])
    if any(all_differ(plain, ([halves], [one]), ([_SENTENCE], [one])) for one in (_SENTENCE, start)):
        return True
    # A recall that pools its counts over the references differs from that only on a reference that is given twice.
    twice = values(plain, perfect, ([[_SENTENCE] * 2], [_SENTENCE]), ([_SENTENCE], [start]))
    return twice is not None and twice[0] == twice[1] != twice[2]
