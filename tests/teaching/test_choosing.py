import pytest

from metriccheck import UsageError
from metriccheck.catalogue import METRICS
from metriccheck.teaching import explain
from metriccheck.teaching.choosing import guide_named, guide_to, guides
from metriccheck.views.explain import guide_text


def test_the_guide_has_every_metric_once_and_no_other_name():
    assert sorted(name for guide in guides() for name in (*guide.choices, *guide.others)) == sorted(METRICS)


def test_a_family_without_advice_is_still_introduced(monkeypatch):
    family = METRICS["ece"].family
    monkeypatch.setattr(family, "task", "")
    monkeypatch.setattr(family, "when_to_use", {})
    assert guide_text([guide_to(family)]).startswith("Calibration\n  ece  Expected calibration error\n  Also: mce")


def test_a_family_is_found_by_its_name():
    assert "ndcg" in guide_named("Ranking").choices and guide_named("rank") is None


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("rsme", "rmse"),
        ("neg_mean_squared_error", "mse"),
        ("macro_f1", "f1"),
        ("recall@5", "recall_at_k"),
        ("imbalanced classes", "balanced_accuracy"),
        ("time series", "mase"),
        ("aic", "To"),
    ],
)
def test_an_unknown_name_gets_the_nearest_metrics_or_the_next_step(name, first):
    with pytest.raises(UsageError) as refusal:
        explain(name)
    assert str(refusal.value).splitlines()[1].split()[0] == first
