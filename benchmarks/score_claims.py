"""How much longer `metriccheck score` takes when it must search in vain for a claim's cause.

Each side is a fresh process. Times are CPU seconds.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

CLASSES = 300


def tables():
    random = np.random.default_rng(0)
    for rows in (3000, 40_000, 500_000):
        y, guesses = random.integers(CLASSES, size=(2, rows))
        labels = pd.DataFrame({"y": y, "y_pred": np.where(random.random(rows) < 0.7, y, guesses)})
        yield f"{rows:,} labels of {CLASSES} classes", "f1", labels
    scores = pd.DataFrame(random.dirichlet(np.ones(CLASSES), 3000)).add_prefix("p").assign(y=np.arange(3000) % CLASSES)
    for metric in ("roc_auc", "log_loss"):
        yield f"3,000 rows of {CLASSES} probabilities", metric, scores
    y = random.lognormal(size=1_000_000)
    yield "1,000,000 quantities", "mape", pd.DataFrame({"y": y, "y_pred": random.normal(y)})


def seconds(status, *arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, "-m", "metriccheck", "score", *arguments], capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != status:
        raise RuntimeError(done.stderr.decode())
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "table.parquet"))
        for title, metric, frame in tables():
            frame.to_parquet(file)
            command = [file, "--pred", ",".join(frame.columns.drop("y")), "--metric", metric]
            plain, searching = seconds(0, *command), seconds(1, *command, "--claim", f"{metric}=0.1234567")
            print(f"{metric} on {title}: {plain:.2f} s, with the claim {searching:.2f} s ({searching / plain:.1f}x)")
