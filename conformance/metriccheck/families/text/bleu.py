"""BLEU: its smoothing, its reference lengths, and what goes wrong in it."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

import metricref
from metricref.ngrams import Overlap, ngram_overlap, share
from metricref.text import Tokens
from metricref.translation import Orders, bleu_counts, bleu_precisions, pooled_by_order

from ...core.bounded import Bounded, stack
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Claim, Convention, Metric
from ...core.scenarios import Trigger
from ..common import claims
from ..common.conventions import PERCENT, UNPLACED
from . import matching, overlap_inputs, scoring, tokenisation
from .scoring import convention, mistake

#: The logarithm of a precision in percent carries the rounding of log(100) too.
_PERCENT = 100
#: Asked to smooth, a function may use any rule, but must keep more than this share of the add-one score.
_LEAST_SMOOTHED = 1e-12
#: NLTK's method 4 divides the logarithm of the length by this.
_LENGTH_DIVISOR = 5
_LENGTHS: dict[str, Callable[[list[int], int], float]] = {
    "first closest": lambda lengths, own: min(lengths, key=lambda length: abs(length - own)),
    "shortest": lambda lengths, own: min(lengths),
    "mean": lambda lengths, own: sum(lengths) / len(lengths),
    "longest": lambda lengths, own: max(lengths),
    "first": lambda lengths, own: lengths[0],
}

_counts = lru_cache(maxsize=8192)(bleu_counts)


def _orders(references: tuple[Tokens, ...], hypothesis: Tokens, s: Settings) -> Orders:
    orders = _counts(references, hypothesis, s["n"])
    if match := s.get(matching.MATCHING):
        best = (max(match(one, hypothesis, n + 1) for one in references) for n in range(s["n"]))
        orders = [wrong._replace(in_reference=orders[0].in_reference) for wrong in best]
    if s.get("clipping") == "summed":
        joined = [token for index, one in enumerate(references) for token in (*one, index)]
        orders = [one._replace(shared=ngram_overlap(joined, hypothesis, n).shared) for n, one in enumerate(orders, 1)]
    if "reference_length" in s:
        length = _LENGTHS[s["reference_length"]](list(map(len, references)), len(hypothesis))
        orders = [one._replace(in_reference=length) for one in orders]
    if s.get("short_sentences") == "one n-gram":
        orders = [orders[0], *(one._replace(in_hypothesis=max(one.in_hypothesis, 1)) for one in orders[1:])]
    return orders


def _precisions(orders: Orders, s: Settings) -> list[float]:
    rule = s["smooth"] or s.get("unmatched", False)
    if s.get("returns_early") and not all(one.shared for one in orders):
        return [0.0]
    if rule == "add-one to all":
        exact = [share(one.shared + 1, one.in_hypothesis + 1) for one in orders]
    elif rule == "add-one if 0":
        exact = [one.precision or share(1, one.in_hypothesis + 1) for one in orders]
    elif rule == "by length":
        scale = math.log(orders[0].in_hypothesis or 1) / _LENGTH_DIVISOR
        smoothed = zip(orders, bleu_precisions(orders, "exp"), strict=True)
        exact = [precision if one.shared else float(precision) * scale for one, precision in smoothed]
    else:
        exact = bleu_precisions(orders, rule != "unknown" and rule)
    if s.get("short_sentences") == "fewer orders":
        exact = [precision for precision, one in zip(exact, orders, strict=True) if precision or one.in_hypothesis]
    if "zeros" in s:
        exact = [precision or 1 for precision in exact] if s["zeros"] == "as 1" else list(filter(None, exact))
    return [float(precision) for precision in (exact[-1:] if s.get("orders") == "highest" else exact)] or [0.0]


def _penalty(words: Overlap, u: float, s: Settings) -> Bounded:
    ratio = Bounded.given(words.in_reference / words.in_hypothesis, u)
    penalties: dict[str, Callable[[], Bounded]] = {
        "right": lambda: (1 - ratio).at_most(0).exp(),
        "none": lambda: ratio.lift(1.0),
        "linear": lambda: (1 / ratio).at_most(1),
        "uncapped": lambda: (1 - ratio).exp(),
        "inverted": lambda: (1 - 1 / ratio).at_least(0).exp(),
        "for long text": lambda: (1 - 1 / ratio).at_most(0).exp(),
    }
    return penalties[s.get("penalty", "right")]()


def _score(orders: Orders, u: float, s: Settings) -> Bounded:
    precisions = np.array(_precisions(orders, s), np.longdouble)
    if not orders[0].in_hypothesis or not (precisions.all() or s.get("mean") == "arithmetic"):
        # The smallest float often stands in for a precision of 0, which leaves a score far below any rounding of 1.
        return Bounded(np.longdouble(0), _most_credit(orders) if s.get("unmatched") == "unknown" else u, u)
    given = Bounded.given(precisions * _PERCENT, u, 4 * u)
    if s.get("mean") == "arithmetic":
        mean = given.mean() / _PERCENT
    elif s.get("mean") == "product":
        mean = (given / _PERCENT).log().sum().exp()
    else:
        # Both forms round as much: the logarithms of the shares, or those of the percentages.
        in_percent, in_shares = given.log().mean(), (given / _PERCENT).log().mean()
        mean = Bounded(in_shares.value, in_shares.radius + in_percent.radius, u).exp()
    return mean * _penalty(orders[0], u, s)


def _most_credit(orders: Orders) -> float:
    """No smoothing gives an order without a match more than one match would."""
    precisions = [max(one.shared, 1) / max(one.in_hypothesis, 1) for one in orders]
    return float(math.prod(precisions) ** (1 / len(orders)))


def textbook(d: Data, s: Settings) -> Bounded:
    rows = [
        _orders(tuple(tokenisation.words(one, s) for one in references), tokenisation.words(hypothesis, s), s)
        for references, hypothesis in scoring.rows_of(d.case, s)
    ]
    if s["average"] == "micro":
        scores: Sequence[Bounded] = [_score(pooled_by_order(scoring.in_runs(rows, d.case)), d.u, s)]
    else:
        scores = scoring.in_runs([_score(orders, d.u, s) for orders in rows], d.case)
    value = scoring.averaged(stack(list(scores)), d, s)
    if s["smooth"] is True and not s.get("returns_early"):
        return Bounded(value.value, value.value * (1 - _LEAST_SMOOTHED), 0.0)
    return value


_SMOOTHING = Convention(
    "smooth",
    [
        Choice({"smooth": "add-one"}, "1 is added to both counts, from bigrams on"),
        Choice({"smooth": "add-one to all"}, "1 is added to both counts of every order", beyond_reference=True),
    ],
)
_UNMATCHED = convention(
    "unmatched",
    {
        "exp": "orders with no match get 1/2, 1/4 and 1/8 of one",
        "floor": "an order with no match gets 0.1 of one",
        "add-one if 0": "1 is added to both counts of an order with no match",
        "by length": "orders with no match get a share of one that grows with the length",
        "unknown": "an order with no match gets at most one, by a rule that was not identified",
    },
    overlap_inputs.UNMATCHED_ORDER.id,
)
_SHORT = convention(
    "short_sentences",
    {
        "fewer orders": "orders that the hypothesis is too short for are left out",
        "one n-gram": "a hypothesis that is too short for an order counts as one n-gram of it",
    },
    overlap_inputs.FEW_WORDS.id,
    overlap_inputs.SOME_SHORT.id,
)
_REFERENCE_LENGTH = convention(
    "reference_length",
    {
        "first closest": "of two references that are as close in length, the first counts",
        "shortest": "the brevity penalty uses the shortest reference",
        "mean": "the brevity penalty uses the references' mean length",
    },
    overlap_inputs.REFERENCES.id,
    overlap_inputs.LONGER_IS_CLOSER.id,
    overlap_inputs.EQUALLY_CLOSE.id,
)
_HIGHEST = Choice({"orders": "highest"}, "only the highest order counts", if_named=r"bleu.?\d|individual")
_PENALISE = "Multiply by exp(1 - reference length / hypothesis length) where the hypothesis is shorter."
_MISTAKES = (
    # It comes first, because any low score fits the wide allowance of smooth=True.
    mistake(
        "smoothing-skipped",
        "It returns 0 for an order with no match before it smooths.",
        "Smooth the counts first.",
        {"returns_early": True},
        triggers=[Trigger.ZERO],
    ),
    *matching.MISTAKES,
    mistake("no-brevity-penalty", "There is no brevity penalty.", _PENALISE, {"penalty": "none"}),
    mistake("linear-penalty", "The brevity penalty is the ratio of the lengths.", _PENALISE, {"penalty": "linear"}),
    mistake(
        "penalty-rewards", "The brevity penalty passes 1 for a long hypothesis.", _PENALISE, {"penalty": "uncapped"}
    ),
    mistake(
        "penalty-inverted",
        "The two lengths have changed places in the brevity penalty.",
        _PENALISE,
        {"penalty": "inverted"},
        {"penalty": "for long text"},
    ),
    mistake(
        "not-geometric",
        "The precisions are combined by their mean or their product, not by their geometric mean.",
        "Take exp of the mean of their logarithms.",
        {"mean": "arithmetic"},
        {"mean": "product"},
    ),
    mistake(
        "zero-precisions-skipped",
        "An order with no match is left out, so it costs nothing.",
        "Return 0 then, or smooth the counts.",
        *({"zeros": zeros, "unmatched": False} for zeros in ("as 1", "left out")),
    ),
    scoring.ONE_REFERENCE,
    mistake(
        "references-summed",
        "An n-gram may match as often as all the references together have it.",
        "Clip its count to the most that any one reference has.",
        {"clipping": "summed"},
    ),
    mistake(
        "reference-length",
        "The brevity penalty uses the length of the {reference_length} reference.",
        "Use the one that is closest to the hypothesis in length.",
        {"reference_length": "first"},
        {"reference_length": "longest"},
    ),
)
_SIX_WORDS = "cat dog sun map river stone"

BLEU = Metric(
    name="bleu",
    title="BLEU",
    aliases=("bleu_score", "sentence_bleu", "corpus_bleu", "sacrebleu", *(f"bleu_{n}" for n in "1234n")),
    formula="min(1, exp(1 - |y| / |p|)) · (P₁·P₂·P₃·P₄)^¼",
    tex=r"\min\left(1, e^{1-|y|/|p|}\right)\left(P_1P_2P_3P_4\right)^{1/4}",
    reference=metricref.bleu_score,
    textbook=textbook,
    tasks=overlap_inputs.OF_BLEU.tasks(),
    unit="a share, often given in percent",
    high=1.0,
    best=1.0,
    lesson="It is made for a corpus. On one sentence, a single order without a match makes it 0 unless it is smoothed.",
    defaults={"n": 4, "smooth": False, "average": "micro"},
    conventions=(
        PERCENT,
        convention("n", {n: f"n-grams up to {n}" for n in (1, 2, 3)}),
        _SMOOTHING,
        Convention("orders", [_HIGHEST]),
        _UNMATCHED,
        scoring.BY_SENTENCE,
        _SHORT,
        _REFERENCE_LENGTH,
        *tokenisation.OF_OVERLAP,
        UNPLACED,
    ),
    laws=scoring.laws_with(scoring.BACKWARDS),
    claims=(
        Claim(
            "more-references",
            "Another reference never lowers the score.",
            (
                claims.case([["cat dog sun map"]], [_SIX_WORDS]),
                claims.case([["cat dog sun map", "go go go go go go go"]], [_SIX_WORDS]),
            ),
            lambda one, two: two >= one,
            "The new reference may be the closest in length, and longer than the hypothesis.",
        ),
        claims.mean_of_batches(
            claims.case(["cat dog sun map", "go go cart stone"], ["cat dog sun map", "go go cart river"]),
            1,
            "The corpus adds up its counts first, so one sentence's 4-gram serves for both.",
        ),
    ),
    mistakes=_MISTAKES,
)
