"""`score` on TREC files."""

import json

import pytest

from metriccheck.errors import UsageError
from metriccheck.tables.trec import read_run

QRELS = "q1 0 a 1\nq1 0 b 0\nq1 0 z 2\r\n\nq2\t0\tc\t-1\nq3 0 d 1\n"
RUN = "q1 Q0 a 1 0.5 mine\nq1 Q0 b 2 0.5 mine\nq1 Q0 x 3 0.9 mine\nq2 Q0 c 1 3 mine\nq9 Q0 d 1 1 mine\n"


def written(folder, run=RUN, qrels=QRELS):
    (folder / "run").write_text(run)
    (folder / "qrels").write_text(qrels)
    return str(folder / "run"), str(folder / "qrels")


def test_a_run_is_scored_as_trec_eval_scores_every_judged_query(cli, tmp_path):
    """q1 ranks x, b, a and lacks z. q2 has nothing relevant, q3 was not run, and q9 is not judged."""
    run, qrels = written(tmp_path)
    result = json.loads(cli("score", run, "--qrels", qrels, "--json", "-").stdout)
    assert result["values"] == {
        "ndcg": pytest.approx(0.5 / 2.6309297535714575 / 3),
        "map": 1 / 18,
        "mrr": 1 / 9,
        "r_precision": 0,
    }
    assert [note[-5:-1] for note in result["notes"]] == ["'q3'", "'q9'", "'q2'", "'q2'"]


@pytest.mark.slow
def test_options_outrank_trec_evals_rules(cli, tmp_path):
    run, qrels = written(tmp_path)
    options = ["--metric", "mrr,mse", "--option", "ties=best", "--option", "no_relevant=skip"]
    assert json.loads(cli("score", run, "--qrels", qrels, *options, "--json", "-").stdout)["values"] == {
        "mrr": 0.25,
        "mse": None,
    }


@pytest.mark.parametrize(
    ("run", "qrels", "message"),
    [
        (QRELS, RUN, "qrels: line 1 has 6 field"),
        (RUN + "q1 Q0 a 4 0.1 mine\n", QRELS, "run: line 6 lists 'a' for query 'q1' again"),
        (RUN.replace("0.9", "0,9"), QRELS, "line 3 has the score '0,9'"),
        (RUN, QRELS.replace("z 2", "z nan"), "line 3 has the grade 'nan'"),
        (RUN.replace("q", ""), QRELS, "No query of"),
        ("\n", QRELS, "empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, run, qrels, message):
    with pytest.raises(UsageError, match=message):
        read_run(*written(tmp_path, run, qrels))
