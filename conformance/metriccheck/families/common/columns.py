"""What the families of plain columns share, and what a user's columns seem to hold."""

from enum import Enum, auto
from functools import lru_cache

import numpy as np

from ...core.advice import Switch
from ...core.case import Case, Reduction
from ...core.encoding import Array
from ...core.family import Family
from ...core.scenarios import Domain, Layout
from ...core.schema import Field, Schema
from .changes import mapped
from .declarations import DECLARATIONS
from .form_mistakes import FORMS
from .mistakes import GENERAL
from .twists import TWISTS

#: Whole numbers with more distinct values than this are taken for quantities alone.
_MOST_CLASSES = 20
#: A look at this many rows rules out nearly every column of fractions.
_FIRST_LOOK = 100


class Content(Enum):
    QUANTITIES = auto()
    LABELS = auto()
    SCORES = auto()


def _as_columns(case: Case) -> Case | None:
    if case.truth.ndim > 1 or case.prediction.ndim > 1:
        return None
    return mapped(case, lambda values: values[:, None])


def _averaged_afterwards(case: Case) -> Case | None:
    """Whether a row's weight is already in its value cannot be known."""
    return case.but(reduction=Reduction.MEAN_OF_ROWS) if case.sample_weight is None else None


AS_COLUMNS = Layout("columns", _as_columns)
PER_ROW = Layout("one value per row", _averaged_afterwards, reads_lists=True)
#: The metrics that are a mean of one term for each row.
_ROW_MEANS = "mse mae mape smape msle pinball poisson_deviance gamma_deviance tweedie_deviance log_loss brier hinge"
_SHARES = "mape smape wape rmspe accuracy balanced_accuracy hamming precision recall f1 fbeta jaccard top_k_accuracy"
_SWITCHES = (
    Switch("squared", True, False, ("mse", "msle"), lambda value, d: value.sqrt(), "the root"),
    Switch("squared", False, True, ("rmse", "rmsle"), lambda value, d: value**2, "the square"),
    Switch("root", False, True, ("mse", "msle"), lambda value, d: value.sqrt(), "the root"),
    Switch("root", True, False, ("rmse", "rmsle"), lambda value, d: value**2, "the square"),
    Switch("reduction", "mean", "sum", _ROW_MEANS.split(), lambda value, d: value * d.n, "the sum over the rows"),
    Switch("as_percent", False, True, _SHARES.split(), lambda value, d: value * 100, "100 times the value"),
    Switch("as_percent", True, False, _SHARES.split(), lambda value, d: value / 100, "a fraction"),
)


class ColumnFamily(Family):
    """Its input is a column of targets and a column of predictions, or tables of them."""

    schema = Schema(Field("y_true"), Field("y_pred"))
    mistakes = (*GENERAL, *FORMS)
    switches, twists, declarations = _SWITCHES, TWISTS, DECLARATIONS
    parameters = frozendict(
        {
            "squared": "squared",
            "root": "root square_root rooted",
            "reduction": "reduction",
            "as_percent": "as_percent percent percentage as_percentage in_percent pct",
        }
    )
    content: Content

    def suits(self, data: Case) -> bool:
        return self.content in contents_of(data)

    def posed(self, data: Case, domain: Domain) -> Case | None:
        plain = domain.cases(domain.plain, seed=0)[0]
        truth, prediction = _like(data.truth, plain.truth), _like(data.prediction, plain.prediction)
        if truth is None or prediction is None:
            return None
        return data.but(truth=truth, prediction=prediction)


def _like(values: Array, model: Array) -> Array | None:
    if values.ndim != model.ndim:
        return None
    if values.dtype.kind in "OU":
        return None if model.dtype.kind == "f" else values.astype(str)
    converted = values.astype(model.dtype)
    return converted if model.dtype.kind == "f" or (converted == values).all() else None


def whole_columns(case: Case) -> dict[str, Array]:
    """Those of the truth and the prediction that hold whole numbers only, as integers."""
    found = {}
    for name, values in (("truth", case.truth), ("prediction", case.prediction)):
        if values.dtype.kind in "iu":
            found[name] = values
        elif values.dtype.kind == "f" and _whole(values[:_FIRST_LOOK]) and _whole(values):
            found[name] = values.astype(np.int64)
    return found


def _whole(values: Array) -> bool:
    return bool((np.trunc(values) == values).all() and float(np.abs(values).max()) < 2**63)


def are_probabilities(values: Array) -> bool:
    return values.dtype.kind != "U" and bool(values.min() >= 0 and values.max() <= 1)


@lru_cache(maxsize=1)
def contents_of(case: Case) -> set[Content]:
    """Whole numbers may be classes or quantities, and then it is both."""
    y, p, whole = case.truth, case.prediction, whole_columns(case)
    if p.dtype.kind == "U":
        return {Content.LABELS}
    if y.dtype.kind == "U" or p.ndim > y.ndim:
        return {Content.SCORES}
    if len(whole) == 2:
        classes = np.union1d(*(np.unique(column) for column in whole.values())).tolist()
        if set(classes) <= {0, 1} or classes == [-1, 1]:
            return {Content.LABELS}
        if len(classes) <= _MOST_CLASSES and y.ndim == 1:
            return {Content.LABELS, Content.QUANTITIES}
    elif "truth" in whole and y.ndim == 1:
        classes = np.unique(whole["truth"]).tolist()
        if classes in ([0, 1], [-1, 1]) or (are_probabilities(p) and (len(classes) == 2 or classes in ([0], [1]))):
            return {Content.SCORES}
    return {Content.QUANTITIES}
