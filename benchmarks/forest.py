"""The reference forest beside scikit-learn's BaggingClassifier: the same settings, one thread each.

Times are CPU seconds, the best of several runs. Memory is the peak resident size of a fresh process that loads the
data, fits and predicts. Accuracy is the mean over as many seeds as there are runs.
"""

import json
import math
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator

TREES = 100
#: Each data set, how many times it is fitted, and the least speed-up that fitting must show.
WORK = {"breast cancer": (10, 4), "20,000 × 50": (1, 2)}


def _data(name):
    from sklearn.datasets import load_breast_cancer, make_classification
    from sklearn.model_selection import train_test_split

    if name == "breast cancer":
        return train_test_split(*load_breast_cancer(return_X_y=True), test_size=114, random_state=0)
    X, y = make_classification(30_000, 50, n_informative=20, random_state=0)
    return X[:20_000], X[20_000:], y[:20_000], y[20_000:]


def _best(repeats, work):
    def timed():
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(timed() for _ in range(repeats))


def _peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _measure(side, name):
    X, X_test, y, y_test = _data(name)
    if side == "ours":
        from metricref import RandomPatchesClassifier

        model = RandomPatchesClassifier(TREES, random_state=0)
    else:
        from sklearn.ensemble import BaggingClassifier

        model = BaggingClassifier(n_estimators=TREES, max_features=math.isqrt(X.shape[1]), random_state=0)
    fit = _best(WORK[name][0], lambda: model.fit(X, y))
    predict = _best(7, lambda: model.predict(X_test))
    scores = [model.score(X_test, y_test)]
    scores += [model.set_params(random_state=seed).fit(X, y).score(X_test, y_test) for seed in range(1, WORK[name][0])]
    return {"fit": fit, "predict": predict, "accuracy": sum(scores) / len(scores), "peak_mb": _peak_mb()}


def _in_a_fresh_process(side, name):
    one_thread = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return json.loads(subprocess.check_output([sys.executable, __file__, side, name], env=one_thread))


def rows() -> Iterator[dict]:
    for name, (_, speed_up) in WORK.items():
        ours, peer = (_in_a_fresh_process(side, name) for side in ("ours", "peer"))
        for step, target in (("fit", speed_up), ("predict", 1)):
            yield {
                "work": f"{step} {TREES} trees, {name}",
                "peer": "BaggingClassifier",
                "ours_seconds": ours[step],
                "peer_seconds": peer[step],
                "peak_mb": ours["peak_mb"],
                "peer_peak_mb": peer["peak_mb"],
                "target": f"{target}x as fast",
                "accuracy": ours["accuracy"],
                "peer_accuracy": peer["accuracy"],
            }


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(_measure(*sys.argv[1:])))
    else:
        for row in rows():
            print(
                "{work:34} {ours_seconds:7.4f} s against {peer_seconds:7.4f} s: {ratio:4.1f}x (target {target}); "
                "{peak_mb:.0f} MB against {peer_peak_mb:.0f}; "
                "accuracy {accuracy:.3f} against {peer_accuracy:.3f}".format(
                    ratio=row["peer_seconds"] / row["ours_seconds"], **row
                )
            )
