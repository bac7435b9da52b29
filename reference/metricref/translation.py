"""BLEU and chrF. Both add up their counts over the corpus, and apply the formula once."""

import math
import string
from collections.abc import Iterable, Sequence

from flint import arb, fmpq
from gmpy2 import mpq

from . import inputs
from .errors import InvalidInputError
from .exact import Rational, Real, rounded, weighted_sum
from .exact.balls import ends, precision
from .exact.real import Enclosure
from .ngrams import Overlap, References, clipped_matches, f_score, mean, ngram_overlap, ngrams, rows_of, share
from .text import Text, Tokens

#: The counts of each order of n-grams, from 1 up.
type Orders = Sequence[Overlap]

#: The matches that "floor" gives to an order with none, as in sacreBLEU and NLTK.
_FLOOR = mpq(1, 10)


def bleu_score(
    y_true: References, y_pred: Text, *, n: int = 4, smooth: bool | str = False, average: str = "micro"
) -> float:
    """The geometric mean of the precisions of 1- to n-grams of words, times the brevity penalty.

    An order with no match makes it 0. `smooth` prevents that: "add-one" or True adds 1 to both counts from bigrams on,
    "floor" gives such an order 0.1 matches, and "exp" gives such orders 1/2, 1/4 and so on.
    "macro" is the mean of the sentences' scores.
    """
    n = inputs.whole("n", n, 1)
    inputs.choice("smooth", smooth, False, True, "add-one", "floor", "exp")
    rows = [bleu_counts(*row, n) for row in rows_of(y_true, y_pred, str.split)]
    scores = [_bleu(orders, smooth) for orders in _averaged(rows, average)]
    return rounded(weighted_sum(scores, [mpq(1, len(scores))] * len(scores)))


def bleu_counts(references: Sequence[Tokens], hypothesis: Tokens, n: int) -> Orders:
    """Every order holds the length of the closest reference, the shorter of two that are as close."""
    length = min(sorted(map(len, references)), key=lambda length: abs(length - len(hypothesis)))
    counts = []
    for order in range(1, n + 1):
        given = ngrams(hypothesis, order)
        counts.append(Overlap(clipped_matches([ngrams(one, order) for one in references], given), len(given), length))
    return counts


def bleu_precisions(orders: Orders, smooth: bool | str) -> list[Rational]:
    if not smooth or not orders[0].shared:
        return [order.precision for order in orders]
    if smooth in (True, "add-one"):
        return [orders[0].precision, *(share(one.shared + 1, one.in_hypothesis + 1) for one in orders[1:])]
    credits = (_FLOOR if smooth == "floor" else mpq(1, 2**count) for count in range(1, len(orders)))
    return [share(order.shared or next(credits), order.in_hypothesis) for order in orders]


def _bleu(orders: Orders, smooth: bool | str) -> Real | Rational:
    if not (product := math.prod(bleu_precisions(orders, smooth))):
        return mpq(0)
    log_penalty = min(mpq(0), 1 - share(orders[0].in_reference, orders[0].in_hypothesis))

    def enclose(bits: int) -> Enclosure:
        with precision(bits):
            return ends((_interval(product).log() / len(orders) + _interval(log_penalty)).exp())

    return Real(enclose)


def _interval(number: Rational) -> arb:
    return arb(fmpq(int(number.numerator), int(number.denominator)))


def chrf_score(
    y_true: References, y_pred: Text, *, n: int = 6, word_order: int = 0, beta: float = 2.0, average: str = "micro"
) -> float:
    """The F-score of the mean precision and the mean recall of character 1- to n-grams, without spaces.

    An order that either text is too short for is left out, and each row counts against its best reference.
    `word_order=2` adds words and their pairs, which gives chrF++. "macro" is the mean of the sentences' scores.
    """
    n, word_order = inputs.whole("n", n, 1), inputs.whole("word_order", word_order, 0)
    weight = inputs.number("beta", beta, 0)
    rows = []
    for row, (references, hypothesis) in enumerate(rows_of(y_true, y_pred, str)):
        if not all(isinstance(text, str) for text in (*references, hypothesis)):
            raise InvalidInputError(f"There is a list of tokens in row {row}. chrF needs strings.")
        each = [chrf_counts(str(one), str(hypothesis), n, word_order) for one in references]
        rows.append(within_reference(max(each, key=lambda one: chrf(one, weight)) if len(each) > 1 else each[0]))
    return rounded(mean([chrf(orders, weight) for orders in _averaged(rows, average)]))


def chrf_counts(reference: str, hypothesis: str, n: int, word_order: int, spaces: bool = False) -> Orders:
    wanted, given = (text if spaces else "".join(text.split()) for text in (reference, hypothesis))
    counts = [ngram_overlap(wanted, given, order) for order in range(1, n + 1)]
    return counts + [ngram_overlap(_words(reference), _words(hypothesis), order + 1) for order in range(word_order)]


def _words(text: str) -> list[str]:
    """One mark is split from a word's end, or else from its start."""
    words = []
    for word in text.split():
        cut = -1 if word[-1] in string.punctuation else 1 if word[0] in string.punctuation else 0
        words += [word[:cut], word[cut:]]
    return list(filter(None, words))


def within_reference(orders: Orders) -> Orders:
    """A hypothesis is not charged for n-grams that are longer than its reference."""
    return [order if order.in_reference else Overlap(0, 0, 0) for order in orders]


def chrf(orders: Orders, beta: Rational) -> Rational:
    present = [order for order in orders if order.in_hypothesis and order.in_reference]
    return f_score(mean([order.precision for order in present]), mean([order.recall for order in present]), beta)


def pooled_by_order(rows: Iterable[Orders]) -> Orders:
    return [Overlap.pooled(order) for order in zip(*rows, strict=True)]


def _averaged(rows: Sequence[Orders], average: str) -> Sequence[Orders]:
    inputs.choice("average", average, "micro", "macro")
    return [pooled_by_order(rows)] if average == "micro" else rows
