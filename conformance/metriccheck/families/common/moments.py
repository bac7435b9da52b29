"""Correlations with error bounds, under the epsilons that people put into them."""

from metricref import definitions

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Parameter
from .conventions import LARGEST_EPSILON, SMALLEST_EPSILON, plus_epsilon

#: What the squared deviations are divided by, and the words for the result.
_DIVISORS = {"n": "variances", "n - 1": "variances with n - 1", "1": "sums of squares"}
_PLACES = {
    "added to the root": "ε is added to the root of the product of the {}",
    "added to the product": "ε is added to the product of the {}",
    "added to each root": "ε is added to the root of each of the {}",
    "added to each": "ε is added to each of the {}",
    "floors the root": "ε floors the root of the product of the {}",
    "floors each root": "ε floors the root of each of the {}",
}


def moment_epsilon(rule: str, text: str) -> list[Choice]:
    """One choice for each form of the variances, whose words fill the braces in `text`."""
    fit = Parameter("epsilon", SMALLEST_EPSILON, LARGEST_EPSILON * 1.001)
    return [
        Choice({"epsilon_rule": rule, "squares_over": divisor}, text.format(words).replace("ε", "{epsilon:.6g}"), fit)
        for divisor, words in _DIVISORS.items()
    ]


CORRELATION_EPSILONS = [choice for rule, text in _PLACES.items() for choice in moment_epsilon(rule, text)]


def moment_factor(d: Data, s: Settings) -> Bounded:
    """Turns a variance into the form beside which the epsilon stands."""
    divisor = {"n": d.weight, "n - 1": d.weight - 1, "1": 1}[s.get("squares_over", "n")]
    return d.weight / divisor


def correlation(y: Bounded, p: Bounded, d: Data, s: Settings) -> Bounded:
    if "squares_over" not in s:
        plain: Bounded = definitions.pearson(y, p, d)
        return plain
    rule, factor = s["epsilon_rule"], moment_factor(d, s)

    def guarded(value: Bounded, place: str) -> Bounded:
        floored = value.at_least(s["epsilon"]) if rule == f"floors {place}" else value
        return plus_epsilon(floored, s, f"added to {place}")

    def guarded_root(product: Bounded) -> Bounded:
        """The plain product is of no use, since an epsilon may stand inside either of its factors."""
        roots = (guarded(guarded(d.variance(values) * factor, "each").sqrt(), "each root") for values in (y, p))
        spread = guarded((next(roots) * next(roots)) ** 2, "the product").sqrt()
        return guarded(spread, "the root") / factor

    value: Bounded = definitions.pearson(y, p, d, sqrt=guarded_root)
    return value
