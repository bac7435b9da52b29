"""The cases that a call cannot carry. They are left out, since a failure on them would be ours."""

from __future__ import annotations

from typing import Any, Mapping

from ..wire import Unsupported


def require_vectors(arrays: Mapping[str, Any]) -> None:
    """The predictions may also be a table with a column for each class."""
    import numpy as np

    truth, prediction = arrays["y_true"], arrays["y_pred"]
    if not all(isinstance(array, np.ndarray) for array in arrays.values()):
        raise Unsupported("its call is built from NumPy arrays")
    is_table = prediction.ndim == 2 and prediction.shape[1] > 1 and truth.dtype.kind != "f"
    if truth.ndim != 1 or not (prediction.ndim == 1 or is_table) or len(truth) != len(prediction):
        raise Unsupported("its call is built from one target and one prediction for each row")


def require_classes(arrays: Mapping[str, Any], classes: int) -> None:
    import numpy as np

    try:
        truth, prediction = np.asarray(arrays["y_true"]), np.asarray(arrays["y_pred"])
    except ValueError:
        raise Unsupported("its rows are classes, not lists") from None
    labels = np.union1d(truth, prediction) if prediction.dtype.kind != "f" else np.unique(truth)
    is_numbered = bool(np.isin(labels, range(classes)).all()) if labels.dtype.kind != "U" else False
    if not is_numbered or (classes > 2 and classes - 1 not in labels):
        raise Unsupported(f"it is called for {classes} classes")
