"""What a project's other functions add to the time of checking its metrics."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HEAD = "import json\nfrom pathlib import Path\n\nimport numpy as np\n\n"
#: Each of four files has these five.
METRICS = """
def mae(y_true, y_pred): return np.mean(np.abs(y_true - y_pred))
def rmse(y_true, y_pred): return np.sqrt(np.mean((y_true - y_pred) ** 2))
def mape(y_true, y_pred): return np.mean(np.abs((y_true - y_pred) / y_true))
def r2(y_true, y_pred): return 1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - np.mean(y_true)) ** 2)
def accuracy(y_true, y_pred): return np.mean(y_true == y_pred)
"""
#: Twenty of each. The last three combine two arguments, so only their values show that they are no known metric.
OTHERS = [
    "def load_{n}(path): return json.loads(Path(path).read_text())",
    "def save_{n}(record, path): Path(path).write_text(json.dumps(record))",
    "def scale_{n}(x): return (x - np.mean(x)) / np.std(x)",
    "def title_{n}(name, fold): return name.title() + ' of fold ' + str(fold)",
    "def fit_{n}(model, X, y): return model.fit(X, y)",
    "def split_{n}(frame, share=0.2): return frame[: int(len(frame) * share)]",
    "def blend_{n}(a, b): return (a + {n} * b) / (1 + {n})",
    "def overlap_{n}(u, v): return np.sum(u * v) / (np.sum(u * u) + {n})",
    "def cost_{n}(y_true, y_pred): return np.mean(np.maximum({n} * (y_true - y_pred), (y_pred - y_true) ** 3))",
]
COPIES, METRIC_FILES, FILES = 20, 4, 20


def cpu_seconds(others: list[str]) -> float:
    """Of one check and its workers. The others are spread over the files of metrics and sixteen more."""
    texts = [HEAD + METRICS * (index < METRIC_FILES) for index in range(FILES)]
    for copy in range(COPIES):
        texts[copy % FILES] += "".join(f"{line.format(n=copy + 2)}\n" for line in others)
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(texts):
            Path(folder, f"part{index}.py").write_text(text)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-m", "metriccheck", "check", "--json", "-"]
        report = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert len(report["results"]) == METRIC_FILES * METRICS.count("def ")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def rows() -> Iterator[dict[str, Any]]:
    yield {
        "work": "A project of 20 metrics and 180 other functions, by CPU time",
        "ours_seconds": cpu_seconds(OTHERS),
        "peer": "The 20 alone",
        "peer_seconds": cpu_seconds([]),
        "target": "At most 18 s more",
    }
