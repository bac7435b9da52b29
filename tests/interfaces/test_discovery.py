"""Code is taken as people write it."""

import json
import subprocess
import sys
import textwrap

import pytest

import metriccheck
from metriccheck.catalogue.naming import suggested_by
from metriccheck.selection import select
from metriccheck.targets import WorkerTarget
from metriccheck.worker.signatures import bind


def contents(path):
    with WorkerTarget(str(path)) as target:
        selection = select(target, target.contents().subjects, [])
    return {subject.name: metric.name for subject, metric in selection.jobs}, selection.skipped


def test_functions_are_found_by_name_or_behaviour_and_the_rest_is_listed(tmp_path):
    (tmp_path / "metrics.py").write_text(
        textwrap.dedent(f"""
        import numpy as np
        from math import hypot
        def calc_rmse(a, b): return np.sqrt(np.mean((a - b) ** 2))
        def how_good(forecast, actual): return 100 * np.mean(np.abs(1 - forecast / actual))
        def bias(a, b): return np.max(a - b)
        def normalise(x): return x / x.sum()
        def keep(a, b): open({str(tmp_path / "touched")!r}, "w")
        class Scores:
            @staticmethod
            def mae(y, p): return np.abs(y - p).mean()
        """)
    )
    found, skipped = contents(tmp_path / "metrics.py")
    assert found == {"calc_rmse": "rmse", "how_good": "mape", "Scores.mae": "mae"}
    assert set(skipped) == {"bias", "normalise", "keep"}
    assert not (tmp_path / "touched").exists()


def test_a_notebook_gives_its_definitions_without_running_its_other_cells(tmp_path):
    cells = [
        "%matplotlib inline\nimport numpy as np\nimport not_installed\nEPS = np.finfo(float).eps",
        f"open({str(tmp_path / 'touched')!r}, 'w')\nscale = np.load('data.npy')",
        "def mape(y, p):\n    return np.mean(abs(y - p) / np.maximum(abs(y), EPS))\nmape(y, p)",
        "def mae(y, p):\n    return scale * np.mean(abs(y - p))",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]}
    (tmp_path / "n.ipynb").write_text(json.dumps(notebook))
    found, skipped = contents(tmp_path / "n.ipynb")
    assert found == {"mape": "mape"} and "it needs scale" in skipped["mae"]
    assert not (tmp_path / "touched").exists()


def test_a_script_that_cannot_run_here_still_gives_its_functions(tmp_path):
    source = "import numpy as np\ndata = np.load('absent.npy')\ndef mse(y, p): return np.mean((y - p) ** 2)\n"
    (tmp_path / "train.py").write_bytes(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    assert contents(tmp_path / "train.py")[0] == {"mse": "mse"}


def test_a_file_inside_a_package_keeps_its_relative_imports(tmp_path):
    (package := tmp_path / "pack").mkdir()
    (package / "__init__.py").write_text("POWER = 2\n")
    (package / "m.py").write_text("from . import POWER\ndef mse(y, p): return ((y - p) ** POWER).mean()\n")
    assert contents(package / "m.py") == ({"mse": "mse"}, {})


@pytest.mark.parametrize(
    ("parameters", "prediction_first"),
    [
        *((names, True) for names in ("preds, labels", "output, target", "y_hat, y", "v_, v", "input, target")),
        *((names, True) for names in ("predLabels, trueLabels", "scores, y", "sim, obs", "logits, gt")),
        *((names, False) for names in ("y, p", "a, b", "actual, forecast", "true_scores, scores", "y1, y2")),
    ],
)
def test_the_order_comes_from_the_parameters_names(parameters, prediction_first):
    template = bind(eval(f"lambda {parameters}: 0"), "f").template
    assert template.startswith("f({y_pred}") == prediction_first


@pytest.mark.slow
def test_order_can_be_overridden(cli, tmp_path):
    (tmp_path / "m.py").write_text("def mape(a, b):\n    return [abs(1 - a / b).mean()]\n")
    assert cli("check", "m.py").returncode == 1
    assert cli("check", "m.py", "--order", "prediction-first").returncode == 0


@pytest.mark.parametrize(
    ("name", "metric"),
    [("MAPE", "mape"), ("rSquared", "r2"), ("adjusted_r2", "adjusted_r2"), ("macro_f1_v2", "f1"), ("plot_auc", None)],
)
def test_names(name, metric):
    assert getattr(suggested_by(name), "name", None) == metric


@pytest.mark.slow
def test_a_function_that_returns_several_metrics_is_checked_part_by_part(cli, tmp_path):
    (tmp_path / "m.py").write_text(
        textwrap.dedent("""
        import numpy as np
        def evaluate(y, p):
            return {"MSE": np.mean((y - p) ** 2), "mae": np.sum(abs(y - p)), "rows": len(y)}
        def worst(y, p):
            return np.argmax(abs(y - p)), np.max(abs(y - p))
        def rmse(y, p):
            return np.sqrt(np.sum((y - p) ** 2) / (len(y) + 1)), "rmse"
        """)
    )
    report = json.loads(cli("check", "m.py", "--json", "-").stdout)
    assert {result["subject"]: (result["name"], result["verdict"]) for result in report["results"]} == {
        "evaluate['MSE']": ("mse", "fragile"),
        "evaluate['mae']": ("mae", "wrong"),
        "worst[1]": ("max_error", "fragile"),
        "rmse[0]": ("rmse", "wrong"),
    }
    assert set(report["skipped"]) == {"evaluate['rows']", "worst[0]"}
    finding = report["results"][1]["findings"][0]
    assert float(subprocess.check_output([sys.executable, "-c", finding["snippet"]], cwd=tmp_path)) == finding["got"]


def test_helpers_that_bear_a_metric_s_name_are_skipped_and_methods_are_found(tmp_path):
    (tmp_path / "m.py").write_text(
        textwrap.dedent("""
        import numpy as np
        def precision(tp, fp): return tp / (tp + fp)
        def auc(fpr, tpr): return np.trapezoid(tpr, fpr)
        def rmse(errors, axis=None): return np.sqrt(np.mean(errors**2, axis=axis))
        def wape(table, actual_col="y", pred_col="p"): return table[actual_col].sum()
        def mae(model, loader): return sum(abs(model(x) - y) for x, y in loader)
        def mse(obs, model): return np.mean((obs - model) ** 2)
        class Scores:
            def max_error(self, y, p): return abs(y - p).max()
        class Fitted:
            def __init__(self, scale): self.scale = scale
            def mape(self, y, p): return self.scale * abs(1 - p / y).mean()
        """)
    )
    found, skipped = contents(tmp_path / "m.py")
    assert found == {"precision": "precision", "mse": "mse", "Scores.max_error": "max_error"}
    assert set(skipped) == {"auc", "rmse", "wape", "mae", "Fitted.mape"}
    assert metriccheck.check(f"{tmp_path / 'm.py'}:Scores.max_error").failures() == []


@pytest.mark.slow
def test_a_ranking_metric_is_not_taken_for_the_label_metric_that_it_equals_on_0_and_1(tmp_path):
    (tmp_path / "m.py").write_text(
        textwrap.dedent("""
        import numpy as np
        def right(y, s): return np.mean((np.sign(s[y == 1][:, None] - s[y == 0]) + 1) / 2)
        def rounding(y, s): return right(y, s.round(1))
        def rescaled(y, s): return 2 * right(y, s) - 1
        def thresholding(y, s): return (np.mean(s[y == 1] > 0.5) + np.mean(s[y == 0] <= 0.5)) / 2
        def soft(y, s): return 2 * np.sum(y * s) / (y.sum() + s.sum())
        """)
    )
    expected = {"right": "roc_auc", "thresholding": "balanced_accuracy", "soft": "f1"}
    assert contents(tmp_path / "m.py")[0] == expected


def test_the_order_is_read_through_a_decorator_that_hides_the_signature():
    def timed(function):
        return lambda *arguments, **keywords: function(*arguments, **keywords)

    assert bind(timed(lambda y_pred, y_true: 0), "f").template.startswith("f({y_pred}")


def test_a_class_is_not_hidden_by_its_own_helpers(tmp_path):
    (tmp_path / "m.py").write_text(
        textwrap.dedent("""
        class MAE:
            def __call__(self, y, p): return abs(y - p).mean()
            @classmethod
            def from_config(cls, config): return cls()
        class Forest:
            def __init__(self, n_estimators, random_state): pass
            def fit(self, X, y): return self
            def predict(self, X): return X[:, 0]
            @staticmethod
            def gini(labels): return 0
        """)
    )
    assert contents(tmp_path / "m.py")[0] == {"MAE": "mae"}
    with WorkerTarget(str(tmp_path / "m.py"), model="forest") as target:
        assert [subject.name for subject in target.contents().subjects] == ["Forest"]
