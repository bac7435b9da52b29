"""conformance/suite on other people's code. Each of its tests must be able to fail."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from folders import write

pytestmark = pytest.mark.slow
SUITE = Path(__file__).parents[2] / "conformance" / "suite"
METRICS = """
    import numpy as np

    def r2(y_true, y_pred):
        return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - np.mean(y_true)) ** 2)

    def mape(y_true, y_pred):
        return np.mean(np.abs((y_true - y_pred) / y_true))

    def mape_v2(y_true, y_pred):
        return np.mean(np.abs(y_true - y_pred) / (np.abs(y_true) + np.sqrt(np.abs(y_pred))))

    def r2_v2(y_true, y_pred):
        return 1 - np.sum((y_true - y_pred) ** 2) / np.sum(np.abs(y_true - np.mean(y_true)))

    def other(y_true, y_pred):
        return np.mean(np.sin(y_true - y_pred))
"""
FORESTS = """
    from sklearn.ensemble import BaggingClassifier

    def honest(n_estimators, random_state):
        return BaggingClassifier(n_estimators=n_estimators, max_features=5, random_state=random_state)

    def clones(n_estimators, random_state):
        return BaggingClassifier(n_estimators=n_estimators, bootstrap=False, random_state=random_state)
"""


def run_suite(folder, *arguments):
    """The process, and what became of each test."""
    command = [sys.executable, "-m", "pytest", SUITE, "-p", "no:cacheprovider", "--junitxml", "out.xml", *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    cases = ElementTree.parse(folder / "out.xml").iter("testcase") if (folder / "out.xml").exists() else ()
    return run, {case.get("name"): next((part.tag for part in case), "passed") for case in cases}


def test_right_metrics_pass_and_wrong_ones_fail_by_name(tmp_path):
    write(tmp_path, {"my_metrics.py": METRICS})
    run, outcomes = run_suite(tmp_path, "--target", "my_metrics.py")
    failed = {name for name, outcome in outcomes.items() if outcome == "failure"}
    assert run.returncode == 1 and all("_v2" in name for name in failed)
    assert failed >= {
        "test_r2_is_scale_invariant[r2_v2-r2]",
        "test_mape_is_scale_invariant[mape_v2-mape]",
        "test_mape_blows_up_near_zero[mape_v2-mape]",
        "test_the_auto_mpg_fixture_holds[r2_v2-r2-auto-mpg]",
        "test_law[r2_v2-r2-exact-value]",
        "test_it_has_no_new_finding[mape_v2-mape]",
    }
    for name in ("test_r2_is_scale_invariant[r2]", "test_mape_has_no_ceiling[mape]", "test_law[r2-row-order]"):
        assert outcomes[name] == "passed"
    assert "not tested: other" in run.stdout


def test_a_forest_of_one_tree_repeated_does_not_beat_it(tmp_path):
    write(tmp_path, {"forests.py": FORESTS})
    _, outcomes = run_suite(tmp_path, "--target", "forests.py", "--model", "forest", "-k", "ensemble")
    assert outcomes == {
        f"test_the_ensemble_beats_{rival}[{name}-forest]": outcome
        for rival in ("its_mean_tree", "a_single_tree")
        for name, outcome in (("honest", "passed"), ("clones", "failure"))
    }


def test_a_target_with_nothing_to_test_is_an_error(tmp_path):
    write(tmp_path, {"empty.py": "x = 1\n"})
    run, _ = run_suite(tmp_path, "--target", "empty.py")
    assert run.returncode == pytest.ExitCode.USAGE_ERROR and "Found no metric" in run.stderr
