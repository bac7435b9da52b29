"""`(estimator, X, y)`, as scikit-learn's scorers have it. X holds the predictions, and the model hands them back."""

from __future__ import annotations

from typing import Any, Iterator

from ..reading.syntax import words_of
from ..signatures import parameters_of
from .callees import is_scorer
from .calls import CLASSES, PREDICTION, TRUTH, Call, Callee, Example
from .loops import STAND_IN_MODEL
from .outputs import outputs_for
from .words import FEATURES, MODEL, TARGETS

_ESTIMATORS = """\
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

class StandInRegressor(RegressorMixin, BaseEstimator):
    def predict(self, X):
        return X if X.dtype.kind == "f" else X.astype(float)

class StandInClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, y):
        self.y, self.classes_ = y, np.arange(max(2, int(y.max()) + 1))
        if y.dtype.kind not in "iu" or y.min() < 0 or y.max() > 100:
            raise ValueError("a model's classes are numbered from 0")

    def predict(self, X):
        return X if X.dtype.kind in "iu" else self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X):
        return np.stack([1 - X, X], axis=1).astype(float) if X.ndim == 1 else X

    def decision_function(self, X):
        return X
"""
#: Their `predict` gives labels. A network's gives scores.
_OF_SCIKIT_LEARN = "estimator|est|clf|classifier|pipeline|pipe"


def estimator_and_data(callee: Callee) -> Iterator[Call]:
    model, features, targets = callee.called(MODEL), callee.called(FEATURES), callee.called(TARGETS)
    if not (model and features and targets):
        return
    scores = "scorer" in words_of(callee.name) or is_scorer(callee.functions[0])
    if scores or callee.called(_OF_SCIKIT_LEARN) or callee.mentions("predict_proba|decision_function"):
        data = {features: PREDICTION, targets: TRUTH}
        if is_scorer(scorer := callee.functions[0]) and not _takes_weights(scorer) and callee.called("sample_weight"):
            data["sample_weight"] = "None"
        models = {"StandInRegressor()": [Example.QUANTITIES], f"StandInClassifier({TRUTH})": list(CLASSES)}
        for stand_in, examples in models.items():
            yield Call({model: stand_in, **data}, _ESTIMATORS, examples=examples, is_scorer=scores)
        return
    for convert in ("{}", "torch.tensor({})") if callee.uses("torch") else ("{}",):
        imports = "" if convert == "{}" else "import torch\n"
        for output in outputs_for(callee):
            data = {features: convert.replace("{}", output.source), targets: convert.replace("{}", TRUTH)}
            yield Call(
                {model: "StandInModel()", **data}, imports + output.helpers + STAND_IN_MODEL, examples=output.examples
            )


def _takes_weights(scorer: Any) -> bool:
    """Every scorer accepts them, and passes them on to a function that may not."""
    return "sample_weight" in [parameter.name for parameter in parameters_of(scorer._score_func)]
