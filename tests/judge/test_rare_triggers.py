"""Faults that only one kind of input shows, and keywords that mean different things to different authors."""

import numpy as np
import pytest

import metriccheck

pytestmark = pytest.mark.slow


def max_error_of_full_blocks(y, p):
    errors = np.abs(y - p)
    return errors[: len(errors) // 512 * 512 or None].max()


def median_of_a_subsample(y, p):
    return np.median(np.abs(y - p)[:: 1 + len(y) // 20_000])


def top_k_in_bytes(y, scores, k=2):
    return (np.argsort(scores)[:, -k:].astype(np.uint8) == y[:, None]).any(axis=1).mean()


def mae_with_sorted_outputs(y, p, multioutput="uniform_average"):
    errors = np.atleast_1d(np.abs(y - p).mean(axis=0))
    return np.sort(errors) if multioutput == "raw_values" else errors.mean()


def pinball_in_percentiles(y, p, alpha=0.5):
    level = round(alpha, 2)
    return np.maximum(level * (y - p), (level - 1) * (y - p)).mean()


def mae_with_guarded_weights(y, p, sample_weight):
    return np.sum(sample_weight * np.abs(y - p)) / max(np.sum(sample_weight), 1)


def mae_over_used_rows(y, p, sample_weight):
    return np.sum(sample_weight * np.abs(y - p)) / np.count_nonzero(sample_weight)


def mape_of_rounded_values(y, p):
    y, p = np.round(y, 6), np.round(p, 6)
    return np.mean(np.abs((y - p) / y))


def d2_about_the_plain_median(y, p, sample_weight):
    return 1 - np.sum(sample_weight * np.abs(y - p)) / np.sum(sample_weight * np.abs(y - np.median(y)))


@pytest.mark.parametrize(
    ("function", "identifier"),
    [
        (max_error_of_full_blocks, "max_error/partial-chunk-dropped"),
        (median_of_a_subsample, "median_absolute_error/distinct-rows"),
        (top_k_in_bytes, "top_k_accuracy/many-classes"),
        (mae_with_sorted_outputs, "mae/several-outputs(multioutput=raw_values)"),
        (pinball_in_percentiles, "pinball/agreement(alpha)"),
        (mae_with_guarded_weights, "mae/weight-sum-floored"),
        (mae_over_used_rows, "mae/weights-over-count"),
        (mape_of_rounded_values, "mape/inputs-rounded"),
        (d2_about_the_plain_median, "d2_absolute_error/unweighted-baseline"),
    ],
)
def test_the_fault_is_one_finding(function, identifier):
    result = metriccheck.check(function, identifier.partition("/")[0])
    assert [(finding.id, finding.kind) for finding in result.failures()] == [(identifier, "wrong")]


def test_a_mode_that_a_function_does_not_have_is_no_failure():
    def mae(y, p, multioutput="uniform_average"):
        errors = np.abs(y - p).mean(axis=0)
        return errors if multioutput == "raw_values" else np.mean(errors)

    assert metriccheck.check(mae).failures() == []


@pytest.mark.parametrize(
    ("guard", "rule"),
    [
        (lambda p, eps: np.clip(p, eps, 1 - eps), None),
        (np.maximum, "floor"),
        (np.add, "added"),
        (lambda p, eps: np.clip(p, eps, 1 - eps) + eps, "clipped and added"),
    ],
)
def test_an_eps_keyword_may_be_applied_in_several_ways(guard, rule):
    def log_loss(y, p, eps=1e-15):
        return -np.mean(np.log(guard(np.where(y == 1, p, 1 - p), eps)))

    result = metriccheck.check(log_loss)
    assert (result.failures(), result.conventions.get("eps_keyword")) == ([], rule)


def test_an_eps_keyword_that_is_ignored_is_wrong():
    def log_loss(y, p, eps=1e-15):
        return -np.mean(np.log(np.maximum(np.where(y == 1, p, 1 - p), 1e-15)))

    assert metriccheck.check(log_loss).verdict == "wrong"
