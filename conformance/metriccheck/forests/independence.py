"""The trees draw their rows and their features independently of one another."""

from __future__ import annotations

from . import designs, statistics
from .ballots import cast
from .bench import Bench
from .designs import Design, Trial
from .facts import Fact
from .rows import chance_of_majority, small_votes_hold
from .statistics import Evidence, coin

_TREES = 15
_MINORITY = (1, 0, 0)


def _shared_rows(bench: Bench) -> tuple[Evidence | None, list[Trial]]:
    """One tree lets a minority win 7 times in 27. Independent trees outvote it, softly even more than by count."""
    places = [[row] for row in range(12)]
    recalled = bench.labels(Design(places, list(range(12)), places).trials(25, bench.seeds(2)))
    if sum(label != row for labels in recalled for row, label in enumerate(labels)) <= 1:
        return None, []  # No one sample holds nearly every row.
    if not bench.strict and not small_votes_hold(bench):
        return None, []
    chance = statistics.at_least(coin(chance_of_majority(_MINORITY)), _TREES, _TREES // 2 + 1)
    trials: list[Trial] = []

    def observe(count: int) -> list[bool]:
        trials.extend(designs.unsplittable(_MINORITY).trials(_TREES, bench.seeds(count)))
        return [labels == [1] for labels in bench.labels(trials[-count:])]

    def tests(wins: list[bool]) -> list[Evidence]:
        got = f"on identical rows labelled {list(_MINORITY)}, {sum(wins)} of {len(wins)} forests predicted 1"
        p_value = statistics.at_least(coin(chance), len(wins), sum(wins))
        return [Evidence("shared-rows", p_value, got, f"at most {chance:.1%} of them")]

    return statistics.sequential((40, 100, 300), observe, tests)[0], trials


def _shared_features(bench: Bench) -> tuple[Evidence | None, list[Trial], bool]:
    """Of three columns each tree has one, so two trees differ two times in three. Also: whether any two did."""
    trials: list[Trial] = []

    def observe(count: int) -> list[bool]:
        trials.extend(designs.ballot(3).trials(2, bench.seeds(count)))
        return [not ballot.follows_one_column for ballot in cast(bench, trials[-count:])]

    def tests(differ: list[bool]) -> list[Evidence]:
        got = f"in {sum(differ)} of {len(differ)} forests of two trees, both had a say through different features"
        p_value = statistics.two_sided(coin(2 / 3), len(differ), [sum(differ)])
        return [Evidence("shared-features", p_value, got, "two in three")]

    evidence, differ = statistics.sequential((18, 60, 240), observe, tests)
    return evidence, trials, any(differ)


def draws_independently(bench: Bench) -> None:
    if Fact.TAKES_THE_MAJORITY not in bench.facts:
        return  # These laws are those of a majority.
    rows, row_trials = _shared_rows(bench) if Fact.BOOTSTRAPS in bench.facts else (None, [])
    readable = Fact.DRAWS_ONE_FEATURE_OF_THREE in bench.facts and bench.profile.get("ties") in (None, "smallest label")
    features, trials, ever_differ = _shared_features(bench) if readable else (None, [], True)
    if features and not ever_differ and Fact.USES_THREE_FEATURES in bench.facts:
        # The trees do differ, so it is a tie between two that one of them always wins.
        bench.profile["ties"] = "label of one tree"
        got = f"in {len(trials)} forests of two trees, one tree won every tie"
        if bench.strict:
            bench.convict(Evidence("tie-rule", features.p_value, got, "the smallest label"), trials)
    elif rows and Fact.TREES_DIFFER not in bench.facts:
        return bench.convict(Evidence("identical-trees", rows.p_value, rows.got, rows.expected), row_trials)
    elif features and (bench.strict or not ever_differ):
        bench.convict(features, trials)
    elif Fact.USES_THREE_FEATURES in bench.facts:
        bench.profile.setdefault("ties", "label of one tree")
    if rows:
        bench.convict(rows, row_trials)
