"""Labels from scores: by a threshold, or by the column with the highest score."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.encoding import Array
from ..errors import UsageError


class Decisions(NamedTuple):
    labels: Array
    #: The rule, as it is printed beside a value.
    rule: dict[str, Any]
    #: Says how many rows only the rule for ties decides.
    note: str = ""
    #: The class at or above the threshold.
    positive: Any = None
    #: The labels if a score must exceed the threshold, where that makes a difference.
    strict_labels: Array | None = None


def by_threshold(scores: Array, threshold: float, positive: Any, classes: Sequence[Any]) -> Decisions:
    if len(classes) > 2:
        raise UsageError(f"--threshold is for two classes, and the truth has {len(classes):,} values. Leave it out.")
    others = [label for label in classes if label != positive] or [0] * (positive == 1) or [1] * (positive == 0)
    if not others:
        raise UsageError(f"Every row is truly {positive!r}, so the class below --threshold has no name. Write 0 and 1.")
    # A float32 column meets the threshold in float32, as it does in NumPy.
    ties = int((scores == threshold).sum())
    note = f"{ties:,} score(s) equal the threshold, and count as positive." if ties else ""
    strict = np.where(scores > threshold, positive, others[0]) if ties else None
    return Decisions(
        np.where(scores >= threshold, positive, others[0]), {"threshold": threshold}, note, positive, strict
    )


def by_argmax(scores: Array, labels: Sequence[Any]) -> Decisions:
    ties = int(((scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1).sum())
    note = f"In {ties:,} row(s) the highest score is tied, and the first such column is taken." if ties else ""
    return Decisions(np.array(labels)[scores.argmax(axis=1)], {"decision": "argmax"}, note)


def labels_of_columns(names: Sequence[str], classes: Sequence[Any], columns: dict[Any, int] | None) -> list[Any]:
    """The class of each column of scores. `columns` has those of the true classes, if the names give them."""
    are_text = isinstance(classes[0], str)
    if not columns and len(names) == len(classes):
        return list(classes)
    places = columns or {label: label for label in classes}
    if not are_text and all(label == place and 0 <= place < len(names) for label, place in places.items()):
        return list(range(len(names)))
    if not columns:
        raise UsageError(f"There are {len(names)} columns and {len(classes)} classes. Name each column as its class.")
    # A class that no row truly has is known by its column alone.
    known = {place: label for label, place in columns.items()}
    return [known.get(place, name if are_text else max(classes) + 1 + place) for place, name in enumerate(names)]
