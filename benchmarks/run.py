"""Times every feature beside its peer, and prints a Markdown table.

python benchmarks/run.py [commands] [reference] [own_formulas] [forest] [score] [growth] [project]
"""

import importlib
import sys
from concurrent.futures import ProcessPoolExecutor

PARTS = ("commands", "reference", "own_formulas", "forest", "score", "growth", "project")


def measure(part: str) -> list[dict]:
    return list(importlib.import_module(part).rows())


if __name__ == "__main__":
    print("| Work | Seconds | Peer | Its seconds | Times as fast | Peak MB | Target |\n" + "|---" * 7 + "|")
    for part in sys.argv[1:] or PARTS:
        # A child's peak memory starts from its parent's, so no part may follow another in one process.
        with ProcessPoolExecutor(1) as pool:
            measured = pool.submit(measure, part).result()
        for row in measured:
            ours, theirs = row["ours_seconds"], row["peer_seconds"]
            memory = " against ".join(f"{row[key]:.3g}" for key in ("peak_mb", "peer_peak_mb") if row.get(key))
            cells = row["work"], f"{ours:.3g}", row["peer"], f"{theirs:.3g}", f"{theirs / ours:.3g}", memory
            print("|", " | ".join([*cells, row["target"]]), "|", flush=True)
