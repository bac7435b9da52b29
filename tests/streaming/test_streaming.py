import collections
import dataclasses
import functools
from pathlib import Path

import numpy as np
import pytest

import metriccheck
from metriccheck import catalogue
from metriccheck.core.case import Case
from metriccheck.judge import streaming
from metriccheck.judge.calibration import calibrated
from metriccheck.judge.runner import Runner
from metriccheck.targets import InProcessTarget, WorkerTarget
from metriccheck.worker.discovery import bind_object
from metriccheck.worker.loading import Loaded
from metriccheck.worker.session import Session
from streaming import streamed

RIGHT = {
    "RunningMSE": "mse",
    "MergesIntoNewObject": "mse",
    "NeedsResetFirst": "mse",
    "KerasStyleMAPE": "mape",
    "IgniteStyleMAPE": "mape",
    "RiverStyleMAE": "mae",
    "RowByRowAccuracy": "accuracy",
}
FAULTY = {
    "MeanOfBatchMeans": ("mse/batches", "wrong", "batching"),
    "MeanOfRoots": ("rmse/batches", "wrong", "batching"),
    "LastBatchOnly": ("mse/batches", "wrong", "batching"),
    "SqueezesOneRowAway": ("mse/batches-fails", "wrong", "batching"),
    "CentresEachBatch": ("r2/batches", "wrong", "batching"),
    "CancelsBetweenBatches": ("r2/offset-batches", "unstable", "batching"),
    "GuessesLogitsPerBatch": ("accuracy/logit-batches", "wrong", "batching"),
    "Float32Total": ("mse/long-stream", "limit", "size"),
    "ResetKeepsCount": ("mse/reset", "wrong", "state"),
    "ComputeDividesInPlace": ("mse/compute-twice", "wrong", "state"),
    "CachesItsValue": ("mse/compute-between", "wrong", "state"),
    "MergeAveragesValues": ("mse/merge", "wrong", "state"),
    "KeepsTheCallersArrays": ("mse/reused-buffer", "wrong", "state"),
    "SharesItsState": ("mse/two-objects", "wrong", "state"),
    "RevertKeepsWeight": ("mae/revert", "wrong", "state"),
}

CAUSES = {
    "MeanOfBatchMeans": "It averages the batches' values, whatever",
    "MeanOfRoots": "It averages the batches' values by their sizes",
    "LastBatchOnly": "Only the last",
}


@pytest.fixture(scope="module")
def review():
    with WorkerTarget(str(Path(streamed.__file__))) as target:
        subjects = {subject.name: subject for subject in target.contents().subjects}

        def run(name, metric):
            runner = Runner(target, subjects[name])
            profile = calibrated(runner, catalogue.find(metric))[0]
            assert profile.matches
            evidence = streaming.run(runner, profile)
            return evidence.observations, evidence.findings

        yield run


@pytest.mark.parametrize(("name", "metric"), RIGHT.items())
def test_a_right_class_has_no_finding(review, name, metric):
    observations, findings = review(name, metric)
    assert findings == []
    assert sum(seen.passed for seen in observations) >= 10


@pytest.mark.parametrize(("name", "expected"), FAULTY.items())
def test_a_fault_is_named_and_its_snippet_reproduces_it(review, name, expected):
    found = review(name, expected[0].partition("/")[0])[1][0]
    assert (found.id, found.kind, found.trigger) == expected
    assert (found.cause or "").startswith(CAUSES[name]) if name in CAUSES else found.cause is None
    printed = []
    if isinstance(found.got, str):
        with pytest.raises(TypeError):
            exec(found.snippet, {})
    else:
        exec(found.snippet, {"print": printed.append})
        assert printed == [found.got]
        assert abs(found.got - found.expected) > found.allowed


def test_a_class_is_checked_in_process():
    result = metriccheck.check(streamed.MeanOfBatchMeans, "mse")
    assert (result.verdict, [found.id for found in result.failures()]) == ("wrong", ["mse/batches"])


class Pinball:
    def __init__(self, quantile, scale=1):
        self.quantile, self.scale, self.losses = quantile, scale, []

    def update(self, y_hat, y):
        self.losses.extend(np.maximum(self.quantile * (y - y_hat), (self.quantile - 1) * (y - y_hat)))

    def compute(self):
        return self.scale * np.mean(self.losses)


@pytest.mark.parametrize(
    ("thing", "options", "value"),
    [
        (Pinball, {"alpha": 0.25}, 0.875),
        (functools.partial(Pinball, quantile=0.75), {}, 1.625),
        (Pinball(0.5, 2), {}, 2.5),
    ],
)
def test_options_reach_the_constructor_and_an_object_is_copied(thing, options, value):
    binding = bind_object(thing, "metric_under_test")
    assert binding.required == list(options)
    case = Case(np.array([1.0, 8]), np.array([2.0, 4]), options=options, stream={"batches": [1]}).to_wire()
    assert [binding.call(case)["value"] for _ in range(2)] == [value, value]


def test_a_class_with_side_effects_is_not_tried_to_see_what_it_is(tmp_path):
    trace = tmp_path / "trace"
    (tmp_path / "log.py").write_text(
        "class Journal:\n"
        "    def update(self, key, value):\n"
        "        self.flush()\n"
        "    def flush(self):\n"
        f"        open({str(trace)!r}, 'w')\n"
        "    def get(self):\n"
        "        return 1\n"
    )
    with WorkerTarget(str(tmp_path / "log.py")) as target:
        (subject,) = target.contents().subjects
    assert not subject.safe_to_try and not trace.exists()


def test_a_window_of_recent_batches_is_wrong():
    class Recent:
        def __init__(self):
            self.batches = collections.deque(maxlen=1000)

        def update(self, y_true, y_pred):
            self.batches.append(np.abs(y_true - y_pred))

        def compute(self):
            return np.concatenate(self.batches).mean()

    assert [finding.id for finding in metriccheck.check(Recent, "mae").failures()] == ["mae/many-batches"]


@pytest.mark.parametrize("packed", [lambda value: {"mse": value}, lambda value: ("mse", value)])
def test_a_result_with_parts(packed):
    class Packed:
        total = rows = 0

        def update(self, y_true, y_pred):
            self.total, self.rows = self.total + np.sum((y_true - y_pred) ** 2), self.rows + len(y_true)

        def get(self):
            return packed(self.total / self.rows)

    result = metriccheck.check(Packed, "mse")
    assert result.failures() == [] and result.triggers["batching"]


def test_batches_of_unusual_input_are_only_fragile():
    class OneOutputR2:
        rows = mean = spread = loss = 0

        def update(self, y, p):
            gap, rows = y.mean() - self.mean, self.rows + len(y)
            self.spread += np.sum((y - y.mean()) ** 2) + gap**2 * self.rows * len(y) / rows
            self.mean, self.rows, self.loss = self.mean + gap * len(y) / rows, rows, self.loss + np.sum((y - p) ** 2)

        def compute(self):
            return 1 - self.loss / self.spread

    result = metriccheck.check(OneOutputR2, "r2")
    assert result.verdict == "fragile" and "r2/batches" in [finding.id for finding in result.findings]


def test_the_example_of_a_batching_fault_is_shrunk(review):
    (finding,) = review("MeanOfBatchMeans", "mse")[1]
    assert len(finding.case["y_true"]) <= 5 and all(value == float(f"{value:.2e}") for value in finding.case["y_pred"])


@pytest.mark.parametrize(("factor", "expected"), [(1, []), (100, ["mape/function-and-class"])])
def test_a_class_is_held_to_its_function(factor, expected):
    function = bind_object(lambda y, p: factor * np.mean(np.abs(1 - p / y)), "function")
    paired = dataclasses.replace(bind_object(streamed.IgniteStyleMAPE, "Paired"), twin="function")
    target = InProcessTarget(streamed.IgniteStyleMAPE)
    target._session = Session(lambda request: Loaded([paired, function]))
    runner = Runner(target, target.contents().subjects[0])
    evidence = streaming.run(runner, calibrated(runner, catalogue.find("mape"))[0])
    assert [finding.id for finding in evidence.findings] == expected
