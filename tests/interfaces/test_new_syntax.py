"""Code that uses what recent Pythons added: deferred annotations, lazy imports and type parameters."""

import json

import pytest

SOURCE = """\
from dataclasses import dataclass
from typing import TYPE_CHECKING

import metriccheck
lazy import numpy as np
lazy from absent_package import helper

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

type Score = float


def mae[T](y_true: ArrayLike, y_pred: ArrayLike) -> Score:
    return np.mean(np.abs(y_true - y_pred))


def rmse(y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None = None) -> Score:
    return np.average((y_true - y_pred) ** 2, weights=sample_weight)


def max_error(y_true, y_pred):
    return helper(y_true, y_pred)


@dataclass
class Report:
    y_true: ArrayLike
    y_pred: ArrayLike

    def mse(self) -> Score:
        return np.mean((self.y_true - self.y_pred) ** 2)


@metriccheck.metric
def cubic(y_true: ArrayLike, y_pred: ArrayLike) -> Score:
    return np.mean(np.abs(y_true - y_pred) ** 3)
"""


@pytest.mark.slow
def test_it_gets_the_verdicts_of_plain_code(cli, tmp_path):
    (tmp_path / "m.py").write_text(SOURCE)
    report = json.loads(cli("check", "m.py", "--json", "-").stdout)
    assert {result["subject"]: result["verdict"] for result in report["results"]} == {
        "mae": "fragile",
        "rmse": "wrong",
        "max_error": "error",
        "Report.mse": "fragile",
        "cubic": "fragile",
    }
