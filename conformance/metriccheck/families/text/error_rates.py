"""Error rates: edits over the length of the reference."""

from dataclasses import replace

import numpy as np

import metricref

from ...core.case import Case
from ...core.metric import Choice, Convention, Metric, Support, Task
from ...core.scenarios import Domain
from ..common import claims, laws
from ..common.changes import mapped
from ..common.conventions import FLOOR, PERCENT, epsilon, in_denominator
from . import edit_mistakes, inputs, tokenisation
from .counting import error_rate
from .shapes import ORDER

_AVERAGE = Convention(
    "average",
    [
        Choice({"average": "macro"}, "the mean of the sentences' rates, not the corpus's rate"),
        Choice({"average": "none"}, "one rate for each sentence", beyond_reference=True),
        Choice({"average": "joined"}, "the sentences are joined before they are aligned", beyond_reference=True),
    ],
    [inputs.CORPORA.id],
)
_EMPTY_REFERENCES = Convention(
    "empty_references",
    [
        Choice({"empty_references": "skipped"}, "a sentence with an empty reference is left out"),
        Choice({"empty_references": "of length 1"}, "an empty reference has length 1"),
        Choice({"empty_references": "score 1"}, "a sentence with an empty reference has one error at most"),
        Choice({"empty_references": "score 0"}, "a sentence with an empty reference has no error"),
    ],
    [inputs.SOME_EMPTY.id],
)
_EPSILON = epsilon(["agreement", inputs.EMPTY_REFERENCE.id], *in_denominator("the reference's length", largest_floor=1))


def _conventions(splitting: tuple[Convention, ...]) -> tuple[Convention, ...]:
    """In the order in which they are identified: how an empty text is split decides whether it needs an epsilon."""
    return PERCENT, ORDER, _AVERAGE, *splitting, _EPSILON, _EMPTY_REFERENCES


def _backwards(case: Case) -> Case:
    return mapped(case, lambda sentences: np.array([sentence[::-1] for sentence in sentences.tolist()]))


_LAWS = tuple(
    replace(law, on_every_task=True)
    for law in (
        laws.AGREEMENT,
        laws.ROW_ORDER,
        laws.DUPLICATION,
        laws.perfect(0),
        laws.invariance("backwards", "Writing every text backwards changes nothing.", _backwards),
    )
)
_CLAIMS = (
    claims.at_most(1, claims.case(["go"], ["cat dog sun"]), "Insertions add edits, and nothing to the divisor."),
    claims.symmetric(
        claims.case(["cat dog"], ["cat"]), "The edits are as many, but the reference's length divides them."
    ),
    claims.mean_of_batches(
        claims.case(["cat", "dog sun map"], ["go", "dog sun map"]), 1, "A long sentence weighs more in the corpus."
    ),
)


def _any_of(*domains: Domain) -> list[Task]:
    """A function may take its text in any one of these shapes, and is held to each in which it is right at first."""
    return [Task(domain, Support.OPTIONAL) for domain in domains]


WER = Metric(
    name="wer",
    title="Word error rate",
    aliases=("word_error_rate",),
    formula="Σ(S + D + I) / ΣN, in words",
    tex=r"\frac{\sum_i (S_i+D_i+I_i)}{\sum_i N_i}",
    reference=metricref.word_error_rate,
    textbook=error_rate(tokenisation.words),
    tasks=_any_of(inputs.CORPUS, inputs.SENTENCE, inputs.TOKENISED_CORPUS, inputs.TOKENISED_SENTENCE),
    unit="edits per word of the reference",
    undefined="where every reference is empty",
    best_only_if_perfect=True,
    lesson="Case and punctuation count as errors, so two figures compare only if the text was normalised alike.",
    defaults={"average": "micro", "epsilon": 0.0, **FLOOR},
    conventions=_conventions(tokenisation.OF_WORDS),
    laws=_LAWS,
    claims=_CLAIMS,
    mistakes=edit_mistakes.OF_WORDS,
    tiers={inputs.LONG_IN_CHARACTERS.id: None},
)

CER = replace(
    WER,
    name="cer",
    title="Character error rate",
    aliases=("character_error_rate", "char_error_rate"),
    formula="Σ(S + D + I) / ΣN, in characters",
    reference=metricref.character_error_rate,
    textbook=error_rate(tokenisation.characters),
    # A function of character lists takes a string for one.
    tasks=_any_of(inputs.CORPUS, inputs.SENTENCE),
    unit="edits per character of the reference",
    lesson="A near miss costs a letter, not a word. Spaces count, and an accent may be a character of its own.",
    conventions=_conventions(tokenisation.OF_CHARACTERS),
    mistakes=edit_mistakes.OF_CHARACTERS,
    tiers={inputs.LONG_IN_WORDS.id: None, tokenisation.TABS.id: None},
)

RECORDS = (WER, CER)
