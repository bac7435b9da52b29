"""A family is the metrics that take one kind of input. This is all that the rest of the program asks of it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .case import Case, Settings
from .encoding import Value
from .outcome import Outcome
from .pictures import Picture
from .schema import Schema

if TYPE_CHECKING:
    from .advice import Remedy, Switch, Twist
    from .metric import Mistake
    from .probes import Form
    from .scenarios import Domain

#: Two calls that should agree may sum in another order, in float32.
_SAME_VALUE = 1e-5


@dataclass(frozen=True)
class Behaviour:
    """A subject as a family may question it."""

    name: str
    parameters: Sequence[str]
    #: The options that it takes, and the settings of the conventions that it follows.
    options: Collection[str]
    #: The plain cases that it answers, with its answers.
    answered: Sequence[tuple[Case, Outcome]]
    run: Callable[[Sequence[Case]], list[Outcome]]

    def after(self, change: Callable[[Case], Case]) -> list[Outcome]:
        return self.run([change(case) for case, _ in self.answered])

    def is_unmoved_by(self, change: Callable[[Case], Case]) -> bool:
        pairs = zip(self.answered, self.after(change), strict=True)
        return all(_are_close(before.value, after.value) for (_, before), after in pairs)


def _are_close(before: Value | None, after: Value | None) -> bool:
    if not (isinstance(before, float) and isinstance(after, float)):
        return False
    return abs(after - before) <= _SAME_VALUE * max(1, abs(after))


class Family:
    """A family's folder has one subclass of this, and lists its metrics in `METRICS`."""

    name: str
    title: str
    #: Says what the letters in its formulas stand for.
    legend: str
    #: For `explain`'s guide: what a model of this family predicts, and when to use each metric worth starting from.
    task: str = ""
    when_to_use: Mapping[str, str] = frozendict()
    schema: Schema
    #: Families are listed and tried in this order, and then by name.
    position: float = 100
    #: What a subject may take its arrays as, in the order in which they are tried.
    containers: Sequence[str] = ("array", "list", "tensor", "float_tensor", "series")
    #: Its metrics' options and further fields that workers do not know already, with the names that people give them.
    parameters: Mapping[str, str] = frozendict()
    #: Those that can be made in any of its metrics.
    mistakes: Sequence[Mistake] = ()
    #: The fixed inputs on which a snapshot records a subject's answers.
    forms: Sequence[Form] = ()
    #: Other families' forms, to which a subject is held if it turns them into this family's input by a threshold.
    thresholded_forms: Sequence[str] = ()
    #: What `score` computes unasked, on a table that suits the family.
    usual_metrics: Sequence[str] = ()
    #: A pattern for the parameters' names which show that a name with several meanings has this family's.
    told_by_parameters: str = ""

    remedies: Sequence[Remedy] = ()
    switches: Sequence[Switch] = ()
    twists: Sequence[Twist] = ()
    #: For a mistake's id, a pattern for the docstrings that declare its formula, which is then a variant.
    declarations: Mapping[str, str] = frozendict()
    #: For options that its references lack, what a subject that requires one is given.
    usual_options: Settings = frozendict()

    @property
    def further_options(self) -> set[str]:
        """Those that a subject may be given although the reference has no such keyword."""
        return {"num_classes", "n_rows", *self.usual_options, *(switch.option for switch in self.switches)}

    def suits(self, data: Case) -> bool:
        """Whether a user's table seems to be meant for this family."""
        return False

    def posed(self, data: Case, domain: Domain) -> Case | None:
        """A user's data in the form of this domain's cases, if it fits them."""
        return None

    def other_input_meant(self, plain: Iterable[Behaviour]) -> str | None:
        """Why a subject with the name of one of its metrics cannot be judged on its cases, from each main task."""
        return None

    def pictures(self, case: Case, task: str, layout: str) -> list[Picture]:
        """Of a finding's case, as it was sent on this task and in the layout of this name."""
        return []

    def may_only_coincide(self, main: Behaviour, differing: Sequence[Behaviour]) -> bool:
        """Whether a subject that equals one of its metrics on plain cases is something else all the same.

        `differing` are the other tasks on which it gives other values than the metric.
        """
        return False

    def is_meant_despite(self, other: Family, plain: Behaviour) -> bool:
        """Whether a subject that equals a metric of the other family shows, on our cases, that it belongs here."""
        return False
