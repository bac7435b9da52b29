"""BLEU, chrF, ROUGE, answers, entities, pass@k and perplexity: verdicts, causes, and names that mean other things."""

import hashlib
import itertools
import json
import math
import re

import numpy as np
import pytest

import metriccheck
from families import language_gallery as gallery
from metriccheck import catalogue
from metriccheck.core.expectation import modelled
from metriccheck.errors import UsageError
from metriccheck.families.text.sentences import WORDS
from metriccheck.families.text.tokenisation import OF_CHARACTER_NGRAMS
from metriccheck.judge.conventions import COARSE
from seeds import SEEDS

QUICK = ("match_of_two_strings", "pass_with_replacement")
SLOW = (
    *("bleu_of_streams", "bleu_skipping_zeros", "chrf_with_plain_beta", "rouge_of_sets", "rouge_l_of_captions"),
    *("f1_as_in_squad", "match_as_in_squad", "match_in_a_list", "entities_never_closed", "perplexity_over_padding"),
)


def marked(label):
    return pytest.param(
        label, marks=() if label in QUICK else pytest.mark.slow if label in SLOW else pytest.mark.thorough
    )


@pytest.mark.parametrize("label", list(map(marked, gallery.EXPECTED)))
def test_verdicts_and_causes(label):
    implementation, *expected = gallery.EXPECTED[label]
    result = metriccheck.check(implementation)
    assert [result.name, result.verdict, {finding.id for finding in result.findings}] == expected


def test_each_metric_has_two_right_and_two_faulty_functions():
    rows = [(metric, verdict == "wrong") for _, metric, verdict, _ in gallery.EXPECTED.values()]
    assert len(set(rows)) == 2 * 9 and min(map(rows.count, rows)) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("faulty", [gallery.bleu_of_first_reference, gallery.match_of_first_answer])
def test_a_fault_with_several_references_is_shown_in_a_few_words_by_a_program_that_runs(faulty, capsys):
    found = metriccheck.check(faulty).findings[0]
    assert len(re.findall("|".join(WORDS), found.call)) <= 20
    exec(found.snippet, {faulty.__name__: faulty})
    assert float(capsys.readouterr().out) == found.got


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bleu", "chrf", "token_f1", "rouge_l", "entity_f1"])
def test_two_probes_show_each_hidden_convention(name):
    """With fewer, a function that follows it would be called wrong."""
    metric = catalogue.find(name)
    domain = max((task.domain for task in metric.tasks), key=lambda domain: len(domain.scenarios))

    def changes(case, settings):
        plain, chosen = (modelled(metric, metric.textbook, case, one, 0.0) for one in ({}, settings))
        return not plain.admits(chosen.value, COARSE)

    hidden = [one for one in metric.conventions if one.probes and not one.last_resort]
    # Without spaces, chrF does not depend on how many there are.
    hidden = [one for one in hidden if name != "chrf" or one not in OF_CHARACTER_NGRAMS]
    for convention, seed in itertools.product(hidden, SEEDS):
        cases = [case for probe in convention.probes for case in domain.cases(domain.scenario(probe), seed)]
        for choice in convention.choices:
            if "unknown" not in choice.settings.values():
                assert sum(changes(case, choice.settings) for case in cases) >= 2, (choice.text, seed)


def called(name, formula):
    def function(y_true, y_pred):
        return formula(y_true, y_pred)

    function.__name__ = function.__qualname__ = name
    return function


def share_equal(y, p):
    return sum(a == b for a, b in zip(y, p, strict=True)) / len(y)


def label_f1(y, p):
    y, p = np.asarray(y), np.asarray(p)
    return 2 * np.sum((y == 1) & (p == 1)) / (np.sum(y == 1) + np.sum(p == 1))


@pytest.mark.parametrize(
    ("name", "formula", "metric"),
    [
        pytest.param("exact_match", share_equal, "accuracy", marks=pytest.mark.slow),
        pytest.param("token_f1", label_f1, "f1", marks=pytest.mark.slow),
        pytest.param("exact_match", lambda y, p: np.mean(y == p), "accuracy", marks=pytest.mark.thorough),
        pytest.param("accuracy", lambda y, p: share_equal(y, p) * len(y), "accuracy", marks=pytest.mark.thorough),
    ],
)
def test_a_function_of_labels_stays_one(name, formula, metric):
    assert metriccheck.check(called(name, formula)).name == metric


def in_devanagari(y, p):
    wanted, given = ([word for word in text.split() if "ऀ" <= word[0] <= "ॿ"] for text in (y, p))
    return (max(len(wanted), len(given)) - gallery.subsequence(wanted, given)) / len(wanted) if wanted else 0.0


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("wer", in_devanagari),
        ("same", lambda a, b: float(a == b)),
        ("ratio", lambda whole, part: int(part) / int(whole)),
        ("span_f1", lambda y, p: gallery.f1(len({*y} & {*p}), len({*p}), len({*y}))),
        ("perplexity", lambda distances, beta: math.exp(np.mean(distances * beta))),
    ],
)
def test_a_function_of_other_input_is_left_alone(name, formula):
    with pytest.raises(UsageError, match="Found no metric"):
        metriccheck.check(called(name, formula))


@pytest.mark.thorough
def test_parts_are_told_apart_and_a_mean_over_resamples_is_not_blamed(tmp_path, cli):
    (tmp_path / "parts.py").write_text(
        "from collections import Counter\n"
        "import numpy as np\n"
        "from metricref import word_error_rate\n"
        "def rouge_2(reference, summary):\n"
        "    a, b = (Counter(zip(t.split(), t.split()[1:])) for t in (reference, summary))\n"
        "    p, r = ((a & b).total() / max(side.total(), 1) for side in (b, a))\n"
        "    return {'precision': p, 'recall': r, 'f1': (p + r) / 2}\n"
        "def rouge_w(reference, summary):\n"
        "    return {'recall': (sum(a == b for a, b in zip(reference, summary)) / len(reference)) ** 1.2}\n"
        "def bootstrap(refs, hyps):\n"
        "    draws = np.random.default_rng(0).integers(len(refs), size=(5, len(refs)))\n"
        "    rates = [word_error_rate([refs[i] for i in rows], [hyps[i] for i in rows]) for rows in draws]\n"
        "    return {'wer': np.mean(rates)}\n"
    )
    report = json.loads(cli("check", "parts.py", "--json", "-").stdout)
    assert {one["subject"]: (one["name"], one["verdict"]) for one in report["results"]} == {
        "rouge_2['precision']": ("rouge_n", "conforms"),
        "rouge_2['recall']": ("rouge_n", "conforms"),
        "rouge_2['f1']": ("rouge_n", "wrong"),
    }
    assert [one["subject"] for one in report["unchecked"]] == ["rouge_w['recall']", "bootstrap['wer']"]


@pytest.mark.thorough
def test_diff_sees_a_change_in_a_function_of_counts(tmp_path, cli):
    source = "from math import comb\ndef pass_at_k(n, c, k):\n    return 1 - comb(n - c, k) / comb(n, k)\n"
    (tmp_path / "old.py").write_text(source)
    (tmp_path / "new.py").write_text(source.replace("comb(n - c, k) / comb(n, k)", "(1 - c / n) ** k"))
    assert [cli("diff", "old.py", name).returncode for name in ("old.py", "new.py")] == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "arguments", "values"),
    [
        (
            "reference,hypothesis\nThe Cat,cat\n12,12\n",
            "--metric exact_match,rouge_l",
            {"exact_match": 0.5, "rouge_l": 0.5},
        ),
        ("reference,hypothesis\nThe Cat,cat\n", "--metric token_f1 --option normalize=True", {"token_f1": 1}),
        ("y_true,y_pred\nB-PER O B-LOC,B-PER O O\n", "--metric entity_f1", {"entity_f1": 2 / 3}),
        ("n,c\n5,2\n", "--truth n --pred c --metric pass_at_k --option k=2", {"pass_at_k": 0.7}),
    ],
)
def test_score_reads_columns(table, arguments, values, tmp_path, cli):
    (tmp_path / "table.csv").write_text(table)
    assert json.loads(cli("score", "table.csv", *arguments.split(), "--json", "-").stdout)["values"] == values


@pytest.mark.slow
def test_compare_takes_a_sentence(tmp_path, cli):
    (tmp_path / "own.py").write_text(
        "def exact_match(pred, references):\n    return pred.lower() in map(str.lower, references)\n"
    )
    run = cli("compare", "own.py", "--metric", "exact_match", "--truth", "Paris", "--pred", "paris", "--json", "-")
    report = json.loads(run.stdout)
    assert (report["exact"], [(one["value"], one["standing"]) for one in report["answers"]]) == (0, [(1, "convention")])


def test_the_probes_never_change():
    families = dict.fromkeys(catalogue.find(name).family for name in ("bleu", "entity_f1", "pass_at_k", "perplexity"))
    forms = [form for family in families for form in family.forms if not form.for_unknown_functions]
    every = {probe.id: probe.case.to_json() for form in forms for probe in form.probes}
    assert hashlib.sha256(json.dumps(every).encode()).hexdigest()[:16] == "91df76e81c871e53"
