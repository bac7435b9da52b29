"""What a recogniser is shown, and what it proposes."""

from __future__ import annotations

import inspect
import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Callable, Mapping, NamedTuple, Sequence

from ..reading.code import reachable, words_used

#: In a call's source, these stand for the case's arrays.
TRUTH, PREDICTION = "{y_true}", "{y_pred}"
PAIR = f"{TRUTH}, {PREDICTION}"


class Example(Enum):
    """A kind of data on which a proposed call is tried."""

    QUANTITIES = auto()
    LABELS = auto()
    PROBABILITIES = auto()


CLASSES = (Example.LABELS, Example.PROBABILITIES)


class Link(NamedTuple):
    """One link of a chain such as `Report(frame).rmse()`. A property has None for its parameters."""

    text: str
    parameters: Sequence[inspect.Parameter] | None


@dataclass(frozen=True)
class Callee:
    name: str
    links: Sequence[Link]
    #: The position of the link that is to take the data.
    receiver: int
    #: Those that the chain runs. The first is the one that a report points to.
    functions: Sequence[Callable[..., Any]]
    #: The arguments that the user has fixed.
    given: Mapping[str, Any] = field(default_factory=dict)
    order: str | None = None

    @property
    def parameters(self) -> list[inspect.Parameter]:
        """The receiver's, by name and still open."""
        return [p for p in named(self.links[self.receiver].parameters or ()) if p.name not in self.given]

    def called(self, pattern: str) -> str | None:
        """The first of its parameters with such a name."""
        return next((p.name for p in self.parameters if re.fullmatch(pattern, p.name, re.IGNORECASE)), None)

    def mentions(self, pattern: str) -> bool:
        """Whether its code has such a variable, attribute or string."""
        words = (word for function in self.functions for code in reachable(function) for word in words_used(code))
        return any(re.fullmatch(pattern, word, re.IGNORECASE) for word in words)

    def uses(self, package: str) -> bool:
        """Whether its module has imported that package or something from it, or it does so itself."""
        beside = [thing for function in self.functions for thing in _globals_of(function).values()]
        homes = (thing.__name__ if inspect.ismodule(thing) else _home_of(thing) for thing in beside)
        return any(home.partition(".")[0] == package for home in homes) or self.mentions(package)

    def is_annotated(self, pattern: str) -> bool:
        return any(re.search(pattern, str(p.annotation), re.IGNORECASE) for p in self.parameters)


def _globals_of(function: Any) -> dict[str, Any]:
    return getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})


def _home_of(thing: Any) -> str:
    return str(thing.__module__) if inspect.isclass(thing) or inspect.isfunction(thing) else ""


def named(parameters: Sequence[inspect.Parameter]) -> list[inspect.Parameter]:
    return [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty


class Translation(NamedTuple):
    """For a function that takes one of our options in a form of its own."""

    #: A call that is given the `{keywords}`, and returns the function's keyword arguments.
    source: str
    #: The parameters that it fills.
    fills: Sequence[str]
    #: Our options that it takes, and those of them that it needs.
    options: Sequence[str]
    required: Sequence[str] = ()


@dataclass(frozen=True)
class Call:
    """One way to hand a case to a callee. worker.binding.Binding explains the fields that it shares."""

    #: The source of each argument that the shape fills, by parameter.
    values: Mapping[str, str]
    helpers: str = ""
    #: How the number is read from the result, which `{}` stands for.
    reading: str = "{}"
    translation: Translation | None = None
    #: For an evaluation loop, the source of one batch. The values then have `{metric}` for the loader.
    batch: str | None = None
    examples: Sequence[Example] = tuple(Example)
    #: It returns a score to be maximised, which for an error is its negative.
    is_scorer: bool = False
    guessed: bool = True
    vectors_only: bool = True
    classes: int | None = None
    wrap: str = "{}"
    title: str = ""
    may_be_transposed: bool = False
    #: False if the rows reach it already counted, so that no weights can go with them.
    passes_rows: bool = True
