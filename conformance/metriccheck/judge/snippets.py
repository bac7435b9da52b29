"""A case as a program that can be pasted: it needs the target, and nothing of ours."""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.case import WIRE_NAMES, Case, Reduction
from ..core.encoding import Array, encode_array, is_ragged, to_plain
from ..targets import Subject
from ..worker.streams import Program, fill
from ..worker.wire import CONTAINERS, IMPORTS, PLAIN_CALL

#: A longer call is left to the snippet.
_LONGEST_CALL = 400
_REDUCED = {Reduction.MEAN_OF_ROWS: "np.mean(np.array({}))", Reduction.SECOND_CLASS: "{}[1]"}
_PLANS = {
    "reset": "after other rows and a reset",
    "revert": "beside other rows that are then reverted",
    "beside": "while another object is given other rows",
    "repeat": "computed twice",
    "peek": "computed after each",
    "merge": "each to its own object, merged",
    "reuse": "through one buffer",
    "forward": "by calling the object",
}


def literal(value: Any) -> str:
    return re.sub(r"'(-?inf|nan)'", r'float("\1")', repr(to_plain(value)))


def _shortest(values: Array) -> Array:
    """The shortest decimals that name these values in their own type."""
    return values.astype(str).astype(float) if values.dtype.name in ("float32", "float16") else values


def _array(values: Array, container: str, repeats: Array | None) -> str:
    if is_ragged(values):
        rows_written = f"[{', '.join(_array(row, container, None) for row in values)}]"
        if repeats is None:
            return rows_written
        return f"[row for row, count in zip({rows_written}, {repeats.tolist()}) for _ in range(count)]"
    if container == "only_row":
        return literal(values[0])
    usual = values.dtype.kind == "U" or (values.dtype.name in ("float64", "int64") and values.size)
    if container == "list" and repeats is None:
        return literal(values)
    source = f"np.array({literal(_shortest(values))}" + (")" if usual else f", dtype={values.dtype.name!r})")
    if not values.size and values.ndim > 1:
        source += f".reshape({values.shape})"
    if repeats is not None:
        source += f".repeat({repeats.tolist()}, axis=0)"
    rows = len(values) if repeats is None else int(repeats.sum())
    return CONTAINERS[container].format(source, rows=rows, shape=(rows, *values.shape[1:]))


def _foreign_literal(value: Any, syntax: Mapping[str, str]) -> str:
    if isinstance(value, list):
        return ", ".join(_foreign_literal(item, syntax) for item in value)
    word = value if value in ("nan", "inf", "-inf") else json.dumps(value)
    return syntax.get(word, word)


def _foreign_array(values: Array, repeats: Array | None, syntax: Mapping[str, str]) -> str:
    fields = {"values": values.ravel(), "shape": values.shape, "repeats": [] if repeats is None else repeats}
    texts = {name: _foreign_literal(to_plain(items), syntax) for name, items in fields.items()}
    return fill(syntax["array"], dtype=encode_array(values[:0])["dtype"], **texts)


def _sources(subject: Subject, case: Case) -> dict[str, str]:
    def source(name: str, value: Any) -> str:
        repeats = case.repeats if name in case.arrays() else None
        if not isinstance(value, np.ndarray):
            return _foreign_literal(to_plain(value), subject.syntax) if subject.syntax else literal(value)
        if subject.syntax:
            return _foreign_array(value, repeats, subject.syntax)
        return subject.wrap.format(_array(value, case.containers.get(name, "array"), repeats))

    return {name: source(name, value) for name, value in {**case.arrays(), **case.options}.items()}


def _keywords(subject: Subject, sources: Mapping[str, str]) -> str:
    form = (subject.syntax or {}).get("keyword", "{name}={value}")
    taken = [(subject.options[name], text) for name, text in sources.items() if name in subject.options]
    return "".join(", " + fill(form, name=name, value=text) for name, text in taken)


def expression(subject: Subject, case: Case) -> str:
    sources = _sources(subject, case)
    template = subject.template or subject.name + PLAIN_CALL
    if case.reduction and not subject.syntax:
        template = _REDUCED[case.reduction].format(template)
    return fill(
        template,
        keywords=_keywords(subject, sources),
        **{key: sources.get(role, "") for role, key in WIRE_NAMES.items()},
    )


def _streamed(subject: Subject, style: Mapping[str, Any], case: Case) -> tuple[str, list[str]]:
    sources = _sources(subject, case)
    data = {key: sources.pop(role) for role, key in WIRE_NAMES.items() if role in sources}
    weights = subject.options["sample_weight"] if "sample_weight" in data else None
    program = Program(style, _keywords(subject, sources), weights)
    lines = [f"{name} = {text}" for name, text in data.items()]
    lines += [*program.statements(case.stream, case.rows), f"print({program.compute()})"]
    how = ["row by row"] if style.get("rows") else []
    if sizes := case.stream.get("batches"):
        how.append(f"in batches of {', '.join(map(str, sizes))}")
    if action := case.stream.get("action"):
        how.append(_PLANS[action])
    call = program.call("update", data, program.new)
    return (program.compute(call) if style.get("chained") else call) + (f"  # {', '.join(how)}" if how else ""), lines


def call_and_snippet(subject: Subject, case: Case) -> tuple[str, str]:
    """The snippet is empty if the worker has not said how its language writes a call."""
    if subject.stream:
        call, lines = _streamed(subject, subject.stream, case)
    else:
        call = expression(subject, case)
        lines = [fill((subject.syntax or {}).get("print", "print({call})"), call=call)]
    used = "\n".join(lines)
    imports = [] if subject.syntax else [text for prefix, text in IMPORTS.items() if prefix == "np." or prefix in used]
    setup = subject.setup.strip().splitlines()
    snippet = "\n".join([*(statement for statement in imports if statement not in setup), *setup, *lines])
    call = call if len(call) <= _LONGEST_CALL else f"{subject.name} on {case.rows:,} rows"
    runnable = not subject.syntax if subject.stream else subject.template
    return call, snippet if runnable else ""
