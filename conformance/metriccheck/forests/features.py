"""The feature subsets. Give each unit vector its own class, and a one-tree forest shows which features it has."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from . import designs, statistics
from .designs import Design
from .facts import Fact
from .statistics import TestResult, coin, two_sided
from .trials import Model

#: floor(√8) differs from the rounded root and from log2.
_WIDTH = 8
#: Other widths and how many fits each gets. They tell floor(√m) from m/3, from a constant, and from √(m-1).
_OTHER_WIDTHS = {3: 6, 16: 10, 30: 3, 1: 1}
_ROWS = 124


def _point(width: int, ones: Sequence[int] = ()) -> list[int]:
    return [int(column in ones) for column in range(width)]


def _units(width: int) -> Design:
    points = [_point(width), *(_point(width, [column]) for column in range(width))]
    each, spare = divmod(_ROWS, len(points))
    return designs.blocks([(point, label, each + spare * (not label)) for label, point in enumerate(points)], points)


def _rest(width: int, known: set[int]) -> Design:
    """Every column not yet known equals the label, so even a stump with large leaves shows one more if it has one."""
    ones = _point(width, [column for column in range(width) if column not in known])
    return designs.blocks([(_point(width), 0, _ROWS // 2), (ones, 1, _ROWS // 2)], _units(width).queries)


def _used(labels: list[object]) -> set[int]:
    return {column for column, label in enumerate(labels[1:]) if label != labels[0]}


def _completed(model: Model, width: int, seed: int, known: set[int]) -> set[int]:
    """The same seed and shape draw the same features, so a shallow tree can be asked again about the rest."""
    while len(known) < width and (more := _used(model.labels([_rest(width, known).trial(1, seed)])[0]) - known):
        known = known | more
    return known


def _subsets(model: Model, width: int, count: int, thorough: int = 2) -> dict[int, set[int]]:
    """Each seed's features. Past the first few, a strict subset of the right size is taken as it is."""
    seeds = model.seeds(count)
    found = dict(zip(seeds, map(_used, model.labels(_units(width).trials(1, seeds))), strict=True))
    if model.strict and Fact.BOOTSTRAPS not in model.facts:
        thorough = 0  # If its rows depend on the labels, other labels shift the draws that follow.
    for index, seed in enumerate(seeds):
        if index < thorough or len(found[seed]) != math.isqrt(width):
            found[seed] = _completed(model, width, seed, found[seed])
    return found


def _style(model: Model, subsets: dict[int, set[int]]) -> str:
    if all(len(subset) == _WIDTH for subset in subsets.values()):
        # Column 0 alone is perfect, so a tree that is offered it at the root looks at no other.
        exception = [0, *[1] * (_WIDTH - 1)]
        parts = [(_point(_WIDTH), 0, 50), (exception, 0, 10), ([1] * _WIDTH, 1, 60)]
        design = designs.blocks(parts, [_point(_WIDTH, [0])])
        return "per split" if model.mistaken(design.trials(1, model.seeds(24)), [1]) else "all"
    if len({len(subset) for subset in subsets.values()}) == 1:
        return "per tree"
    beyond_the_root = (subset - _completed(model, _WIDTH, seed, set()) for seed, subset in subsets.items())
    return "per split" if any(beyond_the_root) else "per tree"


def _sized_rightly(model: Model, width: int, subsets: dict[int, set[int]]) -> bool:
    size, sizes = math.isqrt(width), Counter(map(len, subsets.values()))
    if set(sizes) == {size}:
        return True
    fault = "features-replacement" if max(sizes) == size and min(sizes) else "feature-count"
    got = f"of {width} features, " + ", ".join(f"{n} trees had {k}" for k, n in sorted(sizes.items()))
    seeds = [seed for seed, subset in subsets.items() if len(subset) != size]
    model.report(fault, _units(width).trials(1, seeds[:1]), got, f"{size} each")
    return False


def _never_drawn(subsets: Sequence[set[int]], chance: float) -> TestResult:
    never = sorted(set(range(_WIDTH)).difference(*subsets))
    got = f"none of {len(subsets)} trees had the features {never} of {_WIDTH}, counting from 0"
    p_value = statistics.never_seen(len(never), _WIDTH, chance, len(subsets))
    return TestResult("feature-never-drawn", p_value, got, "each feature as often as another")


def _uniformity(subsets: Sequence[set[int]]) -> list[TestResult]:
    fits, pairs = len(subsets), list(itertools.combinations(range(_WIDTH), 2))
    counts = [sum(column in subset for subset in subsets) for column in range(_WIDTH)]
    got = f"{fits} trees had the features {counts} times"
    tests = [
        _never_drawn(subsets, 2 / _WIDTH),
        TestResult(
            "feature-bias", two_sided(coin(2 / _WIDTH), fits, counts), got, f"about {2 * fits / _WIDTH:.0f} each"
        ),
    ]
    # A window or a stride is fair to each feature, and shows only in how far apart they are.
    for gap in range(1, _WIDTH // 2 + 1):
        apart = [{first, second} for first, second in pairs if second - first in (gap, _WIDTH - gap)]
        seen, chance = sum(subset in apart for subset in subsets), len(apart) / len(pairs)
        got = f"{seen} of {fits} trees had two features that are {gap} apart"
        tests.append(
            TestResult("feature-bias", two_sided(coin(chance), fits, [seen]), got, f"about {chance * fits:.0f}")
        )
    return tests


def draws_features(model: Model) -> None:
    subsets = _subsets(model, _WIDTH, 8, thorough=4)
    style = model.choices["features"] = _style(model, subsets)
    if not any(subsets.values()):
        del model.choices["features"]
    if model.strict and style == "per split":
        seed = max(subsets, key=lambda seed: len(subsets[seed]))
        got = f"one tree used {len(subsets[seed])} of {_WIDTH} features"
        model.report("features-per-split", _units(_WIDTH).trials(1, [seed]), got, "2")
    elif model.strict:
        if _sized_rightly(model, _WIDTH, subsets) and _lawful(model):
            model.facts.add(Fact.DRAWS_ONE_FEATURE_OF_THREE)
    else:
        if 0 < len(set().union(*subsets.values())) < _WIDTH:
            _test(model, (48, 200), strict=False)
        if style == "per tree" and Fact.BOOTSTRAPS in model.facts:
            narrow = _subsets(model, 3, 18, thorough=6).values()
            if {tuple(subset) for subset in narrow} == {(0,), (1,), (2,)}:
                model.facts.add(Fact.DRAWS_ONE_FEATURE_OF_THREE)


def _lawful(model: Model) -> bool:
    sized = (_sized_rightly(model, width, _subsets(model, width, fits)) for width, fits in _OTHER_WIDTHS.items())
    return all(sized) and _test(model, (40, 160, 500), strict=True)


def _test(model: Model, stages: Sequence[int], strict: bool) -> bool:
    found: dict[int, set[int]] = {}

    def observe(count: int) -> list[set[int]]:
        found.update(fresh := _subsets(model, _WIDTH, count, thorough=0 if strict else count))
        return list(fresh.values())

    def tests(seen: list[set[int]]) -> list[TestResult]:
        return _uniformity(seen) if strict else [_never_drawn(seen, 1 / _WIDTH)]

    evidence, _ = statistics.sequential(stages, observe, tests)
    if strict and not _sized_rightly(model, _WIDTH, found):
        return False
    if evidence:
        model.reject(evidence, _units(_WIDTH).trials(1, list(found)))
    return evidence is None
