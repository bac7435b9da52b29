"""Each line under "Always true" is tested as it is worded, on the reference, apart from the judge's own laws.

A test is listed under the words that it stands for, so new words need a new test.
"""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import metricref
from metriccheck.catalogue import METRICS
from metriccheck.core.expectation import keywords
from metriccheck.families.common.columns import ColumnFamily
from metriccheck.forests.theorems import hard_vote_theorems
from metriccheck.teaching import explain
from metriccheck.teaching.forest import vote

#: The keywords that the formulas name, over their whole range.
PARAMETERS = {
    "alpha": st.integers(0, 8).map(lambda n: n / 8),
    "beta": st.sampled_from([0.25, 1, 3]),
    "k": st.integers(1, 4),
    "n_features": st.integers(1, 3),
    "seasonality": st.integers(1, 2),
    "y_train": arrays(float, 5, elements=st.integers(-9, 9)),
    "power": st.sampled_from([-1, 0, 1, 1.5, 2, 3]),
}


@dataclass
class Call:
    metric: object
    y: np.ndarray
    p: np.ndarray
    options: dict
    weights: np.ndarray | None = None

    def value(self, reference=None, **changes):
        call = replace(self, **changes)
        weights = {} if call.weights is None else {"sample_weight": call.weights}
        try:
            return (reference or self.metric.reference)(call.y, call.p, **call.options, **weights)
        except metricref.UndefinedMetricError, metricref.InvalidInputError:
            reject()

    def on_rows(self, rows):
        return self.value(y=self.y[rows], p=self.p[rows], weights=None if self.weights is None else self.weights[rows])


@st.composite
def calls(draw, metric):
    """Values have few bits, in any unit, so that scaling and shifting them is exact."""
    rows, kind, taken = draw(st.integers(1, 8)), metric.family.name, keywords(metric)
    options = {name: draw(values) for name, values in PARAMETERS.items() if name in taken}

    def whole(low, high, *shape):
        return draw(arrays(np.int64, (rows, *shape), elements=st.integers(low, high), fill=st.nothing()))

    if kind in ("regression", "correlation"):
        shape = draw(st.sampled_from([(), (2,)])) if "multioutput" in taken and "y_train" not in taken else ()
        signed = metric.tasks[0].domain.scenario("signs") and "signs" not in metric.tiers
        low = -40 if signed else draw(st.sampled_from([0, 1, 1]))
        unit = 2.0 ** draw(st.sampled_from([0, 0, -3, -14, -20, 20]))
        y, p = whole(low, 40, *shape) * unit, whole(low, 40, *shape) * unit
    elif kind == "labels":
        classes = draw(st.integers(2, 4)) if len(metric.tasks) > 1 else 2
        y, p = whole(0, classes - 1), whole(0, classes - 1)
        if "average" in taken:
            options["average"] = draw(st.sampled_from(["macro", "micro", "weighted", *["binary"] * (classes == 2)]))
    elif metric.name != "top_k_accuracy" and draw(st.integers(0, 2)):
        y, p = whole(0, 1), whole(0, 16) / 16
    else:
        cuts = np.sort(whole(0, 16, 2))
        y, p = whole(0, 2), np.diff(cuts, prepend=0, append=16) / 16
        options |= {"multi_class": draw(st.sampled_from(["ovr", "ovo"]))} if "multi_class" in taken else {}
    weighted = "sample_weight" in taken and draw(st.booleans())
    return Call(metric, y, p, options, whole(0, 5) / 2 if weighted else None)


FACTORS = st.sampled_from([3.0, 0.625, 2.0**-30, 5e6])
LAWS = {}


def law(*statements):
    def register(test):
        LAWS.update(dict.fromkeys(statements, test))

    return register


def near(value):
    """Each value is rounded once, and so is the test's own arithmetic."""
    return pytest.approx(value, rel=1e-14, abs=0)


@law(r"Reordering the rows changes nothing\.")
def _(call, draw):
    return call.on_rows(draw(st.permutations(range(len(call.y))))) == call.value()


@law(r"Repeating every row changes nothing\.")
def _(call, draw):
    return call.on_rows(np.arange(len(call.y)).repeat(draw(st.integers(2, 3)))) == call.value()


@law(r"Weights of 1 equal no weights\.")
def _(call, draw):
    return call.value(weights=np.ones(len(call.y))) == call.value(weights=None)


def whole_weights(call, draw, low):
    return draw(arrays(np.int64, len(call.y), elements=st.integers(low, 4)))


@law(r"Multiplying all weights by c > 0 changes nothing\.")
def _(call, draw):
    weights = whole_weights(call, draw, 0)
    return call.value(weights=weights * draw(FACTORS)) == call.value(weights=weights)


@law(r"A whole weight equals repeating the row\.")
def _(call, draw):
    weights = whole_weights(call, draw, 1)
    return call.value(weights=weights) == replace(call, weights=None).on_rows(np.arange(len(call.y)).repeat(weights))


@law(r"A weight of zero equals removing the row\.")
def _(call, draw):
    call = replace(call, weights=whole_weights(call, draw, 0))
    return call.value() == call.on_rows(call.weights > 0)


@law(r"A perfect prediction scores (\d)\.")
def _(call, draw, best):
    return call.value(p=call.y) == float(best)


@law(r"The value lies in \[(.+), (.+)\]\.")
def _(call, draw, low, high):
    return float(low) <= call.value() <= float(high)


@law(r"Multiplying targets and predictions by c > 0 (changes nothing|multiplies it by c|multiplies it by c²)\.")
def _(call, draw, effect):
    c, degree = draw(FACTORS), ["changes nothing", "multiplies it by c", "multiplies it by c²"].index(effect)
    return call.value(y=call.y * c, p=call.p * c) == near(call.value() * c**degree)


@law(r"Multiplying all three series by c > 0 changes nothing\.")
def _(call, draw):
    c = draw(FACTORS)
    options = call.options | {"y_train": call.options["y_train"] * c}
    return call.value(y=call.y * c, p=call.p * c, options=options) == call.value()


@law(r"Adding one constant to targets and predictions changes nothing\.")
def _(call, draw):
    c = draw(st.integers(-(10**6), 10**6))
    return call.value(y=call.y + c, p=call.p + c) == call.value()


@law(r"Negating targets and predictions changes nothing\.")
def _(call, draw):
    return call.value(y=-call.y, p=-call.p) == call.value()


@law(r"Swapping targets and predictions changes nothing\.")
def _(call, draw):
    return call.value(y=call.p, p=call.y) == call.value()


@law(r"With two classes, swapping them in both targets and predictions changes nothing\.")
def _(call, draw):
    assume(call.p.ndim == 1 and max(call.y.max(), call.p.max()) <= 1)
    return call.value(y=1 - call.y, p=1 - call.p) == call.value()


@law(r"Halving every score changes nothing\.")
def _(call, draw):
    return call.value(p=call.p / 2) == call.value()


@law(r"With one score a row, swapping the two classes in the targets turns the value v into 1 - v\.")
def _(call, draw):
    assume(call.p.ndim == 1)
    return call.value(y=1 - call.y) + call.value() == near(1)


@law(r"Multiplying the predictions alone by c > 0 and adding a constant changes nothing\.")
def _(call, draw):
    return call.value(p=call.p * 3 + draw(st.integers(-99, 99))) == call.value()


@law(r"Any strictly increasing function of the predictions changes nothing\.")
def _(call, draw):
    levels = np.cumsum(draw(arrays(np.int64, len(call.p), elements=st.integers(1, 10**6))))
    return call.value(p=levels[np.unique(call.p, return_inverse=True)[1]]) == call.value()


@law(r"Negating the predictions (negates the value|turns the value v into 1 - v)\.")
def _(call, draw, effect):
    return call.value(p=-call.p) + call.value() == (0 if effect == "negates the value" else near(1))


@law(r"Its size is at most that of Pearson's r\.")
def _(call, draw):
    return abs(call.value()) <= abs(call.value(metricref.pearson_correlation))


@law(r"Without censoring and ties, C = \(τ \+ 1\) / 2\.")
def _(call, draw):
    call = replace(call, y=np.argsort(call.y), p=np.argsort(call.p))
    return 2 * call.value() == pytest.approx(call.value(metricref.kendall_tau) + 1)


@law(r"MAE is at most RMSE\.")
def _(call, draw):
    return call.value(metricref.mean_absolute_error) <= call.value(metricref.root_mean_squared_error)


@law(r"For one output, RMSE² = MSE\.")
def _(call, draw):
    assume(call.y.ndim == 1)
    return call.value(metricref.root_mean_squared_error) ** 2 == near(call.value(metricref.mean_squared_error))


def means(call):
    assume(call.weights is None or call.weights.any())
    return np.broadcast_to(np.average(call.y, axis=0, weights=call.weights), call.y.shape)


@law(r"For one output, R² = 1 - MSE / variance\.")
def _(call, draw):
    assume(call.y.ndim == 1)
    value, mse = call.value(), metricref.mean_squared_error
    return value == pytest.approx(1 - call.value(mse) / call.value(mse, p=means(call)))


@law(r"Predicting the targets' mean scores 0\.")
def _(call, draw):
    # The mean is rounded, and the score is flat there.
    return abs(call.value(p=means(call))) < 1e-20


def moved(call, draw, to):
    y = call.y.copy()
    place = draw(st.integers(0, y.size - 1))
    y.flat[place] = to(y.flat[place])
    return y, place


@law(r"Moving one target by d, even to zero, moves the (value|value's square root) by at most \|d\|\.")
def _(call, draw, what):
    y, _ = moved(call, draw, lambda old: draw(st.just(0) | st.floats(-1e9, 1e9)))
    before, after = (value if what == "value" else math.sqrt(value) for value in (call.value(), call.value(y=y)))
    return abs(after - before) <= np.abs(y - call.y).max() + 1e-15 * max(before, after)


@law(
    r"For one output with a standard deviation of at least 1 and R² ≥ 0, moving one target by 1e-4 or less, even to "
    r"zero, moves the value by less than 0\.001\."
)
def _(call, draw):
    call = replace(call, y=call.y.reshape(len(call.y), -1)[:, 0], p=call.p.reshape(len(call.y), -1)[:, 0])
    deviation = math.sqrt(call.value(metricref.mean_squared_error, p=means(call)))
    assume(deviation > 0)
    # The law is tightest at the edge of its precondition, so cases are brought there.
    y = call.y / deviation * draw(st.sampled_from([1.000001, 1.5, 1e6]))
    errors = (
        (call.p - call.y) / max(math.sqrt(call.value(metricref.mean_squared_error)), deviation) * y.std() / call.y.std()
    )
    call = replace(call, y=y, p=y + errors * deviation)
    assume(call.value() >= 0)
    y, _ = moved(call, draw, lambda old: old + draw(st.floats(-1e-4, 1e-4)))
    return abs(call.value(y=y) - call.value()) < 0.001


@law(r"One target that nears zero, while its prediction does not and its row has weight, takes the value to infinity\.")
def _(call, draw):
    size = 10.0 ** -draw(st.integers(20, 200))
    y, place = moved(call, draw, lambda old: draw(st.sampled_from([size, -size])))
    assume(call.p.flat[place] and (call.weights is None or call.weights[np.unravel_index(place, y.shape)[0]]))
    return call.value(y=y) > 1e-10 / size


@pytest.mark.parametrize(
    ("metric", "statement"),
    [
        pytest.param(
            metric, statement, id=f"{name}: {statement[:40]}", marks=() if name in ("mse", "r2") else pytest.mark.slow
        )
        for name, metric in METRICS.items()
        if isinstance(metric.family, ColumnFamily)
        for statement in explain(name).laws
    ],
)
def test_a_metric_s_law_holds_as_worded(metric, statement):
    ((match, holds),) = [(match, test) for words, test in LAWS.items() if (match := re.fullmatch(words, statement))]

    @given(calls(metric), st.data())
    def search(call, data):
        assert holds(call, data.draw, *match.groups())

    search()


@settings(max_examples=25)
@given(st.data(), st.integers(2, 12), st.integers(1, 5), st.integers(0, 2**32 - 1))
def test_the_forest_s_laws_hold_as_worded(data, rows, trees, seed):
    X, queries = (data.draw(arrays(float, (rows, 4), elements=st.integers(-3, 3))) for _ in range(2))
    y, names = data.draw(arrays(int, rows, elements=st.integers(0, 2))), np.array(["ant", "bee", "cow"])

    def fitted(labels):
        return metricref.RandomPatchesClassifier(trees, random_state=seed).fit(X, labels)

    forest = fitted(y)
    predicted = forest.predict(queries)
    held = {
        "The same data and the same integer": (fitted(y).predict_proba(queries) == forest.predict_proba(queries)).all(),
        "Under one seed, renaming the classes": (fitted(names[y]).predict(queries) == names[predicted]).all(),
        "A row's prediction does not depend": [forest.predict([row])[0] for row in queries] == predicted.tolist(),
    }
    ballots = data.draw(arrays(int, (trees, rows), elements=st.integers(0, 2)))
    theorems = hard_vote_theorems(ballots, vote(ballots), y)
    printed = explain("forest").laws
    assert all(held.values()) and all(theorems.values())
    assert len(printed) == len(held) + len(theorems) and all(map(str.startswith, printed, held, strict=False))
