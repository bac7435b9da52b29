"""ROUGE-N, ROUGE-L and token F1: the precision, recall or F-score of what two texts share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache

import metricref
from metricref.exact import Rational
from metricref.ngrams import Overlap, f_score, mean, ngram_overlap, share, subsequence_overlap
from metricref.overlap import best_of
from metricref.text import Tokens

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Formula, Law, Metric
from ...core.scenarios import Trigger
from ..common import claims, laws
from ..common.conventions import PERCENT, UNPLACED, parameter
from . import matching, measures, overlap_inputs, scoring, tokenisation
from .matching import MATCHING, Matching
from .scoring import convention, mistake

_SUFFIXES = ("", "_f", "_f1", "_fmeasure", "_precision", "_recall")


@lru_cache(maxsize=16384)
def _counted(match: Matching, reference: Tokens, hypothesis: Tokens, n: int) -> Overlap:
    return match(reference, hypothesis, n)


def _score(precision: Rational, recall: Rational, s: Settings) -> Rational:
    if s["measure"] != "f":
        return precision if s["measure"] == "precision" else recall
    if "combined" in s:
        return s["combined"](precision, recall)
    return f_score(precision, recall, share(precision, recall) if s.get("beta") == "P/R" else s.get("beta", 1))


def _of_row(overlaps: Sequence[Overlap], s: Settings) -> Rational:
    scores, rule = [_score(one.precision, one.recall, s) for one in overlaps], s.get("references")
    if len(scores) == 1 or rule == "mean":
        return mean(scores)
    if rule == "pooled":
        return _of_row([Overlap.pooled(overlaps)], s)
    if rule == "best apart":
        return _score(max(one.precision for one in overlaps), max(one.recall for one in overlaps), s)
    if s["measure"] == "f":
        return max(scores)
    top = best_of(overlaps).score()
    tied = {score for score, one in zip(scores, overlaps, strict=True) if one.score() == top}
    # Rounding decides between references with one F-score.
    return tied.pop() if len(tied) == 1 else math.nan


def _of_means(rows: Sequence[Sequence[Overlap]], s: Settings) -> Rational:
    if s.get("references") is None:
        rows = [[best_of(row)] for row in rows]
    precision, recall = (mean([_of_row(row, {**s, "measure": one}) for row in rows]) for one in ("precision", "recall"))
    return _score(precision, recall, s)


def _textbook(usual: Matching, order: Callable[[Settings], int] = lambda s: 1) -> Formula:
    def textbook(d: Data, s: Settings) -> Bounded:
        match, rows, scores = s.get(MATCHING, usual), [], []
        for references, hypothesis in scoring.rows_of(d.case, s):
            given, wanted = tokenisation.words(hypothesis, s), [tokenisation.words(one, s) for one in references]
            rows.append([_counted(match, one, given, order(s)) for one in wanted])
            is_empty_match = s.get("both_empty") == "score 1" and not any(rows[-1][0])
            scores.append(1 if is_empty_match and wanted[0] == given else _of_row(rows[-1], s))
        if s.get("average") == "of means":
            scores = [_of_means(scoring.in_runs(rows, d.case), s)]
        elif s.get("average") == "micro":
            scores = [_of_row([Overlap.pooled(scoring.in_runs(list(map(best_of, rows)), d.case))], s)]
        else:
            scores = list(scoring.in_runs(scores, d.case))
        return scoring.averaged(scoring.from_counts(scores, d), d, s)

    return textbook


def _subsequence(reference: Tokens, hypothesis: Tokens, n: int) -> Overlap:
    return subsequence_overlap(reference, hypothesis)


def _sharing(count: Callable[[Tokens, Tokens], int]) -> dict[str, Matching]:
    return {MATCHING: lambda wanted, given, n: Overlap(count(wanted, given), len(given), len(wanted))}


def _longest_run(reference: Tokens, hypothesis: Tokens) -> int:
    return SequenceMatcher(None, reference, hypothesis, autojunk=False).find_longest_match().size


def _in_blocks(first: Tokens, second: Tokens) -> int:
    return sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())


_USE_THE_TABLE = "Fill in the table of the longest common subsequence."
_OF_SUBSEQUENCES = (
    mistake(
        "substring", "It finds the longest run of shared words, with no gaps.", _USE_THE_TABLE, _sharing(_longest_run)
    ),
    mistake(
        "difflib",
        "It uses difflib, whose blocks need not make the longest subsequence.",
        _USE_THE_TABLE,
        _sharing(_in_blocks),
        _sharing(lambda reference, hypothesis: _in_blocks(hypothesis, reference)),
    ),
)
_OF_ANY = (*measures.MISTAKES, scoring.ONE_REFERENCE)
_SHARED = (
    convention(
        "average",
        {
            "micro": "the counts are added up over the corpus first",
            "of means": "the F-score of the mean precision and the mean recall",
            "none": "one score for each sentence",
        },
        overlap_inputs.CORPORA.id,
    ),
    convention(
        "references",
        {
            "mean": "the mean over the references, not the best",
            "pooled": "the counts are added up over the references",
            "best apart": "the best precision and the best recall, from any references",
        },
        overlap_inputs.REFERENCES.id,
        overlap_inputs.LONGER_IS_CLOSER.id,
    ),
    *tokenisation.OF_OVERLAP,
    convention("both_empty", {"score 1": "two empty texts score 1"}, overlap_inputs.BOTH_EMPTY.id, departs=False),
    UNPLACED,
)
_REORDERED = claims.case(["dog bites man"], ["man bites dog"])

TOKEN_F1 = Metric(
    name="token_f1",
    title="Token F1",
    aliases=("squad_f1", "qa_f1", "answer_f1", "word_f1", "unigram_f1"),
    borrowed_names=("f1", "precision", "recall"),
    formula="2·P·R / (P + R), in words",
    tex=r"\frac{2PR}{P+R}",
    reference=metricref.token_f1_score,
    textbook=_textbook(ngram_overlap),
    tasks=overlap_inputs.OF_WORDS.tasks(),
    unit="a share, often given in percent",
    high=1.0,
    best=1.0,
    lesson="It ignores the order of the words. SQuAD's figures also ignore case, punctuation and articles.",
    defaults={"measure": "f"},
    conventions=(PERCENT, measures.IF_NAMED, *_SHARED),
    laws=scoring.laws_with(scoring.BACKWARDS, laws.SYMMETRY),
    claims=(claims.only_perfect(1, _REORDERED, "Both texts have the same words."),),
    mistakes=(*matching.MISTAKES[:2], *_OF_ANY),
)
ROUGE_N = replace(
    TOKEN_F1,
    name="rouge_n",
    title="ROUGE-N",
    aliases=tuple(f"rouge_{n}{suffix}" for n in "n1234" for suffix in _SUFFIXES)[1:],
    loose_names=("rouge",),
    formula="2·P·R / (P + R), in n-grams of words",
    reference=metricref.rouge_n_score,
    textbook=_textbook(ngram_overlap, lambda s: s["n"]),
    tasks=overlap_inputs.OF_WORDS.tasks(variations=[{"n": n} for n in (1, 2, 3)]),
    lesson="It was defined as a recall, and most papers now give the F1. A figure should say which it is.",
    defaults={"measure": "f", "n": 1},
    conventions=(PERCENT, parameter("n", (2, 3, 4)), measures.OR_RECALL, *_SHARED),
    mistakes=(*matching.MISTAKES, *_OF_ANY),
)
_BELOW_ROUGE_1 = Law(
    "below-rouge-1",
    "It is at most ROUGE-1.",
    Trigger.ORDINARY,
    laws.itself,
    lambda _, case, amount: (0.0, laws.exact_of(metricref.rouge_n_score, case)),
)
ROUGE_L = replace(
    ROUGE_N,
    name="rouge_l",
    title="ROUGE-L",
    aliases=tuple(f"rouge_l{suffix}" for suffix in _SUFFIXES[1:]),
    loose_names=(),
    formula="2·P·R / (P + R), where m is the length of the longest common subsequence",
    reference=metricref.rouge_l_score,
    textbook=_textbook(_subsequence),
    tasks=TOKEN_F1.tasks,
    lesson="Words must come in order, but gaps of any length between them are free.",
    defaults={"measure": "f", "beta": 1.0},
    conventions=(PERCENT, measures.OR_RECALL, measures.BETA, *_SHARED),
    laws=scoring.laws_with(scoring.BACKWARDS, laws.SYMMETRY, _BELOW_ROUGE_1),
    claims=(
        claims.equal(
            "word-order",
            "The order of the words does not matter.",
            (_REORDERED, _REORDERED.but(prediction=_REORDERED.truth)),
            "Only one word keeps its order.",
        ),
    ),
    mistakes=(*_OF_SUBSEQUENCES, *_OF_ANY),
)

RECORDS = (TOKEN_F1, ROUGE_N, ROUGE_L)
