import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from metricref import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    InvalidInputError,
    RandomPatchesClassifier,
    RandomPatchesRegressor,
    r2_score,
)

X, y = load_breast_cancer(return_X_y=True)


def members(forest):
    return zip(forest.estimators_, forest.estimators_samples_, forest.estimators_features_, strict=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(),
        DecisionTreeRegressor(),
        RandomPatchesClassifier(25),
        RandomPatchesRegressor(25),
        pytest.param(RandomPatchesClassifier(5, features_per="split"), marks=pytest.mark.slow),
        pytest.param(RandomPatchesRegressor(5, features_per="split"), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_passes_every_estimator_check(estimator):
    outcomes = check_estimator(estimator, on_fail=None)
    assert {o["check_name"]: o["exception"] for o in outcomes if o["status"] == "failed"} == {}
    assert sum(o["status"] == "passed" for o in outcomes) > 50


def test_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), RandomPatchesClassifier(9, random_state=0))
    search = GridSearchCV(pipeline, {"randompatchesclassifier__max_depth": [1, None]}, cv=3).fit(X, y)
    assert search.best_params_ == {"randompatchesclassifier__max_depth": None}
    assert search.best_score_ > 0.93


def test_zeroing_the_other_columns_gives_the_same_trees_as_selecting():
    for tree, rows, features in members(RandomPatchesClassifier(8, random_state=0).fit(X, y)):
        zeroed = np.zeros_like(X)
        zeroed[:, features] = X[:, features]
        twin = DecisionTreeClassifier().fit(zeroed[rows], y[rows])
        assert np.array_equal(twin.tree_.nodes.threshold, tree.tree_.nodes.threshold)
        assert np.array_equal(twin.predict_proba(X), tree.predict_proba(X[:, features]))


def test_any_number_of_jobs_gives_the_same_forest():
    one, *others = (RandomPatchesClassifier(60, n_jobs=n, random_state=1).fit(X, y) for n in (1, 2, 3, -1))
    for other in others:
        for ours, theirs in zip(one.estimators_, other.estimators_, strict=True):
            assert all(map(np.array_equal, ours.tree_.nodes, theirs.tree_.nodes, strict=True))


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_probabilities_and_the_out_of_bag_score_are_the_members_vote(voting):
    data, labels = load_iris(return_X_y=True)
    forest = RandomPatchesClassifier(4, max_depth=2, voting=voting, oob_score=True, random_state=0).fit(data, labels)
    votes = np.array([tree.predict_proba(data[:, features]) for tree, _, features in members(forest)])
    if voting == "hard":
        votes = np.eye(3)[votes.argmax(axis=2)]
    assert forest.predict_proba(data) == pytest.approx(votes.mean(axis=0))
    unseen = np.array([~np.isin(np.arange(150), rows) for rows in forest.estimators_samples_])
    voted = unseen.any(axis=0)
    assert not voted.all()
    assert np.isnan(forest.oob_decision_function_[~voted]).all()
    assert forest.oob_score_ == np.mean((votes * unseen[..., None]).sum(axis=0).argmax(axis=1)[voted] == labels[voted])


def test_a_regressor_and_its_out_of_bag_score_are_the_members_mean():
    data, targets = load_diabetes(return_X_y=True)
    forest = RandomPatchesRegressor(5, oob_score=True, random_state=0).fit(data, targets)
    answers = np.array([tree.predict(data[:, features]) for tree, _, features in members(forest)])
    assert forest.predict(data) == pytest.approx(answers.mean(axis=0), rel=1e-15)
    unseen = np.array([~np.isin(np.arange(len(data)), rows) for rows in forest.estimators_samples_])
    scored = unseen.any(axis=0)
    means = (answers * unseen).sum(axis=0)[scored] / unseen.sum(axis=0)[scored]
    assert np.isnan(forest.oob_prediction_[~scored]).all()
    assert forest.oob_score_ == pytest.approx(r2_score(targets[scored], means))


@pytest.mark.parametrize("kind", [RandomPatchesClassifier, RandomPatchesRegressor])
def test_features_per_split_do_not_depend_on_the_trees_grown_beside(kind):
    few, many = (kind(trees, features_per="split", random_state=0).fit(X, y) for trees in (1, 12))
    assert all(map(np.array_equal, few.estimators_[0].tree_.nodes, many.estimators_[0].tree_.nodes, strict=True))
    assert len({tree.tree_.nodes.feature[0] for tree in many.estimators_}) > 3


@pytest.mark.parametrize("kind", [RandomPatchesClassifier, RandomPatchesRegressor])
@pytest.mark.parametrize("per", ["tree", "split"])
def test_importances_find_the_feature_that_matters(kind, per):
    data = np.random.default_rng(0).normal(size=(200, 4))
    data[:, 3] = 0
    importances = kind(20, features_per=per, random_state=0).fit(data, data[:, 1] > 0).feature_importances_
    assert (importances.argmax(), importances[3], importances.sum()) == (1, 0, pytest.approx(1))
    assert not kind(2).fit(data, np.ones(200)).feature_importances_.any()


def test_many_rows_are_predicted_as_few_are():
    forest = RandomPatchesClassifier(11, random_state=0).fit(X, y)
    many = np.asfortranarray(np.tile(X, (30, 1)))
    assert np.array_equal(forest.predict_proba(many), np.tile(forest.predict_proba(X), (30, 1)))


@pytest.mark.parametrize("names", [["benign", "malignant"], [False, True], [-7, 300], [1.0, 2.0]])
def test_any_label_type_comes_back(names):
    plain = RandomPatchesClassifier(4, random_state=0).fit(X, y).predict(X)
    frame, labels = pd.DataFrame(X).add_prefix("x"), pd.Series(np.array(names)[y])
    assert RandomPatchesClassifier(4, random_state=0).fit(frame, labels).predict(frame).tolist() == [
        names[label] for label in plain
    ]


@pytest.mark.parametrize(
    ("options", "weight", "rows", "features"),
    [
        ({}, 1, 100, 5),
        ({"max_samples": 0.29, "max_features": 0.5}, 1, 29, 15),
        ({"max_samples": 1e-9, "max_features": None}, 1, 1, 30),
        ({"max_samples": 250, "max_features": 2}, 1, 250, 2),
        ({}, 0.01, 100, 5),
        ({}, 3, 300, 5),
        ({}, 1e200, 1600, 5),
    ],
)
def test_the_size_of_a_patch(options, weight, rows, features):
    forest = RandomPatchesClassifier(1, **options, random_state=0).fit(X[:100], y[:100], np.full(100, weight))
    assert (len(forest.estimators_samples_[0]), len(set(forest.estimators_features_[0]))) == (rows, features)


@pytest.mark.parametrize(
    "options",
    [
        {"n_estimators": 0},
        {"max_samples": 1.5},
        {"max_features": 31},
        {"max_features": "log"},
        {"max_depth": 0},
        {"min_samples_leaf": 0.5},
        {"voting": "loud"},
        {"features_per": "node"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InvalidInputError, match=next(iter(options))):
        RandomPatchesClassifier(**options).fit(X, y)


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1], [1e308, 1e308]])
@pytest.mark.filterwarnings("ignore:overflow")
def test_bad_weights_are_refused(weights):
    with pytest.raises(InvalidInputError, match="sample_weight"):
        RandomPatchesClassifier().fit([[0], [1]], [0, 1], weights)
