"""SciPy's correlation coefficients."""

from __future__ import annotations

import scipy

from ..binding import Binding
from .tables import ONE, Table, row

FUNCTIONS: Table = (
    ("pearson", "pearsonr", ONE, {}),
    ("spearman", "spearmanr", ONE, {}),
    ("kendall", "kendalltau", ONE, {"variant": "variant"}),
)
#: Each returns the coefficient, and then its p-value.
CALL = "({y_true}, {y_pred}{keywords})[0]"


def versions() -> dict[str, str]:
    return {"scipy": scipy.__version__}


def bindings() -> list[Binding]:
    return [
        row(metric, name, tasks, f"from scipy.stats import {name}", options, template=name + CALL)
        for metric, name, tasks, options in FUNCTIONS
    ]
