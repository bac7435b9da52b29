"""A scratch folder that looks like the user's disk, so that relative paths read the real files and write copies."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
from pathlib import Path

#: Files up to this size in the working folder are copied at once, so that compiled code can append to a log too.
_SMALL_FILE = 64 * 1024
#: A larger folder is a data set. The rest of its files are fetched when Python opens them.
_MOST_ENTRIES = 2000


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


class Scratch:
    """The real path /a/b has the twin `root`/a/b: a link at first, and a copy once Python writes to it.

    Links are safe only where the kernel refuses writes through them. Elsewhere a file is copied when Python opens it.
    """

    def __init__(self, folder: str, use_links: bool) -> None:
        self.root = os.path.join(folder, "disk")
        self._use_links = use_links
        #: Twins that were made once. One that the code has deleted does not come back.
        self._made: set[str] = set()
        os.mkdir(self.root)
        self._drive = os.path.splitdrive(os.getcwd())[0]
        self._link_entries(self.root)

    def original(self, path: str) -> str:
        absolute = os.path.abspath(path)
        return self._drive + (absolute[len(self.root) :] or os.sep) if is_inside(absolute, self.root) else absolute

    def working_twin(self, folder: str) -> str:
        """The twin of a real folder, ready to be the working directory."""
        twin = self._folder_twin(folder)
        for entry in _entries(folder):
            with contextlib.suppress(OSError):
                small = entry.is_file() and entry.stat().st_size <= _SMALL_FILE
                if small or (entry.is_dir() and not self._use_links):
                    self._make_own(os.path.join(twin, entry.name))
        return twin

    def home_twin(self, home: str) -> str:
        """Libraries look for their settings in hidden folders, so those are linked on any system."""
        twin = self._folder_twin(home)
        self._link([entry for entry in _entries(home) if entry.name.startswith(".")], twin)
        return twin

    def before_read(self, path: str) -> None:
        twin = os.path.abspath(path)
        if is_inside(twin, self.root) and not os.path.lexists(twin) and os.path.exists(self.original(twin)):
            self.before_write(twin)

    def before_write(self, path: str, keep_content: bool = True) -> None:
        """Makes the file and the folders above it the scratch folder's own."""
        twin = os.path.abspath(path)
        if not is_inside(twin, self.root):
            return
        for step in itertools.accumulate(Path(twin).relative_to(self.root).parts, os.path.join):
            step = os.path.join(self.root, step)
            with contextlib.suppress(OSError):
                self._make_own(step, keep_content or step != twin)

    def _folder_twin(self, folder: str) -> str:
        twin = self.root + os.path.splitdrive(os.path.realpath(folder))[1]
        self.before_write(twin)
        os.makedirs(twin, exist_ok=True)
        return twin

    def _make_own(self, twin: str, keep_content: bool = True) -> None:
        linked = os.path.islink(twin)
        if not linked and (twin in self._made or os.path.exists(twin)):
            return
        source = os.path.realpath(twin) if linked else self.original(twin)
        if linked and is_inside(source, self.root):
            return
        self._made.add(twin)
        if linked:
            os.unlink(twin)
        if os.path.isdir(source):
            os.mkdir(twin)
            self._link_entries(twin, source)
        elif os.path.isfile(source) and keep_content:
            shutil.copy2(source, twin)

    def _link_entries(self, twin: str, source: str | None = None) -> None:
        if self._use_links:
            self._link(_entries(source or self.original(twin)), twin)

    def _link(self, entries: list[os.DirEntry[str]], twin: str) -> None:
        for entry in entries:
            with contextlib.suppress(OSError):
                os.symlink(entry.path, link := os.path.join(twin, entry.name))
                self._made.add(link)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return list(itertools.islice(entries, _MOST_ENTRIES))
    return []
