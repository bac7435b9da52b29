"""A reported figure, with the digits that it was given to."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from ..errors import UsageError

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
_PLUS_MINUS = r"±|\+/?-|\$?\\pm\$?"
_FIGURE = re.compile(
    rf"(?P<centre>{_NUMBER})\s*%?\s*"
    rf"(?:\(?\s*(?:{_PLUS_MINUS})\s*(?P<spread>{_NUMBER})\s*%?\s*\)?|\(\s*(?P<bracketed>(?=\d*\.){_NUMBER})\s*%?\s*\))?"
)


@dataclass(frozen=True)
class Figure:
    text: str
    value: Fraction
    #: The place value of the last digit given.
    step: Fraction
    percent: bool
    #: What follows ±.
    spread: Figure | None = None

    @classmethod
    def read(cls, text: str) -> Figure:
        if not (match := _FIGURE.fullmatch(text.strip().replace("−", "-"))):
            raise UsageError(f"The claim {text!r} is not a number. Write it as in 11.65, 11.65% or 0.843±0.015.")
        percent = "%" in text

        def figure(text: str, digits: str, spread: Figure | None = None) -> Figure:
            number = Decimal(digits).scaleb(-2 if percent else 0)
            return cls(text, Fraction(number), Fraction(10) ** int(number.as_tuple().exponent), percent, spread)

        spread = match["spread"] or match["bracketed"]
        return figure(text.strip(), match["centre"], figure(spread, spread) if spread else None)

    def steps_from(self, value: float, slack: float = 0.0) -> float:
        """How many units of the last digit lie between the value and this figure."""
        if not math.isfinite(value):
            return math.inf
        gap = abs(Fraction(value) - self.value) - Fraction(slack) - Fraction(math.ulp(value)) / 2
        return float(min(gap / self.step, Fraction(10**9)))

    def fits(self, value: float, slack: float = 0.0) -> bool:
        return self.steps_from(value, slack) <= 0.5
