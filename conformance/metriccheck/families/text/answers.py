"""Exact match: the share of the answers that equal a reference."""

import operator
from collections.abc import Callable, Iterator, Sequence

import numpy as np

import metricref

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Metric
from ...core.scenarios import Random, Scenario, Tier, Trigger
from ..common import claims, laws
from ..common import scenarios as common
from ..common.conventions import PERCENT, UNPLACED
from . import reading, scoring, tokenisation
from .inputs import each_length, unequal_lengths
from .overlap_family import ANSWERS
from .scoring import mistake
from .sentences import WORDS, Pair, case_of, words
from .shapes import OF_STRINGS, Cases

#: One answer scores 0 or 1 in any precision, so the precision is read from the scenario with this id.
_CORPORA = "few-counts"
#: Each makes a wrong answer that some looser comparison accepts.
_NEAR_MISSES: tuple[Callable[[list[str]], list[str]], ...] = (
    lambda answer: [*answer, "end"],
    lambda answer: answer[:-1],
    lambda answer: ["end", *answer],
    lambda answer: answer[1:],
    lambda answer: answer[::-1],
    lambda answer: [*answer[:-1], f"{answer[-1]}k"],
)


def _answer(random: Random) -> list[str]:
    return [str(word) for word in random.permutation(WORDS)[: random.integers(2, 5)]]


def _pair(random: Random, is_right: int) -> Pair:
    """A wrong answer has one right word, which sets apart the scores that give partial credit."""
    answer = _answer(random)
    return answer, answer if is_right else ["lamp", answer[0], "tree"]


def _near_miss(random: Random, index: int) -> Pair:
    answer = _answer(random)
    return answer, _NEAR_MISSES[index](answer)


def _corpus(random: Random, rows: int) -> Case:
    """With a right and a wrong answer, if there is room."""
    return case_of(
        _pair(random, int(flag)) for flag in random.permutation([1, 0, *random.integers(2, size=rows)][:rows])
    )


def _with_references(rows: int) -> Callable[[Random], Iterator[Case]]:
    def make(random: Random) -> Iterator[Case]:
        for first in range(8):
            texts = np.array(
                [[f"{word} {WORDS[row]}" for word in random.permutation(WORDS)[:4]] for row in range(rows)]
            )
            # The fourth text is no reference.
            yield Case(texts[:, :3], texts[np.arange(rows), (first + np.arange(rows)) % 4])

    return make


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    answer = [WORDS[row[0] % len(WORDS)] for row in rows]
    return case_of([(answer, answer if rows[0][1] % 2 else [*answer[1:], "end"])])


def _prepared(text: str, s: Settings) -> str:
    text = text.replace("\t", " ") if s.get("tabs") == "spaces" else text
    return tokenisation.characters(text, s)


def textbook(d: Data, s: Settings) -> Bounded:
    is_match, over_references = s.get("comparison", operator.eq), s.get("over_references", any)
    scores = [
        over_references([is_match(_prepared(one, s), _prepared(answer, s)) for one in references])
        for references, answer in scoring.rows_of(d.case, s)
    ]
    return scoring.averaged(scoring.from_counts(scoring.in_runs(scores, d.case), d), d, s)


_CASES = Cases(
    ANSWERS,
    of_one_sentence=(
        Scenario("agreement", Trigger.ORDINARY, "on ordinary input", each_length(_pair, (1, 0) * 4), plain=True),
        Scenario(
            "near-misses",
            Trigger.ORDINARY,
            "on an answer that is nearly right",
            each_length(_near_miss, [*range(len(_NEAR_MISSES))] * 2),
        ),
        Scenario(
            "empty-answer",
            Trigger.DEGENERATE,
            "on an empty answer",
            each_length(lambda random, length: (words(random, length), []), (1, 2, 3)),
            Tier.UNUSUAL,
        ),
    ),
    of_strings=tokenisation.EQUAL_PROBES,
    of_corpora=(
        Scenario(
            _CORPORA,
            Trigger.ORDINARY,
            "on several answers",
            lambda r: (_corpus(r, n) for n in (2, 3, 3, 5, 7, 7, 11, 13)),
        ),
        Scenario(
            "many-answers",
            Trigger.SIZE,
            "on many answers",
            lambda random: (common.in_runs(_corpus, random, rows) for rows in (33, 65, 129, 300, 1100)),
            grows=True,
        ),
        unequal_lengths(_corpus),
    ),
    of_several_references=(
        Scenario("several-references", Trigger.ORDINARY, "on several references", _with_references(1)),
    ),
    of_corpora_with_references=(
        Scenario(
            "corpora-with-references",
            Trigger.ORDINARY,
            "on several answers with several references",
            _with_references(3),
        ),
    ),
    sentence=lambda random, length: case_of([_pair(random, length % 2)]),
    corpus=_corpus,
    from_integers=_from_integers,
    signs=(reading.compares_answers,),
    signs_of_one_reference=(reading.takes_one_reference,),
)
_COMPARE_WHOLE = "Compare the whole texts with ==."

EXACT_MATCH = Metric(
    name="exact_match",
    title="Exact match",
    aliases=("exact_match_score", "em", "em_score", "squad_em", "compute_exact"),
    borrowed_names=("accuracy",),
    formula="mean(p is one of y)",
    tex=r"\frac{1}{n}\sum_i [p_i \in y_i]",
    reference=metricref.exact_match_score,
    textbook=textbook,
    tasks=_CASES.tasks(OF_STRINGS),
    unit="a share of the answers, often given in percent",
    high=1.0,
    best=1.0,
    lesson="It gives no partial credit, so the figure depends on how the answers were normalised.",
    conventions=(
        PERCENT,
        Convention("average", [Choice({"average": "none"}, "one score for each answer")], [_CORPORA]),
        *tokenisation.OF_ANSWERS,
        UNPLACED,
    ),
    laws=scoring.laws_with(scoring.BACKWARDS, laws.SYMMETRY),
    claims=(
        claims.equal(
            "case-free",
            "Case does not matter.",
            (claims.case(["Paris"], ["Paris"]), claims.case(["Paris"], ["paris"])),
            "Only normalize=True ignores it.",
        ),
    ),
    mistakes=(
        mistake(
            "substring",
            "An answer matches if one text holds the other.",
            _COMPARE_WHOLE,
            {"comparison": lambda y, p: y in p},
            {"comparison": lambda y, p: p in y},
            {"comparison": lambda y, p: y in p or p in y},
        ),
        mistake(
            "prefix",
            "An answer matches if one text starts with the other.",
            _COMPARE_WHOLE,
            {"comparison": lambda y, p: p.startswith(y)},
            {"comparison": lambda y, p: all(map(operator.eq, y, p, strict=False))},
            {"comparison": lambda y, p: all(map(operator.eq, y.split(), p.split(), strict=False))},
        ),
        mistake(
            "order-ignored",
            "The words may come in any order.",
            _COMPARE_WHOLE,
            {"comparison": lambda y, p: set(y.split()) == set(p.split())},
        ),
        scoring.ONE_REFERENCE,
        mistake(
            "every-reference",
            "The score is the mean over the references, or needs them all.",
            "One matching reference is enough.",
            {"over_references": np.mean},
            {"over_references": all},
        ),
    ),
)
