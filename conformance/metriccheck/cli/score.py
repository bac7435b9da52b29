"""metriccheck score"""

import re
from typing import Annotated, Literal

import typer

from ..errors import UsageError
from ..outputs import require_safe
from . import options
lazy from ..files import write_json
lazy from ..scoring import score
lazy from ..tables import Request, read_table
lazy from ..tables.trec import read_run
lazy from ..views.score import show

Decimal = Annotated[
    Literal[".", ","] | None, typer.Option(help="The table's decimal mark, where its numbers leave that open.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The table's encoding, if it is not UTF-8.")]


def command(
    file: Annotated[str, typer.Argument(help="A CSV, TSV or Parquet file, or - for standard input.")],
    truth: Annotated[str | None, typer.Option(metavar="COLUMN", help="The targets.")] = None,
    pred: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The predictions, or one column per class with commas between.")
    ] = None,
    weight: Annotated[str | None, typer.Option(metavar="COLUMN", help="The sample weights.")] = None,
    metric: options.Metrics = None,
    against: options.Against = None,
    claim: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FIGURE", help="Judge a reported figure, as in mape=11.65.")
    ] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A metric's parameter, as in average=micro.")
    ] = None,
    kind: Annotated[
        Literal["regression", "labels", "scores"] | None,
        typer.Option(help="What the columns hold. By default their values decide."),
    ] = None,
    train: Annotated[
        str | None, typer.Option(metavar="FILE", help="For MASE: a table whose --truth column is the training series.")
    ] = None,
    qrels: Annotated[
        str | None, typer.Option(metavar="FILE", help="TREC judgements. The first file is then read as a TREC run.")
    ] = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    json: options.Json = None,
) -> None:
    """Compute exact metrics on your own table, and say when one misleads."""
    require_safe({"--json": json}, [file, train, qrels, *options.files_named(against or ())])
    names = options.selected(metric, against=against)
    claims = [_claim(item) for given in claim or () for item in re.split(r",\s*(?=[A-Za-z])", given)]
    settings = options.assignments(option or [], "--option")
    is_text = options.take_text([*names, *(name for name, _ in claims)])
    if qrels:
        if any((truth, pred, weight, kind, train, decimal)):
            raise UsageError("TREC files have fixed columns. Beside --qrels, leave out the options for tables.")
        table = read_run(file, qrels, encoding)
    else:
        table = read_table(file, Request(truth, pred, weight, decimal, encoding, labels=kind == "labels", text=is_text))
    if train:
        series = ",".join(table.names("truth"))
        settings["y_train"] = read_table(train, Request(series, series, None, decimal, encoding)).case.truth
    result = score(table, names, claims, settings, kind)
    if json != "-":
        show(result)
    if json:
        write_json(json, result.to_json())
    if not claims and len(result.undefined) == len(result.values):
        name, reason = next(iter(result.undefined.items()))
        raise UsageError(f"No value could be computed. {name}: {reason}")
    raise typer.Exit(int(not all(claim.holds for claim in result.claims)))


def _claim(item: str) -> tuple[str, str]:
    name, _, figure = item.partition("=")
    if not name or not figure:
        raise UsageError(f"--claim {item} is incomplete. Write NAME=FIGURE with a decimal point, as in mape=11.65.")
    return name, figure
