"""The values that a table gives under each of a metric's conventions and known mistakes."""

import contextlib
import itertools
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from ..catalogue.mistakes import mistakes_in
from ..core.bounded import ROUNDOFF
from ..core.case import Case, Settings
from ..core.encoding import Value
from ..core.expectation import FACTORS, exact, factor, modelled, reference_has
from ..core.metric import Choice, Convention, Formula, Mistake
from ..core.scenarios import Trigger
from ..families.labels.family import LABELS
from .budget import Budget
from .models import finite
from .questions import Question
from .record import Explanation

#: Beyond this many rows, the candidates that have many parameters are left out.
LONG = 50_000
#: A mistake of shape may build a table of rows × rows.
_LONGEST_SQUARED = 1500
#: A formula holds rows × classes in extended precision. Beyond this, one step of it outlasts the budget and cannot
#: be interrupted.
_MOST_CELLS = 10_000_000
#: A lone figure cannot both fix a parameter and confirm it, so only sizes in common use are tried.
_EPSILONS = (1.0, 1e-3, 1e-4, 1e-5, 1.17e-6, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 2.0**-52, 1e-16)
#: A convention lists its commonest choices first. One that has a size to fit takes many tries.
_COMMON_CHOICES, _COMMON_FITS = 8, 2
#: Mistaken formulas break on input that they were not meant for.
_BREAKS = (ValueError, LookupError, TypeError, ArithmeticError)


@dataclass(frozen=True)
class Alternative:
    kind: Literal["convention", "mistake"]
    #: The id and the wording of each departure from the textbook.
    parts: dict[str, str]
    #: One for each group, or one for all the rows. There are none if any is undefined.
    values: Sequence[float]
    settings: Settings

    @property
    def value(self) -> float:
        return statistics.mean(self.values) if self.values else math.nan

    @property
    def complexity(self) -> tuple[bool, int, int]:
        return self.kind == "mistake", len(self.parts), len(self.settings)

    def explanation(self) -> Explanation:
        return Explanation(self.kind, "+".join(self.parts), "; ".join(self.parts.values()), self.value)


def cells_in(question: Question) -> int:
    case = question.case
    if question.metric.family is LABELS and case.truth.ndim == 1:
        return case.stored_rows * len(np.union1d(np.unique(case.truth), np.unique(case.prediction)))
    return case.prediction.size


def _condensed(question: Question) -> Case:
    """A large table of labels has few distinct rows, and each can stand for its repeats."""
    case = question.case
    are_labels = question.metric.family is LABELS and case.truth.ndim == 1 and case.sample_weight is None
    if not are_labels or cells_in(question) <= LONG:
        return case
    classes = np.union1d(np.unique(case.truth), np.unique(case.prediction))
    codes = classes.searchsorted(case.truth) * len(classes) + classes.searchsorted(case.prediction)
    pairs, repeats = np.unique_counts(codes)
    return case.but(truth=classes[pairs // len(classes)], prediction=classes[pairs % len(classes)], repeats=repeats)


class Search:
    """`cases` are the question's own, or those of its groups. `textbook` has the exact value of each, if all exist."""

    def __init__(
        self,
        question: Question,
        cases: Sequence[Case],
        textbook: Sequence[float],
        budget: Budget,
        parts: dict[str, str],
    ) -> None:
        self._question, self._budget = question, budget
        self._cases = [_condensed(replace(question, case=case)) for case in cases]
        self._start = Alternative("convention", parts, textbook, question.settings)
        every = (*question.task.conventions, *question.metric.conventions)
        self._conventions = [convention for convention in every if _is_open(convention, question)]
        self._is_long = question.case.rows > LONG
        self._is_too_large = any(cells_in(replace(question, case=case)) > _MOST_CELLS for case in self._cases)
        #: The choices that ran out of time. They would again beside any other.
        self._too_slow: list[Settings] = []

    def restatements(self, scaled: bool) -> list[Alternative]:
        """The exact values as they are and, if `scaled`, in percent."""
        if not self._start.values:
            return []
        return [self._start, *self._rescaled(self._start, lambda choice: scaled and "percent" in choice.settings)]

    def alternatives(self, scaled: bool) -> Iterator[Alternative]:
        """The simplest come first. `scaled` admits the conventions that give a percentage."""
        for found in itertools.chain([self._start], self._departures()):
            if found.values:
                yield from [found] if found.parts else []
                yield from self._rescaled(found, lambda choice: scaled or "percent" not in choice.settings)

    def _rescaled(self, base: Alternative, admits: Callable[[Choice], bool]) -> Iterator[Alternative]:
        for convention in self._conventions:
            for choice in filter(admits, filter(_only_scales, convention.choices)):
                values = [value * factor(choice.settings) for value in base.values]
                yield replace(base, parts={**base.parts, convention.name: choice.text}, values=values)

    def _departures(self) -> Iterator[Alternative]:
        """The likely ones come first, in case time runs out."""
        singles: list[tuple[int, Alternative]] = []

        def alone(common: bool) -> Iterator[Alternative]:
            for place, convention in enumerate(self._conventions):
                for single in self._choices(convention, self._start, common):
                    singles.append((place, single))
                    yield single

        yield from alone(common=True)
        yield from self._other_options()
        yield from self._mistakes(self._start)
        yield from alone(common=False)
        # Where the textbook has no value, a mistake too needs some convention to give one.
        if not self._start.values and (base := next((one for _, one in singles if one.values), None)):
            yield from self._mistakes(base)
        # A convention that shows on any input is tried together with each other one.
        for place, single in singles:
            if not (self._conventions[place].probes or self._is_long):
                for second in self._conventions[place + 1 :]:
                    yield from self._choices(second, single, common=True)
                    yield from self._choices(second, single, common=False)

    def _values(self, value_of: Callable[[Case], Value | None], settings: Settings) -> list[float]:
        def in_every_case() -> list[float]:
            with contextlib.suppress(*_BREAKS):
                values = [finite(value_of(case)) for case in self._cases]
                return [value for value in values if value is not None] if None not in values else []
            return []

        changed = {name: value for name, value in settings.items() if self._question.settings.get(name) is not value}
        if any(slow and slow.items() <= changed.items() for slow in self._too_slow):
            self._budget.fell_short = True
        elif (values := self._budget.run(in_every_case)) is not None:
            return values
        else:
            self._too_slow.append(changed)
        return []

    def _by_formula(self, formula: Formula, settings: Settings) -> list[float]:
        if self._is_too_large:
            self._budget.fell_short = True
            return []
        metric = self._question.metric
        return self._values(lambda case: modelled(metric, formula, case, settings, ROUNDOFF["float64"]).value, settings)

    def _by_reference(self, settings: Settings) -> list[float]:
        return self._values(lambda case: exact(self._question.metric, case, settings), settings)

    def _under(self, settings: Settings) -> list[float]:
        """The reference is the quicker, where it has the convention."""
        metric = self._question.metric
        if reference_has(metric, settings) and factor(settings) == 1:
            return self._by_reference(settings)
        return self._by_formula(metric.textbook, settings)

    def _choices(self, convention: Convention, base: Alternative, common: bool) -> Iterator[Alternative]:
        """The choices that change the base's value."""
        for number, choice in enumerate(convention.choices):
            fit = choice.fit
            is_common = number < (_COMMON_FITS if fit else _COMMON_CHOICES)
            if is_common != common or _only_scales(choice) or (fit and not common and self._is_long):
                continue
            for size in [{fit.name: size} for size in _EPSILONS if fit.low <= size <= fit.high] if fit else [{}]:
                settings = {**base.settings, **choice.settings, **size}
                identifier = convention.name if len(convention.choices) == 1 else f"{convention.name}-{number + 1}"
                parts = {**base.parts, identifier: choice.text.format(**settings)}
                found = Alternative("convention", parts, self._under(settings), settings)
                if math.isclose(found.value, base.value, rel_tol=1e-13):
                    break
                yield found

    def _other_options(self) -> Iterator[Alternative]:
        question = self._question
        named = {name for convention in self._conventions for choice in convention.choices for name in choice.names}
        for options in question.task.variations:
            if not callable(options) and not (named | question.fixed) & options.keys() and "labels" not in options:
                settings = {**question.settings, **options}
                text = ", ".join(f"{name}={setting}" for name, setting in options.items())
                yield Alternative("convention", {text: f"the option {text}"}, self._by_reference(settings), settings)

    def _mistakes(self, base: Alternative) -> Iterator[Alternative]:
        metric = self._question.metric
        for mistake in mistakes_in(metric, self._question.task):
            for variant in mistake.variants if self._is_worth_trying(mistake) else ():
                settings = {**base.settings, **variant}
                if values := self._by_formula(partial(mistake.formula, metric.textbook), settings):
                    cause = mistake.cause.format(**settings).rstrip(".")
                    yield Alternative("mistake", {mistake.id: cause, **base.parts}, values, settings)

    def _is_worth_trying(self, mistake: Mistake) -> bool:
        if mistake.unstable or mistake.id == "rounded" or (len(mistake.variants) > 2 and self._is_long):
            return False
        weighted = self._question.case.sample_weight is not None
        short = all(case.rows <= _LONGEST_SQUARED for case in self._cases)
        present = {Trigger.WEIGHTS: weighted, Trigger.SHAPE: short, Trigger.CONTAINER: False, Trigger.SIZE: False}
        return not mistake.triggers or any(present.get(trigger, True) for trigger in mistake.triggers)


def _is_open(convention: Convention, question: Question) -> bool:
    return not question.fixed & {convention.name, *(name for choice in convention.choices for name in choice.names)}


def _only_scales(choice: Choice) -> bool:
    return bool(choice.names) and set(choice.names) <= FACTORS.keys()
