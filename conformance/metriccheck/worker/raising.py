"""Tells why a call raised: on purpose, because the code is broken whatever it is given, or by accident."""

from __future__ import annotations

import ast
import contextlib
import dis
import functools
import linecache
import re
import traceback
from types import FrameType

from .reading.syntax import dotted

#: Their own checks guard their own functions, and say nothing of what the caller meant to refuse.
_ARRAY_LIBRARIES = ("numpy", "pandas", "torch", "statistics")
_UNKNOWN_KEYWORD = re.compile(r"unexpected keyword argument '(\w+)'")
_WRONG_COUNT = re.compile(r"too many positional arguments|takes .*positional arguments? but|missing \d+ required")


def how_raised(error: Exception, package: str) -> str:
    """`package` is the top-level package of the code that was called."""
    steps = list(traceback.walk_tb(error.__traceback__))
    own = [(frame, line) for frame, line in steps if _package_of(frame) == package]
    if isinstance(error, (ImportError, NameError)) and not isinstance(error, UnboundLocalError):
        return "broken"
    if isinstance(error, AttributeError) and str(error).startswith("module "):
        return "broken"
    if isinstance(error, TypeError) and own and _misuses_a_function(str(error), *own[-1]):
        return "broken"
    raiser = _package_of(steps[-1][0])
    is_a_check = raiser == package or (isinstance(error, ValueError) and raiser not in _ARRAY_LIBRARIES)
    return "deliberate" if is_a_check and _is_a_raise_statement(error) else "accident"


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _is_a_raise_statement(error: Exception) -> bool:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return last is not None and last.tb_frame.f_code.co_code[last.tb_lasti :][:1] == bytes([dis.opmap["RAISE_VARARGS"]])


def _misuses_a_function(message: str, frame: FrameType, line: int) -> bool:
    """As after an upgrade. A method of the arguments is another matter: they may be meant to be of another type."""
    keyword = _UNKNOWN_KEYWORD.search(message)
    if not keyword and not _WRONG_COUNT.search(message):
        return False
    calls = [call for call in _calls_in(frame.f_code.co_filename) if call.lineno <= line <= (call.end_lineno or line)]
    if keyword:
        calls = [call for call in calls if any(given.arg == keyword.group(1) for given in call.keywords)]
    roots = [dotted(call.func)[:1] for call in calls]
    return bool(roots) and all(root and root[0] in frame.f_globals and root[0] not in frame.f_locals for root in roots)


@functools.lru_cache(maxsize=8)
def _calls_in(file: str) -> list[ast.Call]:
    with contextlib.suppress(SyntaxError, ValueError):
        return [node for node in ast.walk(ast.parse("".join(linecache.getlines(file)))) if isinstance(node, ast.Call)]
    return []
