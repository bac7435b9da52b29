"""Exact laws of counts, and tests against them whose false-alarm rate is known."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.encoding import Array

#: The most often that one statistical check may accuse a right forest.
RATE = 1e-7
#: Evidence this weak only earns more fits. Stopping early without it can miss a fault, but never invents one.
SUSPICION = 0.03


@dataclass(frozen=True)
class TestResult:
    fault: str
    p_value: float
    got: str
    expected: str


def coin(chance: float) -> Array:
    return np.array([1 - chance, chance])


def law_of_sum(law: Array, terms: int) -> Array:
    """A law is an array: entry k is the chance of k."""
    total = np.ones(1)
    for _ in range(terms):
        total = np.convolve(total, law)
    return total


def at_least(law: Array, terms: int, total: int) -> float:
    return float(law_of_sum(law, terms)[total:].sum())


def two_sided(law: Array, terms: int, totals: Sequence[int]) -> float:
    """The p-value of the most extreme of these totals, each a sum of `terms` draws, by Bonferroni's bound."""
    summed = law_of_sum(law, terms)
    return min(1.0, 2 * len(totals) * float(min(summed[: min(totals) + 1].sum(), summed[max(totals) :].sum())))


def distinct_rows(rows: int, watched: int, draws: int) -> Array:
    """The law of how many of the watched rows turn up in so many draws with replacement."""
    law = np.zeros(watched + 1)
    law[0] = 1
    for _ in range(draws):
        gaining = law * np.arange(watched, -1, -1) / rows
        law += np.roll(gaining, 1) - gaining
    return law


def never_seen(missing: int, among: int, chance: float, fits: int) -> float:
    """Bounds the chance that so many things, but not all, are absent from every fit. Each is in one with `chance`."""
    return math.comb(among, missing) * (1 - chance) ** (fits * missing) if 0 < missing < among else 1.0


def against_any_coin(law: Array, counts: list[int]) -> float:
    """Bounds the chance that binomial counts, of any coin, favour this law so strongly. It is Markov's inequality."""
    tosses = len(law) - 1
    best_coin = law_of_sum(coin(sum(counts) / (tosses * len(counts))), tosses)
    with np.errstate(divide="ignore"):
        return math.exp(min(0.0, np.log(best_coin[counts]).sum() - np.log(law[counts]).sum()))


def unmoved_by_more(share: float, fits: int, repeats: int) -> float:
    """Bounds the chance that a forest answers as this share of its trees does in every one of so many fits, while no
    answer comes more than `repeats` times. Its trees are independent and have equal say; their law may be any.

    Let two fits agree with the chance c. By Hoeffding's decomposition, a share of the trees explains at most that share
    of the answer's variance, so it gives the same answer with a chance of at most √(c + share·(1 − c)). And the
    likeliest answer has a chance of at least c. The first bound rises with c and the second falls, so the larger of
    the two at any one c holds for every c.
    """
    c = np.linspace(0, 1, 101)
    unmoved = (c + share * (1 - c)) ** (fits / 2)
    varied = sum(math.comb(fits, k) * c**k * (1 - c) ** (fits - k) for k in range(repeats + 1))
    return float(np.maximum(unmoved, varied).min())


def suspicious(tests: Sequence[TestResult]) -> bool:
    return any(test.p_value < SUSPICION for test in tests)


def sequential[Seen](
    stages: Sequence[int],
    observe: Callable[[int], list[Seen]],
    tests: Callable[[list[Seen]], Sequence[TestResult]],
    rate: float = RATE,
) -> tuple[TestResult | None, list[Seen]]:
    """Observes more while anything is suspicious, and gives the first test that rejects, with what was seen.

    The rate is shared among every stage and test.
    """
    seen: list[Seen] = []
    for size in stages:
        seen += observe(size - len(seen))
        outcomes = tests(seen)
        for outcome in outcomes:
            if outcome.p_value * len(outcomes) * len(stages) <= rate:
                return outcome, seen
        if not suspicious(outcomes):
            break
    return None, seen
