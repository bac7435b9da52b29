"""ROUGE and the scores of short answers. Each is the mean over the rows, against each row's best reference."""

from collections.abc import Callable, Sequence
from functools import partial

from . import inputs
from .exact import rounded
from .ngrams import Overlap, References, Row, as_in_squad, mean, ngram_overlap, rows_of, subsequence_overlap
from .text import Text, Tokens

MEASURES = ("f", "precision", "recall")


def rouge_n_score(y_true: References, y_pred: Text, *, n: int = 1, measure: str = "f") -> float:
    """The F1, precision or recall of word n-grams. A text with no n-gram scores 0."""
    overlap = partial(ngram_overlap, n=inputs.whole("n", n, 1))
    return _mean_of_best(rows_of(y_true, y_pred, str.split), overlap, measure)


def rouge_l_score(y_true: References, y_pred: Text, *, measure: str = "f", beta: float = 1.0) -> float:
    """The F-score, precision or recall of the longest common subsequence of words."""
    inputs.number("beta", beta, 0)
    return _mean_of_best(rows_of(y_true, y_pred, str.split), subsequence_overlap, measure, float(beta))


def token_f1_score(y_true: References, y_pred: Text, *, measure: str = "f", normalize: bool = False) -> float:
    """The F1 of two bags of words. `normalize` first drops case, punctuation and articles, as SQuAD does."""
    inputs.choice("normalize", normalize, False, True)
    rows = rows_of(y_true, y_pred, lambda text: (as_in_squad(text) if normalize else text).split())
    return _mean_of_best(rows, partial(ngram_overlap, n=1), measure)


def exact_match_score(y_true: References, y_pred: Text, *, normalize: bool = False) -> float:
    """The share of the hypotheses that equal one of their references. `normalize` is as in `token_f1_score`."""
    inputs.choice("normalize", normalize, False, True)
    rows = rows_of(y_true, y_pred, as_in_squad if normalize else str)
    return rounded(mean([hypothesis in references for references, hypothesis in rows]))


def best_of(overlaps: Sequence[Overlap], beta: float = 1) -> Overlap:
    """The first of those with the highest F-score."""
    return overlaps[0] if len(overlaps) == 1 else max(overlaps, key=lambda overlap: overlap.score("f", beta))


def _mean_of_best(
    rows: Sequence[Row], overlap: Callable[[Tokens, Tokens], Overlap], measure: str, beta: float = 1
) -> float:
    inputs.choice("measure", measure, *MEASURES)
    best = (best_of([overlap(one, hypothesis) for one in references], beta) for references, hypothesis in rows)
    return rounded(mean([one.score(measure, beta) for one in best]))
