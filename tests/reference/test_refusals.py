"""Input with no value gets an error that says what is wrong, where, and what to do."""

import inspect
import math
import subprocess
import sys

import numpy as np
import pytest

import metricref
import oracle

NEEDED = {
    "adjusted_r2_score": {"n_features": 0},
    "fbeta_score": {"beta": 2},
    "mean_absolute_scaled_error": {"y_train": [1, 2]},
    "root_mean_squared_scaled_error": {"y_train": [1, 2]},
}
TABLE = [[0.5, 0.25, 0.25], [0.25, 0.5, 0.25]]
HOT = [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("y", "p", "w", "message"),
    [
        ([1, 1, 0], [1, 1], None, "y_pred has 2, so row 2"),
        ([], [], None, "y_true is empty"),
        (1, 1, None, "y_true has 0 dimensions"),
        ([[1], [1, 0]], [1, 1], None, "y_true has rows of different lengths"),
        ([1, math.nan], [1, 1], None, "y_true has nan in row 1"),
        ([1, 1], [-math.inf, 1], None, "y_pred has -inf in row 0"),
        ([1, None], [1, 1], None, "y_true has None in row 1"),
        ([1, 2**1024], [1, 1], None, "y_true has .* in row 1"),
        ([1, 1j], [1, 1], None, "y_true holds complex128"),
        ([1, 1], [1, 1], [1, -1], "sample_weight has -1 in row 1"),
        ([1, 1], [1, 1], [0, 0], "sample_weight is zero"),
        ([1, 1], [1, 1], [1], "sample_weight has 1, so row 1"),
        ([1, 1], [1, 1], HOT, r"sample_weight has shape \(2, 2\)"),
    ],
)
def test_every_metric_names_bad_input(y, p, w, message):
    for name in oracle.regression.FORMULAS | oracle.labels.FORMULAS | oracle.scores.FORMULAS:
        if w is None or "sample_weight" in inspect.signature(getattr(metricref, name)).parameters:
            options = NEEDED.get(name, {}) | ({} if w is None else {"sample_weight": w})
            with pytest.raises(metricref.InvalidInputError, match=message):
                getattr(metricref, name)(y, p, **options)


INVALID = [
    ("mean_squared_error", HOT, [1, 2], {}, "2 columns and y_pred has 1"),
    ("mean_squared_error", HOT, HOT, {"multioutput": "variance_weighted"}, "multioutput is"),
    ("mean_squared_error", HOT, HOT, {"multioutput": [1, 2, 3]}, "3 weights. Give 2"),
    ("max_error", HOT, HOT, {}, "2 columns. This metric takes one output"),
    ("mean_absolute_percentage_error", [1], [1], {"epsilon": -1e-9}, "epsilon is"),
    ("mean_absolute_percentage_error", [1], [1], {"epsilon": math.inf}, "epsilon is"),
    ("mean_squared_log_error", [0, -1], [0, 0], {}, "y_true has -1.0 in row 1"),
    ("root_mean_squared_log_error", [0], [-2], {}, "y_pred has -2.0 in row 0"),
    ("mean_pinball_loss", [1], [1], {"alpha": 1.5}, "alpha is 1.5"),
    ("d2_pinball_score", [1], [1], {"alpha": 1.5}, "alpha is 1.5"),
    ("d2_pinball_score", [1], [1], {"alpha": "half"}, "alpha is 'half'"),
    ("mean_poisson_deviance", [-0.5], [1], {}, "y_true has -0.5"),
    ("mean_poisson_deviance", [1], [0], {}, "y_pred has 0.0"),
    ("mean_gamma_deviance", [0], [1], {}, "positive targets"),
    ("mean_tweedie_deviance", [1], [1], {"power": 0.5}, "between 0 and 1"),
    ("mean_tweedie_deviance", [1], [1], {"power": 1e9}, "power is"),
    ("adjusted_r2_score", [1, 2], [1, 2], {"n_features": -1}, "n_features is -1"),
    ("mean_absolute_scaled_error", [1], [1], {"y_train": [1]}, "y_train has 1 rows"),
    ("mean_absolute_scaled_error", [1], [1], {"y_train": HOT}, "y_train has 2 columns"),
    ("mean_absolute_scaled_error", [1], [1], {"y_train": [1, 2], "seasonality": 0}, "seasonality is 0"),
    ("accuracy_score", [1], [0.7], {}, "threshold scores first"),
    ("accuracy_score", [2**70, 0.5], [1, 1], {}, "threshold scores first"),
    ("accuracy_score", ["1"], [1], {}, "text and the other numbers"),
    ("accuracy_score", np.array(["a", None]), ["a", "b"], {}, "None in row 1"),
    ("f1_score", [0, 1, 2], [0, 1, 2], {}, "average is 'binary'"),
    ("f1_score", HOT, HOT, {}, "average is 'binary'"),
    ("f1_score", [0, 1], [0, 1], {"average": "samples"}, "average is 'samples'"),
    ("f1_score", [0, 2], [0, 2], {}, r"pos_label is 1.*\[0, 2\]"),
    ("f1_score", ["a"], ["a"], {}, "pos_label is 1"),
    ("f1_score", [1], [1], {"zero_division": "warn"}, "zero_division is 'warn'"),
    ("f1_score", [1], [1], {"average": None, "labels": [1, 1]}, "each label once"),
    ("f1_score", [1], [1], {"average": None, "labels": ["1"]}, "One of labels and y_true"),
    ("f1_score", HOT, HOT, {"average": None, "labels": [2]}, "from 0 to 1"),
    ("f1_score", HOT, HOT, {"average": None, "labels": [-1]}, "from 0 to 1"),
    ("f1_score", [[0, 2]], [[0, 1]], {"average": None}, "only 0 and 1"),
    ("f1_score", [["a", "b"]], [["a", "b"]], {"average": None}, "table of text"),
    ("fbeta_score", [1], [1], {"beta": -1}, "beta is -1"),
    ("matthews_corrcoef", HOT, HOT, {}, "2 columns. This metric takes one label"),
    ("cohen_kappa_score", [1], [1], {"weights": "cubic"}, "weights is 'cubic'"),
    ("log_loss", [0, 1], [0.5, 1.5], {}, "1.5 in row 1"),
    ("log_loss", [0, 1], [0.5, 0.5], {"eps": 0.6}, "eps is 0.6"),
    ("log_loss", [0], [[0.5, 0.5001]], {}, "row's sum"),
    ("log_loss", [0], np.array([[0.5, 0.48]], "float16"), {}, "row's sum"),
    ("log_loss", [0, 1, 2], [0.5] * 3, {}, "3 classes and one score"),
    ("log_loss", [2], [0.5], {}, "only 2. Pass labels="),
    ("log_loss", [0, 3], TABLE, {}, "2 classes and y_pred has 3"),
    ("log_loss", [-1, 1], TABLE, {}, "2 classes and y_pred has 3"),
    ("log_loss", [0, 3], TABLE, {"labels": [0, 1, 2]}, "holds 3, which labels lacks"),
    ("log_loss", [[1, 1, 0], [0, 1, 0]], TABLE, {}, "one-hot"),
    ("brier_score_loss", [0, 1], [-0.1, 0.5], {}, "-0.1 in row 0"),
    ("brier_score_loss", [1], [0.5], {"scale_by_half": "yes"}, "scale_by_half is"),
    ("roc_auc_score", [0, 1], TABLE, {}, "multi_class is 'raise'"),
    ("roc_auc_score", [0, 1], TABLE, {"multi_class": "ovo", "average": None}, "average is None"),
    ("roc_auc_score", [0, 1], [0, 1], {"average": "mean"}, "average is 'mean'"),
    ("average_precision_score", HOT, HOT, {"pos_label": 0}, "pos_label is 0"),
    ("top_k_accuracy_score", [0, 1], TABLE, {"k": 0}, "k is 0"),
    ("top_k_accuracy_score", [0, 1], TABLE, {"k": 1.5}, "k is 1.5"),
]


@pytest.mark.parametrize(("name", "y", "p", "options", "message"), INVALID)
def test_input_outside_the_domain(name, y, p, options, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        getattr(metricref, name)(y, p, **options)


UNDEFINED = [
    ("r2_score", [1, 1], [1, 2], {}, "constant target"),
    ("d2_tweedie_score", [0, 0], [1, 2], {"power": 1}, "constant target"),
    ("d2_absolute_error_score", [1, 1, 2], [1, 2, 3], {"sample_weight": [1, 1, 0]}, "constant target"),
    ("d2_pinball_score", [1, 2], [1, 2], {"alpha": 1}, "extreme quantile"),
    ("d2_pinball_score", [1, 2], [1, 2], {"alpha": 0}, "extreme quantile"),
    ("d2_tweedie_score", [-1, 1], [1, 2], {"power": -1}, "mean target not positive"),
    ("adjusted_r2_score", [1, 2], [1, 2], {"n_features": 1}, "too few rows"),
    ("root_mean_squared_percentage_error", [0], [0], {}, "zero target"),
    ("symmetric_mean_absolute_percentage_error", [0], [0], {}, "zero target and prediction"),
    ("weighted_absolute_percentage_error", [0], [1], {}, "all targets zero"),
    ("mean_absolute_scaled_error", [1], [1], {"y_train": [1, 2, 1], "seasonality": 2}, "constant training series"),
    ("precision_score", [1], [0], {}, "no predicted positives"),
    ("fbeta_score", [1], [0], {"beta": 0}, "no predicted positives"),
    ("recall_score", [0], [1], {}, "no actual positives"),
    ("precision_score", [0], [1], {"average": "weighted", "labels": [1]}, "no actual positives"),
    ("f1_score", [0], [0], {}, "no positives"),
    ("balanced_accuracy_score", [1], [0], {"adjusted": True}, "one class"),
    ("matthews_corrcoef", [1, 1], [0, 1], {}, "one class"),
    ("matthews_corrcoef", [0, 1], [1, 1], {}, "one predicted class"),
    ("cohen_kappa_score", [1], [1], {}, "one class"),
    ("cohen_kappa_score", [1], [2], {"labels": [0, 1]}, "no rows with these labels"),
    ("log_loss", [0], [1], {}, "zero probability"),
    ("roc_auc_score", ["a", "a"], [0, 1], {}, "one class"),
    ("roc_auc_score", [0, 0], TABLE, {"multi_class": "ovo"}, "one class"),
    ("average_precision_score", [0], [1], {}, "no actual positives"),
    ("average_precision_score", [[0, 0]], [[0, 1]], {"average": "weighted"}, "no actual positives"),
]


@pytest.mark.parametrize(("name", "y", "p", "options", "reason"), UNDEFINED)
def test_the_reason_names_the_kind_of_input(name, y, p, options, reason):
    with pytest.raises(metricref.UndefinedMetricError, match=reason) as caught:
        getattr(metricref, name)(y, p, **options)
    assert caught.value.reason == reason


def test_half_precision_rows_need_only_sum_to_about_one():
    row = np.array([[0.5, 0.495]], "float16")
    assert metricref.log_loss([0], row) == math.log(2)


def test_importing_loads_no_heavy_library():
    code = "import sys, metricref; sys.exit(bool({'sklearn', 'pandas', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    assert not hasattr(metricref, "no_such_score")
