"""A case as Python that can be pasted: it needs the target, and nothing of ours."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ..case import Array, Case, to_plain
from ..targets import Subject
from ..worker.wire import CONTAINERS, IMPORTS

#: A longer call is left to the snippet.
_LONGEST_CALL = 400


def literal(value: Any) -> str:
    return re.sub(r"'(-?inf|nan)'", r'float("\1")', repr(to_plain(value)))


def _array(values: Array, container: str, repeats: Array | None) -> str:
    usual = values.dtype.kind == "U" or (values.dtype.name in ("float64", "int64") and values.size)
    if container == "list" and repeats is None:
        return literal(values)
    # The shortest decimals that name these values in their own type.
    shown = values.astype(str).astype(float) if values.dtype.name in ("float32", "float16") else values
    source = f"np.array({literal(shown)}" + (")" if usual else f", dtype={values.dtype.name!r})")
    if repeats is not None:
        source += f".repeat({repeats.tolist()}, axis=0)"
    rows = len(values) if repeats is None else int(repeats.sum())
    return CONTAINERS[container].format(source, rows=rows, shape=(rows, *values.shape[1:]))


def expression(subject: Subject, case: Case) -> str:
    sources = {
        name: subject.wrap.format(_array(array, case.containers.get(name, "array"), case.repeats))
        for name, array in case.arrays().items()
    }
    for name, value in case.options.items():
        is_array = isinstance(value, np.ndarray)
        sources[name] = (
            subject.wrap.format(_array(value, case.containers.get(name, "array"), None)) if is_array else literal(value)
        )
    keywords = "".join(f", {subject.options[name]}={text}" for name, text in sources.items() if name in subject.options)
    template = subject.template or subject.name + "({y_true}, {y_pred}{keywords})"
    return template.format(y_true=sources["y_true"], y_pred=sources["y_pred"], keywords=keywords)


def call_and_snippet(subject: Subject, case: Case) -> tuple[str, str]:
    call = expression(subject, case)
    imports = [statement for prefix, statement in IMPORTS.items() if prefix == "np." or prefix in call]
    snippet = "\n".join([*imports, *subject.setup.strip().splitlines(), f"print({call})"])
    return (call if len(call) <= _LONGEST_CALL else f"{subject.name} on {case.rows:,} rows"), snippet
