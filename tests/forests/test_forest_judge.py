import contextlib
import io
import json
import random
from functools import partial

import numpy as np
import pytest
from sklearn import config_context, ensemble

from forests import forest_gallery as gallery
from forests.judging import ids, judge
from metriccheck.forests import fingerprints, statistics
from metriccheck.targets import InProcessTarget
from metriccheck.views.text import describe
from metriccheck.worker.adapters.sklearn import RANDOM_PATCHES
from metricref import RandomPatchesClassifier
from seeds import SEEDS

QUICK = {"no bootstrap", "one seed for all trees", "features with replacement", "columns not remapped"}
QUICK |= {"labels averaged", "rows and labels apart", "trees shared by instances", "plain", "leaves of 5"}
DEPTHS = {"depth 3": "at most 3", "stumps": "at most 1"}
LARGER_LEAVES = {name for name in gallery.LEGITIMATE if "leaves" in name}


def cases(names):
    return [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in names]


def bagging():
    exec(RANDOM_PATCHES.format(name="BaggingClassifier"), namespace := {})
    return namespace["BaggingClassifier"]


@pytest.mark.parametrize("name", cases(gallery.FAULTY))
def test_a_fault_is_named_and_its_snippet_runs(name):
    model, fault = gallery.FAULTY[name]
    result = judge(model)
    assert fault in ids(result), describe(result.every_finding)
    json.dumps(result.to_json(), allow_nan=False)
    finding = result.every_finding[ids(result).index(fault)]
    assert fault != "tree-cap" or finding.p_value <= statistics.RATE
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        raises = finding.got.startswith("IndexError")
        with pytest.raises(IndexError) if raises else contextlib.nullcontext():
            exec(finding.snippet, {model.__name__: model})
    assert raises or printed.getvalue()


@pytest.mark.parametrize("name", cases(gallery.LEGITIMATE))
def test_a_legitimate_forest_passes_with_its_profile(name):
    result, soft = judge(gallery.LEGITIMATE[name]), "soft" in name
    assert ids(result) == ["soft-vote"] * soft, describe(result.every_finding)
    vote = "soft" if soft else "hard"
    expected = {"rows": "bootstrap", "features": "per tree", "ties": "smallest label", "vote": vote}
    expected |= {"threshold": "midpoint", "criterion": "Gini", "depth": DEPTHS.get(name, "over 20")}
    assert result.conventions.items() >= expected.items()
    assert (result.conventions["leaf_rows"] == "1") == (name not in LARGER_LEAVES)


def test_the_reference_conforms_in_every_check():
    result = judge(RandomPatchesClassifier)
    assert (result.verdict, result.left_out, set(result.laws.values())) == ("conforms", [], {"held"})
    assert not result.limits and result.false_alarm_rates["a cap on the trees"] == statistics.RATE
    assert 0 < sum(result.false_alarm_rates.values()) < 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_right_forests_are_never_called_wrong(seed):
    # Checking its own arguments takes scikit-learn longer than growing these small trees.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for model in (RandomPatchesClassifier, gallery.Zeroing, gallery.LEAVES_OF_5, bagging()):
            assert not (failures := judge(model, seed=seed).failures()), describe(failures)


@pytest.mark.parametrize(
    ("name", "aspect", "seen"),
    [
        ("features per split", "features", "per split"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("all features", "features", "all"),
                ("no bootstrap", "rows", "all"),
                ("no replacement", "rows", "without replacement"),
                ("at most 1,000 draws", "rows", "bootstrap, capped"),
                ("ties to the largest", "ties", "largest label"),
                ("ties to the label seen first", "ties", "label seen first"),
                ("weighted by accuracy", "vote", "weighted"),
            ]
        ),
    ],
)
def test_any_ensemble_may_be_a_forest(name, aspect, seen):
    result = judge(gallery.FAULTY[name][0], "forest")
    assert (result.verdict, result.conventions[aspect]) == ("conforms", seen)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["one seed for all trees", "one subset for all trees", "last feature left out", "median label", "one tree dropped"],
)
def test_some_faults_are_faults_in_any_forest(name):
    model, fault = gallery.FAULTY[name]
    assert ids(judge(model, "forest")) == [fault]


@pytest.mark.slow
def test_dropping_repeats_is_a_fault_but_keeping_rows_by_a_coin_is_not():
    dropped = judge(gallery.FAULTY["repeated draws dropped"][0], "forest")
    assert (ids(dropped), dropped.conventions["rows"]) == (["repeats-dropped"], "without repeats")
    coin = judge(
        gallery.forest(rows=lambda self, n: self.rng.permutation(n)[: max(1, self.rng.binomial(n, 0.65))]), "forest"
    )
    assert ids(coin) == [] and coin.conventions["rows"] != "bootstrap"


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier,
        ensemble.ExtraTreesClassifier,
        ensemble.BaggingClassifier,
        ensemble.AdaBoostClassifier,
        ensemble.GradientBoostingClassifier,
        partial(ensemble.GradientBoostingClassifier, subsample=0.7, max_features="sqrt"),
        partial(ensemble.RandomForestClassifier, max_depth=2, min_samples_leaf=5),
        partial(ensemble.RandomForestClassifier, class_weight="balanced"),
        partial(ensemble.RandomForestClassifier, max_samples=0.5, ccp_alpha=0.02),
        partial(ensemble.ExtraTreesClassifier, max_depth=1, bootstrap=True),
    ],
    ids=lambda model: repr(model).replace("sklearn.ensemble.", ""),
)
def test_scikit_learns_ensembles_are_not_called_wrong(model):
    assert not (failures := judge(model, "forest").failures()), describe(failures)


@pytest.mark.parametrize("chance", [0.05, 0.3, 0.5])
@pytest.mark.parametrize("queries", [1, 4])
def test_the_bound_on_agreeing_with_more_trees_holds_for_hard_votes(chance, queries):
    votes = np.random.default_rng(0).random((4000, 6, queries, 9)) < chance
    few, every = ((votes[..., :trees].mean(axis=-1) > 0.5) @ 2 ** np.arange(queries) for trees in (7, 9))
    unmoved, repeats = (few == every).all(axis=1), (every[:, :, None] == every[:, None]).sum(axis=2).max(axis=1)
    for most in range(1, 7):
        assert np.mean(unmoved & (repeats <= most)) <= statistics.unmoved_by_more(7 / 9, 6, most)


def test_only_answers_that_vary_with_the_seed_can_show_a_cap_on_the_trees():
    assert statistics.unmoved_by_more(1 / 3, 60, 4) < statistics.RATE < statistics.unmoved_by_more(1 / 3, 60, 5)
    assert statistics.unmoved_by_more(1 / 3, 60, 60) == pytest.approx(1)


def test_the_same_seed_gives_the_same_report_and_the_callers_generators_are_kept():
    model = gallery.forest(gallery.RowsAndLabelsApart, generator=lambda self: np.random)
    np.random.seed(1)
    random.seed(1)
    assert judge(model, seed=3) == judge(model, seed=3) != judge(model, seed=4)
    assert (np.random.rand(), random.random()) == (np.random.RandomState(1).rand(), random.Random(1).random())


def test_pinning_the_textbook_makes_a_soft_vote_wrong():
    assert ids(judge(gallery.Soft, pins={})) == ["pinned-vote"]
    assert judge(gallery.Soft, pins={"vote": "soft"}).verdict == "conforms"


def test_fingerprints_follow_the_signature_and_the_seed():
    def taken(model, seed):
        target = InProcessTarget(model, model="forest")
        return fingerprints(target, target.contents().subjects[0], seed)

    found = taken(RandomPatchesClassifier, 0)
    assert found == json.loads(json.dumps(taken(RandomPatchesClassifier, 0), allow_nan=False))
    assert found["plain"]["outcome"] != taken(RandomPatchesClassifier, 1)["plain"]["outcome"]
    assert found["missing-values"]["outcome"]["kind"] == "refusal"
    assert "oob" in found["oob-score"]["outcome"]
    assert "class-weight" not in found
    assert set(taken(gallery.Forest, 0)) == {"plain", "three-classes", "missing-values"}
