"""Where a project starts, where its imports start, and which Python it uses."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..errors import UsageError
from .config import Config, read_config
from .files import is_environment, source_files

_ROOT_MARKS = ("pyproject.toml", "setup.cfg", ".git")
_ENVIRONMENT_NAMES = (".venv", "venv", "env", ".conda", ".pixi/envs/default")
#: As in libs/core/src/core. Even a check of one file looks for these, so it must not search a whole disk.
_DEEPEST_PACKAGE = 4
_INTERPRETERS = ("bin/python", "Scripts/python.exe", "python.exe")


def shown(path: Path, working: Path | None = None) -> str:
    """From the working folder if it is in there."""
    working = working or Path.cwd()
    return (path.relative_to(working) if path.is_relative_to(working) else path).as_posix()


def _marked_root(path: Path) -> Path | None:
    return next(filter(_is_root, (path, *path.parents)), None)


def _is_root(folder: Path) -> bool:
    # Older projects have a setup.py in each of their packages too.
    builds = (folder / "setup.py").exists() and not (folder / "__init__.py").exists()
    return builds or any((folder / mark).exists() for mark in _ROOT_MARKS)


def package_parent(path: Path) -> Path:
    """The folder above the outermost package that holds this file or folder."""
    folders = (path, *path.parents) if path.is_dir() else path.parents
    return next(folder for folder in folders if not (folder / "__init__.py").is_file())


@dataclass(frozen=True)
class Project:
    root: Path
    config: Config
    #: The project's code runs as if it were started here.
    working: Path

    @classmethod
    def around(cls, paths: Sequence[Path], with_config: bool = True) -> Project:
        """The one that holds these, or else the working folder."""
        working = Path.cwd()
        common = Path(os.path.commonpath(paths or [working]))
        root = _marked_root(common) or package_parent(working if common.is_relative_to(working) else common)
        return cls(root, read_config(root) if with_config else Config(), working)

    def moved(self, old_top: Path, new_top: Path) -> Project:
        """The same project, with these settings, in another copy of its repository."""

        def there(path: Path) -> Path:
            return new_top / path.relative_to(old_top) if path.is_relative_to(old_top) else path

        functions = [replace(one, file=there(one.file)) for one in self.config.functions]
        there(self.working).mkdir(parents=True, exist_ok=True)
        return Project(there(self.root), replace(self.config, functions=functions), there(self.working))

    def files_in(self, folder: Path) -> list[Path]:
        return source_files(folder, self.root, self.config.exclude)

    def import_roots(self, file: Path | None = None) -> list[Path]:
        """They come before what is installed. A repository may hold several projects, so the file's own is first."""
        own = _marked_root(file) if file and file.is_relative_to(self.root) else None
        roots = [own, self.root] if own and own.is_relative_to(self.root) else [self.root]
        return _existing(folder for root in roots for folder in (root / "src", root))

    @cached_property
    def package_folders(self) -> list[Path]:
        """The other folders that hold packages, such as lib/. They come after what is installed."""
        if not _marked_root(self.root):
            return []  # It may be a home folder, with all of a user's files in it.
        near = source_files(self.root, self.root, self.config.exclude, _DEEPEST_PACKAGE)
        packages = (file for file in near if file.name == "__init__.py")
        return [folder for folder in _existing(map(package_parent, packages)) if folder not in self.import_roots()]

    def python(self) -> str | None:
        """That of its own environment, or else of the one that is active, or else the one that CI has set."""
        if self.config.python:
            named = self.root / self.config.python
            if python := (str(named) if named.is_file() else _python_in(named)):
                return python
            raise UsageError(f"{self.config.file}: there is no Python at {named}. Correct it, or pass --python.")
        folders = [self.root / name for name in _ENVIRONMENT_NAMES]
        folders += map(Path, filter(None, [os.environ.get("VIRTUAL_ENV")]))
        found = (_python_in(folder) for folder in folders if is_environment(folder))
        return next(filter(None, found), os.environ.get("METRICCHECK_PYTHON"))


def _existing(folders: Iterable[Path]) -> list[Path]:
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


def _python_in(environment: Path) -> str | None:
    return next((str(environment / name) for name in _INTERPRETERS if (environment / name).is_file()), None)
