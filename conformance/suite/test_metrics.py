"""The installed scikit-learn, against the exact reference."""

import metriccheck


@metriccheck.parametrize_with_checks(["sklearn"])
def test_scikit_learn(function, check):
    check(function)
