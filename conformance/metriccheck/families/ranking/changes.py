"""Ways to change each query of a case."""

from collections.abc import Callable

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, ragged
from .family import ids, numbers_of


def holds_ids(case: Case) -> bool:
    return bool(case.truth[0].dtype.kind == "U")


def each_query(case: Case, change: Callable[[Array, Array], tuple[Array, Array]]) -> Case:
    truth, prediction = zip(*map(change, case.truth, case.prediction, strict=True), strict=True)
    return case.but(truth=ragged(truth), prediction=ragged(prediction))


def with_scores(case: Case, change: Callable[[Array], Array]) -> Case:
    return case.but(prediction=ragged(map(change, case.prediction)))


def with_grades(case: Case, change: Callable[[Array], Array]) -> Case:
    return case.but(truth=ragged(map(change, case.truth)))


def rescaled(case: Case) -> Case:
    """Each query by a factor of its own, which a metric that ranks the queries against each other would notice."""
    return case.but(prediction=ragged(scores / 2 ** (1 + row % 3) for row, scores in enumerate(case.prediction)))


def renamed(case: Case) -> Case:
    """The items come in another order, and any ids are other ones."""

    def others(names: Array) -> Array:
        return ids(999 - numbers_of(names))

    if holds_ids(case):
        return each_query(case, lambda relevant, ranked: (others(relevant)[::-1], others(ranked)))
    return each_query(case, lambda grades, scores: (grades[::-1], scores[::-1]))


def perfectly_ranked(case: Case, direction: int = 1) -> Case:
    """With a direction of -1, the ranking is the worst instead."""

    def of_ids(relevant: Array, ranked: Array) -> tuple[Array, Array]:
        others = ranked[~np.isin(ranked, relevant)]
        return relevant, np.concatenate([relevant, others]) if direction > 0 else others

    def of_scores(grades: Array, scores: Array) -> tuple[Array, Array]:
        places = np.argsort(np.argsort(direction * grades.astype(float), kind="stable"))
        return grades, (places + 1) / (len(places) + 1)

    return each_query(case, of_ids if holds_ids(case) else of_scores)
