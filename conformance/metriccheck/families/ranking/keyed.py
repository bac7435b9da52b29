"""Layouts in which a key says which query an item belongs to: dictionaries of queries, and a column of groups."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, flattened
from ...core.scenarios import Layout
from .family import GROUP, numbers_of


def _keyed(queries: Array, cells: Callable[[Array], list[Array]]) -> Array:
    """A table with a row for each item: its query's number, and then its cells."""
    tables = [np.column_stack(cells(query)) for query in queries]
    return np.concatenate([np.insert(table, 0, number, axis=1) for number, table in enumerate(tables, 1)])


def _is_keyable(case: Case) -> bool:
    """A dictionary has no order for weights to follow, and a query without items would be left out of its table."""
    return case.sample_weight is None and all(map(len, (*case.truth, *case.prediction)))


def as_nested_dictionaries(case: Case) -> Case | None:
    """As pytrec_eval takes them. Items that were not retrieved are judged, but have no score."""

    def numbered(values: Array) -> list[Array]:
        listed = np.flatnonzero(values != -np.inf)
        return [listed + 1, values[listed]]

    if not _is_keyable(case := case.expanded()) or case.containers:
        return None
    truth, prediction = _keyed(case.truth, numbered), _keyed(case.prediction, numbered)
    return case.but(truth=truth, prediction=prediction, containers=dict.fromkeys(case.arrays(), "dicts_by_query"))


def as_ids_by_query(relevant_in: str, case: Case) -> Case | None:
    if not _is_keyable(case := case.expanded()):
        return None
    truth, prediction = (_keyed(side, lambda names: [numbers_of(names)]) for side in (case.truth, case.prediction))
    containers = {"truth": f"{relevant_in}s_by_query", "prediction": "lists_by_query"}
    return case.but(truth=truth, prediction=prediction, containers=containers)


def _end_to_end(groups_of: Callable[[Array], Array], case: Case) -> Case | None:
    """Weights might be meant for the items or for the queries."""
    if case.sample_weight is not None:
        return None
    case = case.expanded()
    groups = groups_of(np.array([len(query) for query in case.truth]))
    containers = {**case.containers, GROUP: case.containers["truth"]} if case.containers else {}
    truth, prediction = flattened(case.truth), flattened(case.prediction)
    return case.but(truth=truth, prediction=prediction, further={GROUP: groups}, containers=containers)


#: People call both of these `groups`.
GROUPED = (
    Layout("group sizes", partial(_end_to_end, lambda sizes: sizes)),
    Layout(
        "a query id for each item",
        partial(_end_to_end, lambda sizes: np.repeat(np.arange(len(sizes)), sizes)),
        outranks_a_wrong_value=True,
    ),
)
