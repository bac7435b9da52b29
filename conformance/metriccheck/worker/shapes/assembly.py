"""Writes a proposed call out in full: with the user's arguments, evident values, and our options."""

from __future__ import annotations

import inspect
import itertools
from typing import Any, Iterator, Mapping, Sequence

from ..binding import Binding
from ..signatures import SURE, classes_fixed_by, leaning, options_among, shown_defaults
from .arguments import ask_for, evident_values, literal
from .calls import PREDICTION, TRUTH, Call, Callee, Link, is_required, named

#: Each further evident argument multiplies the trials.
_MOST_COMBINATIONS = 12


def assembled(callee: Callee, call: Call) -> Iterator[Binding]:
    """One binding for each choice of evident values. Raises LookupError if an argument is missing."""
    open_parameters = [_open_in(callee, call, position) for position in range(len(callee.links))]
    taker = callee.receiver if call.translation else _taker_of_options(open_parameters, callee.receiver)
    options = options_among([p.name for p in open_parameters[taker]])
    if not call.passes_rows:
        options.pop("sample_weight", None)
    needed = [p for position, parameters in enumerate(open_parameters) for p in parameters if is_required(p)]
    required = [option for option, keyword in options.items() if keyword in [p.name for p in needed]]
    unfilled = [p for p in needed if p.name not in options.values()]
    if missing := [p.name for p in unfilled if not evident_values(p)]:
        raise LookupError(ask_for(missing))
    if call.translation:
        options.update({option: option for option in call.translation.options})
        required += call.translation.required
    for values in itertools.islice(itertools.product(*map(evident_values, unfilled)), _MOST_COMBINATIONS):
        fixed = {**dict(zip([p.name for p in unfilled], values)), **callee.given}
        binding = _binding(callee, call, fixed, taker if options or not call.batch else None)
        binding.options, binding.required = options, required
        binding.guessed = call.guessed or bool(unfilled)
        yield binding


def left_blank(callee: Callee) -> str:
    """The call, for the user to fill in."""
    chain = ""
    for link in callee.links:
        needed = [p for p in named(link.parameters or ()) if is_required(p) or abs(leaning(p.name)) >= SURE]
        blanks = ", ".join(f"{parameter.name}=..." for parameter in needed)
        chain += link.text if link.parameters is None else f"{link.text}({blanks})"
    return chain


def _open_in(callee: Callee, call: Call, position: int) -> list[inspect.Parameter]:
    filled = set(callee.given)
    if position == callee.receiver:
        filled.update(call.values, call.translation.fills if call.translation else ())
    return [p for p in named(callee.links[position].parameters or ()) if p.name not in filled]


def _taker_of_options(open_parameters: Sequence[Sequence[inspect.Parameter]], receiver: int) -> int:
    """They all go to one link: the one that needs some, or else one that takes some."""

    def claim(position: int) -> tuple[bool, bool, bool]:
        keywords = options_among([p.name for p in open_parameters[position]]).values()
        needs = any(is_required(p) for p in open_parameters[position] if p.name in keywords)
        return needs, bool(keywords), position == receiver

    return max(range(len(open_parameters)), key=claim)


def _binding(callee: Callee, call: Call, fixed: Mapping[str, Any], taker: int | None) -> Binding:
    """`taker` is the link that is given our options."""
    # A loop's options reach it through its loader, since a stream's keywords go to the new object.
    keywords = ", **{metric}.options" if call.batch else "{keywords}"
    if call.translation:
        keywords = f", **{call.translation.source}"
    declared = {p.name for link in callee.links for p in link.parameters or ()}
    chain = ""
    for position, link in enumerate(callee.links):
        own = {p.name for p in link.parameters or ()}
        values = {name: literal(value) for name, value in fixed.items() if name in own}
        if position == callee.receiver:
            values.update({name: literal(value) for name, value in fixed.items() if name not in declared})
            values.update(call.values)
        chain += _written(link, values, keywords if position == taker else "")
    parameters = [p for link in (callee.links[callee.receiver], *callee.links) for p in link.parameters or ()]
    binding = Binding(
        callee.name,
        call.reading.replace("{}", chain),
        helpers=call.helpers,
        wrap=call.wrap,
        signature=shown_defaults([p for p in parameters if p.name not in fixed]),
        vectors_only=call.vectors_only,
        classes=call.classes or classes_fixed_by(fixed),
        title=call.title,
        may_be_transposed=call.may_be_transposed,
    )
    sources = {source: name for name, source in call.values.items()}
    if TRUTH in sources and PREDICTION in sources and call.wrap == "{}":
        binding.data_names = {"truth": sources[TRUTH], "prediction": sources[PREDICTION]}
    if call.batch:
        update = f"{{metric}}.add({call.batch})"
        binding.stream = {"new": "Loader({keywords})", "update": update, "compute": binding.template, "chained": True}
        binding.template = ""
    return binding


def _written(link: Link, values: Mapping[str, str], keywords: str) -> str:
    """By position for as long as no parameter is left out, as people write it."""
    if link.parameters is None:
        return link.text
    by_position = itertools.takewhile(
        lambda p: p.name in values and is_required(p) and p.kind is not p.KEYWORD_ONLY, link.parameters
    )
    leading = [p.name for p in by_position]
    arguments = [values[name] for name in leading] + [f"{k}={v}" for k, v in values.items() if k not in leading]
    return f"{link.text}({', '.join(arguments)}{keywords if arguments else keywords.lstrip(', ')})"
