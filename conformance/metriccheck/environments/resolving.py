"""What uv can tell about requirements and Pythons."""

import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import tomli_w
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version
lazy from uv import find_uv_bin

from ..errors import UsageError
from .settings import index_settings, index_variables

#: Newest first, down to the oldest on which the worker runs.
PYTHONS = [f"3.{minor}" for minor in range(sys.version_info.minor, 7, -1)]
WHEELS_ONLY = ("--only-binary", ":all:")
_UNREACHABLE = re.compile(r"network (was|is|connectivity is) disabled|failed to fetch|request failed", re.IGNORECASE)
_TURNED_AWAY = re.compile(r"401 Unauthorized|403 Forbidden")
#: Of uv's complaint, in characters. A failed build prints its whole log.
_LONGEST = 1500


class Unavailable(UsageError):
    """These requirements cannot be met here, although others may be."""


@dataclass(frozen=True)
class Pin:
    version: str
    #: When its last file was published, if the index says.
    published: datetime | None


def parse(text: str) -> Requirement:
    try:
        requirement = Requirement(text)
    except InvalidRequirement as error:
        raise UsageError(f"{text!r} is not a requirement. Write one such as 'scikit-learn==1.5.2'.") from error
    if requirement.url:
        raise UsageError(f"{text!r} may change while its name stays. Install it yourself, and give that Python.")
    requirement.name = canonicalize_name(requirement.name)
    return requirement


def uv(*arguments: str, given: str = "") -> str:
    """What uv printed. Its complaint becomes the error."""
    # The settings may hold an index's password, and only this user can read a temporary folder.
    with tempfile.TemporaryDirectory(prefix="metriccheck-") as folder:
        (settings := Path(folder, "uv.toml")).write_text(tomli_w.dumps(index_settings()), encoding="utf-8")
        command = [find_uv_bin(), "--config-file", str(settings), "--no-python-downloads", "--color", "never"]
        done = subprocess.run(
            [*command, *arguments],
            input=given,
            env=index_variables(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode == 0:
        return done.stdout
    complaint = " ".join(done.stderr[max(done.stderr.find("error:"), 0) :].removeprefix("error:").split())
    if _TURNED_AWAY.search(complaint):
        raise UsageError(f"The package index turned uv away. Check its credentials. uv said: {complaint[:_LONGEST]}")
    if _UNREACHABLE.search(complaint):
        raise UsageError(
            "Could not reach the package index, and the cache lacks what is needed. "
            f"Connect and try again, or give an existing environment's Python. uv said: {complaint[:_LONGEST]}"
        )
    raise Unavailable(complaint.removeprefix("No solution found when resolving dependencies cause: ")[:_LONGEST])


def resolve(requirements: Sequence[str], python: str, *options: str) -> dict[str, Pin]:
    arguments = ("pip", "compile", "-", "--format", "pylock.toml", "--python", sys.executable)
    lock = uv(*arguments, "--python-version", python, *options, given="\n".join(requirements))
    pins = {}
    for package in tomllib.loads(lock).get("packages", []):
        files = [*package.get("wheels", []), package.get("sdist", {})]
        published = max((file["upload-time"] for file in files if "upload-time" in file), default=None)
        pins[package["name"]] = Pin(package["version"], published)
    return pins


def find_python(version: str) -> str | None:
    if version == f"3.{sys.version_info.minor}":
        return sys.executable
    try:
        return uv("python", "find", "--system", "--no-project", version).strip()
    except Unavailable:
        return None


def minor_releases(package: str, since: Version | None = None) -> list[str]:
    """The last patch of each minor release that has wheels for a Python in PYTHONS, oldest first."""
    found: list[str] = []
    below, complaint = "", ""
    for python in PYTHONS:
        try:
            while True:
                version = Version(resolve([package + below], python, "--no-deps", *WHEELS_ONLY)[package].version)
                if since and version < since:
                    return found
                if not version.is_prerelease:
                    found.insert(0, str(version))
                below = f"<{version.major}.{version.minor}"
        except Unavailable as error:
            complaint = str(error)
    if not found:
        raise Unavailable(f"Found no release of {package} with wheels. uv said: {complaint}")
    return found
