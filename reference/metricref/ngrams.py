"""The exact steps before a formula of text overlap: reading references, and counting what they share with a text."""

import operator
import re
import string
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from gmpy2 import mpq

from .errors import InvalidInputError
from .exact import Rational
from .text import Text, Tokens, is_ordered, tokenised

#: A row for each hypothesis, which holds one reference or a list of them.
type References = str | Iterable[Any]
#: A hypothesis after its references.
type Row = tuple[Sequence[Tokens], Tokens]

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


class Overlap(NamedTuple):
    """Counts of n-grams, or of any other items."""

    shared: float
    in_hypothesis: float
    in_reference: float

    @classmethod
    def pooled(cls, overlaps: Iterable[Overlap]) -> Overlap:
        return cls(*map(sum, zip(*overlaps, strict=True)))

    @property
    def precision(self) -> Rational:
        return share(self.shared, self.in_hypothesis)

    @property
    def recall(self) -> Rational:
        return share(self.shared, self.in_reference)

    def score(self, measure: str = "f", beta: float = 1) -> Rational:
        return f_score(self.precision, self.recall, beta) if measure == "f" else getattr(self, measure)


def share(part: Any, whole: Any) -> Rational:
    """A share of nothing is 0."""
    return mpq(part) / mpq(whole) if whole else mpq(0)


def f_score(precision: Rational, recall: Rational, beta: Any) -> Rational:
    weight = mpq(beta) ** 2
    return share((1 + weight) * precision * recall, weight * precision + recall)


def mean(values: Sequence[Rational]) -> Rational:
    return share(sum(values), len(values))


def ngrams(tokens: Tokens, n: int) -> Sequence[Hashable]:
    return tokens if n == 1 else list(zip(*[tokens[start:] for start in range(n)], strict=False))


def clipped_matches(references: Sequence[Sequence[Hashable]], hypothesis: Sequence[Hashable]) -> int:
    """An item counts at most as often as any one reference has it."""
    distinct = set(hypothesis)
    if len(distinct) == len(hypothesis):
        return len(distinct) - len(distinct.difference(*references))
    given, allowed = Counter(hypothesis), reduce(operator.or_, map(Counter, references))
    return sum([min(given[item], allowed[item]) for item in distinct.intersection(allowed)])


def ngram_overlap(reference: Tokens, hypothesis: Tokens, n: int) -> Overlap:
    wanted, given = ngrams(reference, n), ngrams(hypothesis, n)
    return Overlap(clipped_matches([wanted], given), len(given), len(wanted))


def subsequence_overlap(reference: Tokens, hypothesis: Tokens) -> Overlap:
    """The longest common subsequence. Bit i of `flat` says that the table's column does not rise at row i."""
    places: dict[Hashable, int] = {}
    for row, token in enumerate(reference):
        places[token] = places.get(token, 0) | 1 << row
    flat = every_row = (1 << len(reference)) - 1
    for token in hypothesis:
        matched = flat & places.get(token, 0)
        flat = (flat + matched | flat - matched) & every_row
    return Overlap(len(reference) - flat.bit_count(), len(hypothesis), len(reference))


def as_in_squad(text: str) -> str:
    """In lower case, without ASCII punctuation, articles or extra spaces."""
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split())


def rows_of(y_true: References, y_pred: Text, split: Callable[[str], Tokens]) -> list[Row]:
    """A reference has the form of its hypothesis. Beside a string, a list of strings is thus several references."""
    hypotheses = tokenised("y_pred", y_pred, str)
    if not is_ordered(y_true) or hasattr(y_true, "columns"):
        raise InvalidInputError(f"y_true is of type {type(y_true).__name__}. Give a string or a list of sentences.")
    truths = [y_true] if isinstance(y_true, str) or isinstance(y_pred, str) else list(y_true)
    if len(truths) != len(hypotheses):
        raise InvalidInputError(
            f"y_true has {len(truths)} rows and y_pred has {len(hypotheses)}. "
            "Give a reference, or a list of them, for each hypothesis."
        )

    def tokens(text: Any, row: int) -> Tokens:
        if isinstance(text, str):
            return split(text)
        listed = list(text) if is_ordered(text) else None
        if listed is not None and all(isinstance(token, Hashable) for token in listed):
            return listed
        raise InvalidInputError(f"Row {row} has {text!r} for a text. Give a string, or a list of strings or integers.")

    def row_of(row: int, truth: Any, hypothesis: Tokens) -> Row:
        if isinstance(truth, str) or not is_ordered(truth):
            references = [truth]
        elif isinstance(hypothesis, str):
            references = list(truth)
        else:
            items = list(truth)
            references = items if any(is_ordered(item) and not isinstance(item, str) for item in items) else [items]
        if not references:
            raise InvalidInputError(f"y_true has no reference in row {row}. Give at least one.")
        return [tokens(reference, row) for reference in references], tokens(hypothesis, row)

    return list(map(row_of, range(len(truths)), truths, hypotheses, strict=True))
