"""What the two families of classification share."""

from __future__ import annotations

from ...core.case import Case, Settings
from ...core.family import Behaviour
from ...core.metric import Choice, Convention

POSITIVE_LABEL = Convention("pos_label", [Choice({"pos_label": 0}, "the positive label is 0")])


def class_count(case: Case) -> Settings:
    """For implementations that must be told."""
    if case.prediction.size > len(case.prediction):
        return {"num_classes": case.prediction.shape[1]}
    labels = [a for a in (case.truth, case.prediction) if a.dtype.kind in "iub" and a.size]
    return {"num_classes": max([2, *(int(a.max()) + 1 for a in labels)])}


def treats_classes_alike(main: Behaviour, here: Behaviour) -> bool:
    """A function for two classes only gives itself away when the classes are renamed."""

    def reversed_classes(case: Case) -> Case:
        last, predicted = case.truth.max(), case.prediction
        return case.but(
            truth=last - case.truth, prediction=last - predicted if predicted.ndim == 1 else predicted[:, ::-1]
        )

    return here.is_unmoved_by(reversed_classes)
