"""Of uv's settings, only those that say where packages come from. The others could change which are installed."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import UsageError

_ON_INDEXES = re.compile(
    r"(default-|extra-|no-)?index(-.*)?|find-links|keyring-provider|credentials-dir|torch-backend"
    r"|offline|native-tls|system-certs|.*insecure.*|.*proxy|http-.*|.*-timeout|concurrent-.*"
    r"|cache-dir|no-cache|link-mode|python-install-dir"
)
#: Their values may be paths, which count from the file that holds them.
_PLACES = ("url", "index-url", "extra-index-url", "find-links", "cache-dir")


def index_variables() -> dict[str, str]:
    """The environment for uv."""

    def is_kept(name: str) -> bool:
        return not name.startswith("UV_") or bool(_ON_INDEXES.fullmatch(name[3:].lower().replace("_", "-")))

    return {name: value for name, value in os.environ.items() if is_kept(name)}


def index_settings() -> dict[str, Any]:
    """The contents of a uv.toml, merged as uv does: the nearest file wins, and lists are joined."""
    merged: dict[str, Any] = {}
    for path in _files():
        _merge(merged, _on_indexes(_settings_in(path), path.absolute().parent))
    return merged


def _files() -> Iterator[Path]:
    """Where uv looks: the project, the user's folder and the system's."""
    if named := os.environ.get("UV_CONFIG_FILE"):
        yield Path(named)
    elif os.environ.get("UV_NO_CONFIG", "0").lower() in ("", "0", "false", "no", "off"):
        nearby = [
            folder / name for folder in (Path.cwd(), *Path.cwd().parents) for name in ("uv.toml", "pyproject.toml")
        ]
        projects = [path for path in nearby if path.is_file() and _settings_in(path)]
        roots = [path.parent for path in projects if "workspace" in _settings_in(path)]
        yield from [path for path in projects if path.parent in roots[:1]][:1] or projects[:1]
        user = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or Path.home() / ".config"
        system = [*filter(None, os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":")), "/etc"]
        for folders in ([user], [*system, os.environ.get("PROGRAMDATA", "/etc")]):
            yield from [path for folder in folders if (path := Path(folder, "uv", "uv.toml")).is_file()][:1]


def _settings_in(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"Could not read uv's settings in {path}: {error}. Correct that file.") from error
    return dict(table.get("tool", {}).get("uv", {})) if path.name == "pyproject.toml" else table


def _on_indexes(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    kept = {key: _anchored(key, value, folder) for key, value in settings.items() if _ON_INDEXES.fullmatch(key)}
    return kept | ({"pip": _on_indexes(settings["pip"], folder)} if "pip" in settings else {})


def _anchored(key: str, value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_anchored(key, item, folder) for item in value]
    if isinstance(value, dict):
        return {inner: _anchored(inner, item, folder) for inner, item in value.items()}
    return str(folder / value) if key in _PLACES and "://" not in value else value


def _merge(nearer: dict[str, Any], farther: dict[str, Any]) -> None:
    for key, value in farther.items():
        if key == "index":
            # One file may not name an index twice, nor have two defaults.
            known = nearer.setdefault(key, [])
            taken = [(field, index[field]) for index in known for field in ("name", "default") if index.get(field)]
            known += [index for index in value if not any(index.get(field) == used for field, used in taken)]
        elif isinstance(value, dict):
            _merge(nearer.setdefault(key, {}), value)
        elif isinstance(value, list):
            nearer[key] = [*nearer.get(key, ()), *value]
        else:
            nearer.setdefault(key, value)
