"""Scenarios that both families of clusterings build from their plain samplers.

They are shorter than other families', because twelve metrics are each put to them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.scenarios import Random, Sampler, Scenario, Tier, Trigger

type Make = Callable[[Random], Iterator[Case]]
type Change = Callable[[Case], Case]

#: Enough for three clusters that are no singletons.
SHORT = 9
#: This many plain cases show how a subject reads its input.
QUESTIONS = 6


def of_lengths(sample: Sampler, *lengths: int) -> Make:
    return lambda random: (sample(random, rows) for rows in lengths)


def changed(sample: Sampler, *changes: Change, rows: int = SHORT) -> Make:
    """A fresh case for each change."""
    return lambda random: (change(sample(random, rows)) for change in changes)


def numbered(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]


def skips_a_number(labels: Array) -> bool:
    return labels.dtype.kind == "i" and labels.min() >= 0 and len(np.unique(labels)) <= labels.max()


def renumbered(case: Case) -> Case:
    return case.but(prediction=(case.prediction + 1) % (case.prediction.max() + 1))


def ignores_cluster_numbers(subject: Behaviour) -> bool:
    """Its value varies, but not with the clusters' numbers. A fault may spoil that on some of the cases."""
    answered = subject.answered[:QUESTIONS]
    if len({repr(outcome.value) for _, outcome in answered}) < 2:
        return False
    return cases_unmoved(subject, renumbered) >= len(answered) / 2


def cases_unmoved(subject: Behaviour, change: Change) -> int:
    singly = (replace(subject, answered=[one]) for one in subject.answered[:QUESTIONS])
    return sum(one.is_unmoved_by(change) for one in singly)


def other_names(sample: Sampler, rename: Callable[[Case, Callable[[Array], Array]], Case]) -> list[Scenario]:
    """`rename` changes every column of labels. The plain cases have at most five clusters."""

    def named(*tables: Sequence[Any]) -> Make:
        return changed(sample, *(_renaming(rename, np.array(table)) for table in tables))

    def scenario(identifier: str, trigger: Trigger, when: str, make: Make, documented_by: str = "") -> Scenario:
        return Scenario(
            identifier, trigger, when, make, Tier.UNUSUAL, unless_option="n_clusters", documented_by=documented_by
        )

    return [
        scenario(
            "cluster-numbers",
            Trigger.DEGENERATE,
            "when the clusters' numbers start at 1, or have gaps",
            named((1, 2, 3, 4, 5), (1, 2, 3, 4, 5), (0, 3, 10, 11, 20), (2, 5, 10, 12, 40)),
            documented_by=r"background|consecutive|contiguous",
        ),
        scenario(
            "minus-one",
            Trigger.SIGN,
            "when a cluster is numbered -1",
            named(*[(-1, 0, 1, 2, 3)] * 3),
            documented_by=r"noise|outlier|unassigned|non-?negative",
        ),
        scenario("text-labels", Trigger.DTYPE, "on text labels", named(*[("ant", "bee", "beetle", "cow", "c")] * 2)),
    ]


def _renaming(rename: Callable[[Case, Callable[[Array], Array]], Case], table: Array) -> Change:
    return lambda case: rename(case, table.__getitem__)


def typed(truth: str, prediction: str) -> Change:
    return lambda case: case.but(truth=case.truth.astype(truth), prediction=case.prediction.astype(prediction))


def held(truth: str, prediction: str) -> Change:
    return lambda case: case.but(containers={"truth": truth, "prediction": prediction})
