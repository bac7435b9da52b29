"""`metriccheck score` beside pandas and scikit-learn, on a million-row CSV file.

Each side is a fresh process, from start to printed values, since that is what a user waits for. Times are CPU
seconds over all threads, the best of three runs. pandas parses floats exactly, as we do.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROWS = 1_000_000
RUNS = 3
WRITE = f"""
import sys, numpy as np, pandas as pd
random = np.random.default_rng(0)
y = random.lognormal(3, 0.4, {ROWS})
pd.DataFrame({{"y": y, "y_pred": y + random.normal(0, 3, len(y))}}).to_csv(sys.argv[1], index=False)
"""
PEER = """
import json, sys, pandas as pd
from sklearn import metrics as m
table = pd.read_csv(sys.argv[1], float_precision="round_trip")
y, p = table["y"], table["y_pred"]
mse = m.mean_squared_error(y, p)
values = dict(mse=mse, rmse=mse**0.5, mae=m.mean_absolute_error(y, p), r2=m.r2_score(y, p))
print(json.dumps({"values": {**values, "mape": m.mean_absolute_percentage_error(y, p)}}))
"""


def _run(*arguments):
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments[:3]} failed")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, peak_mb, json.loads(output)["values"]


def rows() -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "million.csv"))
        subprocess.run([sys.executable, "-c", WRITE, file], check=True)
        pairs = [
            (_run("-m", "metriccheck", "score", file, "--json", "-"), _run("-Wignore", "-c", PEER, file))
            for _ in range(RUNS)
        ]
    ours, peer = (min(side, key=lambda run: run[0]) for side in zip(*pairs, strict=True))
    if not all(math.isclose(ours[2][name], value, rel_tol=1e-9) for name, value in peer[2].items()):
        raise RuntimeError(f"The two sides disagree: {ours[2]} and {peer[2]}")
    yield {
        "work": f"score a CSV file of {ROWS:,} rows, five metrics",
        "peer": "pandas and scikit-learn",
        "ours_seconds": ours[0],
        "peer_seconds": peer[0],
        "peak_mb": ours[1],
        "target": "at most 1.5x",
    }


if __name__ == "__main__":
    for row in rows():
        print(
            "{work}: {ours_seconds:.2f} s and {peak_mb:.0f} MB; {peer}: {peer_seconds:.2f} s".format(**row),
            f"({row['ours_seconds'] / row['peer_seconds']:.2f}x, target {row['target']})",
        )
