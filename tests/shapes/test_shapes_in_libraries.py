"""Shapes that need PyTorch, Keras, Polars, xarray or dask: `tox -e shapes`.

METRICCHECK_LIBRARY_PYTHON names the Python that has them, if this one does not.
"""

import os
from pathlib import Path

import pytest

from shapes.twins import failures, mended, report_on

pytestmark = pytest.mark.libraries

PYTHON = os.environ.get("METRICCHECK_LIBRARY_PYTHON")
FAULTY = {
    "engine": {"validate[1]", "score_readmission['auc']", "stay_rmse", "Trainer.evaluate['macro_f1']", "run_test"},
    "tabular": {"cost_mape", "rmse_per_ward", "summarise['rmse']", "r2", "brier", "recall_from_table"},
    "grids": {"rmse", "mape", "validate['mae']"},
}


@pytest.mark.parametrize("file", FAULTY)
def test_faults_fail_and_their_twins_pass(tmp_path, monkeypatch, file):
    monkeypatch.setenv("KERAS_BACKEND", "torch")
    text = (Path(__file__).parent / "clinic" / f"{file}.py").read_text()
    assert failures(report_on(tmp_path, text, python=PYTHON)).keys() == FAULTY[file]
    report = report_on(tmp_path, mended(text), python=PYTHON)
    assert not failures(report) and FAULTY[file] <= {result.subject for result in report.results}
