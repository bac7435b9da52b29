"""What the score metrics share: which score belongs to which class."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import inputs
from .counts import encoded, positive_label
from .errors import InvalidInputError
from .exact import widened
from .outputs import Rows


class Scored(Rows):
    """True labels `y` with their `scores`. Each is a vector, or a table of at least two columns."""

    def __init__(self, y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None) -> None:
        y, scores = inputs.labels("y_true", y_true), inputs.reals("y_pred", y_pred)
        inputs.same_length("y_pred", scores, len(y))
        super().__init__(len(y), inputs.sample_weights(sample_weight, len(y)))
        self.y, self.scores = (a.ravel() if a.size == len(a) else a for a in (y, widened(scores)))
        self.given_type, self._order = scores.dtype, inputs.declared_order(y_true)
        if self.y.ndim == 2:
            self.y = inputs.indicators("y_true", inputs.paired(y, scores)[0])

    def positives(self, labels: ArrayLike | None = None, pos_label: Any = None) -> NDArray[Any]:
        """For a vector of scores, the rows of the class that it scores: by default the greater label."""
        present, (codes,) = encoded(self.y)
        classes = present if labels is None else self._listed(labels, present)
        if len(classes) > 2:
            raise InvalidInputError(f"There are {len(classes)} classes and one score per row. Give one per class.")
        if pos_label is not None:
            positive = positive_label(pos_label, classes, self.y)
        elif len(classes) == 2 or classes[0] in (-1, 0, 1):
            self.require_one_order(labels)
            positive = classes[1] if len(classes) == 2 else 1
        else:
            raise InvalidInputError(f"y_true holds only {classes[0]!r}. Pass labels= with both classes.")
        chosen: NDArray[Any] = codes == (present.index(positive) if positive in present else -1)
        return chosen

    def columns(self, labels: ArrayLike | None = None) -> NDArray[Any]:
        """For a table of scores, the column of each row's true class. Columns follow the sorted labels."""
        if self.y.ndim == 2:
            ones = self.y.sum(axis=1)
            inputs.refuse_rows("y_true", ones, ones != 1, "That is its count of ones; a one-hot row has exactly 1.")
            return np.asarray(self.y.argmax(axis=1))
        self.require_one_order(labels)
        present, (codes,) = encoded(self.y)
        width, classes = self.scores.shape[1], present
        if labels is not None:
            classes = self._listed(labels, present)
        elif self.y.dtype.kind != "U" and present[0] >= 0 and present[-1] < width:
            classes = list(range(width))
        if len(classes) != width:
            raise InvalidInputError(
                f"There are {len(classes)} classes and y_pred has {width} columns. Pass labels= with one per column."
            )
        if len(present) == width:
            return codes
        places = {label: place for place, label in enumerate(classes)}
        return np.asarray(np.array([places[label] for label in present])[codes])

    def one_hot(self, labels: ArrayLike | None = None) -> NDArray[Any]:
        return np.asarray(self.columns(labels)[:, None] == np.arange(self.scores.shape[1]))

    def picked(self, columns: NDArray[Any]) -> NDArray[Any]:
        """One score from each row of the table."""
        return np.asarray(self.scores[np.arange(self.count), columns])

    def require_one_order(self, labels: ArrayLike | None) -> None:
        """Scores follow the sorted labels, and someone who has ordered the categories may expect that order."""
        if labels is None and self._order and self._order != sorted(self._order):
            raise InvalidInputError(
                f"y_true has the ordered categories {self._order}, but scores follow the sorted labels. Pass its "
                "`.codes` to use that order, or pass labels= to use the sorted one."
            )

    def _listed(self, labels: ArrayLike, present: list[Any]) -> list[Any]:
        classes = sorted(inputs.label_list("labels", labels, self.y))
        if missing := set(present).difference(classes):
            raise InvalidInputError(f"y_true holds {min(missing)!r}, which labels lacks. List every class.")
        return classes
