"""The family of text: its fields, its fixed probes, and the tables that suit it."""

from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Value
from ...core.expectation import VISIBLE
from ...core.family import Behaviour, Family
from ...core.metric import Mistake
from ...core.outcome import Outcome
from ...core.probes import Draws, Form, Special
from ...core.scenarios import Domain, Trigger
from ...core.schema import Field, Holds, Schema
from ..common.changes import mapped
from ..common.form_mistakes import FORMS
from ..common.mistakes import GENERAL
from .layouts import as_token_lists, first_as_words, held_in
from .sentences import WORDS, Pair, case_of, edited

#: Class labels such as "New York" have fewer words, on average.
_FEWEST_WORDS = 3
#: This many rows show what a table holds.
_FIRST_LOOK = 1000
#: A run of letters starts at each: Greek, Cyrillic, Hebrew, Arabic, Devanagari, Bengali, Thai, kana, Han and Hangul.
_FIRST_LETTERS = "αаאتकকกあ一가"
#: The mistakes of other families that do not take a row for a number.
_SHARED_MISTAKES = (
    *("sum-for-mean", "divided-twice", "negated", "complement", "scaled", "clipped-at-1"),
    *("last-row-dropped", "first-row-dropped", "last-row-only", "early-rows-forgotten", "mean-of-chunks"),
    *("partial-chunk-dropped", "truncated", "zip-truncates"),
)


def shared_mistakes() -> list[Mistake]:
    every = {mistake.id: mistake for mistake in (*GENERAL, *FORMS)}
    # Plain rates lie below 1, so any function that returns 0 would seem to cut them to no decimals.
    rounded = replace(every["rounded"], variants=[one for one in every["rounded"].variants if one["decimals"]])
    return [*(every[name] for name in _SHARED_MISTAKES), rounded]


def _imperfect_pair(draws: Draws) -> Pair:
    """A function of tokens that is given such sentences finds no match, and so shows that they are not its input."""
    reference = [WORDS[index] for index in draws.whole(0, len(WORDS) - 1, int(draws.whole(4, 11)))]
    return [*reference, "end"], edited(reference, draws.whole(0, 1023, len(reference)).tolist())


def drawn(shaped: Callable[[Case], Case]) -> Callable[[Draws, int], Case]:
    return lambda draws, rows: shaped(case_of(_imperfect_pair(draws) for _ in range(rows)))


def _first_replaced(name: str, trigger: Trigger, reference: str, hypothesis: str) -> Special:
    def change(case: Case) -> Case:
        return case.but(truth=np.r_[[reference], case.truth[1:]], prediction=np.r_[[hypothesis], case.prediction[1:]])

    return Special(name, trigger, change)


SPECIAL = (
    _first_replaced("capitals", Trigger.ORDINARY, "Cat dog sun", "cat DOG map"),
    _first_replaced("punctuation", Trigger.ORDINARY, "cat, dog sun.", "cat dog map"),
    _first_replaced("spaces", Trigger.ORDINARY, "cat  dog sun", " cat dog map "),
    _first_replaced("insertions", Trigger.ORDINARY, "cat dog", "sun cat map go river stone"),
    _first_replaced("empty-hypothesis", Trigger.DEGENERATE, "cat dog", ""),
    _first_replaced("empty-reference", Trigger.DEGENERATE, "", "cat dog"),
)


class Text(Family):
    name = "text"
    title = "Text"
    task = "You predict a text, and have a reference for it."
    when_to_use = frozendict(
        wer="Whole words matter, as in speech recognition",
        cer="Single characters matter, as in OCR or a script without spaces",
    )
    legend = (
        "y is a reference and p its hypothesis. S, D and I count the substitutions, deletions and insertions in the "
        "shortest way from y to p, and N is the length of y."
    )
    schema = Schema(
        Field("reference", Holds.TEXT),
        Field(
            "hypothesis", Holds.TEXT, "h|cand|candidates?|decoded|recogni[sz]ed|generated|asr|ocr|summary|translations?"
        ),
    )
    containers = ("list",)
    mistakes = shared_mistakes()
    usual_metrics: Sequence[str] = ("wer", "cer")
    forms: Sequence[Form] = (
        Form("sentences", "lists of sentences", "corpus", drawn(lambda c: held_in("list", c)), SPECIAL, is_main=True),
        # Only the first row is sent. The others are hypotheses to put in its place.
        Form("sentence", "one sentence", "sentence", drawn(lambda c: held_in("only_row", c)), SPECIAL),
        Form("token-lists", "lists of token lists", "tokenised corpus", drawn(as_token_lists), (), Trigger.SHAPE),
        Form("tokens", "one token list", "tokenised sentence", drawn(first_as_words), (), Trigger.SHAPE),
    )

    def suits(self, data: Case) -> bool:
        if not holds_text(data):
            return False
        return bool(np.mean([len(row.split()) for row in data.truth[:_FIRST_LOOK].tolist()]) >= _FEWEST_WORDS)

    def posed(self, data: Case, domain: Domain) -> Case | None:
        return data if holds_text(data) else None

    def other_input_meant(self, plain: Iterable[Behaviour]) -> str | None:
        for behaviour in plain:
            if len(behaviour.answered) > 1 and _is_constant(outcome for _, outcome in behaviour.answered):
                in_scripts = (behaviour.after(partial(_in_script, first)) for first in _FIRST_LETTERS)
                if not all(map(_is_constant, in_scripts)):
                    return "it reads only another script than the Latin one, in which the cases are written"
        return None

    def may_only_coincide(self, main: Behaviour, differing: Sequence[Behaviour]) -> bool:
        """On one sentence, other measures equal an error rate: cpWER, or the end of a bootstrap interval."""
        rates = [(case, outcome.value) for case, outcome in main.answered[:3] if isinstance(outcome.value, float)]
        if not rates:
            return False
        cases, values = zip(*rates, strict=True)
        corpus = Case(
            np.concatenate([case.truth for case in cases]), np.concatenate([case.prediction for case in cases])
        )
        whole, out_of_step = main.run([corpus, corpus.but(prediction=np.roll(corpus.truth, 1))])
        if whole.value is None:
            return False
        pairs_them_itself = out_of_step.value == 0
        return pairs_them_itself or not _is_made_of(whole.value, values, corpus)


def _is_constant(outcomes: Iterable[Outcome]) -> bool:
    return len({repr(outcome.value) for outcome in outcomes}) == 1


def _in_script(first_letter: str, case: Case) -> Case:
    letters = {ord(letter): ord(first_letter) + index for index, letter in enumerate(sorted(set("".join(WORDS))))}
    return mapped(case, lambda sentences: np.strings.translate(sentences, letters))


def _is_made_of(whole: Value, rates: Sequence[float], corpus: Case) -> bool:
    """It is the sentences' rates, their sum, or their mean by any usual length."""
    if isinstance(whole, list):
        return len(whole) == len(rates)
    sides = corpus.truth.tolist(), corpus.prediction.tolist()
    units: list[Callable[[str], Sized]] = [str.split, str, lambda text: text.replace(" ", "")]
    means = [np.average(rates, weights=[len(unit(text)) for text in side]) for side in sides for unit in units]
    return bool(np.isclose(whole, [sum(rates), np.mean(rates), *means], rtol=VISIBLE, atol=0).any())


def holds_text(data: Case) -> bool:
    return all(column.dtype.kind == "U" and column.ndim == 1 for column in (data.truth, data.prediction))


TEXT = Text()
