"""The exact metrics of rankings, beside the oracle and scikit-learn."""

import inspect
import math

import numpy as np
import pytest
import sklearn.metrics
from hypothesis import given, settings
from hypothesis import strategies as st

import metricref
import oracle
from metriccheck.catalogue import METRICS
from metriccheck.core.expectation import choices, keywords

RANKING = [name for name, metric in METRICS.items() if metric.family.name == "ranking"]
ITEMS = st.tuples(st.sampled_from([0, 0, 1, 1, 3, 0.3]), st.sampled_from([-math.inf, -1, 0, 0.5, 0.5, 2, 3, 1e300]))


def outcome(function, undefined, *arguments, **options):
    try:
        return function(*arguments, **options)
    except undefined:
        return "undefined"


@pytest.mark.parametrize("metric_name", RANKING)
@settings(max_examples=settings().max_examples // 2)
@given(queries=st.lists(st.lists(ITEMS, max_size=5), min_size=1, max_size=3), data=st.data())
def test_bit_for_bit_under_every_convention(metric_name, queries, data):
    metric = METRICS[metric_name]
    y, p = ([[item[side] for item in query] for query in queries] for side in (0, 1))
    options = {}
    for name in sorted(keywords(metric) - {"sample_weight", "drop_repeats"}):
        default = inspect.signature(metric.reference).parameters[name].default
        values = [choice.settings[name] for choice in choices(metric) if name in choice.settings]
        options[name] = data.draw(st.sampled_from([default, *([1, 2, 3, 9] if name == "k" else values)]))
    options["sample_weight"] = data.draw(st.sampled_from([None, [0.1, 0, 3][: len(y)]]))
    expected = outcome(oracle.value, ZeroDivisionError, metric.reference.__name__, y, p, **options)
    assert outcome(metric.reference, metricref.UndefinedMetricError, y, p, **options) == expected


@pytest.mark.parametrize("k", [None, 1, 4])
def test_scikit_learn_agrees_with_ties_and_weights(k):
    random = np.random.default_rng(0)
    y, p, weights = random.integers(0, 4, (30, 9)), random.integers(0, 5, (30, 9)), random.random(30)
    expected = sklearn.metrics.ndcg_score(y, p, k=k, sample_weight=weights)
    assert metricref.ndcg_score(y, p, k=k, sample_weight=weights) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    ("y", "p"),
    [
        ([0, 1, 1], [2, 1, -math.inf]),
        ([[0, 1, 1]], [[2**60 + 1, 2**60, -math.inf]]),
        (["b", "c"], ["a", "b"]),
        ([{7, 9}], [[3, 7]]),
        ({"b": 1, "c": 1, "a": 0}, ["a", "b", "b"]),
    ],
)
def test_each_way_of_writing_a_query_gives_one_value(y, p):
    assert metricref.ndcg_score(y, p) == pytest.approx(1 / (math.log2(3) + 1), rel=1e-15)


@pytest.mark.parametrize(
    ("y", "p", "options", "message"),
    [
        ([[1], [1, -1]], [[1], [2, 1]], {}, "-1 in query 1"),
        ([1, 0], [1, math.nan], {}, "nan in query 0"),
        ([4, 7], [7, 1, 2], {}, "as a set"),
        ([[1], [1]], [[1]], {}, "2 queries"),
        ([], [], {}, "empty"),
        ({1, 2}, ["1"], {}, "both text and numbers"),
        ({"a"}, {"a", "b"}, {}, "no ranks"),
        ([1, 0], ["a", "b"], {}, "other than numbers"),
        ([1, 0], [2, 1], {"k": 0}, "k is 0"),
        ([1, 0], [2, 1], {"gain": "square"}, "Use one of"),
        ([1, 0], [2, 1], {"sample_weight": [1, 1]}, "for each query"),
        ([2000, 0], [2, 1], {"gain": "exponential"}, "above 1023"),
    ],
)
def test_bad_input_is_refused_with_its_cause(y, p, options, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        metricref.ndcg_score(y, p, **options)


def test_a_query_with_nothing_relevant_needs_a_convention():
    with pytest.raises(metricref.UndefinedMetricError, match=r"Query 1 .* no_relevant="):
        metricref.ndcg_score([[1, 0], [0, 0]], [[2, 1], [2, 1]])
