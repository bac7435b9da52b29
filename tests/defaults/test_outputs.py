"""No output option overwrites an input, a source file or another output."""

import os

import pytest

from folders import state, write

FILES = {
    **dict.fromkeys(("a.py", "b.py"), "def mae(y, p):\n    return abs(y - p).mean()\n"),
    "n.ipynb": ["x = 1"],
    "b.json": '{"baseline": 1, "entries": []}',
    "r.json": '{"schema": 1, "target": "a.py", "results": []}',
    "rows.txt": "y,y_pred\n1,2\n",
    "rows.csv": "y,y_pred\n1,2\n",
    "worker": "a program",
    "site/index.html": "<title>My own page</title>",
}


@pytest.mark.parametrize(
    "command",
    [
        "check --json a.py b.py",
        "check a.py --html a.py",
        "check a.py --junit n.ipynb",
        "check a.py --baseline b.json --json b.json",
        "check a.py --baseline new.json --update --json ./new.json",
        "check a.py --baseline b.py --update",
        "check a.py --json b.json",
        "check a.py --data rows.txt --json link",
        "check a.py --json out --html site/../out",
        "check a.py --json - --html -",
        "check --exec ./worker --json worker",
        "diff r.json a.py --json r.json",
        "diff a.py b.py --markdown b.py",
        "history scikit-learn --write-baseline h.json --json h.json",
        "replay b.json --json b.json",
        "scoreboard r.json --html r.json",
        "compare a.py --metric mae --truth 1 --pred 2 --json a.py",
        "score rows.txt --json hard-link",
        "score rows.txt --json rows.csv",
        "export a.py",
        "explain --html site",
    ],
)
@pytest.mark.slow
def test_the_call_is_refused_and_every_file_is_whole(cli, tmp_path, command):
    write(tmp_path, FILES)
    (tmp_path / "link").symlink_to("rows.txt")
    os.link(tmp_path / "rows.txt", tmp_path / "hard-link")
    before = state(tmp_path)
    done = cli(*command.split())
    assert done.returncode == 2 and "would overwrite" in done.stderr and state(tmp_path) == before


def test_an_earlier_report_is_replaced(cli, tmp_path):
    write(tmp_path, FILES)
    assert cli("check", "a.py", "--json", "r.json", "--html", os.devnull, "--junit", os.devnull).returncode == 0
    assert "mae" in (tmp_path / "r.json").read_text()
