"""The reference, held to everything that the catalogue says about it."""

import pytest
from hypothesis import given, settings

from metriccheck.catalogue import METRICS
from metriccheck.catalogue.expectation import exact
from metriccheck.judge import Plan, judge_metric, laws
from metriccheck.judge.calibration import calibrated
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
    examiner = calibrated(target, target.contents().subjects[0], metric, 0)[0][0]

    @settings(max_examples=25)
    @given(laws.strategy(examiner.task.domain, metric.laws))
    def holds(example):
        law, case, amount = example
        assert laws.observe(examiner, law, [(case, amount)])[1] <= {"held", "untested"}

    holds()


@each_metric
def test_false_claims_are_refuted(metric):
    assert metric.claims
    for claim in metric.claims:
        assert not claim.asserts(*(exact(metric, case) for case in claim.counterexample)), claim.id
