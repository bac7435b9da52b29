"""metriccheck export"""

from typing import Annotated, Any, Literal

import typer

lazy import metricfixtures

from ..errors import UsageError
from ..outputs import require_safe
from . import options
lazy from .. import catalogue
lazy from ..files import write_json, write_text
lazy from ..targets.protocol import SCHEMA_FILE
lazy from ..worker.wire import ARGUMENTS, repeated


def command(
    file: Annotated[str, typer.Argument(metavar="FILE|-", help="Where to write them.")] = "-",
    metric: options.Metrics = None,
    expand: Annotated[
        bool, typer.Option("--expand", help="Write out runs of equal rows, in place of `repeats`.")
    ] = False,
    schema: Annotated[
        Literal["fixtures", "protocol"] | None, typer.Option(help="Write this JSON Schema in place of the cases.")
    ] = None,
) -> None:
    """Write the fixtures as JSON: inputs with exact values, for a test suite in any language."""
    require_safe({"export": file})
    if schema:
        source = SCHEMA_FILE if schema == "protocol" else metricfixtures.FOLDER / "schema.json"
        write_text(file, source.read_text(encoding="utf-8"))
        return
    wanted = [catalogue.find(name).name for name in options.names(metric)]
    cases = []
    for case in metricfixtures.cases():
        if expected := {name: value for name, value in case["expected"].items() if name in wanted or not wanted}:
            cases.append((_expanded(case) if expand else case) | {"expected": expected})
    if not cases:
        raise UsageError(f"No fixture has a value for {', '.join(wanted)}. Leave out --metric to export them all.")
    write_json(file, {"schema": metricfixtures.SCHEMA, "cases": cases})


def _expanded(case: dict[str, Any]) -> dict[str, Any]:
    case = dict(case)
    if repeats := case.pop("repeats", None):
        case |= {name: repeated(case[name], repeats) for name in case.keys() & ARGUMENTS}
        if "further" in case:
            case["further"] = {name: repeated(rows, repeats) for name, rows in case["further"].items()}
    return case
