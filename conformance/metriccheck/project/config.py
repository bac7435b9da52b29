"""[tool.metriccheck] in pyproject.toml."""

import difflib
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..report import VERDICTS
from ..targets.base import function_of
from ..worker.loading import SOURCE_SUFFIXES

_KEYS = {"paths": list, "exclude": list, "baseline": str, "fail-on": str, "python": str, "functions": dict}
_FUNCTION_KEYS = {"metric": str, "formula": str, "arguments": dict, "conventions": dict}
_TYPE_NAMES: dict[type, str] = {list: "a list of strings", str: "a string", dict: "a table"}


@dataclass
class FunctionSettings:
    file: Path
    #: The function, or a part of its result such as evaluate['rmse'].
    subject: str
    metric: str | None = None
    #: As in formulas.py:nrmse, from the project's root.
    formula: str | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    conventions: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Config:
    """Its paths count from the project's root."""

    #: None if the project has no such table.
    file: Path | None = None
    paths: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    baseline: str | None = None
    fail_on: str | None = None
    python: str | None = None
    functions: list[FunctionSettings] = field(default_factory=list)


def tool_tables(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    try:
        return dict(tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool", {}))
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"Could not read {file}: {error}. Correct it, or pass --no-config.") from error


def read_config(root: Path) -> Config:
    tools = tool_tables(file := root / "pyproject.toml")
    try:
        if "metriccheck" in tools:
            return _config(file, tools["metriccheck"])
        for name in difflib.get_close_matches("metriccheck", tools, 1, cutoff=0.9):
            raise UsageError(f"[tool.{name}] is not read. Write [tool.metriccheck].")
    except UsageError as error:
        raise UsageError(f"{file}: {error}") from error
    return Config()


def _config(file: Path, table: Any) -> Config:
    _require_keys(table, _KEYS, "[tool.metriccheck]")
    if table.get("fail-on", VERDICTS[0]) not in VERDICTS:
        raise UsageError(f"fail-on is {table['fail-on']!r}. Use one of: {', '.join(VERDICTS)}.")
    functions = [_function(file.parent, key, own) for key, own in table.get("functions", {}).items()]
    settings: dict[str, Any] = {key.replace("-", "_"): value for key, value in table.items()}
    settings["functions"] = functions
    return Config(file, **settings)


def _function(root: Path, key: str, table: Any) -> FunctionSettings:
    where = f'[tool.metriccheck.functions."{key}"]'
    path, _, subject = key.partition(":")
    if not subject or not path.endswith(SOURCE_SUFFIXES):
        raise UsageError(f'{where} names no function. Write it in quotes, as in "src/metrics.py:rmse".')
    if not (root / path).is_file():
        raise UsageError(f"there is no file {path}. Correct or remove {where}.")
    _require_keys(table, _FUNCTION_KEYS, where)
    if "metric" in table and "formula" in table:
        raise UsageError(f"{where} has both a metric and a formula. Keep one.")
    if subject != function_of(subject) and table.keys() - {"conventions"}:
        raise UsageError(f"{where} is one part of a result, which takes only conventions. Move the other keys.")
    try:
        json.dumps(table)
    except TypeError as error:
        raise UsageError(f"{where} holds a date or a time. Write it as a string.") from error
    return FunctionSettings((root / path).resolve(), subject, **table)


def _require_keys(table: Any, types: Mapping[str, type], where: str) -> None:
    if not isinstance(table, dict):
        raise UsageError(f"{where} must be a table, with any of: {', '.join(types)}.")
    for key, value in table.items():
        if key not in types:
            near = difflib.get_close_matches(key, types, 1)
            hint = f"Did you mean {near[0]}?" if near else f"Use any of: {', '.join(types)}."
            raise UsageError(f"{where} has no setting called {key!r}. {hint}")
        has_other_items = isinstance(value, list) and not all(isinstance(item, str) for item in value)
        if not isinstance(value, types[key]) or has_other_items:
            raise UsageError(f"{key} in {where} must be {_TYPE_NAMES[types[key]]}.")
