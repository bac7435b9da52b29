"""What the textbook formulas of overlap share: a case's rows, the mean over them, and the conventions for both."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.bounded import Bounded
from ...core.case import Case, Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Formula, Law, Mistake
from ...core.scenarios import Trigger
from ..common import laws
from ..common.changes import mapped
from ..common.conventions import plus_epsilon
from .tokenisation import is_beyond_probes

#: Sums and quotients of positive numbers cannot cancel. The longest usual way from counts to a score rounds this often.
_ROUNDINGS = 16

#: The references and the hypothesis.
type Row = tuple[tuple[str, ...], str]


def rows_of(case: Case, s: Settings) -> list[Row]:
    """The stored rows, each of which may stand for a run."""
    references, hypotheses = case.truth.reshape(case.stored_rows, -1).tolist(), case.prediction.tolist()
    rows = [(tuple(own), hypothesis) for own, hypothesis in zip(references, hypotheses, strict=True)]
    if s.get("reference") == "second":
        return [((hypothesis,), own[0]) for own, hypothesis in rows]
    if "only_reference" in s:
        return [((own[s["only_reference"]],), hypothesis) for own, hypothesis in rows]
    return rows


def in_runs[Item](items: Sequence[Item], case: Case) -> Sequence[Item]:
    """An item for each row, from one for each stored row."""
    if case.repeats is None:
        return items
    return [item for item, count in zip(items, case.repeats.tolist(), strict=True) for _ in range(count)]


def from_counts(scores: Sequence[Any], d: Data) -> Bounded:
    """Exact scores, with the error that floats would make in them. NaN stands for a score that may be anything."""
    values = np.array([float(score) for score in scores])
    given = Bounded.given(np.nan_to_num(values), d.u, _ROUNDINGS * d.u)
    return given.where(~np.isnan(values), given.unknown()) if np.isnan(values).any() else given


def averaged(scores: Bounded, d: Data, s: Settings) -> Bounded:
    value = scores if s.get("average") == "none" else scores[0] if len(scores) == 1 else scores.mean()
    value = plus_epsilon(value, s)
    return value.unknown() if is_beyond_probes(d.case, s) else value


def convention(name: str, texts: dict[Any, str], *probes: str, departs: bool = True) -> Convention:
    return Convention(name, [Choice({name: value}, text) for value, text in texts.items()], probes, departs=departs)


#: For the metrics that add up their counts over the corpus.
BY_SENTENCE = Convention(
    "average",
    [
        Choice({"average": "macro"}, "the mean of the sentences' scores, not the corpus's score"),
        Choice({"average": "none"}, "one score for each sentence", beyond_reference=True),
    ],
    ["corpora"],
)


def _as_set(right: Formula, d: Data, s: Settings) -> Bounded:
    return right(d, s)


def mistake(identifier: str, cause: str, fix: str, *ways: Settings, triggers: Sequence[Trigger] = ()) -> Mistake:
    """The textbook formula, with one of its steps replaced through the settings."""
    return Mistake(identifier, cause, fix, _as_set, triggers, ways)


ONE_REFERENCE = mistake(
    "one-reference",
    "Only one of the references is used.",
    "Compare the hypothesis with every reference.",
    {"only_reference": 0},
    {"only_reference": -1},
)


def _backwards(case: Case) -> Case:
    return mapped(case, lambda texts: np.array([text[::-1] for text in texts.tolist()]))


def laws_with(*further: Law) -> list[Law]:
    shared = (laws.AGREEMENT, laws.ROW_ORDER, laws.DUPLICATION, laws.perfect(1), laws.bounds(0, 1))
    return [replace(law, on_every_task=True) for law in (*shared, *further)]


BACKWARDS = laws.invariance("backwards", "Writing every text backwards changes nothing.", _backwards)
