"""The bootstrap. Give each row its own label, and a one-tree forest shows which rows it drew."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.outcome import Reply
from . import designs, statistics
from .designs import Design
from .facts import Fact
from .statistics import TestResult, coin, distinct_rows, two_sided
from .trials import Model, Unanswered

#: Labels of identical rows. An odd number of draws cannot tie, so the law holds for a tree with any settings.
_SMALL_VOTES = ((1, 0, 0), (1, 1, 0), (0, 1, 0, 1, 0))
_PROFILES = {"seed-ignored": "fixed", "bootstrap": "without replacement"}


@dataclass(frozen=True)
class _Watch:
    rows: int
    watched: Sequence[int]
    #: How many fits it takes to grow suspicious, and then to be sure.
    stages: Sequence[int]

    def design(self, hidden: Sequence[int]) -> Design:
        """Each hidden row gets a place and a label of its own. The others share place and label 0."""
        places = dict(zip(hidden, range(len(hidden) < self.rows, self.rows), strict=False))
        labels = [places.get(row, 0) for row in range(self.rows)]
        return Design([[label] for label in labels], labels, [[places[row]] for row in hidden])


#: Few rows show one draw too many or too few; many rows show a cap.
_WATCHES = (
    _Watch(16, range(16), (24, 80, 240)),
    _Watch(6, range(6), (56, 200, 500)),
    _Watch(300, (0, 1, 2, 60, 120, 150, 180, 240, 270, 297, 298, 299), (8, 40, 120)),
)


class _LeavesHideRows(Exception):
    """A row that was drawn does not always get a leaf of its own."""


def _revealed(model: Model, watch: _Watch, seeds: Sequence[int], known: Sequence[set[int]]) -> list[set[int]]:
    hidden = [[row for row in watch.watched if row not in rows] for rows in known]
    trials = [watch.design(rows).trial(1, seed) for rows, seed in zip(hidden, seeds, strict=True)]
    return [
        {row for row, label in zip(rows, labels, strict=True) if label == trial["y"][row]}
        for rows, trial, labels in zip(hidden, trials, model.labels(trials), strict=True)
    ]


def _whole_sample(model: Model, watch: _Watch, seed: int) -> set[int]:
    """A shallow tree shows only some of its rows. The same seed draws the same rows, so ask again about the rest."""
    found: set[int] = set()
    while len(found) < len(watch.watched) and (more := _revealed(model, watch, [seed], [found])[0]):
        found |= more
    alone = [watch.design([row]).trial(1, seed, queries=[[0], [1]]) for row in sorted(found)]
    if model.mistaken(alone, [0, 1]):
        raise _LeavesHideRows
    return found


def _tests(watch: _Watch, samples: list[set[int]]) -> list[TestResult]:
    """The most telling first."""
    fits, n, watched = len(samples), watch.rows, len(watch.watched)
    law = distinct_rows(n, watched, n)
    mean = float(law @ np.arange(watched + 1))
    sizes = [len(sample) for sample in samples]
    counts = {row: sum(row in sample for sample in samples) for row in watch.watched}
    never = [row for row, count in counts.items() if not count]
    size, times = Counter(sizes).most_common(1)[0]
    chance, odd = mean / watched, max(counts, key=lambda row: abs(counts[row] / fits - mean / watched))
    rows = f"{n} rows" if watched == n else f"{watched} rows watched among {n}"
    one_size = float((law**fits).sum()) if times == fits else 1.0
    return [
        TestResult(
            "seed-ignored",
            one_size if 0 < size < watched and all(sample == samples[0] for sample in samples) else 1.0,
            f"a one-tree forest drew the rows {sorted(samples[0])} with each of {fits} seeds",
            "a sample that depends on the seed",
        ),
        TestResult(
            "bootstrap",
            one_size if size else 1.0,
            f"each of {fits} trees saw exactly {size} of {rows}",
            f"a number that varies around {mean:.1f}",
        ),
        TestResult(
            "row-never-drawn",
            statistics.never_seen(len(never), watched, chance, fits),
            f"none of {fits} trees saw the rows {never} of {n}, counting from 0",
            f"each row in {chance:.0%} of trees",
        ),
        TestResult(
            "sample-size",
            two_sided(law, fits, [sum(sizes)]) if sum(sizes) else 1.0,
            f"{fits} trees saw {sum(sizes) / fits:.2f} of {rows} on average",
            f"{mean:.2f}",
        ),
        TestResult(
            "row-bias",
            two_sided(coin(chance), fits, list(counts.values())) if sum(sizes) else 1.0,
            f"{counts[odd]} of {fits} trees saw row {odd} of {n}",
            f"about {chance * fits:.0f}",
        ),
    ]


def _examine(model: Model, watch: _Watch) -> TestResult | None:
    seeds = model.seeds(watch.stages[0])
    glimpses = _revealed(model, watch, seeds, [set()] * len(seeds))
    if not any(glimpses):
        raise _LeavesHideRows
    if all(len(glimpse) == watch.rows for glimpse in glimpses):
        model.choices["rows"] = "all"
        evidence: TestResult | None = _tests(watch, glimpses)[1]
    elif statistics.suspicious(_tests(watch, glimpses)):
        seeds = []

        def observe(count: int) -> list[set[int]]:
            seeds.extend(model.seeds(count))
            return [_whole_sample(model, watch, seed) for seed in seeds[-count:]]

        rate = statistics.RATE / len(_WATCHES)
        evidence, samples = statistics.sequential(watch.stages, observe, lambda seen: _tests(watch, seen), rate)
        if evidence:
            whole = all(len(sample) == watch.rows for sample in samples)
            model.choices["rows"] = "all" if whole else _PROFILES.get(evidence.fault, "another sample")
    else:
        return None
    if evidence and (model.strict or evidence.fault == "row-never-drawn"):
        model.reject(evidence, watch.design(watch.watched).trials(1, seeds))
    return evidence


def chance_of_majority(labels: Sequence[int]) -> float:
    """That a bootstrap sample of these labels holds more ones than zeros."""
    return statistics.at_least(coin(sum(labels) / len(labels)), len(labels), len(labels) // 2 + 1)


def small_votes_hold(model: Model) -> bool:
    """The bootstrap's law for trees that hide their rows. It takes more fits, and names no cause."""
    trials: list[designs.Trial] = []

    def observe(count: int) -> list[list[bool]]:
        batches = [designs.unsplittable(labels).trials(1, model.seeds(count)) for labels in _SMALL_VOTES]
        trials.extend(trial for batch in batches for trial in batch)
        return [[labels == [1] for labels in fit] for fit in zip(*map(model.labels, batches), strict=True)]

    def tests(seen: list[list[bool]]) -> list[TestResult]:
        return [
            TestResult(
                "bootstrap-law",
                two_sided(
                    coin(chance := chance_of_majority(labels)), len(seen), [wins := sum(fit[index] for fit in seen)]
                ),
                f"on identical rows labelled {list(labels)}, {wins} of {len(seen)} trees predicted 1",
                f"about {chance * len(seen):.0f}",
            )
            for index, labels in enumerate(_SMALL_VOTES)
        ]

    evidence, _ = statistics.sequential((48, 160, 480), observe, tests)
    if evidence and model.strict:
        model.reject(evidence, [trial for trial in trials if f"{trial['y']}" in evidence.got])
    return evidence is None


def draws_a_bootstrap(model: Model) -> None:
    for watch in _WATCHES:
        try:
            if _examine(model, watch):
                return
        except (_LeavesHideRows, Unanswered) as obstacle:
            if isinstance(obstacle, Unanswered) and obstacle.kind is not Reply.REFUSAL:
                raise
            if not small_votes_hold(model):
                model.choices["rows"] = "not a bootstrap"
                return
            break
    else:
        # Which rows a tree saw does not show whether it counts a row twice that was drawn twice.
        if model.strict and not small_votes_hold(model):
            model.choices["rows"] = "not a bootstrap"
            return
    model.choices["rows"] = "bootstrap"
    model.facts.add(Fact.BOOTSTRAPS)
