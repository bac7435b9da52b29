"""Functions of a confusion matrix, or of counts such as `(tp, fp, fn)`."""

from __future__ import annotations

from typing import Iterator

from ..reading.syntax import words_of
from .calls import PAIR, PREDICTION, TRUTH, Call, Callee, Example, Translation, is_required
from .words import COUNTS, MATRIX

_MATRIX = """\
import numpy as np

def confusion(rows, columns):
    found = np.union1d(np.union1d(rows, columns), [0, 1])
    if columns.ndim > 1 or found.tolist() != list(range(len(found))) or len(found) > 100:
        raise ValueError("a confusion matrix has its classes numbered from 0")
    cells = rows.astype(np.int64) * len(found) + columns.astype(np.int64)
    return np.bincount(cells, minlength=len(found) ** 2).reshape(len(found), -1)
"""
_COUNTS = """
def with_counts(parameters, y_true, y_pred, **others):
    (tn, fp), (fn, tp) = confusion(y_true, y_pred).tolist()
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    return {**{parameter: counts[cell] for cell, parameter in parameters.items()}, **others}
"""


def of_counts(callee: Callee) -> Iterator[Call]:
    cells = {cell: name for cell, pattern in COUNTS.items() if (name := callee.called(pattern))}
    if len(cells) > 1:
        translation = Translation(f"with_counts({cells}, {PAIR}{{keywords}})", list(cells.values()), [])
        yield Call(
            {},
            _MATRIX + _COUNTS,
            translation=translation,
            examples=[Example.LABELS],
            guessed=False,
            classes=2,
            passes_rows=False,
        )


def of_matrix(callee: Callee) -> Iterator[Call]:
    """Its rows are the true classes, as in scikit-learn, unless the user says otherwise."""
    required = [parameter.name for parameter in callee.parameters if is_required(parameter)]
    is_named_so = len(required) == 1 and {"confusion", "cm"}.intersection(words_of(callee.name))
    if name := required[0] if is_named_so else callee.called(MATRIX):
        rows_first = f"{PREDICTION}, {TRUTH}" if callee.order == "prediction-first" else PAIR
        values = {name: f"confusion({rows_first})"}
        yield Call(values, _MATRIX, examples=[Example.LABELS], may_be_transposed=not callee.order, passes_rows=False)
