"""Is a reported figure right to its digits? If not, which of the catalogue's conventions and mistakes give it?"""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from ..core.bounded import ROUNDOFF
from ..core.encoding import Value
from ..core.expectation import modelled
from ..errors import UsageError
from .alternatives import LONG, Alternative, alternatives
from .questions import Question
from .record import ClaimResult, Explanation

_FIGURE = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?)\s*(%?)")
#: However wide the worst-case bound is, no more than this many roundings are put down to arithmetic.
_MOST_ROUNDINGS = 64


@dataclass(frozen=True)
class Figure:
    text: str
    value: Fraction
    #: The place value of the last digit given.
    step: Fraction
    percent: bool

    @classmethod
    def read(cls, text: str) -> Figure:
        if not (match := _FIGURE.fullmatch(text.strip().replace("−", "-"))):
            raise UsageError(f"The claim {text!r} is not a number. Write it as in mape=11.65 or mape=11.65%.")
        number = Decimal(match[1]).scaleb(-2 if match[2] else 0)
        return cls(text.strip(), Fraction(number), Fraction(10) ** int(number.as_tuple().exponent), bool(match[2]))

    def steps_from(self, value: float, slack: float = 0.0) -> float:
        """How many units of the last digit lie between the value and this figure."""
        if not math.isfinite(value):
            return math.inf
        gap = abs(Fraction(value) - self.value) - Fraction(slack) - Fraction(math.ulp(value)) / 2
        return float(min(gap / self.step, Fraction(10**9)))

    def fits(self, value: float, slack: float = 0.0) -> bool:
        return self.steps_from(value, slack) <= 0.5


def judge_claim(question: Question, exact: Value | None, figure: Figure) -> ClaimResult:
    name = question.metric.name
    if isinstance(exact, list):
        raise UsageError(f"{name} has several values under these options. Claim an average.")
    if exact is not None and figure.fits(exact):
        return ClaimResult(name, figure.text, "right", "It is right to the digits given.")
    if exact is not None and figure.fits(exact, _rounding(question, exact, "float64")):
        return ClaimResult(name, figure.text, "right", "It is right, but for rounding errors of float64 arithmetic.")
    tried, fitting = _search(question, exact, figure)
    explanations = [a.explanation() for a in fitting]
    if exact is not None:
        explanations = _near_misses(question, exact, figure) + explanations
    stands = "It is not the exact value." if exact is not None else "The textbook formula has no value here."
    if not explanations:
        limit = " On so long a table, those with many parameters were left out." * (question.case.rows > LONG)
        summary = f"{stands} None of the {len(tried)} conventions and mistakes tried gives it.{limit}"
        return ClaimResult(name, figure.text, "unexplained", f"{summary} It may come from other rows or columns.")
    kinds = {explanation.kind for explanation in explanations}
    # Where the values tried lie this densely, one of them would fit one figure in ten.
    crowded = len({a.value for a in tried if 0.5 < figure.steps_from(a.value) <= 25}) >= 5
    if "mistake" in kinds and crowded:
        summary = "What follows gives it, but at so few digits that may be chance. Give more if you have them."
    elif len(explanations) > 1:
        summary = f"{len(explanations)} explanations give it, and this figure cannot tell them apart."
    else:
        summary = f"A known {explanations[0].kind} gives it."
    summary += " On so long a table, the search stops at the first." * (question.case.rows > LONG and bool(fitting))
    unsure = len(kinds) > 1 or ("mistake" in kinds and crowded)
    return ClaimResult(name, figure.text, "ambiguous" if unsure else kinds.pop(), f"{stands} {summary}", explanations)


def _search(question: Question, exact: float | None, figure: Figure) -> tuple[list[Alternative], list[Alternative]]:
    """What was tried, and what fits. Each try on a long table is slow, so there the first fit ends the search."""
    tried, fitting = [], []
    for alternative in alternatives(question, exact, scaled=not figure.percent):
        tried.append(alternative)
        if figure.fits(alternative.value, _MOST_ROUNDINGS * math.ulp(alternative.value)):
            fitting.append(alternative)
            if question.case.rows > LONG:
                break
    return tried, _simplest(fitting)


def _rounding(question: Question, exact: float, precision: str) -> float:
    case, roundoff = question.case, ROUNDOFF[precision]
    if case.rows > LONG:
        return _MOST_ROUNDINGS * roundoff * abs(exact)
    model = modelled(question.metric, question.metric.textbook, case, question.settings, roundoff)
    return float(min(model.allowed, _MOST_ROUNDINGS * roundoff * model.size))


def _near_misses(question: Question, exact: float, figure: Figure) -> list[Explanation]:
    found = []
    if int(Fraction(exact) / figure.step) * figure.step == figure.value:
        found.append(Explanation("convention", "cut-off", "the exact value, cut off instead of rounded", exact))
    elif figure.fits(exact, _rounding(question, exact, "float32")):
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
