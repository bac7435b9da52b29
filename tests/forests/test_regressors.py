import contextlib
import io
import json
from functools import partial

import pytest
from sklearn import ensemble

from forests import regression_gallery as gallery
from forests.judging import ids, judge
from metriccheck.forests import splits
from metriccheck.forests.faults import FAULTS
from metriccheck.views.text import describe
from metricref import RandomPatchesRegressor
from seeds import SEEDS

QUICK = {"plain", "depth 3", "sum of the trees", "median of the trees", "last row left out", "predictions clipped"}


def cases(names):
    return [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in names]


@pytest.mark.parametrize("name", cases(gallery.FAULTY))
def test_a_fault_is_named_alone_and_its_snippet_runs(name):
    model, fault, in_any_forest = gallery.FAULTY[name]
    result = judge(model, "forest" if in_any_forest else "random_patches")
    assert ids(result) == [fault], describe(result.every_finding)
    assert bool(result.limits) == (fault == "target-offset")
    json.dumps(result.to_json(), allow_nan=False)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(result.every_finding[0].snippet, {model.__name__: model})
    assert printed.getvalue()


@pytest.mark.parametrize("name", cases(gallery.LEGITIMATE))
def test_a_legitimate_forest_passes_with_its_profile(name):
    model, profile = gallery.LEGITIMATE[name]
    result = judge(model)
    assert (ids(result), result.left_out) == ([], [])
    shared = {"rows": "bootstrap", "features": "per tree", "leaves": "mean", "combination": "mean"}
    assert result.conventions.items() >= (shared | profile).items()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "aspect", "seen"),
    [
        ("median leaves", "leaves", "median"),
        ("a leaf's first row", "leaves", "one row's target"),
        ("later trees weigh more", "combination", "weighted"),
        ("standard deviations", "criterion", "standard deviation"),
        ("no bootstrap", "rows", "all"),
        ("features per split", "features", "per split"),
    ],
)
def test_any_forest_may_choose_otherwise(name, aspect, seen):
    result = judge(gallery.FAULTY[name][0], "forest")
    assert (result.verdict, result.conventions[aspect]) == ("conforms", seen)


def test_the_reference_conforms_in_every_check():
    result = judge(RandomPatchesRegressor)
    assert not result.limits
    assert (result.verdict, result.left_out, result.laws) == ("conforms", [], {"ambiguity-decomposition": "held"})
    assert 0 < sum(result.false_alarm_rates.values()) < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_right_forests_are_never_called_wrong(seed):
    right = [
        (RandomPatchesRegressor, "random_patches"),
        (gallery.LEGITIMATE["leaves of 5"][0], "random_patches"),
        (gallery.LEGITIMATE["depth 3"][0], "random_patches"),
        (gallery.PerSplit, "forest"),
    ]
    for model, kind in right:
        assert not (findings := judge(model, kind, seed=seed).every_finding), describe(findings)


def test_scikit_learn_stops_splitting_small_targets_and_merges_late_timestamps():
    result = judge(ensemble.RandomForestRegressor, "forest")
    (unit,) = result.findings
    assert (unit.id, unit.kind, set(unit.case["y"])) == ("forest/target-unit", "fragile", {1e-8, 2e-8})
    assert "forest/feature-offset" in [limit.id for limit in result.limits]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "profile"),
    [
        (ensemble.AdaBoostRegressor, {"combination": "weighted", "depth": "at most 3"}),
        (ensemble.GradientBoostingRegressor, {"depth": "at most 3"}),
        (ensemble.ExtraTreesRegressor, {"rows": "all", "threshold": "random"}),
        (partial(ensemble.RandomForestRegressor, criterion="poisson"), {"criterion": "Poisson deviance"}),
        (partial(ensemble.RandomForestRegressor, criterion="absolute_error"), {"leaves": "median"}),
        (partial(ensemble.RandomForestRegressor, max_leaf_nodes=8), {"depth": "limited"}),
        (
            partial(ensemble.RandomForestClassifier, criterion="entropy", max_depth=10),
            {"criterion": "entropy", "depth": "at most 10"},
        ),
    ],
)
def test_scikit_learns_settings_are_recognised(model, profile):
    result = judge(model, "forest")
    assert not result.failures(), describe(result.failures())
    assert result.conventions.items() >= profile.items()


@pytest.mark.parametrize(
    ("contests", "criteria"), [(splits._OF_CLASSES, splits._FOR_CLASSES), (splits._OF_NUMBERS, splits._FOR_NUMBERS)]
)
def test_no_criterion_is_taken_for_a_worse_one(contests, criteria):
    verdicts = {}
    for criterion in criteria:
        choices = tuple(contest.high_wins_by(criterion) for contest in contests)
        first = verdicts.setdefault(choices, criterion)
        assert choices[0] and (first is criterion or (first.fault and first.fault == criterion.fault))


def test_every_fragile_fault_and_limit_has_a_fix():
    assert [name for name, fault in FAULTS.items() if fault.kind in ("fragile", "limit") and not fault.fix] == []
