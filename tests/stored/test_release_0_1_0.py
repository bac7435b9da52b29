"""Files that release 0.1.0 wrote for 0.1.0/metrics.py. They are never written again."""

import json
import shutil
from pathlib import Path

import pytest

from metriccheck.baseline import read_baseline
from metriccheck.report import Report

STORED = Path(__file__).with_name("0.1.0")


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


def contains(new, old):
    """Later releases may add fields, and lose none."""
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    return all(map(contains, new, old, strict=False)) and len(new) == len(old) if isinstance(old, list) else new == old


def test_the_report_opens_whole():
    record = json.loads((STORED / "report.json").read_text())
    assert contains(Report.from_json(record).to_json()["results"], record["results"])


@pytest.mark.slow
def test_the_baseline_still_excuses_and_an_update_keeps_every_entry(cli, tmp_path):
    before = json.loads((STORED / "baseline.json").read_text())["entries"]
    assert cli("check", "metrics.py", "--baseline", "baseline.json", "--strict").returncode == 0
    assert cli("check", "metrics.py", "--baseline", "baseline.json", "--update").returncode == 0
    assert contains(json.loads((tmp_path / "baseline.json").read_text())["entries"], before)
    assert {one.subject for one in read_baseline(tmp_path / "baseline.json").snapshots} == {"mae", "mape", "spread"}


@pytest.mark.slow
def test_its_entries_stand_for_the_functions_that_it_covered(cli, tmp_path):
    source = (tmp_path / "metrics.py").read_text()
    (tmp_path / "metrics.py").write_text(source.replace("def mape(y_true, y_pred)", "def mape(y_true, y_pred, region)"))
    done = cli("check", "metrics.py", "--baseline", "baseline.json")
    assert done.returncode == 1 and "can no longer be checked" in done.stdout


@pytest.mark.slow
def test_the_other_commands_read_them(cli, tmp_path):
    assert cli("replay", "baseline.json").returncode == 1
    assert "mape" in cli("scoreboard", "report.json").stdout
    same = cli("diff", "report.json", "metrics.py")
    assert same.returncode == 0 and "spread" in same.stdout.partition("Not compared")[2]
    (tmp_path / "metrics.py").write_text((tmp_path / "metrics.py").read_text().replace("100 * ", ""))
    assert cli("diff", "report.json", "metrics.py").returncode == 1
