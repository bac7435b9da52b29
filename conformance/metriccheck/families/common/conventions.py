"""Conventions that several metrics share."""

import operator
from collections.abc import Sequence
from functools import partial

from metricref.definitions import Step

from ...core.bounded import Bounded
from ...core.case import Settings
from ...core.data import Data
from ...core.metric import Choice, Convention, Parameter

#: Anything larger that is added to a denominator changes ordinary results, and is a mistake.
LARGEST_EPSILON = 1e-3
SMALLEST_EPSILON = 1e-308
#: The rule under which the reference reads its own `epsilon` keyword.
FLOOR = {"epsilon_rule": "floor"}

PERCENT = Convention("percent", [Choice({"percent": True}, "percent")])


def parameter(name: str, values: Sequence[object], departs: bool = False) -> Convention:
    """A parameter that an implementation has fixed inside."""
    return Convention(name, [Choice({name: value}, f"{name} is {value}") for value in values], departs=departs)


def epsilon_choice(rule: str, text: str, largest: float = LARGEST_EPSILON, smooth: bool = True) -> Choice:
    text = text.replace("ε", "{epsilon:.6g}")
    return Choice({"epsilon_rule": rule}, text, Parameter("epsilon", SMALLEST_EPSILON, largest * 1.001, smooth))


def epsilon(probes: Sequence[str], *choices: Choice, tie_breakers: Sequence[str] = ()) -> Convention:
    return Convention("epsilon", choices, probes, tie_breakers, coarse=False)


def in_denominator(denominator: str, largest_floor: float = LARGEST_EPSILON) -> list[Choice]:
    return [
        epsilon_choice("floor", f"denominator is max({denominator}, ε)", largest_floor),
        epsilon_choice("added", f"denominator is {denominator} + ε"),
    ]


def smoothing(largest: float = LARGEST_EPSILON) -> Choice:
    return epsilon_choice("smoothing", "ε is added to numerator and denominator", largest)


def epsilon_for(rule: str, like: Bounded, s: Settings) -> Bounded | None:
    """The epsilon, if the settings have one under this rule."""
    return Bounded.given(s["epsilon"], like.u) if "epsilon" in s and s.get("epsilon_rule") == rule else None


def plus_epsilon(value: Bounded, s: Settings, *rules: str) -> Bounded:
    if "epsilon" not in s:
        return value
    if s.get("epsilon_rule") == "unplaced":
        return Bounded(value.value, value.radius + s["epsilon"], value.u)
    return value + Bounded.given(s["epsilon"], value.u) if s.get("epsilon_rule") in rules else value


def guarded_ratio(numerator: Bounded, denominator: Bounded, s: Settings) -> Bounded:
    """The quotient under the rules that every metric shares. Other rules leave it as it is."""
    if "epsilon" not in s:
        return numerator / denominator
    if (size := epsilon_for("floor", denominator, s)) is not None:
        return numerator / denominator.at_least(size)
    if (size := epsilon_for("replaces zero", denominator, s)) is not None:
        return numerator / denominator.where(denominator != 0, size)
    return plus_epsilon(numerator, s, "smoothing") / plus_epsilon(denominator, s, "added", "smoothing")


def ratio_of_means(d: Data, s: Settings) -> Step:
    """An epsilon may stand beside the two means, or beside the two sums."""
    if "epsilon" not in s:
        return operator.truediv
    if (rule := s["epsilon_rule"]).endswith(" on the mean"):
        return partial(guarded_ratio, s={**s, "epsilon_rule": rule.removesuffix(" on the mean")})
    return lambda numerator, denominator: guarded_ratio(numerator * d.weight, denominator * d.weight, s)


def in_sum_or_mean(total: str, mean: str, probes: Sequence[str], largest_floor: float = LARGEST_EPSILON) -> Convention:
    on_mean = [
        Choice({"epsilon_rule": f"{choice.settings['epsilon_rule']} on the mean"}, choice.text, choice.fit)
        for choice in (*in_denominator(mean, largest_floor), smoothing())
    ]
    return epsilon(probes, *in_denominator(total, largest_floor), *on_mean, smoothing())


#: For metrics of counts and probabilities, where an epsilon this small cannot hide a mistake.
UNPLACED = Convention(
    "epsilon",
    [
        Choice(
            {"epsilon_rule": "unplaced", "epsilon": size}, "epsilons of {epsilon:g} or less, in places not identified"
        )
        for size in (1e-14, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5)
    ],
    last_resort=True,
    probes=["agreement"],
)
WEIGHT_EPSILON = Convention(
    "weight_epsilon",
    [
        Choice(
            {"weight_epsilon_on": on},
            f"{{weight_epsilon:.6g}} is added to {what}",
            Parameter("weight_epsilon", 1e-17, 1.001e-5),
        )
        for on, what in (("weights", "the sum of the weights"), ("rows", "the number of rows"))
    ],
    probes=["agreement", "weight-units"],
    coarse=False,
)
UNDER_ROOT = epsilon_choice("under the root", "ε is added under the root")


def root(square: Bounded, s: Settings) -> Bounded:
    return plus_epsilon(square, s, "under the root").sqrt()
