"""The installed scikit-learn, metrics and forests. A new finding of any kind fails, and so does one that has gone."""

import os

import pytest
import sklearn
from packaging.version import Version

import metriccheck
from metriccheck.environments import minor_releases
from metriccheck.targets import WorkerTarget


def test_the_release_is_the_one_asked_for():
    wanted = os.environ.get("SKLEARN_VERSION") or pytest.skip("tox sets SKLEARN_VERSION")
    if wanted == "latest":
        wanted = minor_releases("scikit-learn", since=Version(sklearn.__version__))[-1]
    with WorkerTarget("sklearn") as target:
        assert target.contents().versions["scikit-learn"] == sklearn.__version__ == wanted


@metriccheck.parametrize_with_checks(["sklearn"], baseline="known:scikit-learn", fail_on="variant", strict=True)
def test_scikit_learn(function, check):
    check(function)
