"""Each adapter and example worker, on the real library.

    pytest -m libraries tests/libraries -k torchmetrics

METRICCHECK_LIBRARY_PYTHON names the Python that has the library, if this one does not. tfjs needs
`npm install --prefix examples/node`, and yardstick needs an Rscript on PATH that has it.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from metriccheck import catalogue
from metriccheck.engine import MetricJob, list_jobs
from metriccheck.judge import Plan, streaming
from metriccheck.judge.calibration import calibrated
from metriccheck.judge.conventions import identify_evident
from metriccheck.judge.profile import Profile
from metriccheck.judge.runner import Runner
from metriccheck.libraries.selftest import selftest
from metriccheck.report import MODELS
from metriccheck.targets import WorkerTarget

pytestmark = pytest.mark.libraries

PYTHON = os.environ.get("METRICCHECK_LIBRARY_PYTHON", sys.executable)
EXAMPLES = Path(__file__).parents[2] / "examples"
WORKERS = {"tfjs": ["node", EXAMPLES / "node/worker.js"], "yardstick": ["Rscript", EXAMPLES / "r/worker.R"]}


@dataclass
class Known:
    #: The subjects that are checked in full, and for each the kinds and triggers that must be among its findings.
    findings: dict[str, list[str]]
    #: Subjects that are off even on an easy case, as the library's own source or documentation confirms.
    off: tuple[str, ...] = ()


LIBRARIES = {
    "torchmetrics": Known(
        {
            "r2_score": ["wrong scale", "unstable offset"],
            "MeanAbsoluteError": ["fragile dtype", "limit size"],
            "BinaryAUROC": ["wrong batching", "wrong scale", "fragile invalid"],
            "BinaryAccuracy": ["wrong batching"],
            "MulticlassF1Score": [],
            "Accuracy(task='multiclass')": [],
            "adjusted_rand_score": ["wrong size"],
            "v_measure_score": ["wrong degenerate"],
            "calinski_harabasz_score": [],
            "binary_calibration_error": ["wrong zero"],
            "ContinuousRankedProbabilityScore": ["fragile dtype"],
            "RetrievalMAP": ["wrong sign"],
            "hausdorff_distance(num_classes=1)": ["wrong shape", "error shape"],
            "structural_similarity_index_measure": ["limit offset"],
            "retrieval_normalized_dcg": [],
            "bleu_score": ["wrong zero"],
            "WordErrorRate": ["limit invalid"],
        }
    ),
    "skimage": Known({"structural_similarity": ["limit offset"], "hausdorff_distance": []}),
    "monai": Known({"PSNRMetric": ["wrong dtype"], "compute_iou": ["limit dtype"]}),
    "pycocotools": Known({"COCOeval AP50": ["wrong zero"], "mask.iou": []}),
    "keras": Known(
        {
            "MeanSquaredError": ["wrong batching"],
            "MeanAbsolutePercentageError on columns": ["variant ordinary"],
            "Precision": [],
        }
    ),
    "ignite": Known({"R2Score": ["unstable offset"], "Accuracy": []}),
    "xgboost": Known({"rmse": [], "auc": [], "XGBRFClassifier": [], "XGBRFRegressor": ["fragile scale"]}),
    "lightgbm": Known(
        {
            "mape": ["variant scale"],
            "auc": [],
            "LGBMClassifier(boosting_type='rf')": [],
            "LGBMRegressor(boosting_type='rf')": ["fragile degenerate"],
        }
    ),
    "catboost": Known({"RMSE": ["fragile shape"], "R2": ["fragile degenerate"], "MAE": ["wrong scale"], "F1": []}),
    "scipy": Known({"pearsonr": [], "spearmanr": [], "kendalltau": []}),
    "statsmodels": Known({"mse": ["fragile dtype", "fragile shape"], "rmspe": ["wrong ordinary"]}, off=("rmspe",)),
    "sktime": Known(
        {"MeanAbsoluteError() with sample_weight": ["wrong weights"], "mean_absolute_error": []},
    ),
    "river": Known({"MSE": ["limit state"], "R2": ["wrong weights"], "F1": []}),
    "pytrec_eval": Known({"ndcg_cut": ["limit offset"], "map": []}),
    "ranx": Known({"ndcg": ["fragile dtype"], "mrr": []}),
    "sacrebleu": Known({"corpus_bleu": ["limit invalid"], "sentence_bleu": [], "sentence_chrf": []}),
    "nltk": Known({"sentence_bleu": [], "corpus_chrf": ["variant ordinary"]}),
    "jiwer": Known({"wer": ["variant degenerate"], "cer": []}),
    "rouge_score": Known({"score['rouge2'].fmeasure": ["variant ordinary"], "score_multi['rougeL'].recall": []}),
    "pyspark": Known({"r2": ["wrong weights"]}),
    "tfjs": Known({"meanSquaredError": ["fragile dtype"], "r2Score": ["fragile shape"], "precision": []}),
    "yardstick": Known({"rsq_trad_vec": [], "mape_vec": ["variant ordinary"], "precision_vec": []}),
}


@pytest.fixture(scope="module", params=LIBRARIES)
def target(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        with WorkerTarget(request.param, PYTHON, command=WORKERS.get(request.param)) as opened:
            yield opened
    assert not list(folder.iterdir()), "the library left files in the user's folder"


@pytest.fixture(scope="module")
def results(target):
    jobs = [job for job in list_jobs(target).jobs if job.subject.name in LIBRARIES[target.name].findings]
    return {job.subject.name: job.judge(target, Plan())[0] for job in jobs}


def test_every_call_is_right_on_an_easy_case(target):
    """So that no finding is the adapter's own doing."""
    if target.name in WORKERS:
        assert [step for step in selftest(target) if step.problem] == []
        return
    jobs = [job for job in list_jobs(target).jobs if isinstance(job, MetricJob)]
    assert len(jobs) == sum(subject.metric not in MODELS for subject in target.contents().subjects)
    off = []
    for job in jobs:
        task = next(t for t in job.metric.tasks if job.subject.tasks is None or t.domain.name in job.subject.tasks)
        profile = Profile.blank(job.subject, job.metric, task).but(container=job.metric.family.containers[0])
        if not identify_evident(Runner(target, job.subject), profile, quorum=0.9):
            off.append(job.subject.name)
    assert tuple(off) == LIBRARIES[target.name].off


def test_known_defects_are_found_and_no_other_is_serious(target, results):
    for name, expected in LIBRARIES[target.name].findings.items():
        found = {f"{finding.kind} {finding.trigger}" for finding in results[name].every_finding}
        assert found >= set(expected), name
        assert bool(results[name].failures()) == any(e.startswith(("wrong", "unstable")) for e in expected), name


def test_every_snippet_reproduces_with_the_library_alone(target, results, tmp_path):
    findings = [f for result in results.values() if result.name not in MODELS for f in result.every_finding]
    findings = [finding for finding in findings if "earlier calls count" not in finding.summary]
    if not findings and not any(LIBRARIES[target.name].findings.values()):
        pytest.skip("it has no finding, and none is known")
    assert findings and not any("metriccheck" in finding.snippet for finding in findings)
    crashes = [finding for finding in findings if "died of signal" in str(finding.got)]
    for finding in crashes:
        assert subprocess.run([PYTHON, "-I", "-c", finding.snippet], capture_output=True).returncode < 0
    findings = [finding for finding in findings if finding not in crashes]
    for finding, printed in zip(findings, _run(target.name, [f.snippet for f in findings], tmp_path), strict=True):
        if isinstance(printed, str):
            assert str(finding.got)[:60] in printed, finding.snippet
        else:
            np.testing.assert_allclose(printed, np.array(finding.got, float).ravel(), 1e-12, err_msg=finding.snippet)


def _run(name, snippets, folder):
    if name in WORKERS:
        return [_run_foreign(*WORKERS[name], snippet) for snippet in snippets]
    command = [PYTHON, "-I", Path(__file__).with_name("run_snippets.py"), folder / "results.json"]
    # A float32 sum depends on how many threads share it.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    subprocess.run(command, input=json.dumps(snippets), text=True, check=True, env=environment)
    return json.loads((folder / "results.json").read_text())


def _run_foreign(program, worker, snippet):
    done = subprocess.run([program, "-"], input=snippet, text=True, capture_output=True, cwd=worker.parent)
    if done.returncode:
        return done.stderr
    return [float(word.replace("NA", "nan")) for word in done.stdout.splitlines()[-1].split(",")]


@pytest.mark.parametrize(
    ("library", "fault"), [("torchmetrics", "reset"), ("keras", "reset"), ("ignite", "reset"), ("river", "revert")]
)
def test_a_user_s_own_subclasses_are_recognised_and_judged(library, fault, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "torch")
    with WorkerTarget(str(Path(__file__).with_name("subclasses") / f"own_{library}.py"), PYTHON) as own:
        right, faulty = own.contents().subjects
        assert MetricJob(right, catalogue.find("mape")).judge(own, Plan())[0].failures() == []
        runner = Runner(own, faulty)
        evidence = streaming.run(runner, calibrated(runner, catalogue.find("mape"))[0])
        assert f"mape/{fault}" in [finding.id for finding in evidence.findings]
        assert right.safe_to_try
