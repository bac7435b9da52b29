"""What cannot be called or identified is unchecked, and what a function refuses or declares is no fault."""

import math

import numpy as np
import pytest

import metriccheck
from metriccheck.engine import survey
from metriccheck.targets import InProcessTarget


def unchecked(function):
    listing = survey(InProcessTarget(function))
    assert not listing.jobs
    (only,) = listing.unchecked
    return only.reason


def test_a_function_of_other_objects_is_unchecked():
    def rmse(y_true, y_pred):
        return np.sqrt(((y_true.load() - y_pred.load()) ** 2).mean())

    assert "no attribute 'load'" in unchecked(rmse)


def test_a_function_of_single_numbers_is_unchecked_and_one_that_takes_nothing_is_broken():
    def mae(y_true, y_pred):
        return math.fabs(y_true - y_pred)

    def rmse(y_true, y_pred):
        return math.sqrt((y_true - y_pred) ** 2).mean()

    assert "wrapper" in unchecked(mae)
    assert metriccheck.check(rmse).verdict == "error"


def test_a_call_that_a_library_no_longer_takes_is_an_error():
    def mae(y_true, y_pred):
        return np.mean(np.abs(y_true - y_pred), removed_keyword=True)

    assert metriccheck.check(mae).verdict == "error"


def test_a_deliberate_refusal_is_left_out_and_an_accident_is_an_error():
    def refuses(y_true, y_pred):
        if np.min(y_true) < 0:
            raise ValueError("amounts cannot be negative")
        return np.mean(np.abs(np.subtract(y_true, y_pred)))

    def stumbles(y_true, y_pred):
        return np.mean(np.abs(np.subtract(y_true, y_pred))) + 0 * math.log(np.min(y_true))

    result = metriccheck.check(refuses, "mae")
    assert not result.failures() and any("amounts cannot be negative" in line for line in result.left_out)
    assert metriccheck.check(stumbles, "mae").verdict == "error"


def test_weights_of_another_type_are_left_out():
    def mse(y_true, y_pred, weights=None):
        errors = np.subtract(y_true, y_pred) ** 2
        return errors.mean() if weights is None else errors.weighted(weights).mean()

    result = metriccheck.check(mse)
    assert not result.failures() and any(line.startswith("sample weights") for line in result.left_out)


def test_one_part_is_not_blamed_for_another():
    def evaluate(y_true, y_pred):
        return {"mae": np.mean(np.abs(y_true - y_pred)), "spread": math.log(np.min(y_true))}

    assert not metriccheck.check(evaluate).failures()


@pytest.mark.slow
def test_a_declared_formula_is_a_variant_unless_the_textbook_is_pinned():
    def r2(y_true, y_pred):
        return np.corrcoef(y_true, y_pred)[0, 1] ** 2

    assert metriccheck.check(r2).verdict == "wrong"
    r2.__doc__ = "The square of Pearson's correlation."
    result = metriccheck.check(r2)
    assert not result.failures() and "variant" in [finding.kind for finding in result.findings]
    assert metriccheck.check(r2, conventions={}).verdict == "wrong"


@pytest.mark.parametrize(
    ("name", "verdict"), [("accuracy", "fragile"), ("binary_accuracy", "fragile"), ("multiclass_accuracy", "wrong")]
)
def test_two_classes_are_enough_unless_it_claims_more(name, verdict):
    def accuracy(y, p):
        return np.mean((y == 1) == (p == 1))

    accuracy.__name__ = accuracy.__qualname__ = name
    assert metriccheck.check(accuracy, "accuracy").verdict == verdict


def test_a_function_for_two_classes_is_not_held_to_a_convention_that_it_meets_by_chance():
    def precision(y_true, y_pred):
        hits = np.sum(y_pred[y_true == 1])
        return hits / (hits + np.sum(y_pred[y_true == 0]))

    assert metriccheck.check(precision).verdict == "fragile"


def test_a_function_that_equals_a_metric_on_two_classes_only_is_not_taken_for_it():
    def cell_mismatch(y_true, y_pred):
        return np.mean(
            [np.mean([a != b for a, b in zip(*rows, strict=True)]) for rows in zip(y_true, y_pred, strict=True)]
        )

    assert unchecked(cell_mismatch)


def test_labels_that_drop_rows_are_fragile():
    def macro_precision(y_true, y_pred, labels=None):
        labels = np.union1d(y_true, y_pred) if labels is None else labels
        table = np.array([[np.sum((y_true == a) & (y_pred == b)) for b in labels] for a in labels])
        return np.mean(np.diag(table) / np.maximum(table.sum(axis=0), 1))

    result = metriccheck.check(macro_precision)
    assert result.verdict == "fragile" and "precision/rows-outside-labels" in [one.id for one in result.findings]


def test_a_trace_of_error_on_a_perfect_prediction_is_lost_digits():
    def mse(y_true, y_pred):
        y, p = np.asarray(y_true, float), np.asarray(y_pred, float)
        return np.mean((y - p) ** 2) + 1e-14 * np.mean(np.abs(y)) * np.array_equal(y, p)

    assert metriccheck.check(mse).verdict == "unstable"


@pytest.mark.parametrize("name", ["ubRMSE", "detrended_rmse"])
def test_a_short_prefix_or_a_participle_makes_another_metric(name):
    def spread(y_true, y_pred):
        return np.std(y_true - y_pred)

    spread.__name__ = spread.__qualname__ = name
    assert unchecked(spread)


def test_a_share_outside_a_tolerance_is_not_the_error_rate():
    def outside(y_true, y_pred):
        return np.mean(np.abs(y_true - y_pred) > 0.05 * np.abs(y_true))

    assert unchecked(outside)
    assert not any(finding.cause for finding in metriccheck.check(outside, "hamming").failures())


def test_a_formula_of_single_numbers_is_not_read_as_a_value_for_each_row():
    def adjusted_r2(r2, n, p):
        return 1 - (1 - r2) * (n - 1) / (n - p - 1)

    assert unchecked(adjusted_r2)


def test_weights_are_not_sent_beside_a_confusion_matrix():
    def accuracy(matrix, sample_weight=None):
        return np.trace(matrix) / np.sum(matrix)

    assert not metriccheck.check(accuracy).failures()


def test_a_function_that_needs_weights_can_be_tried_as_every_family():
    def cubic(y_true, y_pred, weights):
        return np.sum(weights * np.abs(y_true - y_pred) ** 3)

    def fussy(y_true, y_pred, weights):
        return cubic(y_true.to_frame(), y_pred, weights.missing)

    assert unchecked(cubic) and unchecked(fussy)


def test_a_wrong_value_for_each_class_fails_if_the_parameters_name_the_pair():
    def recall(y_true, y_pred):
        return [np.mean(y_pred[y_true == label] == label) ** 1.7 for label in np.unique(y_true)]

    assert metriccheck.check(recall).verdict == "wrong"


def test_a_dict_of_classes_is_read_in_the_order_of_its_labels():
    def recalls(y_true, y_pred, labels=None):
        labels = np.unique(y_true) if labels is None else labels
        return {label: np.sum(y_pred[y_true == label] == label) / np.sum(y_true == label) for label in labels}

    assert not metriccheck.check(recalls, "recall").failures()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [(lambda mse, y: mse, ("rmse", True)), (lambda mse, y: np.sqrt(mse) / np.mean(y), ("nrmse", False))],
)
def test_a_word_with_two_meanings_is_settled_by_the_values(formula, expected):
    def rmse_cv(y_true, y_pred):
        return formula(np.mean((y_true - y_pred) ** 2), y_true)

    result = metriccheck.check(rmse_cv)
    assert (result.name, bool(result.failures())) == expected


def test_a_label_metric_that_takes_text_is_not_lost_to_a_metric_of_answers():
    def unweighted(y_true, y_pred):
        y, p = np.asarray(y_true), np.asarray(y_pred)
        return np.mean([np.sum((y == label) & (p == label)) / max(np.sum(p == label), 1) for label in np.union1d(y, p)])

    assert metriccheck.check(unweighted).name == "precision"
