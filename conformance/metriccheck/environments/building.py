"""Chooses a Python and dependencies under which the requirements really import, and keeps the result."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import platformdirs
from filelock import FileLock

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
_LAYOUT = 1


@dataclass(frozen=True)
class Environment:
    python: str
    #: Of the packages asked for, and of NumPy.
    versions: dict[str, str]


def cache_folder() -> Path:
    return Path(os.environ.get("METRICCHECK_CACHE") or platformdirs.user_cache_path("metriccheck")) / "environments"


def environment(requirements: Sequence[str], announce: Callable[[str], None] = lambda text: None) -> Environment:
    """A folder counts as built only once its marker is written, and only one process builds it."""
    parsed = sorted(map(parse, requirements), key=str)
    wanted, names = [str(requirement) for requirement in parsed], [requirement.name for requirement in parsed]
    digest = hashlib.sha256(json.dumps([_LAYOUT, wanted]).encode()).hexdigest()[:12]
    folder = cache_folder().absolute() / f"{names[0]}-{digest}"
    marker, python = folder / "metriccheck.json", folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not (marker.exists() and python.exists()):
                announce(f"Building an environment for {' '.join(wanted)}")
                pins = _build(folder, python, wanted, names)
                versions = {name: pins[name].version for name in (*names, "numpy") if name in pins}
                write_json(marker, {"requirements": wanted, "versions": versions})
            return Environment(str(python), json.loads(marker.read_text(encoding="utf-8"))["versions"])
    except OSError as error:
        raise UsageError(
            f"Could not use {folder.parent}: {error.strerror}. Set METRICCHECK_CACHE to a folder that can be written."
        ) from error


def _build(folder: Path, python: Path, wanted: list[str], names: list[str]) -> dict[str, Pin]:
    problems = []
    for interpreter, pins in _candidates(wanted, names):
        shutil.rmtree(folder, ignore_errors=True)
        lines = "\n".join(f"{name}=={pin.version}" for name, pin in pins.items())
        try:
            uv("venv", "--no-project", "--python", interpreter, str(folder))
            uv("pip", "install", "--python", str(python), "--no-deps", "-r", "-", given=lines)
            _try_imports(python, [*names, *COMPANIONS])
            return pins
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
    raise Unavailable(f"Could not find {' '.join(wanted)}. Check the name and the version. uv said: {complaints[0]}")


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


def _try_imports(python: Path, names: Sequence[str]) -> None:
    command = [str(python), "-I", str(Path(__file__).with_name("trial_import.py")), *names]
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", timeout=_IMPORT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Unavailable("importing it never ended.") from error
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise Unavailable(f"importing it fails with {last_line or f'status {done.returncode}'}.")
