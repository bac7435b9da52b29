"""The reference, held to everything that the catalogue says about it."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metriccheck.catalogue import METRICS
from metriccheck.core.expectation import exact
from metriccheck.judge import Plan, judge_metric, laws
from metriccheck.judge.calibration import calibrated
from metriccheck.judge.runner import Runner
from metriccheck.targets import InProcessTarget

each_metric = pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)


@pytest.mark.parametrize(
    "metric",
    [pytest.param(m, id=name, marks=() if name in ("mape", "f1") else pytest.mark.slow) for name, m in METRICS.items()],
)
def test_the_reference_conforms(metric):
    target = InProcessTarget(metric.reference)
    result, _ = judge_metric(target, target.contents().subjects[0], metric, Plan())
    assert [(f.id, f.call, f.got, f.expected) for f in result.findings] == []
    assert set(result.laws.values()) == {"held"}
    assert result.worst_ulp == 0


@each_metric
def test_laws_hold_on_drawn_examples(metric):
    target = InProcessTarget(metric.reference)
    runner = Runner(target, target.contents().subjects[0])
    profile = calibrated(runner, metric)[0]
    one_amount_each = [replace(law, amounts=[amount]) for law in metric.laws for amount in law.amounts]

    @settings(max_examples=25)
    @given(st.sampled_from(one_amount_each), st.lists(st.tuples(*[st.integers(0, 1023)] * 3), min_size=3, max_size=10))
    def holds(law, rows):
        case = profile.domain.from_integers(rows)
        assert laws.observe(runner, profile, law, [case]).laws[law.id] in ("held", "untested")

    holds()


@each_metric
def test_false_claims_are_refuted(metric):
    assert metric.claims
    for claim in metric.claims:
        assert not claim.asserts(*(exact(metric, case) for case in claim.counterexample)), claim.id
