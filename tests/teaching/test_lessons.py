"""The lessons run, their exercises fail as they stand, and a student can pass them."""

from pathlib import Path

import nbformat
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
#: Each lesson's verdict at first, and the edit that solves its exercise.
LESSONS = {
    "regression": ("wrong", "/ y_true)", "/ np.abs(y_true))"),
    "floating_point": ("unstable", "np.sum(y**2) - np.sum(y) ** 2 / len(y)", "np.sum((y - y.mean()) ** 2)"),
    "forest": ("wrong", "size=math.isqrt(m))", "size=math.isqrt(m), replace=False)"),
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_kept_without_outputs(name):
    notebook = nbformat.read(EXAMPLES / f"{name}.ipynb", 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert notebook.cells[-1].metadata.tags == ["exercise"]


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_marks_its_exercise(name, tmp_path):
    from nbclient import NotebookClient

    verdict, mistake, remedy = LESSONS[name]
    notebook = nbformat.read(EXAMPLES / f"{name}.ipynb", 4)
    exercise = notebook.cells[-1]
    assert mistake in exercise.source
    solved = nbformat.v4.new_code_cell(exercise.source.replace(mistake, remedy) + ".verdict")
    notebook.cells.append(solved)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert f'class="badge {verdict}"' in exercise.outputs[-1].data["text/html"]
    passing = ["conforms"] if name == "forest" else ["conforms", "fragile"]
    assert any(repr(verdict) in solved.outputs[-1].data["text/plain"] for verdict in passing)
