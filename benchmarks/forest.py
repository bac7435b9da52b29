"""The reference forests beside scikit-learn's Bagging: the same settings, one thread each.

Times are CPU seconds, the best of several runs. Memory is how far fitting one forest and predicting with it raise the
peak resident size of a fresh process. The score is accuracy or R², averaged over as many seeds as there are runs.
"""

import json
import math
import os
import resource
import subprocess
import sys
import tempfile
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
    #: How many values each of its features takes, or None if they are continuous.
    values: int | None = None


WORK = {
    "breast cancer": Work(10, 4, 2),
    "20,000 × 50": Work(1, 4, 2, (20_000, 50)),
    "5,000 × 50 of 8 values": Work(3, 4, 2, (5_000, 50), 8),
    "digits": Work(5, 2, 10),
    "10 classes, 1,000 × 900": Work(2, 2, 10, (1_000, 900)),
    "10 classes, 4,000 × 200 of 2 values": Work(3, 2, 10, (4_000, 200), 2),
    "26 classes, 8,000 × 25 of 16 values": Work(2, 2, 26, (8_000, 25), 16),
    "10 classes, 6,000 × 40": Work(2, 2, 10, (6_000, 40)),
    "100 classes, 4,000 × 30": Work(1, 2, 100, (4_000, 30)),
    "500 classes, 2,500 × 30": Work(1, 2, 500, (2_500, 30)),
    "Auto MPG": Work(10, 2, None),
    "regression, 12,000 × 40": Work(1, 2, None, (12_000, 40)),
    "regression, 5,000 × 40 of 8 values": Work(3, 2, None, (5_000, 40), 8),
}


def _table(name):
    import numpy as np
    from sklearn import datasets

    import metricfixtures

    _, _, classes, shape, values = WORK[name]
    if not shape and classes:
        return (datasets.load_digits if name == "digits" else datasets.load_breast_cancer)(return_X_y=True)
    if not shape:
        columns = metricfixtures.dataset("auto_mpg")
        y = np.array(columns.pop("mpg"))
        return np.column_stack(list(columns.values())), y
    size = shape[0] * 5 // 4, shape[1]
    if classes:
        X, y = datasets.make_classification(*size, n_informative=20, n_classes=classes, random_state=0)
    else:
        X, y = datasets.make_regression(*size, n_informative=20, noise=10, random_state=0)
    if values:
        # Equal steps across four standard deviations.
        X = np.digitize(X / X.std(axis=0), np.linspace(-2, 2, values + 1)[1:-1]).astype(float)
    return X, y


def _save(name, path):
    import numpy as np
    from sklearn.model_selection import train_test_split

    np.savez(path, *train_test_split(*_table(name), test_size=0.2, random_state=0))


def _best(repeats, work):
    def timed():
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(timed() for _ in range(repeats))


def _peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _measure(name, path, side):
    import numpy as np
    from sklearn.base import clone
    from sklearn.ensemble import BaggingClassifier, BaggingRegressor

    from metricref import RandomPatchesClassifier, RandomPatchesRegressor

    (X, X_test, y, y_test), work = np.load(path).values(), WORK[name]
    if side == "ours":
        model = (RandomPatchesClassifier if work.classes else RandomPatchesRegressor)(TREES, random_state=0)
    else:
        peer = BaggingClassifier if work.classes else BaggingRegressor
        model = peer(n_estimators=TREES, max_features=math.isqrt(X.shape[1]), random_state=0)
    # A tiny forest loads the code, which is no part of a forest's memory.
    clone(model).set_params(n_estimators=2).fit(X[:50], y[:50] % 3).predict(X[:2])
    before = _peak_mb()
    first_fit = _best(1, lambda: model.fit(X, y))
    predict = _best(3, lambda: model.predict(X_test))
    # Read before any second fit, during which the first forest is still held.
    memory = _peak_mb() - before
    fits, scores = [first_fit], [model.score(X_test, y_test)]
    for seed in range(1, work.runs):
        model.set_params(random_state=seed)
        fits.append(_best(1, lambda: model.fit(X, y)))
        scores.append(model.score(X_test, y_test))
    return {"fit": min(fits), "predict": predict, "accuracy": sum(scores) / len(scores), "peak_mb": memory}


def _in_a_fresh_process(*arguments):
    one_thread = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return json.loads(subprocess.check_output([sys.executable, __file__, *arguments], env=one_thread))


def _both_sides(name):
    with tempfile.TemporaryDirectory() as folder:
        # Made in another process, because the peak of making it would hide a forest's.
        path = os.path.join(folder, "table.npz")
        _in_a_fresh_process(name, path)
        return [_in_a_fresh_process(name, path, side) for side in ("ours", "peer")]


def rows() -> Iterator[dict]:
    for name, work in WORK.items():
        ours, peer = _both_sides(name)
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
        step = _measure if sys.argv[3:] else _save
        print(json.dumps(step(*sys.argv[1:])))
    else:
        for row in rows():
            print(
                "{work:56} {ours_seconds:7.4f} s against {peer_seconds:7.4f} s: {ratio:4.1f}x (target {target}); "
                "{peak_mb:.1f} MB against {peer_peak_mb:.1f}; "
                "score {accuracy:.3f} against {peer_accuracy:.3f}".format(
                    ratio=row["peer_seconds"] / row["ours_seconds"], **row
                )
            )
