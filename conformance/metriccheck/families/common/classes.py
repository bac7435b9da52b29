"""What the two families of classification share."""

import re

import numpy as np

from ...core.case import Case, Settings
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.metric import Choice, Convention

_MANY_CLASSES = re.compile("multi_?class|macro|micro|categorical", re.IGNORECASE)

POSITIVE_LABEL = Convention("pos_label", [Choice({"pos_label": 0}, "the positive label is 0")])


def class_count(case: Case) -> Settings:
    """For implementations that must be told."""
    if case.prediction.size > len(case.prediction):
        return {"num_classes": case.prediction.shape[1]}
    labels = [a for a in (case.truth, case.prediction) if a.dtype.kind in "iub" and a.size]
    return {"num_classes": max([2, *(int(a.max()) + 1 for a in labels)])}


def with_an_absent_class(case: Case) -> Settings:
    """One more class is declared than occurs."""
    return {"num_classes": class_count(case)["num_classes"] + 1}


def with_classes_renamed(case: Case, names: Array) -> Case:
    """Class k becomes names[k]."""
    predicted = case.prediction
    return case.but(
        truth=names[case.truth], prediction=names[predicted] if predicted.ndim == 1 else predicted[:, np.argsort(names)]
    )


def claims_many_classes(main: Behaviour, here: Behaviour) -> bool:
    """By its name, by its parameters, or by treating every class alike. Otherwise it is a function for two."""

    def rotated(case: Case) -> Case:
        return with_classes_renamed(case, np.roll(np.arange(case.truth.max() + 1), 1))

    is_said = _MANY_CLASSES.search(main.name) or {"average", "num_classes", "labels"}.intersection(main.options)
    return bool(is_said) or here.is_unmoved_by(rotated)
