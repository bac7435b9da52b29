"""The reference forests beside scikit-learn's Bagging: the same settings, one thread each.

Times are CPU seconds, the best of several runs. Memory is the peak resident size of a fresh process that loads both
libraries and the data, fits and predicts. The score is accuracy or R², averaged over as many seeds as there are runs.
"""

import json
import math
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

TREES = 100


class Work(NamedTuple):
    #: How many times it is fitted, and the least speed-up that fitting must show.
    runs: int
    speed_up: int
    #: None for regression.
    classes: int | None
    #: The training rows and the features of synthetic data.
    shape: tuple[int, int] | None = None


WORK = {
    "breast cancer": Work(10, 4, 2),
    "20,000 × 50": Work(1, 4, 2, (20_000, 50)),
    "digits": Work(5, 2, 10),
    "10 classes, 6,000 × 40": Work(2, 2, 10, (6_000, 40)),
    "100 classes, 4,000 × 30": Work(1, 2, 100, (4_000, 30)),
    "500 classes, 2,500 × 30": Work(1, 2, 500, (2_500, 30)),
    "Auto MPG": Work(10, 2, None),
    "regression, 12,000 × 40": Work(1, 2, None, (12_000, 40)),
}


def _data(name):
    import numpy as np
    from sklearn import datasets
    from sklearn.model_selection import train_test_split

    import metricfixtures

    _, _, classes, shape = WORK[name]
    if shape and classes:
        size = shape[0] * 5 // 4, shape[1]
        X, y = datasets.make_classification(*size, n_informative=20, n_classes=classes, random_state=0)
    elif shape:
        X, y = datasets.make_regression(shape[0] * 5 // 4, shape[1], n_informative=20, noise=10, random_state=0)
    elif classes:
        X, y = (datasets.load_digits if name == "digits" else datasets.load_breast_cancer)(return_X_y=True)
    else:
        columns = metricfixtures.dataset("auto_mpg")
        y, X = np.array(columns.pop("mpg")), np.column_stack(list(columns.values()))
    return train_test_split(X, y, test_size=0.2, random_state=0)


def _best(repeats, work):
    def timed():
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(timed() for _ in range(repeats))


def _peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _measure(side, name):
    # Both sides load both libraries, so that only the forests differ.
    from sklearn.ensemble import BaggingClassifier, BaggingRegressor

    from metricref import RandomPatchesClassifier, RandomPatchesRegressor

    (X, X_test, y, y_test), work = _data(name), WORK[name]
    if side == "ours":
        model = (RandomPatchesClassifier if work.classes else RandomPatchesRegressor)(TREES, random_state=0)
    else:
        peer = BaggingClassifier if work.classes else BaggingRegressor
        model = peer(n_estimators=TREES, max_features=math.isqrt(X.shape[1]), random_state=0)
    fit = _best(work.runs, lambda: model.fit(X, y))
    predict = _best(3, lambda: model.predict(X_test))
    scores = [model.score(X_test, y_test)]
    scores += [model.set_params(random_state=seed).fit(X, y).score(X_test, y_test) for seed in range(1, work.runs)]
    return {"fit": fit, "predict": predict, "accuracy": sum(scores) / len(scores), "peak_mb": _peak_mb()}


def _in_a_fresh_process(side, name):
    one_thread = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return json.loads(subprocess.check_output([sys.executable, __file__, side, name], env=one_thread))


def rows() -> Iterator[dict]:
    for name, work in WORK.items():
        ours, peer = (_in_a_fresh_process(side, name) for side in ("ours", "peer"))
        for step, target in (("fit", work.speed_up), ("predict", 1)):
            yield {
                "work": f"{step} {TREES} trees, {name}",
                "peer": "BaggingClassifier" if work.classes else "BaggingRegressor",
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
                "{work:42} {ours_seconds:7.4f} s against {peer_seconds:7.4f} s: {ratio:4.1f}x (target {target}); "
                "{peak_mb:.0f} MB against {peer_peak_mb:.0f}; "
                "score {accuracy:.3f} against {peer_accuracy:.3f}".format(
                    ratio=row["peer_seconds"] / row["ours_seconds"], **row
                )
            )
