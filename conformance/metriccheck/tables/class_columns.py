"""Which class each column of scores belongs to. Where that could be read in two ways, the table is refused."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.encoding import Array
from ..errors import UsageError
from ..families.common.columns import are_probabilities

#: Words that may stand beside a class's name in its column's name, as in prob_cat or P(y=1).
_SCORE_WORDS = {"p", "pr", "prob", "proba", "probs", "probability", "class", "label", "y", "is", "of"}
#: Probabilities with more decimals than this sum to 1 within the reference's own tolerance.
_MOST_DIGITS = 7


def _words(text: Any) -> list[str]:
    """A minus sign stays with its number, so that -1 is not 1."""
    return re.findall(
        r"(?<![^\W_])-\d+|\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\.0+\b", " ", str(text)).casefold()
    )


def _labels_in(names: Sequence[str]) -> list[list[str]]:
    """Each name's words, less those that all the names start or end with."""
    words = [_words(name) for name in names]
    for end in (0, -1):
        while all(len(own) > 1 and own[end] == words[0][end] for own in words):
            words = [own[1:] if end == 0 else own[:-1] for own in words]
    return words


def class_named(column: str, classes: Sequence[Any]) -> Any | None:
    """The class that a lone column of scores is named after, as in p_spam."""
    words = _words(column)
    for label in classes:
        rest = [word for word in words if word not in _words(label)]
        # After any other word, as in score_1 or model_0, a number need not be a class.
        allowed = _SCORE_WORDS | ({"score", "pred", "logit"} if isinstance(label, str) else set())
        if (
            _words(label)
            and [word for word in words if word in _words(label)] == _words(label)
            and allowed >= set(rest)
        ):
            return label
    return None


def columns_named(names: Sequence[str], classes: Sequence[Any]) -> dict[Any, int]:
    """Each class that has a column named after it, and that column's position."""
    readings = (
        ([name.strip() for name in names], str),
        ([_words(name) for name in names], _words),
        (_labels_in(names), _words),
    )
    best: dict[Any, int] = {}
    for keys, key_of in readings:
        found = {label: keys.index(key_of(label)) for label in classes if keys.count(key_of(label)) == 1}  # type: ignore[arg-type]
        if len(set(found.values())) == len(found) > len(best):
            best = found
    return best


def numbered_by_column(labels: Array, classes: Sequence[Any], columns: dict[Any, int]) -> Array:
    """Each label as the position of its class's column. `classes` are sorted."""
    places: Array = np.array([columns[label] for label in classes])[np.searchsorted(classes, labels)]
    return places


def paired_by_name(predictions: Sequence[str], targets: Sequence[str]) -> list[int] | None:
    """For each column of targets, the position of the predictions that are named after it, if all are."""
    for labels in (list(targets), [" ".join(words) for words in _labels_in(targets)]):
        if len(named := columns_named(predictions, labels)) == len(targets):
            return list(named.values())
    return None


def rounding_of_sums(scores: Array) -> float:
    """How far a row's sum can be from 1 because its probabilities were printed with few digits."""
    values = scores.astype(float)
    # Printed to a number of significant digits, the smaller ones have more decimals than the rest.
    coarsest = values[values >= 0.1] if values.max() >= 0.1 else values
    decimals = next((d for d in range(1, _MOST_DIGITS) if (np.round(coarsest, d) == coarsest).all()), _MOST_DIGITS)
    # Each is off by less than half a unit in its last place, and a sum of such decimals by whole units.
    units = max((scores.shape[1] - 1) // 2, decimals > 2)
    return (units + 0.25) * 10.0**-decimals


def sums_to_one(scores: Array) -> bool:
    slack = max(rounding_of_sums(scores), 1e-2 if scores.dtype == np.float16 else 1e-5)
    return are_probabilities(scores) and bool((np.abs(scores.astype(float).sum(axis=1) - 1) <= slack).all())


def class_columns(names: Sequence[str], classes: Sequence[Any], scores: Array) -> dict[Any, int] | None:
    """The column of each class, if the names say. None if they say nothing, and the sorted order is safe to take."""
    named, listed = columns_named(names, classes), ", ".join(map(repr, names))
    shared_out = scores.dtype.kind != "U" and sums_to_one(scores)
    are_labels = scores.dtype.kind == "U" or (not isinstance(classes[0], str) and bool(np.isin(scores, classes).all()))
    complete = len(named) == len(classes)
    exactly_named = complete and all(_words(names[column]) == _words(label) for label, column in named.items())
    one_each = len(names) == len(classes) > 2 or (complete and (len(classes) > 2 or not are_probabilities(scores)))
    if not (shared_out or exactly_named or (one_each and not are_labels)):
        raise UsageError(
            f"The columns {listed} look like the predictions of several models, not like one score for each class: "
            "their rows do not sum to 1. Score one column at a time, or name each column exactly as its class."
        )
    if complete:
        return named
    if any(classes.index(label) != column for label, column in named.items()) and len(names) == len(classes):
        raise UsageError(
            f"Some of the columns {listed} are named after classes and some are not, so their order is in doubt. "
            f"Name each after one of {list(classes)}."
        )
    return None
