"""chrF: the F-score of character n-grams."""

from functools import lru_cache

import metricref
from metricref.exact import Rational
from metricref.ngrams import f_score, mean
from metricref.translation import Orders, chrf, chrf_counts, pooled_by_order, within_reference

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Metric
from ...core.scenarios import Trigger
from ..common import claims
from ..common.conventions import PERCENT, UNPLACED
from . import matching, overlap_inputs, scoring, tokenisation
from .scoring import convention, mistake
from .shapes import OF_STRINGS

_counts = lru_cache(maxsize=8192)(chrf_counts)


def _prepared(text: str, s: Settings) -> str:
    if s.get("spaces") == "counted":
        return tokenisation.characters(text, s)
    return tokenisation.normalised(text, s)


def _orders(reference: str, hypothesis: str, s: Settings) -> Orders:
    texts, spaces = [_prepared(text, s) for text in (reference, hypothesis)], s.get("spaces") == "counted"
    orders = list(_counts(*texts, s["n"], s["word_order"], spaces))
    if (match := s.get(matching.MATCHING)) or (s.get("tabs") == "kept" and not spaces):
        letters = [text if spaces else text.strip().replace(" ", "") for text in texts]
        wrong = [match(*letters, n + 1) for n in range(s["n"])] if match else _counts(*letters, s["n"], 0, True)
        orders[: s["n"]] = wrong
    return orders


def _score(orders: Orders, s: Settings) -> Rational:
    beta, rule = s["beta"], s.get("orders")
    if s.get("beta_mistake"):
        beta = s["beta_mistake"](beta)
    if rule == "mean F":
        return mean([order.score("f", beta) for order in orders])
    if rule == "all":
        return f_score(mean([order.precision for order in orders]), mean([order.recall for order in orders]), beta)
    return chrf(orders, beta)


def textbook(d: Data, s: Settings) -> Bounded:
    rows = []
    for references, hypothesis in scoring.rows_of(d.case, s):
        each = [_orders(reference, hypothesis, s) for reference in references]
        best = max(each, key=lambda orders: _score(orders, s)) if len(each) > 1 else each[0]
        if s.get("unmatched_rows") == "no reference" and not best[0].shared:
            best = [order._replace(in_reference=0) for order in best]
        rows.append(best if s.get("short_references") == "charged" else within_reference(best))
    if s["average"] == "micro":
        scores = [_score(pooled_by_order(scoring.in_runs(rows, d.case)), s)]
    else:
        scores = list(scoring.in_runs([_score(orders, s) for orders in rows], d.case))
    return scoring.averaged(scoring.from_counts(scores, d), d, s)


#: On texts of like length, these differ from the usual formula only in the fifth digit.
_ORDERS = Convention(
    "orders",
    [
        Choice({"orders": "mean F"}, "the mean of the orders' F-scores"),
        Choice({"orders": "all"}, "an order that a text is too short for scores 0"),
    ],
    tie_breakers=["lengths", overlap_inputs.FEW_WORDS.id],
)

CHRF = Metric(
    name="chrf",
    title="chrF",
    aliases=("chrf_score", "sentence_chrf", "corpus_chrf", "chrfpp", "chrf_plus_plus"),
    formula="5·P·R / (4·P + R), with P and R averaged over character 1- to 6-grams",
    tex=r"\frac{5\,\bar P\bar R}{4\bar P+\bar R}",
    reference=metricref.chrf_score,
    textbook=textbook,
    tasks=overlap_inputs.OF_CHARACTERS.tasks(OF_STRINGS, variations=[{"beta": 1.0}, {"beta": 3.0}]),
    unit="a share, often given in percent",
    high=1.0,
    best=1.0,
    fixed_scale=True,
    lesson="A wrong ending costs a few letters and not a whole word. Libraries differ in β and in how orders combine.",
    defaults={"n": 6, "word_order": 0, "beta": 2.0, "average": "micro"},
    conventions=(
        PERCENT,
        convention("beta", {1.0: "β is 1", 3.0: "β is 3"}),
        _ORDERS,
        convention("word_order", {2: "words and their pairs count too, as in chrF++"}),
        convention("spaces", {"counted": "spaces count as characters"}),
        convention("n", {n: f"n-grams up to {n}" for n in (3, 4)}),
        scoring.BY_SENTENCE,
        convention(
            "short_references",
            {"charged": "n-grams that are longer than their reference lower the corpus's precision"},
            overlap_inputs.SOME_EMPTY.id,
            overlap_inputs.SOME_SHORT.id,
            departs=False,
        ),
        *tokenisation.OF_CHARACTER_NGRAMS,
        UNPLACED,
    ),
    laws=scoring.laws_with(scoring.BACKWARDS),
    claims=(
        claims.symmetric(claims.case(["river stone"], ["river"]), "Recall weighs twice as much as precision."),
        claims.only_perfect(1, claims.case(["sun dial"], ["sundial"]), "Spaces are removed first."),
    ),
    mistakes=(
        *matching.MISTAKES,
        mistake(
            "beta-not-squared",
            "β is not squared in the F-score.",
            "Return (1 + β²)·P·R / (β²·P + R).",
            {"beta_mistake": lambda beta: beta**0.5},
        ),
        mistake(
            "beta-on-precision",
            "β favours precision, not recall.",
            "Return (1 + β²)·P·R / (β²·P + R).",
            {"beta_mistake": lambda beta: 1 / beta},
        ),
        scoring.ONE_REFERENCE,
        mistake(
            "unmatched-reference-dropped",
            "The reference of a sentence with no match is left out of the corpus's recall.",
            "Start the search for the best reference below 0, so that one is always chosen.",
            {"unmatched_rows": "no reference"},
            triggers=[Trigger.DEGENERATE],
        ),
    ),
)
