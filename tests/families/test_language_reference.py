"""The references of BLEU and its kin, bit for bit beside the oracle, and what they say of bad input."""

import inspect
import math
import random

import pytest

import metricref
import oracle

WORDS = ["b", "c", "dd", "The", "c,", "(b"]
TAGS = ["O", "O", "B-X", "I-X", "B-Y", "I-Y", "E-X", "S-Y"]
KEYWORDS = {
    "n": [1, 2, 4],
    "smooth": [False, True, "floor", "exp"],
    "average": ["micro", "macro"],
    "word_order": [0, 2],
    "beta": [1, 1.2, 3],
    "measure": ["f", "precision", "recall"],
    "normalize": [False, True],
    "strict": [False, True],
    "k": [1, 2, 5],
    "ignore_index": [None, 1],
}


def columns(name, draw, rows):
    def text(words, length):
        return " ".join(draw.choices(words, k=length))

    if name == "pass_at_k":
        samples = [draw.randint(5, 90) for _ in rows]
        return samples, [draw.randint(0, n) for n in samples]
    if name == "perplexity":
        return [[0, draw.randrange(3)] for _ in rows], [[[draw.gauss(0, 9) for _ in "abc"] for _ in "ab"] for _ in rows]
    if name == "entity_f1_score":
        return ([f"B-X {text(TAGS, 7)}" for _ in rows] for _ in "yp")
    longest = 2 if name == "exact_match_score" else 9
    references = [[text(WORDS, draw.randint(0, longest)) for _ in range(draw.randint(1, 3))] for _ in rows]
    return references, [text(WORDS, draw.randint(0, longest)) for _ in rows]


@pytest.mark.parametrize("name", oracle.language.FORMULAS)
def test_bit_for_bit_with_every_keyword(name):
    draw, function = random.Random(name), getattr(metricref, name)
    for _ in range(5 if name == "perplexity" else 30):
        options = {key: draw.choice(KEYWORDS[key]) for key in list(inspect.signature(function).parameters)[2:]}
        if "strict" in options and draw.randrange(2):
            options["average"] = "weighted"
        y, p = columns(name, draw, range(draw.randint(1, 3)))
        assert function(y, p, **options) == oracle.value(name, y, p, **options), (y, p, options)


@pytest.mark.parametrize(
    ("y", "p"),
    [("b c d", "b c"), (["x", "b c d"], "b c"), ([[4, 5, 6]], [(4, 5)]), ([[["x"], ["b", "c", "d"]]], [["b", "c"]])],
)
def test_a_reference_has_the_form_of_its_hypothesis(y, p):
    assert metricref.rouge_l_score(y, p) == 0.8


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("bleu_score", (["a", "b"], ["a"]), "y_true has 2 rows and y_pred has 1"),
        ("bleu_score", ([[]], ["a"]), "no reference in row 0"),
        ("rouge_n_score", ([math.nan], ["a"]), "Row 0 has nan"),
        ("chrf_score", ([["a"]], [["a"]]), "chrF needs strings"),
        ("entity_f1_score", (["B-X O"], ["B-X"]), "2 tags in row 0"),
        ("entity_f1_score", (["PER"], ["O"]), "'PER' in row 0"),
        ("pass_at_k", (3, 0, 5), "at least k = 5"),
        ("pass_at_k", (3, [1, 4]), "No more samples can be correct"),
        ("pass_at_k", (3.5, 1), "whole number"),
        ("perplexity", ([-100], [[0.0, 1.0]]), "Pass ignore_index="),
        ("perplexity", ([0, 1], [[0.0, 1.0]]), "a row of logits"),
        ("perplexity", ([0], [[0.0, math.nan]]), "NaN"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        getattr(metricref, name)(*arguments)


def test_perplexity_at_the_ends_of_the_range():
    assert metricref.perplexity([0], [[1e300, 1e300, -math.inf]]) == 2
    assert metricref.perplexity([0], [[0.0, 1e300]]) == math.inf
    with pytest.raises(metricref.UndefinedMetricError, match="zero probability"):
        metricref.perplexity([0], [[-math.inf, 0.0]])
