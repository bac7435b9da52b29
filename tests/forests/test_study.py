from fractions import Fraction

import numpy as np
import pytest

from metriccheck.forests import statistics, study
from metriccheck.forests.theorems import ambiguity_decomposition, brier_decomposition, hard_vote_theorems


def test_the_stored_forest_is_worse_than_one_of_its_trees():
    stored = study.counterexample()
    truth, *votes = (np.array(list(map(int, labels))) for labels in (stored["truth"], *stored["votes"]))
    right = {"trees": [(own == truth).sum() for own in votes], "vote": ((sum(votes) > 2) == truth).sum()}
    assert right == stored["right"]
    assert right["vote"] < max(right["trees"])
    again = study.run_split(stored["seed"], len(votes))
    assert {"trees": again.trees, "vote": again.vote} == right


def test_the_table_shows_trees_vote_and_peer():
    text = "\n".join(study.describe(2))
    assert all(words in text for words in ("tree 5", "their vote", "scikit-learn's forest", "held on 2", "Auto MPG"))


@pytest.mark.slow
def test_the_forest_beats_its_mean_tree_and_a_full_tree_but_not_its_best():
    splits = [study.run_split(seed, study.TREES) for seed in range(study.SPLITS)]
    tests = study.paired_tests(splits)
    assert tests["beats its mean tree"][2] < 1e-6
    assert tests["beats one full CART"][2] < 1e-6
    assert tests["beats its best tree"][1] > 0
    assert all(all(split.theorems.values()) for split in splits)


def test_the_bounds_hold_for_any_plurality_and_fail_for_another_rule():
    rng = np.random.default_rng(0)
    for _ in range(300):
        votes, truth = rng.integers(0, rng.integers(2, 4), (rng.integers(1, 6), 4)), np.ones(4, int)
        plurality = np.array([np.bincount(column).argmax() for column in votes.T])
        assert all(hard_vote_theorems(votes, plurality, truth).values())
    votes = np.array([[1], [1], [1], [0]])
    assert not any(hard_vote_theorems(votes, votes.min(axis=0), np.array([1])).values())


def test_the_brier_decomposition_is_exact():
    members = np.array([[[1, 0]], [[0.5, 0.5]]])
    assert brier_decomposition(members, np.array([0])) == (Fraction(1, 8), Fraction(1, 4), Fraction(1, 8))


def test_the_squared_error_of_a_mean_is_the_mean_error_less_the_spread():
    assert ambiguity_decomposition(np.array([[1.0], [4.0]]), np.array([2])) == (0.25, 2.5, 2.25)
    split = study.run_regression_split(0, 9)
    assert split.decomposes and split.forest > np.mean(split.trees)


def test_no_coin_is_taken_for_a_bootstrap():
    rng, law = np.random.default_rng(0), statistics.distinct_rows(16, 16, 16)
    assert statistics.against_any_coin(law, rng.binomial(16, 0.644, 200).tolist()) == 1
    assert statistics.against_any_coin(law, [len(set(rng.choice(16, 16))) for _ in range(200)]) < 1e-7


def test_laws_agree_with_counting():
    assert statistics.distinct_rows(3, 3, 3) * 27 == pytest.approx([0, 3, 18, 6])
    assert statistics.distinct_rows(4, 1, 2) * 16 == pytest.approx([9, 7])
    assert statistics.at_least(statistics.coin(1 / 3), 3, 2) == pytest.approx(7 / 27)
    assert study.sign_test([1, 2, 0, 3, -1]) == (3, 1, pytest.approx(5 / 16))


def test_a_sequential_test_keeps_its_rate_on_a_fair_coin():
    rng, fair = np.random.default_rng(0), statistics.coin(0.5)

    def tests(seen):
        return [statistics.TestResult("biased", statistics.two_sided(fair, len(seen), [sum(seen)]), "", "")]

    def alarms(chance):
        runs = (
            statistics.sequential((10, 40), lambda n: list(rng.random(n) < chance), tests, 0.05) for _ in range(400)
        )
        return sum(evidence is not None for evidence, _ in runs)

    assert alarms(0.5) <= 20
    assert alarms(0.95) > 300
