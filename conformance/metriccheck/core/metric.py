"""The record that describes a metric, and its parts. The judge reads nothing else about a metric."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from .bounded import Bounded
from .case import Case, Settings
from .data import Data
from .family import Behaviour, Family
from .scenarios import Domain, Tier, Trigger

#: The metric as a textbook writes it, under the conventions in the settings.
type Formula = Callable[[Data, Settings], Bounded]
#: Keyword arguments for a case, which may depend on the case.
type Options = Settings | Callable[[Case], Settings]


@dataclass(frozen=True)
class Parameter:
    """A parameter to recover from the target's outputs."""

    name: str
    low: float
    high: float
    #: False for a threshold, which can only be told among round numbers.
    smooth: bool = True


@dataclass(frozen=True)
class Choice:
    settings: Settings
    #: For the report. It is formatted with the settings.
    text: str
    fit: Parameter | None = None
    #: Set if the reference has the keyword but not this value of it.
    beyond_reference: bool = False
    #: A parameter whose name holds this word says that the choice is not intended.
    unless_parameter: str = ""
    #: It is a mistake too, unless the function's name matches this pattern.
    if_named: str = ""
    #: It is a mistake too, if the parameters' names say which of them is the truth.
    if_order_unknown: bool = False

    @property
    def names(self) -> list[str]:
        return [*self.settings, *([self.fit.name] if self.fit else [])]


@dataclass(frozen=True, eq=False)
class Convention:
    """One way in which right implementations differ."""

    name: str
    choices: Sequence[Choice]
    #: The scenarios that reveal it. With none, it shows on every input.
    probes: Sequence[str] = ()
    #: Scenarios that only tell apart choices which the probes accept alike.
    tie_breakers: Sequence[str] = ()
    #: False where the textbook is silent, so that a choice is recorded but makes no variant.
    departs: bool = True
    #: Its effect is large, so it can be identified before epsilons and precision are known.
    coarse: bool = True
    #: It is considered only if no other convention and no precision explains the target.
    last_resort: bool = False


class Support(Enum):
    """What a mismatch on a task means, for a subject that is right on another of the metric's tasks."""

    #: It is wrong.
    REQUIRED = auto()
    #: It should have refused this input, so it is fragile.
    OR_REFUSED = auto()
    #: It is simply not meant for this.
    OPTIONAL = auto()


@dataclass(frozen=True, eq=False)
class Task:
    """One kind of input on which a metric is defined."""

    domain: Domain
    support: Support = Support.REQUIRED
    #: No case counts as more ordinary than this.
    tier: Tier = Tier.ORDINARY
    #: A subject that takes this option has said that it is meant for this task, whatever `support` and `tier` say.
    claimed_by: str = ""
    #: From its behaviour on its main task and on this one, whether it is meant for this one all the same.
    required_if: Callable[[Behaviour, Behaviour], bool] | None = None
    #: The trigger of a mismatch, where the task is not required.
    trigger: Trigger = Trigger.SHAPE
    conventions: Sequence[Convention] = ()
    #: Settings that hold unless the target shows otherwise.
    defaults: Settings = field(default_factory=dict)
    #: Passed with every case, if the target takes them.
    offered: Options = field(default_factory=dict)
    #: Each is tried on a few cases, if the target takes it.
    variations: Sequence[Options] = ()


@dataclass(frozen=True)
class Law:
    id: str
    statement: str
    trigger: Trigger
    #: From a case and an amount, the two cases that are compared.
    transform: Callable[[Case, float], tuple[Case, Case]]
    #: From the first value, the second case and the amount, the interval that holds the second value.
    relation: Callable[[float, Case, float], tuple[float, float]] | None
    amounts: Sequence[float] = (1.0,)
    precondition: Callable[[Case], bool] = lambda case: True
    tier: Tier = Tier.ORDINARY
    #: False for a law that is stated for the metric's first task alone.
    on_every_task: bool = False

    def trials(self, cases: Sequence[Case]) -> list[LawTrial]:
        """The cases take the amounts in turn."""
        examples = zip(cases, itertools.cycle(self.amounts))
        return [
            LawTrial(self, *self.transform(case, amount), amount)
            for case, amount in examples
            if self.precondition(case)
        ]


class LawTrial(NamedTuple):
    law: Law
    before: Case
    after: Case
    amount: float

    def holds(self, first: float, second: float, first_error: float = 0.0, second_error: float = 0.0) -> bool:
        """Whether some values within these errors of the two keep the law."""
        assert self.law.relation is not None
        ends = [
            self.law.relation(value, self.after, self.amount) for value in {first - first_error, first + first_error}
        ]
        return bool(
            min(low for low, _ in ends) - second_error <= second <= max(high for _, high in ends) + second_error
        )


@dataclass(frozen=True)
class Claim:
    """Something that sounds like a law and is false."""

    id: str
    statement: str
    counterexample: Sequence[Case]
    #: What the claim asserts of the metric's values on the counterexample.
    asserts: Callable[..., bool]
    why: str


@dataclass(frozen=True)
class Mistake:
    id: str
    cause: str
    fix: str
    #: The mistaken formula, which may build on the right one.
    formula: Callable[[Formula, Data, Settings], Bounded]
    #: The triggers under which to look for it. With none, any failure on ordinary input.
    triggers: Sequence[Trigger] = ()
    #: Values to try for its parameters. The texts are formatted with them.
    variants: Sequence[Settings] = ({},)
    #: The formula is right and only loses digits.
    unstable: bool = False
    #: It shows as NaN or an infinity.
    breaks: bool = False
    #: Some libraries mean this by the same parameter. It misleads whoever expects the usual meaning, so it is fragile.
    is_another_reading: bool = False


@dataclass(frozen=True, eq=False)
class Metric:
    name: str
    title: str
    aliases: Sequence[str]
    formula: str
    tex: str
    reference: Callable[..., Any]
    textbook: Formula
    tasks: Sequence[Task]
    unit: str
    lesson: str
    low: float = 0.0
    high: float = math.inf
    #: The value of a perfect prediction.
    best: float = 0.0
    #: Where the textbook formula has no value, in words.
    undefined: str = ""
    #: Set if no imperfect prediction may score `best`, even where the metric is undefined.
    best_only_if_perfect: bool = False
    #: Set if a prediction that is off by a constant counts as perfect.
    forgives_bias: bool = False
    #: Set for a score on a fixed scale, whose error is visible against 1 even where its value is near 0.
    fixed_scale: bool = False
    defaults: Settings = field(default_factory=dict)
    conventions: Sequence[Convention] = ()
    laws: Sequence[Law] = ()
    claims: Sequence[Claim] = ()
    mistakes: Sequence[Mistake] = ()
    #: Scenarios that are more or less ordinary for this metric than for others. None leaves one out.
    tiers: Mapping[str, Tier | None] = field(default_factory=dict)
    #: False if a whole weight is not known to equal repeating the row.
    weights_repeat_rows: bool = True
    #: On a longer case the reference is too slow, and the formula in extended precision gives the value.
    most_exact_rows: float = math.inf
    #: On a longer case even that is too slow, so the case is left out.
    most_rows: float = math.inf
    #: The metric of another family by whose name this one's own field calls it.
    namesake: str = ""
    #: Other families' metrics by whose names it and its parts go too, its own first. The values say which is meant.
    borrowed_names: Sequence[str] = ()
    #: Names that first mean another family's metric, and this one in a function that shows it.
    shared_names: Sequence[str] = ()
    #: The metric that it is on plain vectors. A function that is known by its values alone is taken for that one.
    on_vectors: str = ""
    #: Names that people give to other formulas too. They find the metric, but say nothing of a function that has one.
    loose_names: Sequence[str] = ()
    #: Set if its name also covers forms that the conventions do not list, so that unknown values prove no fault.
    has_other_forms: bool = False

    @property
    def family(self) -> Family:
        return self.tasks[0].domain.family

    @property
    def main_tasks(self) -> Sequence[Task]:
        """A subject must take one of these. Where even the first task is optional, any of them will do."""
        return self.tasks if self.tasks[0].support is Support.OPTIONAL else self.tasks[:1]


def options_for(options: Options, case: Case) -> Settings:
    return options(case) if callable(options) else options
