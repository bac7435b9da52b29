"""The values that a table gives under each of a metric's conventions and known mistakes."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ..catalogue.mistakes import mistakes_in
from ..core.bounded import ROUNDOFF
from ..core.case import Settings
from ..core.expectation import FACTORS, exact, factor, modelled
from ..core.metric import Choice, Convention, Formula, Mistake
from ..core.scenarios import Trigger
from .questions import Question
from .record import Explanation

#: Beyond this many rows, the candidates that have many parameters are left out.
LONG = 50_000
#: A mistake of shape may build a table of rows × rows.
_LONGEST_SQUARED = 1500
#: A lone figure cannot both fix a parameter and confirm it, so only sizes in common use are tried.
_EPSILONS = (1.0, 1e-3, 1e-4, 1e-5, 1.17e-6, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 2.0**-52, 1e-16)
#: Mistaken formulas break on input that they were not meant for.
_BREAKS = (ValueError, LookupError, TypeError, ArithmeticError)


@dataclass(frozen=True)
class Alternative:
    kind: Literal["convention", "mistake"]
    #: The id and the wording of each departure from the textbook.
    parts: dict[str, str]
    value: float
    settings: Settings

    @property
    def complexity(self) -> tuple[bool, int, int]:
        return self.kind == "mistake", len(self.parts), len(self.settings)

    def explanation(self) -> Explanation:
        return Explanation(self.kind, "+".join(self.parts), "; ".join(self.parts.values()), self.value)


def alternatives(question: Question, textbook: float | None, scaled: bool) -> Iterator[Alternative]:
    """`scaled` admits the conventions that give a percentage."""
    conventions = tuple(c for c in (*question.task.conventions, *question.metric.conventions) if _is_open(c, question))
    scales = [(c, choice) for c in conventions for choice in c.choices if _only_scales(choice)]
    plain = [Alternative("convention", {}, textbook, question.settings)] if textbook is not None else []
    for found in itertools.chain(plain, _departures(question, conventions, plain)):
        if found.parts:
            yield found
        for convention, choice in scales:
            if scaled or "percent" not in choice.settings:
                parts = {**found.parts, convention.name: choice.text}
                yield Alternative(found.kind, parts, found.value * factor(choice.settings), found.settings)


def _departures(
    question: Question, conventions: tuple[Convention, ...], plain: list[Alternative]
) -> Iterator[Alternative]:
    others = list(_conventions(question, conventions, plain))
    yield from others
    # Where the textbook has no value, a mistake too needs some convention to give one.
    for base in (Alternative("convention", {}, math.nan, question.settings), *([] if plain else others[:1])):
        yield from _mistakes(question, base)


def _is_open(convention: Convention, question: Question) -> bool:
    return not question.fixed & {convention.name, *(name for choice in convention.choices for name in choice.names)}


def _only_scales(choice: Choice) -> bool:
    return bool(choice.names) and set(choice.names) <= FACTORS.keys()


def _value(question: Question, formula: Formula, settings: Settings) -> float | None:
    with contextlib.suppress(*_BREAKS):
        value = modelled(question.metric, formula, question.case, settings, ROUNDOFF["float64"]).value
        return value if isinstance(value, float) and math.isfinite(value) else None
    return None


def _conventions(
    question: Question, conventions: tuple[Convention, ...], plain: list[Alternative]
) -> Iterator[Alternative]:
    """Each convention alone, and each that shows on any input together with each other one."""
    start = plain[0] if plain else Alternative("convention", {}, math.nan, question.settings)
    for first, convention in enumerate(conventions):
        for single in _choices(question, convention, start):
            if math.isfinite(single.value):
                yield single
            for second in conventions[first + 1 :] if not convention.probes and question.case.rows <= LONG else ():
                yield from (pair for pair in _choices(question, second, single) if math.isfinite(pair.value))
    named = {name for convention in conventions for choice in convention.choices for name in choice.names}
    for options in question.task.variations:
        if not callable(options) and not (named | question.fixed) & options.keys() and "labels" not in options:
            with contextlib.suppress(*_BREAKS):
                settings = {**question.settings, **options}
                if isinstance(value := exact(question.metric, question.case, settings), float) and math.isfinite(value):
                    text = ", ".join(f"{name}={setting}" for name, setting in options.items())
                    yield Alternative("convention", {text: f"the option {text}"}, value, settings)


def _choices(question: Question, convention: Convention, base: Alternative) -> Iterator[Alternative]:
    """The choices that change the base's value. One that leaves it undefined has the value NaN."""
    for number, choice in enumerate(convention.choices):
        if _only_scales(choice):
            continue
        fit = choice.fit
        sizes = [{fit.name: size} for size in _EPSILONS if fit.low <= size <= fit.high] if fit else [{}]
        for size in sizes if number < 2 or question.case.rows <= LONG or not fit else ():
            settings = {**base.settings, **choice.settings, **size}
            value = _value(question, question.metric.textbook, settings)
            if value is not None and math.isclose(value, base.value, rel_tol=1e-13):
                break
            identifier = convention.name if len(convention.choices) == 1 else f"{convention.name}-{number + 1}"
            parts = {**base.parts, identifier: choice.text.format(**settings)}
            yield Alternative("convention", parts, math.nan if value is None else value, settings)


def _worth_trying(mistake: Mistake, question: Question) -> bool:
    case = question.case
    if mistake.unstable or mistake.id == "rounded" or (len(mistake.variants) > 2 and case.rows > LONG):
        return False
    weighted, short = case.sample_weight is not None, case.rows <= _LONGEST_SQUARED
    present = {Trigger.WEIGHTS: weighted, Trigger.SHAPE: short, Trigger.CONTAINER: False, Trigger.SIZE: False}
    return not mistake.triggers or any(present.get(trigger, True) for trigger in mistake.triggers)


def _mistakes(question: Question, base: Alternative) -> Iterator[Alternative]:
    metric = question.metric
    for mistake in mistakes_in(metric, question.task):
        for variant in mistake.variants if _worth_trying(mistake, question) else ():
            settings = {**base.settings, **variant}
            if (value := _value(question, partial(mistake.formula, metric.textbook), settings)) is not None:
                cause = mistake.cause.format(**settings).rstrip(".")
                yield Alternative("mistake", {mistake.id: cause, **base.parts}, value, settings)
