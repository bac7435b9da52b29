"""The protocol's JSON Schema, which workers in other languages are held to."""

import json
from functools import cache
from pathlib import Path
from typing import Any

lazy from jsonschema import Draft202012Validator
lazy from jsonschema.exceptions import best_match

SCHEMA_FILE = Path(__file__).with_name("protocol.schema.json")


@cache
def _validator(message: str) -> Any:
    definitions = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))["$defs"]
    return Draft202012Validator({"$defs": definitions, "$ref": f"#/$defs/{message}"})


def problem(value: Any, message: str) -> str | None:
    """What keeps `value` from being the message of that name, if anything."""
    error = best_match(_validator(message).iter_errors(value))
    return None if error is None else f"in the {message!r} message at {error.json_path}, {error.message[:200]}"
