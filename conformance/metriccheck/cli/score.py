"""metriccheck score"""

import contextlib
import re
from typing import Annotated, Literal

import typer

from ..errors import UsageError
from ..outputs import require_safe
from . import options
lazy from ..files import write_json, write_text
lazy from ..scoring import score
lazy from ..scoring.claim_table import claim_in, claims_in
lazy from ..scoring.record import Group, ModelScore, Score
lazy from ..tables import Request, read_table
lazy from ..tables.grid import read_grid
lazy from ..tables.trec import read_run
lazy from ..views.html.score import render_score
lazy from ..views.score import show

Decimal = Annotated[
    Literal[".", ","] | None, typer.Option(help="The table's decimal mark, where its numbers leave that open.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The table's encoding, if it is not UTF-8.")]


def command(
    file: Annotated[
        str, typer.Argument(help="A CSV, TSV, JSON Lines, Parquet, Feather or xlsx file, or - for standard input.")
    ],
    truth: Annotated[str | None, typer.Option(metavar="COLUMN", help="The targets.")] = None,
    pred: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The predictions, or one column per class with commas between.")
    ] = None,
    weight: Annotated[str | None, typer.Option(metavar="COLUMN", help="The sample weights.")] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN[,COLUMN]", help="Also score each fold or group, and give their mean and sd."),
    ] = None,
    each: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN[,COLUMN]", help="Score each column as a model, and compare it with the first."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="T", help="For label metrics: a score of T or more is positive.")
    ] = None,
    metric: options.Metrics = None,
    against: options.Against = None,
    claim: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FIGURE", help="Judge a reported figure, as in mape=11.65.")
    ] = None,
    claims: Annotated[
        str | None, typer.Option(metavar="FILE", help="Judge every figure in this table, such as 0.843±0.015.")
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
    resamples: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="For the bootstrap of --each. With 0 there is none.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Chooses the bootstrap's resamples.")] = 0,
    decimal: Decimal = None,
    encoding: Encoding = None,
    json: options.Json = None,
    html: options.Html = None,
) -> None:
    """Compute exact metrics on your own table, and say when one misleads."""

    require_safe({"--json": json, "--html": html}, [file, train, qrels, claims, *options.files_named(against or ())])
    if each and pred:
        raise UsageError("--each and --pred both name the predictions. Keep --each for several models.")
    if resamples is not None and not each:
        raise UsageError("--resamples is for the bootstrap that compares models. Name their columns with --each.")
    names = options.selected(metric, against=against)
    made = [claim_in(item) for given in claim or () for item in re.split(r",\s*(?=[A-Za-z])", given)]
    if claims:
        made += claims_in(claims, read_grid(claims, encoding, decimal), options.names(by))
    settings = options.assignments(option or [], "--option")
    is_text = options.take_text([*names, *(one.metric.name for one in made if one.metric)])
    if qrels:
        if any((truth, pred, weight, kind, train, decimal, by, each, threshold is not None)):
            raise UsageError("TREC files have fixed columns. Beside --qrels, leave out the options for tables.")
        table = read_run(file, qrels, encoding)
    else:
        are_labels = kind == "labels" and threshold is None
        predictions, groups = pred or ",".join(each or ()), ",".join(by or ())
        request = Request(truth, predictions, weight, decimal, encoding, are_labels, is_text, groups, bool(each))
        table = read_table(file, request)
    if train:
        series = ",".join(table.names("truth"))
        settings["y_train"] = read_table(train, Request(series, series, None, decimal, encoding)).case.truth
    with options.progress() if each else contextlib.nullcontext() as progress:
        result = score(
            table, names, made, settings, kind, threshold=threshold, resamples=resamples, seed=seed, progress=progress
        )
    if "-" not in (json, html):
        show(result)
    if json:
        write_json(json, result.to_json())
    if html:
        write_text(html, render_score(result))
    _leave(result)


def _leave(result: Score) -> None:
    if any(not claim.holds and claim.verdict != "unchecked" for claim in result.claims):
        raise typer.Exit(1)
    if unchecked := [claim for claim in result.claims if claim.verdict == "unchecked"]:
        raise UsageError(f"{len(unchecked)} of {len(result.claims)} claims could not be judged. {unchecked[0].summary}")
    for name, model in result.by_model.items():
        parts: list[ModelScore | Group] = [model, *model.groups]
        if not result.claims and all(value is None for part in parts for value in part.values.values()):
            reasons = (f"{metric}: {reason}" for metric, reason in model.undefined.items())
            whose = f" for {name}" if name else ""
            raise UsageError(f"No value could be computed{whose}. {next(reasons, 'Name a metric with --metric.')}")
