"""The text family: verdicts and causes, and the reference's own edges."""

import hashlib
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import metriccheck
import metricref
from gallery import text as gallery
from metriccheck.core.case import Case
from metriccheck.errors import UsageError
from metriccheck.families.text.family import TEXT
from metricref.text import edit_distance


@pytest.mark.parametrize("implementation", gallery.EXPECTED, ids=lambda one: one.__name__)
def test_verdicts_and_causes(implementation):
    metric, verdict, findings = gallery.EXPECTED[implementation]
    result = metriccheck.check(implementation, metric)
    assert (result.verdict, {finding.id for finding in result.every_finding}) == (verdict, findings)


@pytest.mark.parametrize("faulty", [gallery.place_by_place, gallery.over_longer_text, gallery.rates_summed])
def test_a_fault_is_shown_in_a_few_words_by_a_program_that_runs(faulty, capsys):
    found = metriccheck.check(faulty, "wer").findings[0]
    case = Case.from_json(found.case)
    assert len(" ".join([*case.truth, *case.prediction]).split()) <= 14
    exec(found.snippet, {faulty.__name__: faulty})
    assert float(capsys.readouterr().out) == found.got


def test_shapes_that_it_does_not_take_are_named():
    left_out = metriccheck.check(gallery.one_token_list, "wer").left_out
    assert [line.partition(" input")[0] for line in left_out] == ["corpus", "sentence", "tokenised corpus"]


@given(*[st.lists(st.integers(0, 3), max_size=150)] * 2)
def test_the_bit_vectors_give_the_table_s_distance(a, b):
    assert edit_distance(a, b) == gallery.distance(a, b)


@pytest.mark.parametrize(
    ("y", "p"),
    [
        ("cat dog sun", "cat\t sun "),
        (pd.Series(["cat dog sun"], index=[7]), np.array(["cat sun"])),
        (np.array([[4, 5, 6]]), [(4, 6)]),
    ],
)
def test_the_reference_takes_each_shape(y, p):
    assert metricref.word_error_rate(y, p) == 1 / 3


@pytest.mark.parametrize(
    ("y", "p", "options", "message"),
    [
        (["a", "b"], ["a"], {}, "y_true has 2 sentences and y_pred has 1"),
        ([], [], {}, "y_true is empty"),
        (["a", "b"], ["a", np.nan], {}, "y_pred has nan in row 1"),
        ([b"a"], ["a"], {}, "y_true has b'a' in row 0"),
        ({"a"}, ["a"], {}, "y_true is of type set"),
        (pd.DataFrame({"a": ["b"]}), ["a"], {}, "y_true is of type DataFrame"),
        ([[["a"]]], [["a"]], {}, "A token cannot be compared"),
        ("a", "a", {"average": "weighted"}, "average is 'weighted'"),
        ("a", "a", {"epsilon": -1}, "epsilon is"),
    ],
)
def test_the_reference_names_bad_input(y, p, options, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        metricref.word_error_rate(y, p, **options)


def test_an_empty_reference_has_no_rate_of_its_own():
    y, p = ["cat dog", " "], ["cat dog", "sun"]
    assert metricref.word_error_rate(y, p) == 0.5
    assert metricref.word_error_rate("", "cat dog", epsilon=1) == 2
    with pytest.raises(metricref.UndefinedMetricError, match=r"empty in row 1\. Pass epsilon="):
        metricref.word_error_rate(y, p, average="macro")


def named_cer(function):
    def cer(y_true, y_pred):
        return function(y_true, y_pred)

    return cer


@pytest.mark.slow
@pytest.mark.parametrize(
    "error_rate",
    [
        lambda y, p: np.mean(y != p),
        lambda y, p: sum(a != b for a, b in zip(y, p, strict=False)) / len(y),
        lambda y, p: 1 - sum(a == b for a, b in zip(y, p, strict=False)) / len(y),
    ],
)
def test_a_classification_error_called_cer_is_known_by_its_values(error_rate):
    result = metriccheck.check(named_cer(error_rate))
    assert (result.name, result.failures()) == ("hamming", [])


@pytest.mark.slow
def test_anything_else_called_cer_is_skipped():
    with pytest.raises(UsageError, match="Found no metric"):
        metriccheck.check(named_cer(lambda cost, effect: cost.sum() / effect.sum()))


def test_a_known_mistake_shows_that_cer_means_characters():
    result = metriccheck.check(named_cer(gallery.insertions_and_deletions))
    assert (result.name, result.verdict) == ("cer", "wrong")


def test_the_probes_never_change():
    every = {probe.id: probe.case.to_json() for form in TEXT.forms for probe in form.probes}
    assert (len(every), hashlib.sha256(json.dumps(every).encode()).hexdigest()[:16]) == (35, "8cb9b7dd60befd84")
