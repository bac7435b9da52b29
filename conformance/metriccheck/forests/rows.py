"""The bootstrap: the rows that one tree draws, set against the law of n draws with replacement."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..core.outcome import Reply
from . import designs, statistics
from .designs import Design
from .facts import Fact
from .samples import ByLeaves, ByMean, LeavesHideRows, Reader, Watch
from .statistics import TestResult, coin, distinct_rows, two_sided
from .trials import Model, Unanswered

#: Labels of identical rows. An odd number of draws cannot tie, so the law holds for a tree with any settings.
_SMALL_VOTES = ((1, 0, 0), (1, 1, 0), (0, 1, 0, 1, 0))
_PROFILES = {"seed-ignored": "fixed", "bootstrap": "without replacement"}


#: Few rows show one draw too many or too few; many rows show a cap.
_SIXTEEN, _SIX = Watch(16, range(16), (24, 80, 240)), Watch(6, range(6), (56, 200, 500))
_WATCHES = (_SIXTEEN, _SIX, Watch(300, (0, 1, 2, 60, 120, 150, 180, 240, 270, 297, 298, 299), (8, 40, 120)))
#: A mean in single precision has the digits for six rows' counts.
_MEAN_WATCHES = (_SIX, Watch(300, (0, 1, 150, 298, 299), (12, 60, 200)))


def _tests(watch: Watch, samples: list[set[int]]) -> list[TestResult]:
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


def _examine(model: Model, reader: Reader) -> TestResult | None:
    watch = reader.watch
    seeds = model.seeds(watch.stages[0])
    glimpses = reader.glimpses(seeds)
    if not any(glimpses):
        raise LeavesHideRows
    if all(len(glimpse) == watch.rows for glimpse in glimpses):
        model.choices["rows"] = "all"
        evidence: TestResult | None = _tests(watch, glimpses)[1]
    elif statistics.suspicious(_tests(watch, glimpses)):
        seeds = []

        def observe(count: int) -> list[set[int]]:
            seeds.extend(model.seeds(count))
            return reader.samples(seeds[-count:])

        rate = statistics.RATE / len(_WATCHES)
        evidence, samples = statistics.sequential(watch.stages, observe, lambda seen: _tests(watch, seen), rate)
        if evidence:
            whole = all(len(sample) == watch.rows for sample in samples)
            model.choices["rows"] = "all" if whole else _PROFILES.get(evidence.fault, "another sample")
    else:
        return None
    if evidence and (model.strict or evidence.fault == "row-never-drawn"):
        model.reject(evidence, reader.design().trials(1, seeds))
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
        return [[labels == [1] for labels in fit] for fit in zip(*map(model.classes, batches), strict=True)]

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


def _drops_repeats(model: Model, reader: Reader) -> None:
    """No row counts twice. That is a choice if each row is kept by a coin, and a mistake if rows are drawn n times."""
    model.choices["rows"], rows = "without repeats", reader.watch.rows
    seeds: list[int] = []

    def observe(count: int) -> list[int]:
        seeds.extend(model.seeds(count))
        return [len(sample) for sample in reader.samples(seeds[-count:])]

    def tests(sizes: list[int]) -> list[TestResult]:
        p_value = statistics.against_any_coin(distinct_rows(rows, rows, rows), sizes)
        got = f"{len(sizes)} trees had the distinct rows of {rows} draws with replacement, and counted none twice"
        return [TestResult("repeats-dropped", p_value, got, "a row that is drawn twice to count twice")]

    if evidence := statistics.sequential((100, 200, 400), observe, tests)[0]:
        model.reject(evidence, reader.design().trials(1, seeds))


def _is_bootstrap_by_leaves(model: Model) -> bool:
    shows_rows = True
    try:
        if any(_examine(model, ByLeaves(model, watch)) for watch in _WATCHES):
            return False
        # Which rows a tree saw does not show whether it counts a row twice that was drawn twice.
        if not model.strict and ByLeaves(model, _SIXTEEN).shows_repeats(model.seeds(80)):
            return True
    except (LeavesHideRows, Unanswered) as obstacle:
        if isinstance(obstacle, Unanswered) and obstacle.kind is not Reply.REFUSAL:
            raise
        shows_rows = False
    if small_votes_hold(model):
        return True
    model.choices["rows"] = "not a bootstrap"
    if shows_rows and not model.strict:
        _drops_repeats(model, ByLeaves(model, _SIXTEEN, verifies=False))
    return False


def _is_bootstrap_by_mean(model: Model) -> bool:
    for watch in _MEAN_WATCHES:
        reader = ByMean(model, watch)
        try:
            evidence = _examine(model, reader)
        except LeavesHideRows:
            return False
        if reader.reads_counts:
            if evidence:
                return False
            continue
        # Its shares are not those of n draws.
        counts_once = reader.counts_rows_once(model.seeds(12))
        if not evidence and counts_once:
            _drops_repeats(model, reader)
        elif not (evidence and counts_once):
            model.choices["rows"] = "another sample"
        if model.strict and not evidence and not model.found("repeats-dropped"):
            got = f"the mean of {watch.rows} rows' targets was not a sum of {watch.rows} draws, divided by {watch.rows}"
            model.report("bootstrap-law", reader.design().trials(1, reader.unread), got, "such a mean")
        return False
    return True


def _draws_within_classes(model: Model) -> bool:
    """Such a tree has every row if each is its own class. It misses some when two rows share one."""
    places = [[row] for row in range(4)]
    own_classes, shared = (Design(places, labels, places) for labels in ([0, 1, 2, 3], [0, 1, 0, 1]))
    seeds = model.seeds(20)
    if model.mistaken(own_classes.trials(1, seeds), own_classes.y):
        return False
    # Unlike a tree that is too shallow, it misses other rows with each seed, and sometimes none.
    return 0 < len(model.mistaken(shared.trials(1, seeds), shared.y)) < len(seeds)


def draws_a_bootstrap(model: Model) -> None:
    if model.is_regressor and Fact.LEAVES_ARE_MEANS not in model.facts:
        model.evidence.left_out.append("the bootstrap, which is read from leaves that are means")
    elif (_is_bootstrap_by_mean if model.is_regressor else _is_bootstrap_by_leaves)(model):
        model.choices["rows"] = "bootstrap"
        model.facts.add(Fact.BOOTSTRAPS)
    elif model.choices.get("rows") == "all":
        if not model.is_regressor and _draws_within_classes(model):
            model.choices["rows"] = "by class"
        else:
            model.facts.add(Fact.SEES_EVERY_ROW)
