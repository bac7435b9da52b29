"""Times every feature beside its peer, and prints a Markdown table.

python benchmarks/run.py [commands] [reference] [forest] [score] [growth]
"""

from __future__ import annotations

import importlib
import sys

PARTS = ("commands", "reference", "forest", "score", "growth")

if __name__ == "__main__":
    print("| Work | Seconds | Peer | Its seconds | Times as fast | Peak MB | Target |\n" + "|---" * 7 + "|")
    for part in sys.argv[1:] or PARTS:
        for row in importlib.import_module(part).rows():
            ours, theirs = row["ours_seconds"], row["peer_seconds"]
            memory = " against ".join(f"{row[key]:.3g}" for key in ("peak_mb", "peer_peak_mb") if row.get(key))
            cells = row["work"], f"{ours:.3g}", row["peer"], f"{theirs:.3g}", f"{theirs / ours:.3g}", memory
            print("|", " | ".join([*cells, row["target"]]), "|", flush=True)
