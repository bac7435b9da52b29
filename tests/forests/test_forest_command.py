import json
import subprocess
import sys

import pytest

from metriccheck.engine import list_jobs
from metriccheck.errors import UsageError
from metriccheck.targets import InProcessTarget, WorkerTarget

SOURCE = """
import time
import numpy as np

class Constant:
    def __init__(self, n_estimators, random_state): pass
    def fit(self, X, y): pass
    def predict(self, X): return np.zeros(len(X))

class Endless(Constant):
    def fit(self, X, y): time.sleep(60)

class Node:
    pass

def model(**options):
    return Constant(**options)

def gini(labels):
    return 0

def train(n_estimators, random_state):
    raise FileNotFoundError("data.csv")
"""


@pytest.mark.slow
def test_a_file_is_searched_for_models_and_a_hang_is_an_error(cli, tmp_path):
    (tmp_path / "woods.py").write_text(SOURCE)
    done = cli("check", "woods.py", "--model", "forest", "--timeout", 3, "--json", "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    results = {result["subject"]: result for result in report["results"]}
    assert done.returncode == 1
    assert {name: r["verdict"] for name, r in results.items()} == {
        "Constant": "wrong",
        "Endless": "error",
        "model": "wrong",
    }
    assert set(report["skipped"]) == {"Node", "gini", "train"}
    assert "predicted [0.0, 0.0]; expected [0, 1]" in done.stdout
    snippet = results["model"]["findings"][0]["snippet"]
    assert subprocess.check_output([sys.executable, "-c", snippet], cwd=tmp_path, text=True) == "[0. 0.]\n"


def test_names_choose_between_metrics_and_models():
    with WorkerTarget("sklearn") as target:

        def subjects(*names):
            return [job.subject.name for job in list_jobs(target, names).jobs]

        assert subjects("r2") == ["r2_score"]
        assert subjects("r2", "random_patches") == ["r2_score", "BaggingClassifier", "BaggingRegressor"]
        assert subjects("forest") == [
            f"{name}{kind}" for kind in ("Classifier", "Regressor") for name in ("RandomForest", "ExtraTrees")
        ]
        assert subjects()[-6:] == ["BaggingClassifier", "BaggingRegressor", *subjects("forest")]
        assert list_jobs(target, ["forest"]).jobs[0].subject.signature["n_estimators"] == "100"


def test_what_is_no_model_gets_a_next_step():
    with pytest.raises(UsageError, match="wrap it in a factory"):
        list_jobs(InProcessTarget(lambda trees: None, model="forest"), ["forest"])
    with pytest.raises(UsageError, match="Give --model"):
        list_jobs(InProcessTarget(lambda y, p: 0), ["forest"])
