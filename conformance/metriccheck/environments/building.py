"""Chooses a Python and dependencies under which the requirements really import, and keeps the result."""

import contextlib
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..errors import UsageError
from ..files import write_json
from .resolving import PYTHONS, WHEELS_ONLY, Pin, Unavailable, find_python, parse, resolve, uv

#: The worker builds its inputs with these.
COMPANIONS = ("numpy", "pandas")
#: Dependencies published this soon after a release were made with it in view.
_GRACE = timedelta(days=90)
_FROM_SOURCE = ("--only-binary", "numpy,scipy,pandas")
_IMPORT_SECONDS = 600
#: Part of each folder's name, so that another way of building never meets an old folder.
_LAYOUT = 2


@dataclass(frozen=True)
class Environment:
    python: str
    #: Of the packages asked for, and of NumPy.
    versions: dict[str, str]


def cache_folder() -> Path:
    return Path(os.environ.get("METRICCHECK_CACHE") or platformdirs.user_cache_path("metriccheck")) / "environments"


def environment(
    requirements: Sequence[str],
    announce: Callable[[str], None] = lambda text: None,
    modules: Collection[str] = (),
    only_what_is_imported: bool = False,
) -> Environment:
    """`modules` are those that the target imports. One environment serves every target whose modules import in it.

    A package of which the target names no module is tried whole, unless `only_what_is_imported`.
    """
    parsed = sorted(map(parse, requirements), key=str)
    whole = [] if only_what_is_imported else [requirement.name for requirement in parsed]
    try:
        return _cached(parsed, announce, sorted(modules), whole, own_folder=False)
    except _DoesNotServe:
        return _cached(parsed, announce, sorted(modules), whole, own_folder=True)
    except OSError as error:
        raise UsageError(
            f"Could not use {cache_folder()}: {error.strerror}. Set METRICCHECK_CACHE to a folder that can be written."
        ) from error


class _DoesNotServe(Exception):
    """The environment was built for another target, and some module of this one does not import in it."""


def _cached(
    requirements: list[Requirement],
    announce: Callable[[str], None],
    modules: list[str],
    whole: list[str],
    own_folder: bool,
) -> Environment:
    """A folder counts as built only once its marker is written, and only one process builds it."""
    wanted, names = list(map(str, requirements)), [requirement.name for requirement in requirements]
    digest = hashlib.sha256(json.dumps([_LAYOUT, wanted, modules if own_folder else []]).encode()).hexdigest()[:12]
    folder = cache_folder().absolute() / f"{names[0]}-{digest}"
    marker, python = folder / "metriccheck.json", folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        record = _intact_record(marker, requirements) if python.exists() else None
        if record is None:
            announce(f"Building an environment for {' '.join(wanted)}")
            _build(folder, python, requirements, modules, whole)
            record = {"requirements": wanted, "installed": _installed(folder), "modules": modules}
            write_json(marker, record)
        elif untried := sorted(set(modules) - set(record["modules"])):
            try:
                _try_imports(python, [name for name in names if name in record["installed"]], untried, whole)
            except Unavailable:
                raise _DoesNotServe from None
            write_json(marker, record | {"modules": [*record["modules"], *untried]})
    installed = record["installed"]
    return Environment(str(python), {name: installed[name] for name in (*names, "numpy") if name in installed})


def _installed(folder: Path) -> dict[str, str]:
    """What the environment really holds."""
    places = [*folder.glob("lib/*/site-packages"), *folder.glob("Lib/site-packages")]
    found = metadata.distributions(path=list(map(str, places)))
    return {canonicalize_name(one.metadata["Name"]): one.version for one in found if "Name" in one.metadata}


def _unmet(requirements: Sequence[Requirement], installed: dict[str, str]) -> list[str]:
    """One with a marker, such as `; python_version < "3.9"`, may rightly be absent."""
    absent = [f"{one.name} is not installed" for one in requirements if one.name not in installed and not one.marker]
    return absent + [
        f"{one.name} {installed[one.name]} is installed"
        for one in requirements
        if one.name in installed and not one.marker and not one.specifier.contains(installed[one.name], True)
    ]


def _intact_record(marker: Path, requirements: Sequence[Requirement]) -> dict[str, Any] | None:
    """The marker's contents, unless it is absent or damaged, or something else has been installed since."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        record, installed = json.loads(marker.read_bytes()), _installed(marker.parent)
        if record["installed"].items() <= installed.items() and not _unmet(requirements, installed):
            return dict(record)
    return None


def _build(folder: Path, python: Path, requirements: list[Requirement], modules: list[str], whole: list[str]) -> None:
    wanted, names = list(map(str, requirements)), [requirement.name for requirement in requirements]
    problems = []
    for interpreter, pins in _candidates(wanted, names):
        shutil.rmtree(folder, ignore_errors=True)
        lines = "\n".join(f"{name}=={pin.version}" for name, pin in pins.items())
        try:
            uv("venv", "--no-project", "--python", interpreter, str(folder))
            uv("pip", "install", "--python", str(python), "--no-deps", "-r", "-", given=lines)
            if unmet := _unmet(requirements, _installed(folder)):
                raise Unavailable(f"uv finished, but {unmet[0]}.")
            _try_imports(
                python, [name for name in (*names, *COMPANIONS) if name in pins], modules, [*whole, *COMPANIONS]
            )
            return
        except Unavailable as error:
            problems.append(str(error))
    shutil.rmtree(folder, ignore_errors=True)
    raise Unavailable(
        f"{' '.join(wanted)} works on no Python here, with new dependencies or with those of its day: {problems[0]} "
        "Pin the dependency at fault with another --with."
    )


def _candidates(wanted: list[str], names: list[str]) -> Iterator[tuple[str, dict[str, Pin]]]:
    """This Python first; on each, the newest dependencies and then those of the release's day."""
    everything, running = [*wanted, *COMPANIONS], f"3.{sys.version_info.minor}"
    complaints, missing, tried = [], [], False
    for builds in (WHEELS_ONLY, _FROM_SOURCE):
        for version in sorted(PYTHONS, key=lambda python: python != running):
            try:
                pins = resolve(everything, version, *builds)
            except Unavailable as error:
                complaints.append(str(error))
                continue
            if not (interpreter := find_python(version)):
                missing.append(version)
                continue
            tried = True
            yield interpreter, pins
            if (dated := _of_its_day(everything, names, pins, version, builds)) and dated != pins:
                yield interpreter, dated
            if builds is _FROM_SOURCE:
                break
        if tried:
            return
        if missing:
            raise Unavailable(
                f"{' '.join(wanted)} needs Python {' or '.join(missing)}, which was not found. "
                f"Put one on PATH, or run: uv python install {missing[-1]}"
            )
    raise Unavailable(f"uv could not resolve {' '.join(wanted)}: {complaints[0]}")


def _of_its_day(
    everything: list[str], names: list[str], pins: dict[str, Pin], python: str, builds: Sequence[str]
) -> dict[str, Pin] | None:
    dates = {name: date for name in names if name in pins and (date := pins[name].published)}
    if not dates:
        return None
    day = min(dates.values()) + _GRACE
    # What was asked for by name stays available, however new.
    spared = [f"--exclude-newer-package={name}={max(day, date + _GRACE).date()}" for name, date in dates.items()]
    try:
        return resolve(everything, python, *builds, f"--exclude-newer={day.date()}", *spared)
    except Unavailable:
        return None


def _try_imports(python: Path, names: Sequence[str], modules: Sequence[str], whole: Sequence[str]) -> None:
    command = [
        str(python),
        "-I",
        str(Path(__file__).with_name("trial_import.py")),
        *map(",".join, (names, modules, whole)),
    ]
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", timeout=_IMPORT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Unavailable("importing it never ended.") from error
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise Unavailable(f"importing it fails with {last_line or f'status {done.returncode}'}.")
