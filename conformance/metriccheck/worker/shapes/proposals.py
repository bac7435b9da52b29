"""Asks every recogniser about one function, and binds it so that a trial can choose among their calls."""

from __future__ import annotations

import ast
import inspect
import re
from dataclasses import dataclass, field, replace
from typing import Any, Collection, Iterator

from ..binding import Binding
from ..reading.evidence import definition_of
from ..reading.syntax import mentions
from ..signatures import data_parameters, is_not_rows, named_as_pair
from ..wire import Unsupported
from .arguments import Wishes, offer_wrapper
from .arrays import in_other_arrays, of_arrays, says_xarray
from .assembly import assembled, left_blank
from .callbacks import boosting_callback, trainer_callback
from .callees import callees_of, is_scorer
from .calls import Call, Callee, is_required
from .counts import of_counts, of_matrix
from .estimators import estimator_and_data
from .frames import of_frame, polars_expression
from .loops import evaluation_loop
from .trial import Candidate, choose
from .words import evaluates

RECOGNISERS = (
    boosting_callback,
    trainer_callback,
    estimator_and_data,
    evaluation_loop,
    of_counts,
    of_matrix,
    of_frame,
    polars_expression,
)
#: A method with such a name gives whatever its class is named for.
_GIVES_THE_RESULT = re.compile(
    r"(get_|to_)?(compute|calculate|evaluate|score|value|results?|report|summary|dict|metrics)"
)
#: The start of a message says what is wrong.
_MESSAGE_LENGTH = 160


@dataclass
class Proposals:
    """The ways in which one function might be called, beside or in place of the plain call."""

    candidates: list[Candidate] = field(default_factory=list)
    #: The call that stands if the trial favours none. Its names leave no doubt that it takes two arrays.
    fallback: Binding | None = None
    #: Why a call that was recognised cannot be made.
    obstacle: str | None = None
    blank_call: str = ""

    def add(self, callee: Callee, call: Call) -> list[Binding]:
        try:
            bindings = list(assembled(callee, replace(call, title=call.title or _title(callee))))
        except LookupError as reason:
            self.obstacle = self.obstacle or str(reason)
            return []
        self.candidates += [Candidate(binding, call) for binding in bindings]
        return bindings

    def bindings(self) -> Iterator[Binding]:
        return (candidate.binding for candidate in self.candidates)

    def binding(self) -> Binding | None:
        """It is settled only when it is first needed, so that a crash or a hang concerns this function alone."""
        if all(binding is self.fallback for binding in self.bindings()):
            return self.fallback
        return replace(self.fallback or self.candidates[0].binding, settle=self._settle)

    def _settle(self) -> Binding:
        try:
            return choose(self.candidates)
        except Unsupported as failure:
            if self.fallback:
                return self.fallback
            offer = offer_wrapper(self.candidates[0].binding.name, self.blank_call)
            raise Unsupported(f"on stand-in arguments it gives {str(failure)[:_MESSAGE_LENGTH]}; {offer}") from None


def propose(
    thing: Any, path: str, owner: Any, plain: Binding | None, wishes: Wishes, metric_names: Collection[str]
) -> Proposals:
    """`plain` is the call with two arrays, if the function takes one."""
    callees = list(callees_of(thing, path, owner))
    given = wishes.arguments_among([p for link in callees[-1].links for p in link.parameters or ()]) if callees else {}
    proposals = Proposals(fallback=None if given else plain, blank_call=left_blank(callees[-1]) if callees else "")
    for callee in (replace(one, given=given, order=wishes.order) for one in callees):
        is_worth_calling = _is_worth_calling(callee, wishes, metric_names)
        calls = [call for recogniser in RECOGNISERS for call in recogniser(callee)] if is_worth_calling else []
        for call in calls:
            proposals.add(callee, call)
        if (arrays := of_arrays(callee)) and _takes_arrays(callee, plain, wishes, bool(calls)):
            may_be_tried = (plain is not None and plain.safe_to_try) or is_worth_calling
            _add_arrays(proposals, callee, arrays, may_be_tried, plain)
    return proposals


def _takes_arrays(callee: Callee, plain: Binding | None, wishes: Wishes, has_another_shape: bool) -> bool:
    names = [parameter.name for parameter in data_parameters(callee.parameters)]
    if callee.receiver < len(callee.links) - 1:
        return plain is None and named_as_pair(*names) and not any(map(is_not_rows, names))
    if plain is not None:
        return True
    is_required_pair = all(map(is_required, data_parameters(callee.parameters)))
    is_rows = is_required_pair and not any(map(is_not_rows, names))
    return not has_another_shape and (is_rows or (wishes.asked_for and named_as_pair(*names)))


def _add_arrays(proposals: Proposals, callee: Callee, call: Call, may_be_tried: bool, plain: Binding | None) -> None:
    others = list(in_other_arrays(callee, call)) if may_be_tried else []
    for other in others if says_xarray(callee) else ():
        proposals.add(callee, other)
    if proposals.fallback:
        proposals.candidates += [Candidate(proposals.fallback)] if may_be_tried else []
    elif may_be_tried or plain:
        bindings = proposals.add(callee, call)
        if bindings and not bindings[0].guessed:
            proposals.fallback = bindings[0]
            bindings[0].safe_to_try = may_be_tried
    for other in () if says_xarray(callee) else others:
        proposals.add(callee, other)


def _title(callee: Callee) -> str:
    owner, _, method = callee.name.rpartition(".")
    return owner if callee.receiver == 0 and len(callee.links) > 1 and _GIVES_THE_RESULT.fullmatch(method) else ""


def _is_worth_calling(callee: Callee, wishes: Wishes, metric_names: Collection[str]) -> bool:
    if wishes.asked_for or wishes.own or _title(callee):
        return True
    function = callee.functions[0]
    if is_scorer(function):
        return True
    code = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
    definition = definition_of(code) if code else None
    if isinstance(definition, ast.FunctionDef) and definition.name not in ("forward", "__call__"):
        return evaluates(definition, metric_names)
    return mentions(callee.name, metric_names)
