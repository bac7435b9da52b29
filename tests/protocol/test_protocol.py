import json
import shlex
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import metricfixtures
from metriccheck import catalogue
from metriccheck.core.case import Case
from metriccheck.core.expectation import exact
from metriccheck.libraries.selftest import selftest
from metriccheck.targets import WorkerTarget, protocol
from metriccheck.worker.discovery import bind_object
from metriccheck.worker.loading import Loaded
from metriccheck.worker.session import Session
from streaming.streamed import RunningMSE

WORKER = [sys.executable, "-S", str(Path(__file__).with_name("plain_worker.py"))]
ADVICE = {
    "banner": "standard error",
    "version": "Update it to 1",
    "metric": "Did you mean",
    "task": "one output",
    "option": "sample_weight",
    "no-kind": "'kind' is a required property",
    "one-reply": "one line for each item",
    "reversed": "in order",
    "big-endian": "little-endian",
    "rounds": "17 significant digits",
    "repeats": "`repeats`",
    "dtype": "Decode by `dtype`",
    "uncaught": "Catch each error",
    "null": "$.value",
}


@pytest.mark.parametrize(("mistake", "advice"), ADVICE.items())
def test_the_selftest_says_what_to_mend(mistake, advice):
    timeout = 1 if mistake == "one-reply" else 20
    with WorkerTarget("worker", command=[*WORKER, mistake], timeout=timeout) as target:
        (problem,) = [step.problem for step in selftest(target) if step.problem]
    assert advice in problem


def test_a_right_worker_passes_the_selftest_and_the_check(cli):
    tested = cli("selftest", "--exec", shlex.join(WORKER))
    assert (tested.returncode, tested.stdout.split()) == (0, ["ok", "open", "ok", "loss"])
    checked = cli("check", "--exec", shlex.join(WORKER), "--json", "-")
    (result,) = json.loads(checked.stdout)["results"]
    assert checked.returncode == 0 and result["name"] == "mae" and result["cases"] > 500


def test_a_broken_message_stops_a_check_with_advice(cli):
    done = cli("check", "--exec", shlex.join([*WORKER, "no-kind"]))
    assert done.returncode == 2 and "selftest" in done.stderr and "Traceback" not in done.stderr


def test_our_own_messages_follow_the_schema():
    jsonschema.Draft202012Validator.check_schema(json.loads(protocol.SCHEMA_FILE.read_text()))
    session = Session(lambda request: Loaded([bind_object(RunningMSE, "RunningMSE")]))
    (opened,) = session.handle({"op": "open", "protocol": 1})
    assert opened["subjects"] and protocol.problem(json.loads(json.dumps(opened)), "opened") is None
    domain = catalogue.find("mse").tasks[0].domain
    cases = [case for scenario in domain.scenarios if not scenario.grows for case in domain.cases(scenario, 0)[:2]]
    request = {"op": "call", "subject": "RunningMSE", "items": [c.to_wire() for c in cases if c.sample_weight is None]}
    assert protocol.problem(request, "call") is None
    assert {protocol.problem(outcome, "outcome") for outcome in session.handle(request)} == {None}


def test_exported_vectors_hold_exact_values_and_follow_their_schema(cli):
    exported = json.loads(cli("export", "--metric", "r2_score", "--expand").stdout)
    schema = json.loads(cli("export", "--schema", "fixtures").stdout)
    short = [case for case in exported["cases"] if len(case["y_true"]) < 100]
    jsonschema.validate({**exported, "cases": short}, schema)
    assert [case["id"] for case in exported["cases"]] == [case["id"] for case in metricfixtures.cases("r2")]
    for case in exported["cases"]:
        assert "repeats" not in case and list(case["expected"]) == ["r2"]
        assert exact(catalogue.find("r2"), Case.from_json(case)) == case["expected"]["r2"]


def test_the_documented_conversation_is_real():
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")
    asked, answered = ([line[2:] for line in page.splitlines() if line.startswith(arrow)] for arrow in "→←")
    for line, message in zip([*asked, *answered], ("open", "call", "opened", "outcome"), strict=True):
        assert protocol.problem(json.loads(line), message) is None
    replies = subprocess.run(WORKER, input="\n".join(asked), text=True, capture_output=True).stdout.splitlines()
    assert replies[-1] == answered[-1]
