"""The names and keywords mean what they mean in scikit-learn."""

import inspect

import numpy as np
import pytest
import sklearn
import sklearn.metrics
from hypothesis import given, settings
from packaging.version import Version

import metricref
import oracle
from oracle.calls import calls

pytestmark = [
    pytest.mark.filterwarnings("ignore"),
    pytest.mark.skipif(Version(sklearn.__version__) < Version("1.9"), reason="the keywords are those of 1.9"),
]


#: These take other input, and are compared in tests/families.
ELSEWHERE = oracle.ranking.FORMULAS | oracle.clustering.FORMULAS
SHARED = [name for name in oracle.FORMULAS if hasattr(sklearn.metrics, name) and name not in ELSEWHERE]


def is_documented_difference(name, y, p, options):
    """docs/reference.md lists these."""
    if name == "hinge_loss":
        return len(set(y)) == 1
    if name == "log_loss":
        return min(np.min(p), 1 - np.max(p)) < 1e-9
    return False


@pytest.mark.parametrize("name", SHARED)
def test_agreement_wherever_both_give_a_value(name):
    theirs, compared = getattr(sklearn.metrics, name), []

    @settings(max_examples=settings().max_examples // 3)
    @given(calls(name, tame=True))
    def agree(call):
        y, p, options = call
        options = {k: v for k, v in options.items() if k in inspect.signature(theirs).parameters}
        passed = {k: v for k, v in options.items() if v is not None or k not in ("force_finite", "zero_division")}
        try:
            ours = getattr(metricref, name)(y, p, **options)
        except metricref.UndefinedMetricError:
            return
        try:
            value = theirs(np.array(y), np.array(p), **passed)
        except ValueError, NotImplementedError:
            return
        if "force_finite" in passed and (np.ptp(y, axis=0) == 0).any():
            return  # Rounding decides whether scikit-learn sees a constant target.
        if not is_documented_difference(name, y, p, options):
            compared.append(call)
            assert ours == pytest.approx(value, rel=1e-9, abs=1e-9, nan_ok=True)

    agree()
    assert len(compared) >= 3
