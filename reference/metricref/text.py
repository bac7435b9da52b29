"""Error rates of text: the fewest edits that turn each reference into its hypothesis, over the references' length."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from . import inputs
from .errors import InvalidInputError, UndefinedMetricError
from .formulas import Formula, exact_value

type Tokens = Sequence[Hashable]
#: One sentence, a list of sentences, or a list of token lists.
type Text = str | Iterable[str | Tokens]


def word_error_rate(y_true: Text, y_pred: Text, *, average: str = "micro", epsilon: float = 0.0) -> float:
    """Word edits over reference words. Any white space separates words; case and punctuation count.

    "micro" divides the corpus's totals, and "macro" is the mean of the sentences' rates. `epsilon` floors the divisor.
    """
    return _error_rate(str.split, y_true, y_pred, average, epsilon)


def character_error_rate(y_true: Text, y_pred: Text, *, average: str = "micro", epsilon: float = 0.0) -> float:
    """As `word_error_rate`, in Unicode code points. A space is a character too, wherever it stands."""
    return _error_rate(str, y_true, y_pred, average, epsilon)


def edit_distance(reference: Tokens, hypothesis: Tokens) -> int:
    """Levenshtein's distance, by Myers' bit-vector method.

    Two integers hold a whole column of the edit table: bit i says that the column rises, or falls, at row i.
    """
    places: dict[Hashable, int] = {}
    bit = 1
    for token in reference:
        places[token] = places.get(token, 0) | bit
        bit += bit
    every_row = bit - 1
    rises, falls = every_row, 0
    for token in hypothesis:
        free = places.get(token, 0) | falls
        as_diagonal = ((free & rises) + rises) ^ rises | free
        above_left = (falls | (as_diagonal | rises) ^ every_row) << 1 | 1
        rises = ((as_diagonal & rises) << 1 | (as_diagonal | above_left) ^ every_row) & every_row
        falls = as_diagonal & above_left & every_row
    return len(hypothesis) + rises.bit_count() - falls.bit_count()


def _rates(edits: Any, lengths: Any, epsilon: float) -> Any:
    return edits / (np.maximum(lengths, epsilon) if epsilon else lengths)


def _averaged_rate(edits: Any, lengths: Any, epsilon: float, average: str) -> Any:
    if average == "micro":
        return _rates(np.sum(edits), np.sum(lengths), epsilon)
    return np.mean(_rates(edits, lengths, epsilon))


#: Both take each sentence's number of edits and its reference's length.
SENTENCE_RATES, ERROR_RATE = Formula(_rates), Formula(_averaged_rate)


def _error_rate(split: Callable[[str], Tokens], y_true: Text, y_pred: Text, average: str, epsilon: float) -> float:
    inputs.choice("average", average, "micro", "macro")
    inputs.number("epsilon", epsilon, 0)
    references, hypotheses = tokenised("y_true", y_true, split), tokenised("y_pred", y_pred, split)
    if len(references) != len(hypotheses):
        raise InvalidInputError(
            f"y_true has {len(references)} sentences and y_pred has {len(hypotheses)}. Give one of each in every row. "
            "To score one list of tokens, put it inside a list."
        )
    lengths = np.array([len(tokens) for tokens in references])
    if not epsilon and not (lengths.any() if average == "micro" else lengths.all()):
        where = "every row" if average == "micro" else f"row {lengths.argmin()}"
        raise UndefinedMetricError("empty reference", f"y_true is empty in {where}. Pass epsilon= to floor its length.")
    try:
        edits = np.array(list(map(edit_distance, references, hypotheses, strict=True)))
    except TypeError as error:
        raise InvalidInputError(f"A token cannot be compared ({error}). Give strings or integers.") from error
    return exact_value(ERROR_RATE, {"edits": edits, "lengths": lengths}, {"epsilon": epsilon, "average": average})


def is_ordered(thing: Any) -> bool:
    return (
        isinstance(thing, Iterable) and not isinstance(thing, bytes | Mapping | Set) and getattr(thing, "ndim", 1) > 0
    )


def tokenised(name: str, text: Text, split: Callable[[str], Tokens]) -> list[Tokens]:
    if not is_ordered(text) or hasattr(text, "columns"):
        raise InvalidInputError(f"{name} is of type {type(text).__name__}. Give a string or a list of sentences.")
    sentences: list[Tokens] = []
    for row, sentence in enumerate([text] if isinstance(text, str) else text):
        if isinstance(sentence, str):
            sentences.append(split(sentence))
        elif is_ordered(sentence):
            sentences.append(sentence.tolist() if hasattr(sentence, "tolist") else list(sentence))
        else:
            raise InvalidInputError(f"{name} has {sentence!r} in row {row}. Give a string or a list of tokens.")
    if not sentences:
        raise InvalidInputError(f"{name} is empty. Give at least one sentence.")
    return sentences
