"""Hypothesis strategies for valid calls of any reference function, with all of its keywords."""

import inspect
import math

from hypothesis import strategies as st

import metricref

from . import clustering, correlation, labels, regression, text

one_of = st.sampled_from
ANY = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-9, 9) | st.integers(-(2**70), 2**70)
#: Pools of values, and of weights. Each call draws from one of each, so that small integers meet and tie.
WILD = [ANY, st.floats(-9, 9), st.integers(-3, 3), st.floats(1e9, 1e9 + 1)]
WILD_WEIGHTS = [st.integers(0, 3), st.integers(0, 2**62), st.floats(0, 1), ANY.map(abs)]
TAME = [st.integers(-900, 900).map(lambda k: k / 100), st.integers(-3, 3)]
TAME_WEIGHTS = [st.integers(1, 4), st.integers(1, 40).map(lambda k: k / 8)]
CLASSES = [[0, 1, 2, 3], [-1, 1, 2, 7], [1, 2, 5, 10**12], ["a", "ab", "b", "é"]]
KEYWORDS = {
    "epsilon": [0, 2.0**-52, 0.5, 5e-324],
    "force_finite": [None, True, False],
    "n_features": [0, 1, 3],
    "alpha": [0.5, 0.1, 0.25, 0.9, 0, 1],
    "power": [1.5, 0, 1, 2, 3, -1, -0.3, 1.1, 2.5, 12],
    "seasonality": [1, 2],
    "sign": ["y-p", "p-y"],
    "delta": [1, 0.1, 2.5, 0, 1e9],
    "normalization": ["mean", "range", "std", "iqr"],
    "version": [2009, 2012, 2021],
    "exponent": [1, 2],
    "variant": ["a", "b", "c"],
    "ddof": [0, 1],
    "higher": ["longer", "riskier"],
    "normalize": [True, False],
    "adjusted": [True, False],
    "beta": [2, 0.5, 0.1, 0, math.inf],
    "zero_division": [None, 0, 1, math.nan],
    "weights": [None, "linear", "quadratic"],
    "eps": [0, 1e-15, 2.0**-52, 0.3],
    "scale_by_half": ["auto", True, False],
    "k": [1, 2, 3],
}
AVERAGES = ["micro", "macro", "weighted", None]


def table(cell, rows, width=0):
    return st.lists(table(cell, width) if width else cell, min_size=rows, max_size=rows)


@st.composite
def calls(draw, name, tame=False):
    """(y_true, y_pred, keywords) as plain lists. Tame calls have moderate numbers and no zero weight."""
    parameters = inspect.signature(getattr(metricref, name)).parameters
    rows, numbers = draw(st.integers(4 if tame else 1, 8)), draw(one_of(TAME if tame else WILD))
    options = {
        key: draw(one_of(values))
        for key, values in KEYWORDS.items()
        if key in parameters and (parameters[key].default is inspect.Parameter.empty or draw(st.integers(0, 3)))
    }
    if "sample_weight" in parameters and draw(st.booleans()):
        options["sample_weight"] = draw(table(draw(one_of(TAME_WEIGHTS if tame else WILD_WEIGHTS)), rows).filter(any))
    if name in clustering.FORMULAS:
        return *_clusters(draw, name, parameters, options, rows, numbers), options
    if name in text.FORMULAS:
        return *_sentences(draw, options, rows), options
    if name in correlation.FORMULAS:
        return draw(table(numbers, rows)), draw(table(numbers, rows)), options
    kind = _outputs if name in regression.FORMULAS else _labels if name in labels.FORMULAS else _scores
    return *kind(draw, name, parameters, options, rows, numbers), options


def _clusters(draw, name, parameters, options, rows, numbers):
    own = {"average": ["micro", "macro"], "singletons": [0, 1], "scatter": ["mean", "rms"], "base": [None, 2, 10]}
    own |= {"average_method": [*clustering.MEANS, *["joint"] * ("normalized" in name)], "beta": [0, 0.1, 1, 2]}
    options |= {key: draw(one_of(values)) for key, values in own.items() if key in parameters}
    y, p = (draw(table(one_of(draw(one_of(CLASSES))), rows)) for _ in range(2))
    return draw(table(numbers, rows, draw(st.integers(1, 3)))) if "X" in parameters else y, p


def _sentences(draw, options, rows):
    options["average"] = draw(one_of(["micro", "macro"]))
    column = table(st.text("abé  \t", max_size=14) | st.lists(st.integers(0, 2), max_size=9), rows)
    return draw(column), draw(column)


def _outputs(draw, name, parameters, options, rows, numbers):
    width = draw(one_of([0, 0, 2, 3])) if "multioutput" in parameters else 0
    if width:
        modes = ["raw_values", "uniform_average", [0.1, 0, 3][:width]]
        options["multioutput"] = draw(one_of(modes + ["variance_weighted"] * ("r2" in name or "variance" in name)))
    if "y_train" in parameters:
        options["y_train"] = draw(table(numbers, draw(st.integers(3, 5)), width))
    power = options.get("power", 1 if "poisson" in name else 2 if "gamma" in name else 0)
    positive = numbers.map(lambda v: abs(v) or 1)
    targets = positive if power >= 2 else numbers.map(abs) if power >= 1 else numbers
    predictions = positive if power else numbers
    if "log" in name:
        targets = predictions = numbers.map(lambda v: v if v > -1 else -v)
    return draw(table(targets, rows, width)), draw(table(predictions, rows, width))


def _labels(draw, name, parameters, options, rows, numbers):
    one_label = name in ("balanced_accuracy_score", "matthews_corrcoef", "cohen_kappa_score")
    task = draw(one_of(["binary", "multiclass"] + ["multilabel"] * (not one_label)))
    task = "binary" if (two_classes := "likelihood" in name) else task
    known = CLASSES[0][:3] if task == "multilabel" else draw(one_of(CLASSES))
    if "average" in parameters:
        extra = {"binary": ["binary"] * 3, "multilabel": ["samples"] * 2}.get(task, [])
        options["average"] = draw(one_of(extra + AVERAGES))
    if two_classes or options.get("average") == "binary":
        options["pos_label"] = draw(one_of(known[:2]))
    elif "labels" in parameters and draw(st.booleans()):
        options["labels"] = draw(st.lists(one_of(known), min_size=2, unique=True))
    column = table(one_of(known if task == "multiclass" else known[:2]), rows, 3 * (task == "multilabel"))
    return draw(column), draw(column)


def _scores(draw, name, parameters, options, rows, numbers):
    width, known = draw(one_of([0, 0, 2, 3, 4])), draw(one_of(CLASSES))
    classes = known[: width or 2]
    y = draw(table(one_of(classes), rows))
    named = width and "labels" in parameters and draw(st.booleans())
    if "average" in parameters and not named and known is not CLASSES[0]:
        y = (classes + y)[:rows] if rows >= len(classes) else [k % 2 for k in range(rows)]
        classes = classes if rows >= len(classes) else [0, 1]
    elif named or (known is not CLASSES[0] and len(set(y)) < len(classes)):
        options["labels"] = classes
    if "pos_label" in parameters and not width:
        options["pos_label"] = draw(one_of(classes))
    if "average" in parameters and width:
        options["average"] = draw(one_of(AVERAGES))
        if not named and draw(st.booleans()):
            y, options["average"] = draw(table(st.integers(0, 1), rows, width)), draw(one_of(["samples", *AVERAGES]))
        elif "multi_class" in parameters:
            options["multi_class"] = draw(one_of(["ovo", "ovr"] if options["average"] in AVERAGES[1:3] else ["ovr"]))
    elif width and not named and draw(st.booleans()) and name in ("log_loss", "brier_score_loss"):
        y, _ = [[int(label == c) for c in classes] for label in y], options.pop("labels", None)
    if name in ("log_loss", "brier_score_loss") or draw(st.booleans()):
        sizes = draw(table(numbers.map(abs), rows, width or 2))
        sizes = [[v / max(row) for v in row] if any(row) else [1] * len(row) for row in sizes]
        return y, [[v / sum(row) for v in row] if width else row[0] / sum(row) for row in sizes]
    return y, draw(table(numbers, rows, width))
