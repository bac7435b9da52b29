"""Coefficients of the rows' order."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import metricref
from metricref import definitions
from metricref.concordant import Ordering, Pairs, count_pairs

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.encoding import Array
from ...core.metric import Choice, Convention, Formula, Mistake, Task
from ...core.scenarios import Trigger
from ..common import claims
from ..common.conventions import PERCENT, UNPLACED, epsilon, guarded_ratio, in_denominator
from ..common.moments import CORRELATION_EPSILONS, correlation
from .inputs import RANKS
from .laws import NEGATION, OF_COEFFICIENTS, OF_ROWS, RISING_MAP
from .linear import PEARSON
from .mistakes import MIXED_DIVISORS, p_value_of
from .ordering import counted, of_the_order

_PROBES = ("few-rows", "agreement")
_MEAN_RANKS = "Give tied values their mean rank, as scipy.stats.rankdata does, and take Pearson's r of the ranks."
_BY_POSITION = "ties-by-position", "Tied values are ranked by their position, so the order of the rows matters."
_ANY_RISING_CURVE = claims.only_perfect(1, claims.case([1.0, 2, 3], [1.0, 10, 1000]), "Only the order counts.")


def _mean_ranks(values: Array) -> Array:
    ranks: Array = Ordering.of(values).doubled_ranks() / 2
    return ranks


def _places(values: Array, s: Settings) -> Array:
    return np.argsort(np.argsort(values * s["direction"], kind=s["sort"]))


def _of_ranks(rank: Callable[[Array, Settings], Array]) -> Formula:
    def formula(d: Data, s: Settings) -> Bounded:
        return correlation(counted(d, rank(d.truth, s)), counted(d, rank(d.prediction, s)), d, s)

    return of_the_order(formula)


def _ranked_by(
    identifier: str, cause: str, rank: Callable[[Array, Settings], Array], variants: list[Settings] | None = None
) -> Mistake:
    formula = _of_ranks(rank)
    return Mistake(identifier, cause, _MEAN_RANKS, lambda right, d, s: formula(d, s), variants=variants or [{}])


@of_the_order
def _shortcut(d: Data, s: Settings) -> Bounded:
    gaps = counted(d, _mean_ranks(d.truth) - _mean_ranks(d.prediction))
    return 1 - 6 * (gaps**2).sum() / counted(d, d.n * (d.n**2 - 1))


@of_the_order
def _sorted_twice(d: Data, s: Settings) -> Bounded:
    """The rows are sorted by the targets, and then again by the predictions, which keeps their ties in that order."""
    by_target = np.argsort(d.truth, kind="stable")
    places = np.argsort(np.argsort(d.prediction[by_target], kind="stable"))
    return correlation(counted(d, np.arange(d.n)), counted(d, places), d, s)


def _lowest_ranks(values: Array, s: Settings) -> Array:
    return np.searchsorted(np.sort(values), values, s["side"])


SPEARMAN = replace(
    PEARSON,
    name="spearman",
    title="Spearman's rank correlation",
    aliases=(
        *("spearmanr", "spearman_correlation", "spearman_corr", "spearman_corrcoef", "spearman_rho", "spearmans_rho"),
        *("spearman_rank_correlation", "spearman_rank_corr", "spearman_rank", "srcc", "srocc"),
    ),
    loose_names=("rank_correlation",),
    formula="Pearson's r of the ranks, where tied values share their mean rank",
    tex=r"r\left(\mathrm{rank}(y),\ \mathrm{rank}(p)\right)",
    reference=metricref.spearman_correlation,
    textbook=_of_ranks(lambda values, s: _mean_ranks(values)),
    tasks=[Task(RANKS)],
    lesson="Only the order counts, so an outlier moves it little. The formula with 6·sum(d²) holds only without ties.",
    conventions=(PERCENT, epsilon(_PROBES, *CORRELATION_EPSILONS)),
    laws=(*OF_ROWS, *OF_COEFFICIENTS, RISING_MAP, NEGATION),
    claims=[_ANY_RISING_CURVE],
    mistakes=(
        _ranked_by(
            *_BY_POSITION,
            _places,
            [{"sort": sort, "direction": direction} for direction in (1, -1) for sort in ("stable", "quicksort")],
        ),
        Mistake(*_BY_POSITION, _MEAN_RANKS, lambda right, d, s: _sorted_twice(d, s)),
        Mistake(
            "shortcut-with-ties",
            "It uses 1 - 6·sum(d²) / (n·(n² - 1)), which holds only without ties.",
            _MEAN_RANKS,
            lambda right, d, s: _shortcut(d, s),
        ),
        _ranked_by(
            "ties-at-one-end",
            "Tied values all get their lowest or their highest rank.",
            _lowest_ranks,
            [{"side": "left"}, {"side": "right"}],
        ),
        _ranked_by("dense-ranks", "Tied values take up only one rank.", lambda values, s: Ordering.of(values).levels()),
        _ranked_by(
            "argsort-for-ranks",
            "One argsort gives the rows in order, not their ranks.",
            lambda values, s: np.argsort(values),
        ),
        MIXED_DIVISORS,
        p_value_of("spearmanr"),
    ),
)


def _untied_in_both(pairs: Pairs) -> tuple[int, int]:
    return (pairs.concordant + pairs.discordant,) * 2


@of_the_order
def _tau(d: Data, s: Settings) -> Bounded:
    pairs = count_pairs(d.truth, d.prediction)
    if "distance" in s:
        return counted(d, pairs.discordant) / counted(d, d.n * (d.n - 1) // 2 if s["distance"] == "share" else 1)
    sides = _untied_in_both(pairs) if s["variant"] == "gamma" else pairs.counted(s["variant"])
    concordant, discordant, y_pairs, p_pairs = (counted(d, float(count)) for count in (*pairs[:2], *sides))
    value: Bounded = definitions.kendall(concordant, discordant, y_pairs, p_pairs, partial(guarded_ratio, s=s))
    return value


def _of_pairs(identifier: str, cause: str, share: Callable[[Pairs, int], float]) -> Mistake:
    """`share` takes the counts, and the number of all pairs."""
    formula = of_the_order(lambda d, s: counted(d, share(count_pairs(d.truth, d.prediction), d.n * (d.n - 1) // 2)))
    fix = "Count a tied pair as neither, and divide by √(pairs untied in y · pairs untied in p)."
    return Mistake(identifier, cause, fix, lambda right, d, s: formula(d, s))


KENDALL = replace(
    SPEARMAN,
    name="kendall",
    title="Kendall's τ",
    aliases=(
        *("kendall_tau", "kendalls_tau", "kendall_tau_b", "kendall_correlation", "kendall_corr"),
        *("kendall_rank_correlation", "kendall_rank_corrcoef", "krcc", "krocc"),
    ),
    loose_names=("tau",),
    formula="(concordant - discordant pairs) / √(pairs untied in y · pairs untied in p)",
    tex=r"\frac{C-D}{\sqrt{(C+D+T_p)(C+D+T_y)}}",
    reference=metricref.kendall_tau,
    textbook=_tau,
    tasks=[Task(RANKS, variations=[{"variant": variant} for variant in "abc"])],
    lesson="It is the chance that two rows are in the right order, less the chance that they are in the wrong one.",
    defaults={"variant": "b"},
    conventions=(
        PERCENT,
        Convention(
            "distance",
            [
                Choice({"distance": form}, f"Kendall's distance: the {form} of discordant pairs", if_named="tau")
                for form in ("share", "number")
            ],
        ),
        Convention(
            "variant",
            [
                Choice({"variant": "a"}, "τ-a, which divides by all pairs"),
                Choice({"variant": "c"}, "Stuart's τ-c"),
                Choice({"variant": "gamma"}, "Goodman and Kruskal's γ, which leaves out tied pairs", None, True),
            ],
            probes=["grades"],
        ),
        epsilon(_PROBES, *in_denominator("the count of pairs")[1:]),
        UNPLACED,
    ),
    mistakes=(
        _of_pairs("ties-discordant", "A tied pair counts as discordant.", lambda c, n: 2 * c.concordant / n - 1),
        _of_pairs("ties-concordant", "A tied pair counts as concordant.", lambda c, n: 1 - 2 * c.discordant / n),
        _of_pairs(
            "one-sided-ties",
            "Only the targets' ties leave the denominator, which gives Somers' D.",
            lambda c, n: (c.concordant - c.discordant) / c.y_untied,
        ),
        _of_pairs(
            "joint-ties-counted",
            "A pair that is tied in both columns stays in the denominator.",
            lambda c, n: (
                (c.concordant - c.discordant)
                / ((n + c.concordant + c.discordant - c.y_untied) * (n + c.concordant + c.discordant - c.p_untied))
                ** 0.5
            ),
        ),
        Mistake(
            "other-variant",
            "It computes the variant {computed} instead.",
            "Divide by all pairs for τ-a, and by √(pairs untied in y · pairs untied in p) for τ-b.",
            lambda right, d, s: right(d, {**s, "variant": s["computed"]}),
            [Trigger.TIES, Trigger.SIGN, Trigger.ZERO],
            variants=[{"computed": variant} for variant in ("gamma", "a", "b", "c")],
        ),
        p_value_of("kendalltau"),
    ),
)

RECORDS = (SPEARMAN, KENDALL)
