"""The manual's fenced commands and examples run as written, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: Its reproducers need other libraries, and tests/libraries runs such reproducers.
GENERATED = ("scoreboard.md",)


def blocks(page):
    return re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.docs
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p) and p.name not in GENERATED], ids=lambda p: p.name)
def test_a_page_runs(page, tmp_path):
    def run(command, status=0):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
        assert done.returncode == status and "Traceback" not in done.stderr, (command, done.stdout, done.stderr)

    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("node_modules"))
    for _, name, text in [*blocks(ROOT / "docs/checking.md"), *blocks(page)]:
        if name:
            (tmp_path / name).write_text(text, encoding="utf-8")
    for index, (language, name, text) in enumerate(blocks(page)):
        if language == "sh":
            # .ci/run runs the two commands that install the project.
            for line in (line for line in text.replace("\\\n", "").splitlines() if not line.startswith("pip install")):
                run(["bash", "-c", line], int("# exits 1" in line))
        elif language == "python" and not name:
            (example := tmp_path / f"test_example_{index}.py").write_text(text, encoding="utf-8")
            run([sys.executable, *(["-m", "pytest", "-q"] if "def test_" in text else []), example.name])
