"""The family of rankings: its fields, its fixed probes, and how a user's table is read."""

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, flattened, is_ragged, ragged
from ...core.family import Family
from ...core.probes import Draws, Form
from ...core.scenarios import Domain
from ...core.schema import Field, Holds, Schema
from ..common.mistakes import GENERAL

#: The argument that says where each query ends, if the items of all come end to end.
GROUP = "group"
#: The general mistakes that do not take a row for a number.
_OF_ANY_MEAN = (
    *("sum-for-mean", "n-minus-one", "n-plus-one", "divided-twice", "negated", "complement", "scaled", "rounded"),
    *("last-row-dropped", "first-row-dropped", "last-row-only", "weights-ignored", "weights-over-n"),
)


def ids(numbers: Array) -> Array:
    """Of one width, so that none is part of another: some functions look for the relevant text within the retrieved."""
    return np.array([f"d{number:03}" for number in numbers.tolist()], dtype=str)


def numbers_of(names: Array) -> Array:
    return np.array([int(name[1:]) for name in names], np.int64)


def _shuffled(draws: Draws, count: int) -> Array:
    return np.argsort(draws.whole(0, 10**6, count), kind="stable")


def _one_query(draws: Draws, items: int) -> Case:
    return Case(draws.labels(3, items)[_shuffled(draws, items)], (_shuffled(draws, items) + 1) / (items + 1))


def _queries(draws: Draws, rows: int) -> Case:
    queries = [_one_query(draws, 4 + row % 9) for row in range(rows)]
    return Case(ragged(one.truth for one in queries), ragged(one.prediction for one in queries))


def _one_ranking(draws: Draws, items: int) -> Case:
    order = _shuffled(draws, 2 * items)
    relevant = np.sort(order[1::3])
    return Case(ids(relevant), ids(order[:items]), containers={"truth": "list", "prediction": "list"})


def _rankings(draws: Draws, rows: int) -> Case:
    queries = [_one_ranking(draws, 4 + row % 9) for row in range(rows)]
    return queries[0].but(
        truth=ragged(one.truth for one in queries), prediction=ragged(one.prediction for one in queries)
    )


def _table(draws: Draws, rows: int) -> Case:
    queries = [_one_query(draws, 12) for _ in range(rows)]
    return Case(np.stack([one.truth for one in queries]), np.stack([one.prediction for one in queries]))


def _groups(draws: Draws, rows: int) -> Case:
    queries = _queries(draws, rows)
    sizes = np.array([len(query) for query in queries.truth])
    return Case(flattened(queries.truth), flattened(queries.prediction), options={GROUP: sizes})


def _nested(draws: Draws, rows: int) -> Case:
    table = _table(draws, rows)
    keys = np.indices(table.truth.shape).reshape(2, -1) + 1
    truth, prediction = (np.column_stack([*keys, values.ravel()]) for values in (table.truth, table.prediction))
    return Case(truth, prediction, containers={"truth": "dicts_by_query", "prediction": "dicts_by_query"})


class Rankings(Family):
    name = "ranking"
    title = "Ranking"
    task = "You order items for each query or user: search, retrieval and recommendation."
    when_to_use = frozendict(
        ndcg="Relevance has grades, and the top of the list matters most",
        map="An item is relevant or not, and all relevant ones should come early",
        mrr="The user needs only the first right answer",
        recall_at_k="A later stage sees only the first k items",
    )
    legend = (
        "Each row is a query: y holds its items' grades and p their scores. "
        "g(r) is the grade at rank r, R the number of relevant items and k the last rank that counts."
    )
    position = 5
    schema = Schema(
        Field("y_true", Holds.RAGGED, r"relevan(t|ces?|cy)|rels?|qrels?|grades|judge?ments"),
        Field("y_pred", Holds.RAGGED, r"ranked|rankings?|retrieved|recommend(ed|ations?)|recos?"),
    )
    containers = ("array", "list", "tensor")
    parameters = frozendict(
        {
            "k": "K top_n topn topK topN cutoff cut_off at at_k n N",
            GROUP: "groups group_size group_sizes query_sizes group_id group_ids qid qids query_id query_ids indexes",
        }
    )
    usual_metrics = ("ndcg", "map", "mrr", "r_precision")
    mistakes = tuple(mistake for mistake in GENERAL if mistake.id in _OF_ANY_MEAN)
    forms = (
        Form("queries", "queries of different lengths", "queries", _queries),
        Form("one-query", "one query", "one query", _one_query),
        Form("query-table", "a table of queries", "query table", _table),
        Form("ranked-ids", "ranked ids", "ranked ids", _one_ranking),
        Form("rankings", "lists of ranked ids", "rankings", _rankings),
        Form("groups", "items in groups", "groups", _groups),
        Form("nested-dictionaries", "nested dictionaries", "nested dictionaries", _nested),
    )

    @property
    def further_options(self) -> set[str]:
        return {*super().further_options, GROUP}

    def posed(self, data: Case, domain: Domain) -> Case | None:
        """Two columns are one query. Two tables have a query in each row, and an item in each column."""
        truth, prediction = data.truth, data.prediction
        if is_ragged(truth):
            return data if domain.admits(data) else None
        if truth.shape != prediction.shape or {truth.dtype.kind, prediction.dtype.kind} - set("biuf"):
            return None
        if truth.ndim == 1 and data.sample_weight is not None:
            return None
        case = data.but(truth=ragged(np.atleast_2d(truth)), prediction=ragged(np.atleast_2d(prediction)))
        return case if domain.admits(case) else None


RANKINGS = Rankings()
