"""The commands, on text."""

import inspect
import json
import re

import pytest

import metriccheck
from gallery import text as gallery
from metriccheck.errors import UsageError

TABLE = "reference,hypothesis\ncat dog sun map,cat dog map\n12,12.0\nnone of them,\nThe End.,the end\n"


def source(**functions):
    """A file that holds these functions of the gallery, under other names."""
    renamed = [
        inspect.getsource(one).partition("\n")[2].replace(one.__name__, name, 1) for name, one in functions.items()
    ]
    helpers = [inspect.getsource(gallery.distance), inspect.getsource(gallery.counts)]
    # Private helpers are not checked themselves.
    return re.sub(r"\b(?=distance\(|counts\()", "_", "\n\n".join(["import numpy as np", *helpers, *renamed]))


@pytest.fixture
def files(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "right.py").write_text(source(wer=gallery.one_string))
    (tmp_path / "faulty.py").write_text(source(wer=gallery.place_by_place))
    return tmp_path


def test_score_takes_cells_as_written_and_explains_a_figure(files, cli):
    record = json.loads(cli("score", "table.csv", "--metric", "wer", "--json", "-").stdout)
    assert record["values"] == {"wer": 7 / 10}
    assert "the mean of the sentences' rates" in " ".join(
        cli("score", "table.csv", "--claim", "wer=0.8125").stdout.split()
    )


def test_sentences_are_scored_as_text_unasked_and_short_labels_are_not(files, cli):
    (files / "said.csv").write_text("ref,hyp\ncat dog sun map,cat dog map\n")
    (files / "cities.csv").write_text("y,y_pred\nNew York,New York\nRome,New York\n")
    said, cities = (
        json.loads(cli("score", name, "--json", "-").stdout)["values"] for name in ("said.csv", "cities.csv")
    )
    assert said == {"wer": 1 / 4, "cer": 4 / 15}
    assert "accuracy" in cities and "wer" not in cities


@pytest.mark.slow
def test_a_function_of_one_sentence_is_held_to_every_row_of_the_data(files, cli):
    rare = source(wer=gallery.one_string).replace(
        "    return _distance(reference.", "    return ('End' in reference) + _distance(reference."
    )
    (files / "rare.py").write_text(rare)
    runs = [cli("check", name, "--metric", "wer", "--data", "table.csv") for name in ("right.py", "rare.py")]
    assert [run.returncode for run in runs] == [0, 1]
    assert "on your data" in runs[1].stdout


@pytest.mark.slow
def test_a_finding_is_stored_replayed_and_seen_by_diff(files, cli):
    cli("check", "faulty.py", "--baseline", "known.json", "--update")
    assert "wer/not-aligned" in (files / "known.json").read_text()
    assert cli("check", "faulty.py", "--baseline", "known.json").returncode == 0
    assert [cli("diff", "right.py", name).returncode for name in ("right.py", "faulty.py")] == [0, 1]


@pytest.mark.slow
def test_functions_are_known_by_their_values_and_parts(files, cli):
    report = "\ndef report(ref, hyp):\n    return {'words': len(ref.split()), 'rate': quality(ref, hyp)}\n"
    (files / "unnamed.py").write_text(source(quality=gallery.one_string, loss=gallery.one_token_list) + report)
    results = json.loads(cli("check", "unnamed.py", "--json", "-").stdout)["results"]
    verdicts = {result["subject"]: (result["name"], result["verdict"]) for result in results}
    assert verdicts["quality"] == verdicts["report['rate']"] == ("wer", "conforms")
    # On labels, an edit distance is nearly the Hamming loss.
    assert verdicts["loss"] == ("wer", "conforms")


@pytest.mark.slow
@pytest.mark.parametrize("right", [gallery.corpus_in_float32, gallery.mean_of_sentences, gallery.each_sentence])
def test_each_way_of_averaging_is_recognised(right):
    assert metriccheck.check(right).name == "wer"


@pytest.mark.slow
@pytest.mark.parametrize("relative", [gallery.best_pairing, gallery.upper_end, gallery.normalised_distance])
def test_a_related_measure_is_not_taken_for_an_error_rate(relative):
    with pytest.raises(UsageError, match="neither its name nor its values"):
        metriccheck.check(relative)
