"""Is a reported figure right to its digits? If not, which of the catalogue's conventions and mistakes give it?"""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..core.bounded import ROUNDOFF
from ..core.case import Case
from ..core.expectation import modelled
from .alternatives import LONG, Alternative, Search, cells_in
from .budget import Budget
from .figures import Figure
from .questions import Question
from .record import ClaimResult, Explanation
from .spreads import OTHER_SPREADS, POPULATION_SD, Spread

#: However wide the worst-case bound is, no more than this many roundings are put down to arithmetic.
_MOST_ROUNDINGS = 64


@dataclass(frozen=True)
class Reading:
    """What a figure may stand for: the value over all the rows, or the mean of the groups' values."""

    question: Question
    cases: Sequence[Case]
    #: The exact value of each case. There are none if any is undefined.
    values: Sequence[float]
    #: The id and the wording of the convention under which the cases were made, if it is not ours.
    parts: Mapping[str, str] = frozendict()

    @property
    def is_mean(self) -> bool:
        return len(self.cases) > 1

    @property
    def exact(self) -> float:
        return statistics.mean(self.values) if self.values else math.nan


def judge_claim(every: Sequence[Reading], figure: Figure, seconds: float) -> ClaimResult:
    """The pooled reading comes first. `seconds` is the CPU time that the search may take."""
    readings = [reading for reading in every if not reading.parts]
    name = readings[0].question.metric.name
    # What follows ± is a spread over the groups, so what precedes it is their mean.
    meant = [reading for reading in every if reading.is_mean or not figure.spread]
    plain = [reading for reading in meant if not reading.parts]
    for reading in plain:
        if summary := _why_right(reading, figure, readings):
            return ClaimResult(name, figure.text, "right", summary)
    budget = Budget(seconds)
    tried, explanations = _search(meant, figure, budget)
    explanations = [found for reading in plain for found in _near_misses(reading, figure)] + explanations
    stands, limits = _how_it_stands(readings, figure), _limits(readings[0].question, budget, bool(explanations))
    if not explanations:
        advice = "It may come from other rows or columns" + ", or be a mean over folds (--by)" * (len(readings) == 1)
        summary = f"{stands} None of the {len(tried)} conventions and mistakes tried gives it.{limits} {advice}."
        return ClaimResult(name, figure.text, "unexplained", summary)
    kinds = {explanation.kind for explanation in explanations}
    # Where the values tried lie this densely, one of them would fit one figure in ten.
    crowded = len({value for value in tried if 0.5 < figure.steps_from(value) <= 25}) >= 5
    if "mistake" in kinds and crowded:
        summary = "What follows gives it, but at so few digits that may be chance. Give more if you have them."
    elif len(explanations) > 1:
        summary = f"{len(explanations)} explanations give it, and this figure cannot tell them apart."
    else:
        summary = f"A known {explanations[0].kind} gives it."
    unsure = len(kinds) > 1 or ("mistake" in kinds and crowded)
    verdict = kinds.pop()
    return ClaimResult(
        name, figure.text, "ambiguous" if unsure else verdict, f"{stands} {summary}{limits}", explanations
    )


def _fits(figure: Figure, value: float) -> bool:
    return math.isfinite(value) and figure.fits(value, _MOST_ROUNDINGS * math.ulp(value))


def _has_usual_spread(figure: Figure, values: Sequence[float]) -> bool:
    return figure.spread is None or _fits(figure.spread, statistics.stdev(values))


def _why_right(reading: Reading, figure: Figure, readings: Sequence[Reading]) -> str:
    if not reading.values or not _has_usual_spread(figure, reading.values):
        return ""
    if figure.fits(reading.exact):
        summary = "It is right to the digits given."
    elif figure.fits(reading.exact, _rounding(reading, "float64")):
        summary = "It is right, but for rounding errors of float64 arithmetic."
    else:
        return ""
    if not reading.is_mean:
        return summary + " It is the pooled value." * (len(readings) > 1)
    what = "mean and standard deviation" if figure.spread else "mean"
    pooled = f" The pooled value is {readings[0].exact:.6g}." if readings[0].values else ""
    return f"{summary} It is the {what} over the {len(reading.cases):,} groups.{pooled}"


def _how_it_stands(readings: Sequence[Reading], figure: Figure) -> str:
    pooled, grouped = readings[0], readings[-1]
    if not grouped.is_mean:
        return (
            f"The exact value is {pooled.exact:.10g}." if pooled.values else "The textbook formula has no value here."
        )
    whole = f"The pooled value is {pooled.exact:.6g}" if pooled.values else "There is no pooled value"
    if not grouped.values:
        return f"{whole}, and some group has no value."
    stands = f"{whole}, and the groups give {grouped.exact:.6g} ± {statistics.stdev(grouped.values):.4g} (mean ± sd)."
    if figure.spread and figure.fits(grouped.exact):
        return f"{stands} The mean is right, and what follows ± differs."
    return stands


def _limits(question: Question, budget: Budget, found: bool) -> str:
    out_of_time = " Others were left out, since they take too long on this table." * budget.fell_short
    if question.case.rows <= LONG:
        return out_of_time
    how = "the search stops at the first" if found else "those with many parameters are not tried"
    return f"{out_of_time} On so long a table, {how}."


def _search(readings: Sequence[Reading], figure: Figure, budget: Budget) -> tuple[list[float], list[Explanation]]:
    """The values tried, and what fits. Each try on a long table is slow, so there the first fit ends the search."""
    searches = [Search(one.question, one.cases, one.values, budget, dict(one.parts)) for one in readings]
    # A figure that restates the exact value needs no other cause, though at few digits some other will fit by chance.
    for search in searches:
        restated = search.restatements(scaled=not figure.percent)
        if fitting := [found for one in restated for found in _fitting(one, figure, OTHER_SPREADS)]:
            return [], [_explained(found, figure) for found in _simplest(fitting)]
    tried = []
    # The readings take turns, so that each has its simplest alternatives tried within the budget.
    own = [search for search, reading in zip(searches, readings, strict=True) if not reading.parts]
    turns = itertools.zip_longest(*(search.alternatives(scaled=not figure.percent) for search in own))
    for alternative in filter(None, itertools.chain.from_iterable(turns)):
        tried.append(alternative.value)
        # With every meaning of ± beside every formula, something would always fit.
        fitting += _fitting(alternative, figure, [POPULATION_SD])
        if fitting and readings[0].question.case.rows > LONG:
            break
    return tried, [_explained(found, figure) for found in _simplest(fitting)]


def _explained(alternative: Alternative, figure: Figure) -> Explanation:
    found = alternative.explanation()
    if len(alternative.values) > 1 and not figure.spread:
        return replace(found, text=f"{found.text}; as the mean over the groups")
    return found


def _fitting(alternative: Alternative, figure: Figure, spreads: Sequence[Spread]) -> list[Alternative]:
    """The alternative if it gives the figure, with each meaning of ± under which it does."""
    if not _fits(figure, alternative.value):
        return []
    if figure.spread is None or _has_usual_spread(figure, alternative.values):
        return [alternative] if alternative.parts else []
    return [
        replace(alternative, parts={**alternative.parts, spread.id: f"± is {spread.text}"})
        for spread in spreads
        if _fits(figure.spread, spread.of(alternative.values))
    ]


def _rounding(reading: Reading, precision: str) -> float:
    question, roundoff = reading.question, ROUNDOFF[precision]
    if reading.is_mean or cells_in(question) > LONG:
        return _MOST_ROUNDINGS * roundoff * max(map(abs, reading.values))
    model = modelled(question.metric, question.metric.textbook, reading.cases[0], question.settings, roundoff)
    return float(min(model.allowed, _MOST_ROUNDINGS * roundoff * model.size))


def _near_misses(reading: Reading, figure: Figure) -> list[Explanation]:
    if not reading.values or not _has_usual_spread(figure, reading.values):
        return []
    found, exact = [], reading.exact
    what = "the mean over the groups" if reading.is_mean else "the exact value"
    if int(Fraction(exact) / figure.step) * figure.step == figure.value:
        found.append(Explanation("convention", "cut-off", f"{what}, cut off instead of rounded", exact))
    elif figure.fits(exact, _rounding(reading, "float32")):
        found.append(Explanation("convention", "float32", "within the rounding errors of float32 arithmetic", exact))
    return found


def _simplest(fitting: list[Alternative]) -> list[Alternative]:
    """Leaves out what only adds to another explanation, or is a longer way to the same value."""
    kept: list[Alternative] = []
    for candidate in sorted(fitting, key=lambda a: a.complexity):
        repeats = (
            set(other.parts) <= set(candidate.parts)
            or (other.complexity < candidate.complexity and math.isclose(other.value, candidate.value, rel_tol=1e-14))
            for other in kept
        )
        if not any(repeats):
            kept.append(candidate)
    return kept
