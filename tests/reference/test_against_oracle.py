"""Every reference function, bit for bit, beside an oracle that shares no code with it."""

import inspect

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import metricref
import oracle
from metriccheck.catalogue import METRICS
from oracle.calls import calls

#: These take other input, and are compared in tests/families.
ELSEWHERE = oracle.ranking.FORMULAS | oracle.clustering.FORMULAS | oracle.forecasts.FORMULAS
ELSEWHERE |= oracle.language.FORMULAS | oracle.images.FORMULAS
each_metric = pytest.mark.parametrize("name", [name for name in oracle.FORMULAS if name not in ELSEWHERE])


def outcome(function, undefined, *arguments, **options):
    try:
        return repr((np.asarray(function(*arguments, **options)) + 0.0).tolist())
    except undefined:
        return "undefined"


def assert_same(name, y, p, copies=1, **options):
    """The reference gets each row `copies` times, which takes it down the paths for long input."""
    weights = options.get("sample_weight")
    longer = options | ({} if weights is None else {"sample_weight": weights * copies})
    got = outcome(getattr(metricref, name), metricref.UndefinedMetricError, y * copies, p * copies, **longer)
    if name == "adjusted_r2_score":
        y, p = y * copies, p * copies
    elif weights is not None or copies > 1:
        options["sample_weight"] = [weight * copies for weight in oracle.fractions(weights or [1] * len(y))]
    assert got == outcome(oracle.value, ZeroDivisionError, name, y, p, **options)


def test_the_oracle_has_every_metric():
    functions = {name for name, member in vars(metricref).items() if inspect.isfunction(member)}
    assert set(oracle.FORMULAS) == functions & set(metricref.__all__)
    assert len(oracle.FORMULAS) == len(METRICS)


@each_metric
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_bit_for_bit_with_every_keyword(name, data):
    y, p, options = data.draw(calls(name))
    for copies in (1, 33):
        assert_same(name, y, p, copies, **options)
