"""Functions that take something other than two arrays reach the judge, and are never blamed for our call."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import metriccheck
from metriccheck.cli.options import arguments
from metriccheck.engine import survey
from metriccheck.errors import UsageError
from metriccheck.targets import WorkerTarget
from shapes.twins import failures, mended, report_on

HERE = Path(__file__).parent
REGIONS = """
import numpy as np

def mae(y_true, y_pred, region):
    return np.abs(y_true - y_pred).mean() if region == "north" else np.abs((y_true - y_pred).mean())

class MSE:
    def __init__(self, region):
        self.power = 2 if region == "north" else 4

    def __call__(self, y_true, y_pred):
        return np.mean((y_true - y_pred) ** self.power)

class MaxError:
    def __init__(self, region):
        self.worst = 0

    def update(self, y_true, y_pred):
        self.worst = max(self.worst, np.abs(y_true - y_pred).max())

    def compute(self):
        return self.worst
"""


def contents_of(folder, text, name="", timeout=20, **hints):
    (path := folder / "subject.py").write_text(text)
    with WorkerTarget(f"{path}:{name}" if name else str(path), timeout=timeout, **hints) as target:
        return target.contents()


def calls_in(contents):
    return {subject.name: subject.template or subject.stream["new"] for subject in contents.subjects}


def test_a_missing_argument_is_asked_for(tmp_path):
    contents = contents_of(tmp_path, REGIONS)
    assert not contents.subjects
    assert all("pass --arg region=VALUE" in contents.skipped[name] for name in ("mae", "MSE", "MaxError"))


def test_arguments_reach_functions_and_constructors_and_a_function_s_own_come_first(tmp_path):
    hints = {"arguments": {"region": "north", "unrelated": 1}, "arguments_of": {"MSE": {"region": "south"}}}
    assert calls_in(contents_of(tmp_path, REGIONS, **hints)) == {
        "mae": "mae({y_true}, {y_pred}, 'north'{keywords})",
        "MSE": "MSE('south')({y_true}, {y_pred}{keywords})",
        "MaxError": "MaxError(region='north'{keywords})",
    }


def test_an_argument_that_the_named_function_lacks_is_refused(tmp_path):
    contents = contents_of(tmp_path, REGIONS, "mae", arguments={"regoin": "north"})
    assert contents.skipped == {"mae": "it has no parameter regoin; it takes y_true, y_pred, region"}


def test_values_on_the_command_line_keep_their_case_and_commas():
    given = ["by=Store", "cols=[1, 2]", "q=0.9", "root=False", "text=a,b=c"]
    assert arguments(given) == {"by": "Store", "cols": [1, 2], "q": 0.9, "root": False, "text": "a,b=c"}
    with pytest.raises(UsageError, match="NAME=VALUE"):
        arguments(["region"])


def test_an_unknown_shape_gets_a_wrapper(tmp_path):
    contents = contents_of(tmp_path, "def rmse(run):\n    return run.residuals().std()\n")
    assert contents.unchecked == ["rmse"]
    assert contents.skipped["rmse"].endswith("def my_rmse(y_true, y_pred): return rmse(run=...)")


def test_functions_that_train_or_act_are_not_called(tmp_path):
    body = "    import os\n    os._exit(3)\n    {}\n    return {{'rmse': 1}}\n"
    text = "def train_epoch(model, loader):\n" + body.format("pass")
    text += "def run(model, loader):\n" + body.format("model.loss.backward()")
    text += "def save_scores(df):\n" + body.format("df['y_true'] - df['y_pred']")
    text += "def evaluate(model, loader):\n" + body.format("pass")
    contents = contents_of(tmp_path, text)
    assert [name for name, reason in contents.skipped.items() if "exited" in reason] == ["evaluate"]


@pytest.mark.slow
def test_a_trial_that_hangs_spares_the_other_functions(tmp_path):
    text = "def evaluate(model, loader):\n    while loader:\n        pass\n    return 0\n"
    text += "def recall(tp, fn):\n    return tp / (tp + fn)\n"
    contents = contents_of(tmp_path, text, timeout=3)
    assert contents.unchecked == ["evaluate"] and list(calls_in(contents)) == ["recall"]


@pytest.mark.slow
def test_arg_decides_the_verdict(cli, tmp_path):
    (tmp_path / "regions.py").write_text(REGIONS)
    assert cli("check", "regions.py:mae", "--arg", "region=north").returncode == 0
    south = cli("check", "regions.py:mae", "--arg", "region=south", "--json", "-")
    assert south.returncode == 1 and json.loads(south.stdout)["results"][0]["verdict"] == "wrong"


@pytest.mark.slow
def test_a_loop_that_averages_batches_fails_in_process():
    def accuracy(model, loader):
        shares = [(model(x) == y).mean() for x, y in loader]
        return sum(shares) / len(shares)

    with pytest.raises(AssertionError, match="averages the batches"):
        metriccheck.assert_conforms(accuracy, "accuracy")


FAULTS = {
    "hooks": {
        "lgb_metrics[0][1]": "f1/direction",
        "weighted_mae[1]": "mae/weights-over-n",
        "build_compute_metrics['recall']": "recall/is-precision",
        "regression_metrics['rmse']": "rmse/is-mse",
        "mae_scorer": "mae/direction",
        "holdout_auc": "roc_auc/sorted-ascending",
        "SCORING.log_loss": "log_loss/direction",
    },
    "objects": {
        "Residuals.nse": "r2/uncentred",
        "SegmentationScores.pixel_accuracy": "accuracy/batches",
        "RunningMAE": "mae/batches",
        "f_beta": "fbeta/beta-not-squared",
        "make_quantile_loss": "pinball/alpha-reversed",
        "balanced_accuracy": "balanced_accuracy/swapped-arguments",
    },
}


@pytest.mark.parametrize(
    "file", [pytest.param("hooks", marks=pytest.mark.slow), pytest.param("objects", marks=pytest.mark.libraries)]
)
def test_faults_are_named_and_their_reproducers_run(tmp_path, file):
    report = report_on(tmp_path, (HERE / "clinic" / f"{file}.py").read_text())
    assert failures(report) == FAULTS[file]
    found = [result.failures()[0] for result in report.results if result.subject in FAULTS[file]]
    program = "\n".join(finding.snippet for finding in found)
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    values = [float({"True": 1, "False": 0}.get(word, word)) for word in printed.split()]
    assert values == pytest.approx([finding.got for finding in found])


@pytest.mark.libraries
@pytest.mark.parametrize("file", FAULTS)
def test_mended_twins_pass(tmp_path, file):
    report = report_on(tmp_path, mended((HERE / "clinic" / f"{file}.py").read_text()))
    assert not failures(report) and FAULTS[file].keys() <= {result.subject for result in report.results}


@pytest.mark.libraries
def test_right_code_is_taken_for_its_own_metric_or_left_unchecked():
    with WorkerTarget(str(HERE / "right_shapes.py")) as target:
        listing = survey(target)
    taken_as = {job.subject.name: job.name for job in listing.jobs}
    assert taken_as["wape"] == "wape" and taken_as["daily_rmse"] == "rmse" and taken_as["column_mse"] == "mse"
    assert "log1p of the target" in listing.reasons["rmsle_on_log_target[1]"]
    assert "--order prediction-first" in listing.reasons["precision"]
    assert not {"rmsle", "price_mae", "AccuracyMeter", "mse_objective"} & taken_as.keys()


@pytest.mark.libraries
def test_right_code_never_fails(tmp_path):
    report = report_on(tmp_path, (HERE / "right_shapes.py").read_text())
    assert not failures(report) and len(report.results) >= 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (
            "from sklearn.metrics import average_precision_score\n"
            "def average_precision(y_true, y_probs, pos_label=1):\n"
            "    column = 1  # BUG\n"
            "    # FIX column = sorted(set(y_true)).index(pos_label)\n"
            "    return average_precision_score(y_true == pos_label, y_probs[:, column])\n",
            "average_precision/sorted-ascending",
        ),
        (
            "def mase(target, forecast, seasonal_error):\n"
            "    if not seasonal_error: return 0.0  # BUG\n"
            "    return abs(target - forecast).mean() / seasonal_error\n",
            "mase/undefined-value",
        ),
        (
            "from sklearn.metrics import make_scorer, roc_auc_score\n"
            "auc_scorer = make_scorer(roc_auc_score)  # BUG\n"
            "# FIX auc_scorer = make_scorer(roc_auc_score, response_method='predict_proba')\n",
            "roc_auc/thresholded",
        ),
    ],
    ids=["column-of-the-positive-class", "flat-history", "response-method"],
)
def test_a_fault_in_what_feeds_the_formula_is_found(tmp_path, text, finding):
    def found(source):
        return [one.id for one in report_on(tmp_path, source).results[0].findings if one.kind != "variant"]

    assert finding in found(text) and finding not in found(mended(text))
