"""Linux's Landlock, which also binds compiled libraries and child processes. See landlock(7)."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from typing import Iterable

#: These system calls have the same numbers on every architecture that Python runs on.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _RULE_PATH_BENEATH = 1
_SET_NO_NEW_PRIVS = 38

_WRITE_FILE = 1 << 1
_REMOVE_AND_MAKE = sum(1 << bit for bit in range(4, 13))
_MOVE, _TRUNCATE, _CONNECT_UNIX = 1 << 13, 1 << 14, 1 << 16
_CONNECT_TCP = 1 << 1
#: The version of Landlock that brought each right. The first cannot allow a move between folders, so it is not used.
_OLDEST, _SINCE_TRUNCATE, _SINCE_TCP, _SINCE_UNIX = 2, 3, 4, 9


def _call(number: int, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in (number, *arguments)]
    return int(ctypes.CDLL(None, use_errno=True).syscall(*words))


def version() -> int:
    """0 where the kernel has none that serves."""
    found = _call(_CREATE_RULESET, None, 0, _ASK_VERSION) if sys.platform == "linux" else 0
    return found if found >= _OLDEST else 0


def restrict(writable: Iterable[str], may_connect: bool) -> None:
    """From now on this thread and its children write only to these files and below these folders."""
    known = version()
    on_files = _WRITE_FILE | (_TRUNCATE if known >= _SINCE_TRUNCATE else 0)
    on_folders = on_files | _REMOVE_AND_MAKE | _MOVE
    on_sockets = _CONNECT_UNIX if known >= _SINCE_UNIX and not may_connect else 0
    on_network = _CONNECT_TCP if known >= _SINCE_TCP and not may_connect else 0
    handled = struct.pack("=QQ", on_folders | on_sockets, on_network)
    ruleset = _checked(_call(_CREATE_RULESET, handled, len(handled), 0))
    for path in filter(os.path.exists, writable):
        place = os.open(path, getattr(os, "O_PATH", os.O_RDONLY))
        rule = struct.pack("=Qi", on_folders if os.path.isdir(path) else on_files, place)
        _checked(_call(_ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0))
        os.close(place)
    ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, (_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    _checked(_call(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock failed: {os.strerror(ctypes.get_errno())}")
    return result
