"""Which metrics suit a table's columns, and the input and settings under which each is asked."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import catalogue
from ..case import Array, Case, Settings
from ..catalogue.expectation import keywords
from ..catalogue.record import Metric, Task
from ..errors import UsageError
from ..kinds import Kind, kind_of
from ..tables import Table

#: Whole numbers with more distinct values than this are taken for quantities alone.
_MOST_CLASSES = 20
_USUAL = {
    "regression": "mse rmse mae mape r2",
    "labels": "accuracy balanced_accuracy precision recall f1 mcc",
    "scores": "roc_auc average_precision",
    "probabilities": "log_loss brier",
}
#: Parameters that only the user can know, and how to give them.
_NO_DEFAULT = {
    "y_train": "the training series. Pass --train FILE",
    "n_features": "the number of features. Pass --option n_features=K",
    "beta": "a β. Pass --option beta=2, for instance",
}


@dataclass(frozen=True)
class Question:
    metric: Metric
    task: Task
    case: Case
    settings: Settings
    #: What the user is told of the settings.
    shown: Settings


class Questions:
    def __init__(self, table: Table, options: Settings) -> None:
        self.table, self.options = table, options
        self._whole = table.integers()

    @cached_property
    def _labelled(self) -> Case:
        return self.table.case.but(**self._whole)

    @cached_property
    def true_classes(self) -> list[Any]:
        return list(np.unique(self._labelled.y_true).tolist())

    @cached_property
    def classes(self) -> list[Any]:
        return sorted({*self.true_classes, *np.unique(self._labelled.y_pred).tolist()})

    def kinds(self) -> list[Kind]:
        """Whole numbers may be classes or quantities, and then both are shown."""
        y, p = self.table.case.y_true, self.table.case.y_pred
        if p.dtype.kind == "U":
            return ["labels"]
        if y.dtype.kind == "U" or p.ndim > y.ndim:
            return ["scores"]
        if len(self._whole) == 2:
            if set(self.classes) <= {0, 1} or self.classes == [-1, 1]:
                return ["labels"]
            return ["labels", "regression"] if len(self.classes) <= _MOST_CLASSES and y.ndim == 1 else ["regression"]
        if "y_true" in self._whole and y.ndim == 1:
            usual_pair = self.true_classes in ([0, 1], [-1, 1])
            if usual_pair or (self._probabilities and (len(self.true_classes) == 2 or self.true_classes in ([0], [1]))):
                return ["scores"]
        return ["regression"]

    @property
    def _probabilities(self) -> bool:
        p = self.table.case.y_pred
        return p.dtype.kind != "U" and bool(p.min() >= 0 and p.max() <= 1)

    def usual_metrics(self, kind: Kind | None) -> list[Metric]:
        groups: list[str] = [kind] if kind else list(self.kinds())
        groups += ["probabilities"] if "scores" in groups and self._probabilities else []
        return [catalogue.find(name) for group in groups for name in _USUAL[group].split()]

    def ask(self, metric: Metric) -> Question:
        """Raises UsageError if these columns, or the options given, do not suit the metric."""
        case, kind, taken = self.table.case, kind_of(metric), keywords(metric)
        if case.sample_weight is not None and "sample_weight" not in taken:
            raise UsageError("It has no weighted form. Leave out --weight.")
        if kind == "labels" and (case.y_true.dtype.kind == "U") != (case.y_pred.dtype.kind == "U"):
            raise UsageError("One column holds text and the other numbers. Write the labels alike in both.")
        given = {name: value for name, value in self.options.items() if name in taken}
        if missing := [name for name in _NO_DEFAULT if name in taken and name not in given]:
            raise UsageError(f"It needs {_NO_DEFAULT[missing[0]]}.")
        shown: dict[str, Any] = {}
        if kind == "regression":
            name = "one output" if case.y_true.ndim == 1 else "several outputs"
        elif kind == "labels":
            case = self._labelled
            name = "multilabel" if case.y_true.ndim == 2 else "multiclass" if len(self.classes) > 2 else "binary"
            if name == "binary" and "pos_label" in taken and given.get("average", "binary") == "binary":
                given["pos_label"] = self._positive(self.classes, 1 if 1 in self.classes else self.classes[-1])
        else:
            case = self._labelled.but(y_pred=case.y_pred)
            name = "binary" if case.y_pred.ndim == 1 else "multiclass" if case.y_true.ndim == 1 else "multilabel"
            if name == "binary" and len(self.true_classes) <= 2:
                shown["pos_label"] = self._positive(self.true_classes, self.true_classes[-1])
                case = case.but(y_true=_indicator(case.y_true, shown["pos_label"]))
                given.pop("pos_label", None)
            elif name == "multiclass":
                shown["columns"] = "one per class, in sorted order"
        task = next((task for task in metric.tasks if task.domain.name == name), metric.tasks[0])
        settings = {**metric.defaults, **task.defaults, **given}
        for key, value in settings.items():
            idle = key == "pos_label" and key not in given
            if key in taken and not idle and not isinstance(value, np.ndarray) and value != "binary":
                shown[key] = value
        return Question(metric, task, case, settings, shown)

    def _positive(self, classes: list[Any], usual: Any) -> Any:
        if "pos_label" not in self.options:
            return 1 if classes in ([0], [-1]) else usual
        wanted = self.options["pos_label"]
        for label in classes:
            if label == wanted or str(label) == str(wanted):
                return label
        raise UsageError(f"No row has the label {wanted!r}. Set pos_label to one of {classes}.")


def _indicator(labels: Array, positive: Any) -> Array:
    return np.asarray(labels == positive).astype(np.int64)


def option_names(metric: Metric) -> set[str]:
    names = set(keywords(metric)) - {"sample_weight"}
    return names | ({"pos_label"} if kind_of(metric) == "scores" else set())
