"""Python's audit hook, which sees each write, deletion, database and connection before it happens."""

from __future__ import annotations

import errno
import os
import platform
import sys
import threading
from dataclasses import dataclass, field
from typing import Any, Callable
from urllib.parse import unquote, urlsplit

from .scratch import Scratch, is_inside

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
#: Libraries look these up to learn where they run, which reaches no network.
_THIS_MACHINE = (None, "", "localhost", "127.0.0.1", "::1", platform.node())


class Refused(PermissionError):
    """The guard stopped an action. It says nothing against the code that tried it."""


@dataclass
class Policy:
    #: Real paths of the files and folders that may change.
    writable: list[str]
    #: Folders of installed libraries, in which only __pycache__ may change.
    installed: list[str]
    scratch: Scratch | None = None
    may_connect: bool = False
    #: Each action that was refused, in words, until `refusals` collects it.
    refused: list[str] = field(default_factory=list)

    def refuse(self, action: str) -> None:
        self.refused[:] = [*self.refused[:1], action]
        raise Refused(errno.EACCES, f"a check may not {action}")

    def require_writable(self, verb: str, real: str) -> None:
        if any(is_inside(real, allowed) for allowed in self.writable):
            return
        if "__pycache__" not in real.split(os.sep):
            self.refuse(f"{verb} {real}")
        if not any(is_inside(real, folder) for folder in self.installed):
            raise Refused(errno.EACCES, "a check leaves no bytecode")  # Python carries on without it.

    def write(self, path: Any, verb: str = "write to", keep_content: bool = True) -> None:
        """An action that follows a link."""
        if not isinstance(path, int):
            if self.scratch:
                self.scratch.before_write(os.fsdecode(path), keep_content)
            self.require_writable(verb, os.path.realpath(os.fsdecode(path)))

    def change_entry(self, verb: str, path: Any, folder_descriptor: int | None = None) -> None:
        """An action on a folder's entry itself, such as removing it."""
        name = os.fsdecode(path)
        if folder_descriptor not in (None, -1) and not os.path.isabs(name):
            return  # This is shutil.rmtree at work, and its own event has been seen.
        folder, entry = os.path.split(name.rstrip(os.sep))
        if self.scratch:
            self.scratch.before_write(folder)
            self.scratch.before_read(name)
        self.require_writable(verb, os.path.normpath(os.path.join(os.path.realpath(folder), entry)))

    def connect(self, address: Any) -> None:
        own_socket = isinstance(address, str) and any(is_inside(address, folder) for folder in self.writable)
        if not (self.may_connect or own_socket or address is None):
            self.refuse(f"connect to {address}")


def _open(policy: Policy, path: Any, mode: str | None, flags: int) -> None:
    if flags & _WRITING:
        policy.write(path, keep_content=not flags & os.O_TRUNC)
    elif policy.scratch and not isinstance(path, int):
        policy.scratch.before_read(os.fsdecode(path))


def _make_folder(policy: Policy, path: Any, mode: int, *descriptor: int) -> None:
    if not os.path.isdir(path):
        policy.change_entry("create", path, *descriptor)


def _move(policy: Policy, source: Any, destination: Any, *descriptors: int) -> None:
    policy.change_entry("move", source)
    policy.change_entry("write to", destination)


def _hard_link(policy: Policy, source: Any, link: Any, *descriptors: int) -> None:
    policy.write(source, "link to")
    policy.change_entry("create", link)


def _database(policy: Policy, database: Any) -> None:
    name = os.fsdecode(database)
    path = unquote(urlsplit(name).path) if name.startswith("file:") else name
    if path not in ("", ":memory:") and "mode=memory" not in name:
        policy.write(path, "open the database")


def _look_up(policy: Policy, host: Any, *rest: Any) -> None:
    if host not in _THIS_MACHINE:
        policy.connect(host)


def _temporary(policy: Policy, path: Any) -> None:
    """A name that tempfile has just made up in its own folder is nobody's file."""
    import tempfile

    folder, name = os.path.split(os.fsdecode(path))
    made = os.path.join(os.path.realpath(folder), name)
    if folder == tempfile.gettempdir() and not any(is_inside(made, allowed) for allowed in policy.writable):
        policy.writable.append(made)


#: The events' arguments are listed in the "Audit events table" of Python's manual.
_HANDLERS: dict[str, Callable[..., None]] = {
    "open": _open,
    "os.mkdir": _make_folder,
    "os.rename": _move,
    "os.link": _hard_link,
    "os.symlink": lambda policy, source, link, *descriptor: policy.change_entry("create", link, *descriptor),
    "sqlite3.connect": _database,
    **dict.fromkeys(("os.remove", "os.rmdir"), lambda policy, *place: policy.change_entry("delete", *place)),
    "shutil.rmtree": lambda policy, path, *rest: policy.write(path, "delete"),
    **dict.fromkeys(
        ("os.chmod", "os.chown", "os.utime", "os.truncate", "os.chflags", "os.setxattr", "os.removexattr"),
        lambda policy, path, *rest: policy.write(path, "change"),
    ),
    **dict.fromkeys(
        ("socket.connect", "socket.sendto", "socket.sendmsg"), lambda policy, _, address: policy.connect(address)
    ),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), _look_up),
    **dict.fromkeys(("tempfile.mkstemp", "tempfile.mkdtemp"), _temporary),
}


class _State(threading.local):
    """Set on the class, `policy` binds every thread; set on the instance, one."""

    policy: Policy | None = None
    #: The guard's own copying raises events too.
    busy = False
    hooked = False


_state = _State()


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _HANDLERS and _state.policy and not _state.busy:
        _state.busy = True
        try:
            _HANDLERS[event](_state.policy, *arguments)
        finally:
            _state.busy = False


def enforce(policy: Policy | None, every_thread: bool = False) -> None:
    """Python cannot remove a hook, so None only lifts this thread's policy."""
    if not _State.hooked:
        _State.hooked = True
        sys.addaudithook(_hook)
    (_State if every_thread else _state).policy = policy


def refusals() -> list[str]:
    """What was refused since this was last asked."""
    if _state.policy is None:
        return []
    found, _state.policy.refused = _state.policy.refused, []
    return found
