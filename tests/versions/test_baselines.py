import dataclasses
import json

import numpy as np
import pytest

import metriccheck
from metriccheck.baseline import Baseline, read_baseline, review_job, write_baseline
from metriccheck.baseline.entries import Example, examine
from metriccheck.baseline.ranges import across_releases, write_ranges
from metriccheck.baseline.replay import same_failure
from metriccheck.baseline.review import replay_all, updated
from metriccheck.engine import list_jobs
from metriccheck.judge import Plan
from metriccheck.report import NO_NUMBER
from metriccheck.targets import InProcessTarget


def largest_error(fault=lambda y, value: value):
    def max_error(y_true, y_pred):
        y, p = np.asarray(y_true, float), np.asarray(y_pred, float)
        if y.ndim != 1 or y.shape != p.shape:
            raise ValueError("two vectors")
        return fault(y, np.max(np.abs(y - p)))

    return max_error


def off_if_negative(y, value):
    return value * 1.37 if (y < 0).any() else value


def entries_of(function):
    target = InProcessTarget(function)
    return examine(target, list_jobs(target).jobs[0], Plan())[1]


def review(function, entries, seed=0):
    target = InProcessTarget(function)
    return review_job(target, list_jobs(target).jobs[0], Plan(seed), Baseline(entries))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "baseline.json"
    write_baseline(path, Baseline(entries_of(largest_error(off_if_negative))))
    return path


@pytest.fixture
def entries(file):
    return read_baseline(file).entries


def test_a_known_failure_is_excused_under_another_seed_and_other_last_digits(entries):
    nudged = largest_error(lambda y, value: np.nextafter(off_if_negative(y, value), 0) if value else value)
    outcome = review(nudged, entries, seed=5)
    assert outcome.result.verdict == "wrong" and not outcome.failures("unstable") and not outcome.gone


def test_an_entry_does_not_hide_another_wrong_value_on_the_same_input(entries):
    outcome = review(largest_error(lambda y, value: value * 1.9 if (y < 0).any() else value), entries)
    assert outcome.failures("wrong") and "changed" in [replay.state for replay in outcome.gone]


@pytest.mark.parametrize("seed", [0, 3])
def test_an_entry_does_not_hide_a_second_fault_that_leaves_its_counterexample_alone(seed):
    rare = largest_error(lambda y, value: value * 1.37 if len(y) == 1 else value)
    wider = largest_error(lambda y, value: value * 1.37 if len(y) <= 2 else value)
    outcome = review(wider, entries_of(rare), seed)
    assert outcome.failures("wrong") and not outcome.gone


def test_a_fix_is_certain_and_an_update_drops_only_what_ran(entries):
    grave = next(entry for entry in entries if entry.kind == "wrong")
    others = [dataclasses.replace(grave, **change) for change in ({"subject": "other"}, {"target": "elsewhere.py"})]
    replays = replay_all(InProcessTarget(largest_error()), [grave], {})
    assert [replay.state for replay in replays] == ["fixed"]
    kept = updated([*entries, *others], [review(largest_error(), [*entries, *others])])
    assert [entry for entry in kept if entry.kind == "wrong"] == others


def test_pytest_takes_the_same_file(file, entries, tmp_path):
    metriccheck.assert_conforms(largest_error(off_if_negative), baseline=file, strict=True)
    write_baseline(tmp_path / "own.json", Baseline([dataclasses.replace(e, target=__name__) for e in entries]))
    with pytest.raises(AssertionError, match="now fixed"):
        metriccheck.assert_conforms(largest_error(), baseline=tmp_path / "own.json", strict=True)


def test_ranges_follow_where_a_finding_begins_and_ends(entries, tmp_path):
    grave = next(entry for entry in entries if entry.kind == "wrong")
    found = {"1.1.3": [grave], "1.2.2": [grave], "1.3.0": [], "1.10.1": [grave]}
    ranged = across_releases("lib", found, [dataclasses.replace(grave, reason="Reported.")])
    assert [(e.versions, e.reason) for e in ranged] == [("lib>=1.1,<1.3", "Reported."), ("lib>=1.10", "Reported.")]
    target = InProcessTarget(largest_error(off_if_negative))
    assert [len(replay_all(target, ranged, {"lib": v})) for v in ("1.2.0", "1.9.1", "2.0rc1")] == [1, 0, 1]
    write_ranges(tmp_path / "b.json", "lib", {"1.2.2": [], "1.10.1": [grave]}, Baseline(ranged), [])
    assert [entry.versions for entry in read_baseline(tmp_path / "b.json").entries] == ["lib>=1.1,<1.2", "lib>=1.10"]


@pytest.mark.parametrize("text", ["", "[]", '{"baseline": 2}', '{"baseline": 1, "entries": [{"id": 1}]}'])
def test_a_damaged_file_is_refused(tmp_path, text):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(metriccheck.UsageError, match=r"b\.json"):
        read_baseline(tmp_path / "b.json", to_update=True)


@pytest.mark.slow
def test_the_command_line_writes_honours_and_replays_a_baseline(cli, tmp_path):
    source = "import numpy as np\ndef max_error(y_true, y_pred):\n    return np.max({}(np.subtract(y_true, y_pred)))\n"
    (tmp_path / "m.py").write_text(source.format(""))
    check = ("check", "m.py", "--baseline", "b.json")
    assert cli(*check).returncode == 2
    assert cli(*check, "--update").returncode == 0
    again = cli(*check, "--json", "-")
    (result,) = json.loads(again.stdout)["results"]
    assert again.returncode == 0 and result["verdict"] == "wrong" and all(f["known"] for f in result["findings"])
    grave = result["findings"][0]["id"]
    assert cli("replay", "b.json", grave).returncode == 1
    (tmp_path / "m.py").write_text(source.format("np.abs"))
    replayed = cli("replay", "b.json", grave)
    assert replayed.returncode == 0 and "now fixed" in replayed.stdout


def test_every_known_finding_has_a_reason_a_range_and_a_counterexample():
    known = read_baseline("known:scikit-learn").entries
    assert known and all(e.reason and e.versions.startswith("scikit-learn>=") and e.examples for e in known)


def test_on_invalid_input_any_number_is_the_same_failure():
    example = Example({}, got=2.0, expected=NO_NUMBER)
    assert [same_failure(example, now) for now in (3.0, "nan", "ValueError: negative")] == [True, False, False]
