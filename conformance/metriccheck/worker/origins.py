"""What a function's definition says of it: its place, signature and docstring, and what it never reads."""

from __future__ import annotations

import dis
import inspect
import sys
from typing import Any

#: A formula stands near the start. Long examples and references follow.
_LONGEST_DOC = 3000
#: Through these, code may read any of its variables.
_INTROSPECTION = {"locals", "vars", "eval"}


def signature_of(function: Any) -> inspect.Signature:
    """From Python 3.14 on, an annotation may name a type that is imported only for type checkers."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        import annotationlib

        options["annotation_format"] = annotationlib.Format.FORWARDREF
    return inspect.signature(function, **options)


def origin_of(thing: Any) -> dict[str, Any]:
    """As fields of a binding."""
    thing = inspect.unwrap(getattr(thing, "func", thing))
    kind = thing if inspect.isclass(thing) else type(thing)
    methods = [
        vars(base).get(name) for base in kind.__mro__[:-1] for name in ("forward", "update", "__call__", "__init__")
    ]
    function = thing if hasattr(thing, "__code__") else next(filter(inspect.isfunction, methods), None)
    fields: dict[str, Any] = {
        "doc": str(getattr(thing, "__doc__", None) or getattr(function, "__doc__", None) or "")[:_LONGEST_DOC],
        "package": str(getattr(thing, "__module__", "")).partition(".")[0],
    }
    if function is None:
        return fields
    code = inspect.unwrap(function).__code__
    if code.co_filename.endswith(".py"):  # A notebook's cells have no lines in its file.
        fields.update(file=code.co_filename, line=code.co_firstlineno)
    return {**fields, "unused": _unused_parameters(code)}


def _unused_parameters(code: Any) -> list[str]:
    if _INTROSPECTION.intersection(code.co_names):
        return []
    read = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if name not in read]
