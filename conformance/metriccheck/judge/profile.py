"""What is known of one subject on one task: what it accepts, its conventions and its precision."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from ..core.bounded import ROUNDOFF
from ..core.case import Case, Settings
from ..core.expectation import Expectation, expect, modelled
from ..core.metric import Choice, Convention, Metric, Task, options_for
from ..core.scenarios import AS_DRAWN, Domain, Layout, Scenario, Tier
from ..targets import Subject

type Pick = tuple[Convention, Choice]


class Agreement(Enum):
    """How its values on plain cases stand to the metric."""

    MATCHES = auto()
    DIFFERS = auto()
    REFUSES = auto()
    #: It gives several numbers where one is due.
    UNREADABLE = auto()
    #: It gives no value, and some call crashed or hung.
    CRASHES = auto()


def supplied(subject: Subject, case: Case, options: Settings, container: str) -> Case:
    """With those of these options that the subject takes, the weights if it needs them, and its container."""
    if taken := {name: value for name, value in options.items() if name in subject.options}:
        case = case.but(options={**taken, **case.options})
    if case.sample_weight is None and "sample_weight" in subject.required:
        case = case.but(sample_weight=np.ones(case.stored_rows))
    if container != "array" and not case.containers:
        case = case.but(containers=dict.fromkeys(case.every_array(), container))
    return case


@dataclass(frozen=True)
class Profile:
    subject: Subject
    metric: Metric
    task: Task
    seed: int = 0
    container: str = "array"
    layout: Layout = AS_DRAWN
    #: False if it refuses the values that the task offers for its optional parameters.
    offers: bool = True
    precision: str = "float64"
    #: The conventions that it follows, each with the choice that it makes, and the settings that they amount to.
    picks: tuple[Pick, ...] = ()
    settings: Settings = field(default_factory=dict)
    agreement: Agreement = Agreement.REFUSES
    #: No case counts as more ordinary than this.
    tier: Tier = Tier.ORDINARY

    @classmethod
    def blank(cls, subject: Subject, metric: Metric, task: Task, seed: int = 0) -> Profile:
        return cls(subject, metric, task, seed, layout=task.domain.layouts[0], settings=task.defaults)

    def but(self, **changes: Any) -> Profile:
        return replace(self, **changes)

    def following(self, picks: Sequence[Pick], **fitted: Any) -> Profile:
        chosen = {name: value for _, choice in picks for name, value in choice.settings.items()}
        return self.but(picks=(*self.picks, *picks), settings={**self.settings, **chosen, **fitted})

    @property
    def domain(self) -> Domain:
        return self.task.domain

    @property
    def roundoff(self) -> float:
        return ROUNDOFF[self.precision]

    @property
    def matches(self) -> bool:
        return self.agreement is Agreement.MATCHES

    @property
    def answers(self) -> bool:
        return self.agreement in (Agreement.MATCHES, Agreement.DIFFERS)

    @property
    def conventions(self) -> Sequence[Convention]:
        """All that it could follow."""
        return (*self.task.conventions, *self.metric.conventions)

    def chosen_settings(self) -> dict[str, Any]:
        return {name: self.settings[name] for _, choice in self.picks for name in choice.names}

    def without(self, names: Collection[str]) -> dict[str, Any]:
        """The settings, with these as the textbook has them."""
        return {**self.task.defaults, **{name: value for name, value in self.settings.items() if name not in names}}

    def cases(self, scenario: Scenario, draw: int = 0) -> list[Case]:
        if scenario.unless_option in self.subject.options:
            return []
        return [case for case in self.domain.cases(scenario, self.seed, draw) if self.subject.accepts(case)]

    def prepare(self, case: Case) -> Case:
        required, offered = self.subject.required, options_for(self.task.offered, case)
        usual = {**self.metric.family.usual_options, **self.metric.defaults, **offered} if required else offered
        options = {
            name: value for name, value in usual.items() if name in required or (self.offers and name in offered)
        }
        return supplied(self.subject, case, options, self.container)

    def tier_of(self, scenario: Scenario, case: Case) -> Tier:
        tier = self.metric.tiers.get(scenario.id, scenario.tier)
        assert tier is not None
        if tier < Tier.UNUSUAL:
            # An option of the same name may have other values in this implementation, so it may refuse ours.
            tier = max(tier, self.domain.tier(case), Tier.EDGE if case.options else Tier.ORDINARY)
        return max(tier, self.tier)

    def expect(self, case: Case, settings: Settings | None = None) -> Expectation:
        return expect(self.metric, case, self.settings if settings is None else settings, self.roundoff)

    def model(self, case: Case) -> Expectation:
        """As `expect`, but from the formula in extended precision, which is quicker."""
        return modelled(self.metric, self.metric.textbook, case, self.settings, self.roundoff)
