"""A TREC run and its qrels, as a table with a row for each judged query."""

import math
from pathlib import Path
from typing import NamedTuple

from ..core.case import Case
from ..core.encoding import ragged
from ..errors import UsageError
from ..families.ranking.family import RANKINGS
from . import Table
from .columns import Column, Sheet
from .formats import file_bytes, text_of

#: What trec_eval does: tied documents stand as they are read here, and a query with nothing relevant scores 0.
_TREC_EVAL = {"ties": "first", "no_relevant": 0}


class _Format(NamedTuple):
    name: str
    fields: tuple[str, ...]
    number: str


_QRELS = _Format("qrels", ("query", "iteration", "document", "grade"), "grade")
_RUN = _Format("run", ("query", "Q0", "document", "rank", "score", "tag"), "score")


def _by_query(path: str | Path, form: _Format, encoding: str | None) -> dict[str, dict[str, float]]:
    queries: dict[str, dict[str, float]] = {}
    data, place = file_bytes(path, f"a TREC {form.name} file"), form.fields.index(form.number)
    try:
        for line, text in enumerate(text_of(data, encoding or "utf-8").split("\n"), 1):
            if not (cells := text.split()):
                continue
            if len(cells) != len(form.fields):
                raise UsageError(
                    f"line {line} has {len(cells)} field(s). Give each line of a {form.name} file these "
                    f"{len(form.fields)}, with spaces between them: {' '.join(form.fields)}."
                )
            query, document = cells[0], cells[2]
            if document in (documents := queries.setdefault(query, {})):
                raise UsageError(f"line {line} lists {document!r} for query {query!r} again. Keep one of the lines.")
            documents[document] = _number(cells[place], form, line)
        if not queries:
            raise UsageError(f"the file is empty. Give a TREC {form.name} file.")
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from error
    return queries


def _number(cell: str, form: _Format, line: int) -> float:
    try:
        number = float(cell)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or "_" in cell:
        raise UsageError(f"line {line} has the {form.number} {cell!r}. Give a finite number, with a decimal point.")
    return number


def _notes(qrels: dict[str, dict[str, float]], run: dict[str, dict[str, float]]) -> list[str]:
    treated = {
        "are judged but not in the run, and score 0": qrels.keys() - run.keys(),
        "are in the run but not judged, and are left out": run.keys() - qrels.keys(),
        "have no relevant document": {query for query, grades in qrels.items() if max(grades.values()) <= 0},
        "have negative grades, which count as 0": {
            query for query, grades in qrels.items() if min(grades.values()) < 0
        },
    }
    return [f"Queries that {how}: {len(some):,}, such as {min(some)!r}." for how, some in treated.items() if some]


def read_run(run_path: str | Path, qrels_path: str | Path, encoding: str | None = None) -> Table:
    """Scores decide the order, and the rank column is ignored. Of tied documents, the greater id comes first."""
    qrels, run = _by_query(qrels_path, _QRELS, encoding), _by_query(run_path, _RUN, encoding)
    if qrels.keys().isdisjoint(run):
        raise UsageError(
            f"No query of {run_path} is judged in {qrels_path}: one has {min(run)!r}, and the other {min(qrels)!r}. "
            "Write the queries' ids alike in both."
        )
    grades, scores = [], []
    for query, judged in qrels.items():
        scored = run.get(query, {})
        documents = sorted(judged.keys() | scored.keys(), reverse=True)
        grades.append([max(judged.get(document, 0), 0) for document in documents])
        scores.append([scored.get(document, -math.inf) for document in documents])
    case = Case(ragged(grades, float), ragged(scores, float))
    columns = [Column("truth", "grade", case.truth), Column("pred", "score", case.prediction)]
    sheet = Sheet(columns, range(1, case.rows + 1), "query", notes=_notes(qrels, run))
    return Table(str(run_path), case, sheet, RANKINGS.name, _TREC_EVAL)
