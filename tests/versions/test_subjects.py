"""The Python interface, for models and for targets with several implementations of one metric."""

import pytest

import metriccheck
import metricref

pytest_plugins = ["pytester"]


class Constant:
    def __init__(self, n_estimators, random_state):
        pass

    def fit(self, X, y):
        self.label = y[0]
        return self

    def predict(self, X):
        return [self.label] * len(X)


def test_a_forest_that_learns_nothing_fails():
    with pytest.raises(AssertionError, match="Constant is not a right random_patches"):
        metriccheck.assert_conforms(Constant, "random_patches")


@pytest.mark.slow
def test_the_reference_forest_conforms():
    assert metriccheck.check(metricref.RandomPatchesClassifier, "random_patches").verdict == "conforms"


def test_each_implementation_of_one_metric_gets_its_own_verdict(pytester):
    pytester.makepyfile(
        both="""
        import numpy as np
        def max_error(y_true, y_pred):
            return np.max(np.abs(np.subtract(y_true, y_pred)))
        def my_max_error(y_true, y_pred):
            return np.max(np.subtract(y_true, y_pred))
        """,
        test_both="""
        import metriccheck
        @metriccheck.parametrize_with_checks([("both.py", "max_error")])
        def test_metric(function, check):
            check(function)
        """,
    )
    run = pytester.runpytest_inprocess("-p", "no:cacheprovider", "-k", "ordinary")
    run.assert_outcomes(passed=1, failed=1)
    run.stdout.fnmatch_lines(["FAILED*my_max_error*"])
