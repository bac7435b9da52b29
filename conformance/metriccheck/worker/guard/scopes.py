"""Puts a whole worker process, or one thread of the user's own process, under guard."""

from __future__ import annotations

import atexit
import contextlib
import os
import re
import shutil
import site
import sys
import sysconfig
import tempfile
import threading
from concurrent.futures import Future
from typing import Callable, Iterator, Sequence, TypeVar

from . import landlock
from .hooks import Policy, enforce
from .scratch import Scratch, is_inside

#: Variables in which users tell libraries where to keep their caches.
_CACHE_VARIABLE = re.compile(r"\w*CACHE\w*|(HF|TORCH|KERAS)_HOME|MPLCONFIGDIR|JOBLIB_TEMP_FOLDER|LOCALAPPDATA")
#: Terminals, shared memory for joblib's processes, and GPUs.
_DEVICES = ("/dev", "/proc")
_Result = TypeVar("_Result")


def installed_folders() -> list[str]:
    """Where the standard library and installed packages are."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [entry for entry in sys.path if os.path.basename(entry) in ("site-packages", "dist-packages")]
    return sorted({os.path.realpath(folder) for folder in folders})


def _shared_folders(projects: Sequence[str]) -> list[str]:
    """Devices and caches, unless the user's own files are among them."""
    home = os.path.realpath(os.path.expanduser("~"))
    caches = [value for name, value in os.environ.items() if _CACHE_VARIABLE.fullmatch(name) and os.path.isabs(value)]
    folders = map(os.path.realpath, [*_DEVICES, os.path.join(home, ".cache"), *caches])

    def overlaps(folder: str, project: str) -> bool:
        return is_inside(project, folder) or (is_inside(folder, project) and not is_inside(home, project))

    return [os.devnull, *(folder for folder in folders if not any(overlaps(folder, project) for project in projects))]


def guard_process(folder: str, working: str, project: str, may_connect: bool) -> Scratch:
    """For the rest of its life this process writes only in `folder`, and works there in a twin of `working`."""
    folder, has_landlock = os.path.realpath(folder), bool(landlock.version())
    writable = [folder, *_shared_folders([os.path.realpath(path) for path in (working, project)])]
    scratch, home = Scratch(folder, use_links=has_landlock), os.path.expanduser("~")
    # Child processes must find the user's packages still, and leave no bytecode.
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), PYTHONDONTWRITEBYTECODE="1")
    if os.path.isdir(cache := os.path.join(home, ".cache")):
        os.environ.setdefault("XDG_CACHE_HOME", cache)
    for name, value in list(os.environ.items()):
        if _CACHE_VARIABLE.fullmatch(name) and os.path.isabs(value):
            is_usable = os.path.isdir(value) and os.path.realpath(value) in writable
            os.environ[name] = value if is_usable else scratch.home_twin(value)
    os.environ["HOME"] = scratch.home_twin(home)
    os.chdir(scratch.working_twin(working))
    installed = installed_folders()
    if has_landlock:
        landlock.restrict([*writable, *installed], may_connect)
    enforce(Policy(writable, installed, scratch, may_connect), every_thread=True)
    return scratch


class ThreadGuard:
    """For a function in the user's own process, which must be left as it was found.

    The working directory is the whole process's, so it changes only for a function that needs somewhere to write.
    """

    _one_at_a_time = threading.RLock()

    def __init__(self) -> None:
        self._working = os.path.realpath(os.getcwd())
        self._policy = Policy(_shared_folders([self._working]), installed_folders())
        self._twin: str | None = None

    def move_to_scratch(self) -> bool:
        """False if it is there already."""
        if self._twin:
            return False
        folder = os.path.realpath(tempfile.mkdtemp(prefix="metriccheck-"))
        # The function may keep a log there open after the check.
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        self._policy.scratch = Scratch(folder, use_links=False)
        self._policy.writable.append(folder)
        self._twin = self._policy.scratch.working_twin(self._working)
        return True

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        tempfile.gettempdir()  # Its first use tries to write in each folder that it considers.
        with contextlib.ExitStack() as stack:
            if self._twin:
                stack.enter_context(self._one_at_a_time)
                stack.callback(os.chdir, os.getcwd())
                os.chdir(self._twin)
            stack.callback(enforce, None)
            enforce(self._policy)
            yield

    def run_apart(self, work: Callable[[], _Result]) -> _Result:
        """On a thread of its own, because Landlock binds a thread for the rest of its life."""
        outcome: Future[_Result] = Future()

        def guarded() -> None:
            try:
                if landlock.version():
                    landlock.restrict([*self._policy.writable, *installed_folders()], may_connect=False)
                with self.watching():
                    outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        tempfile.gettempdir()
        threading.Thread(target=guarded, daemon=True).start()
        return outcome.result()
