"""Reported figures, and the model, metric and group that each is about."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from .. import catalogue
from ..catalogue.naming import conventions_in, suggested_by
from ..core.case import Settings
from ..core.expectation import keywords
from ..core.metric import Metric
from ..errors import UsageError
from ..tables.columns import name_key
from ..tables.grid import Row
from ..tables.groups import GroupRows
from .claims import Reading, judge_claim
from .figures import Figure
from .models import Answer, Model, finite, key_text
from .record import ClaimResult

#: A search may take this many times the CPU time that starting, reading and scoring took.
_SEARCH_TIME = 3
#: What a paper adds to a heading or a cell: bold type, footnote marks, and which way is better.
_ORNAMENTS = re.compile(r"[*†‡↑↓]|\(\s*[↑↓]\s*\)")
_PERCENT = re.compile(r"[(\[]?\s*%\s*[)\]]?")
_NO_FIGURE = re.compile(r"[-–—:\s]*|n/?a", re.IGNORECASE)
_STARTS_AS_NUMBER = re.compile(r"\W*\d")
_FIGURES = {"value", "figure", "claim", "claimed", "reported", "score", "result", "mean"}
_SPREADS = {"sd", "std", "stdev", "±"}
_MODELS = {"", "model", "models", "method", "methods", "system", "name", "algorithm", "approach", "classifier"}
_STRICT = {"strict-threshold": "a score that equals the threshold counts as negative"}
_ALL_GROUPS = {"", "all", "mean", "average", "avg", "overall", "pooled", "total"}


class Claim(NamedTuple):
    #: As it was written, such as "Macro F1".
    name: str
    figure: str
    model: str | None = None
    group: Mapping[str, str] = frozendict()
    #: Where a file has it. Such a claim is reported as unchecked if it cannot be judged, and the others go on.
    place: str = ""

    @property
    def metric(self) -> Metric | None:
        return meaning[0] if (meaning := _meaning(self.name)) else None


def _meaning(heading: str) -> tuple[Metric, Settings] | None:
    """The metric, and the options that its name states, as in "F1 (macro)" and "NDCG@10"."""
    name, _, cutoff = _PERCENT.sub("", heading).strip().partition("@")
    stated: dict[str, object] = {"k": int(cutoff)} if cutoff.isdecimal() else {}
    if cutoff and not stated:
        return None
    stated |= {option: value for option, value in conventions_in(name).items() if option != "pos_label"}
    if metric := (cutoff and catalogue.named(f"{name}_at_k")) or catalogue.named(name):
        fitting = {option: value for option, value in stated.items() if option in keywords(metric)}
        return None if cutoff and "k" not in fitting else (metric, fitting)
    if "k" in stated and catalogue.named(reworded := re.sub(r"\d+", "k", name)):
        return catalogue.find(reworded), stated
    metric = suggested_by(name)
    return (metric, stated) if metric and stated.keys() <= keywords(metric) else None


def claim_in(text: str, place: str = "") -> Claim:
    """From NAME=FIGURE or MODEL:NAME=FIGURE."""
    subject, _, figure = text.rpartition("=")
    model, _, name = subject.rpartition(":")
    if not name.strip() or not figure.strip():
        raise UsageError(f"{place or '--claim'} {text} is incomplete. Write NAME=FIGURE, as in mape=11.65.")
    claim = Claim(name.strip(), figure.strip(), model.strip() or None, place=place)
    return claim if place or claim.metric else claim._replace(name=catalogue.find(claim.name).name)


def claims_in(path: str, rows: Sequence[Row], by: Sequence[str]) -> list[Claim]:
    """A table with the metrics along its top or down one column, or else lines of NAME=FIGURE."""
    rows = [Row(row.place, [_ORNAMENTS.sub("", cell).strip() for cell in row.cells]) for row in rows]
    if all(len(row.cells) == 1 and "=" in row.cells[0] for row in rows):
        found = [claim_in(row.cells[0], f"{path}, {row.place}") for row in rows]
    else:
        found = list(_tabulated(path, rows, by))
    if not found:
        raise UsageError(
            f"{path}: no figure of a known metric was found. Give a table with a heading such as rmse over each "
            "column of figures, or lines such as rmse=3.27."
        )
    return found


class _Layout(NamedTuple):
    """What each column holds, by its position."""

    figures: list[int]
    groups: dict[str, int]
    #: None where the headings name the metrics.
    metrics: int | None
    models: int | None
    spreads: int | None


def _layout(header: Sequence[str], body: Sequence[Row], by: Sequence[str]) -> _Layout | None:
    keys = [name_key(heading) for heading in header]
    groups = {name: keys.index(name_key(name)) for name in by if name_key(name) in keys}
    filled = [i for i in range(len(header)) if i not in groups.values() and any(row.cells[i] for row in body)]
    models = next((i for i in filled if keys[i] in _MODELS), None)
    metrics = spreads = None
    if not any(map(_is_metric, header)):
        metrics = next((i for i in filled if any(_is_metric(row.cells[i]) for row in body)), None)
        if metrics is None:
            return None
        models = None if models == metrics else models
        spreads = next((i for i in filled if keys[i] in _SPREADS), None)
    elif models is None and filled and not _is_metric(header[filled[0]]):
        models = filled[0]
    return _Layout([i for i in filled if i not in (metrics, models, spreads)], groups, metrics, models, spreads)


def _tabulated(path: str, rows: Sequence[Row], by: Sequence[str]) -> Iterator[Claim]:
    # A title has one cell, and a heading of one cell is a metric's name.
    start = next((i for i, row in enumerate(rows) if sum(map(bool, row.cells)) > 1 or _is_metric(row.cells[0])), None)
    if start is None:
        return
    header, body = rows[start].cells, rows[start + 1 :]
    if odd := next((row for row in body if any(row.cells[len(header) :])), None):
        raise UsageError(f"{path}: {odd.place} has more cells than the header. Put quotes around a decimal comma.")
    body = [Row(row.place, [*row.cells, *[""] * len(header)]) for row in body]
    if layout := _layout(header, body, by):
        for row in body:
            yield from _in_row(row.cells, header, layout, f"{path}, {row.place}")


def _in_row(cells: Sequence[str], header: Sequence[str], layout: _Layout, place: str) -> Iterator[Claim]:
    group = {name: cells[index] for name, index in layout.groups.items()}
    if {name_key(value) for value in group.values()} <= _ALL_GROUPS:
        group = {}
    for index in layout.figures:
        name, figure = header[index] if layout.metrics is None else cells[layout.metrics], cells[index]
        is_remark = not _is_metric(name) and not _STARTS_AS_NUMBER.match(figure)
        if is_remark or _NO_FIGURE.fullmatch(figure):
            continue
        model = None if layout.models is None else cells[layout.models]
        if layout.metrics is not None and name_key(header[index]) not in _FIGURES:
            model = header[index]
        if layout.spreads is not None and not _NO_FIGURE.fullmatch(cells[layout.spreads]):
            figure += f"±{cells[layout.spreads]}"
        yield Claim(name, figure + "%" * ("%" in name and "%" not in figure), model or None, group, place)


def _is_metric(heading: str) -> bool:
    return _meaning(heading) is not None


def judge_claims(claims: Sequence[Claim], models: dict[str, Model]) -> list[ClaimResult]:
    seconds, results = _SEARCH_TIME * time.process_time(), []
    is_about_one_model = len({claim.model for claim in claims}) == 1
    for claim in claims:
        try:
            model = models[_model_of(claim, models, is_about_one_model)]
            result = _judged(claim, model, seconds)
        except UsageError as error:
            if not claim.place:
                raise UsageError(f"The claim about {claim.name} cannot be judged. {error}") from error
            result = ClaimResult(claim.name, claim.figure, "unchecked", f"{claim.place}: {error}")
        results.append(replace(result, model=claim.model, group=dict(claim.group)))
    return results


def _model_of(claim: Claim, models: dict[str, Model], is_about_one_model: bool) -> str:
    if len(models) == 1 and (claim.model is None or is_about_one_model):
        return next(iter(models))
    columns = {name: model.questions.table.names("pred")[0] for name, model in models.items()}
    if claim.model is None:
        raise UsageError(f"It names no model. Write it as in {next(iter(models))}:{claim.name}={claim.figure}.")
    exact = [name for name, column in columns.items() if column == claim.model]
    alike = exact or [name for name, column in columns.items() if name_key(column) == name_key(claim.model)]
    if len(alike) != 1:
        scored = ", ".join(map(repr, columns.values()))
        raise UsageError(f"{claim.model!r} is none of the models scored: {scored}. Call it as its column in --each.")
    return alike[0]


def _judged(claim: Claim, model: Model, seconds: float) -> ClaimResult:
    if not (meaning := _meaning(claim.name)):
        raise UsageError(f"{claim.name!r} is no metric's name. Rename or delete it; `metriccheck explain` lists them.")
    (metric, stated), figure = meaning, Figure.read(claim.figure)
    whole = model.answer(metric, model.questions.with_options(stated)) if stated else model.answers[metric.name]
    readings = _readings(claim, model, whole)
    if figure.spread and not readings[-1].is_mean:
        raise UsageError(_why_no_spread(claim, model))
    if whole.question and (strict := model.questions.with_strict_threshold(whole.question)):
        readings += [replace(one, parts=_STRICT) for one in _readings(claim, model, model.answered(strict))]
    result = judge_claim(readings, figure, seconds)
    return replace(result, name=claim.name) if stated else result


def _readings(claim: Claim, model: Model, whole: Answer) -> list[Reading]:
    if claim.group:
        return [_reading([model.in_group(whole, _group_of(claim, model))])]
    pooled, parts = _reading([whole]), [model.in_group(whole, group) for group in model.groups]
    if len(parts) > 1 and all(part.question for part in parts):
        return [pooled, replace(_reading(parts), question=pooled.question)]
    return [pooled]


def _why_no_spread(claim: Claim, model: Model) -> str:
    if claim.group or len(model.groups) == 1:
        return "What follows ± is a spread over several groups, and this figure is about one. Leave it out."
    if model.groups:
        return (
            "What follows ± is a spread over the groups, and the metric does not fit them all. Claim the pooled value."
        )
    return "What follows ± is a spread over folds or runs. Name their column with --by."


def _group_of(claim: Claim, model: Model) -> GroupRows:
    for group in model.groups:
        if group.key == claim.group:
            return group
    raise UsageError(f"No group is {key_text(dict(claim.group))}. Write it as in {key_text(model.groups[0].key)}.")


def _reading(answers: Sequence[Answer]) -> Reading:
    questions = [answer.question for answer in answers if answer.question]
    if len(questions) < len(answers):
        raise UsageError(next(answer.reason for answer in answers if not answer.question))
    if any(isinstance(answer.value, list) for answer in answers):
        raise UsageError("It has several values under these options. Claim an average.")
    values = [value for answer in answers if (value := finite(answer.value)) is not None]
    return Reading(questions[0], [one.case for one in questions], values if len(values) == len(answers) else [])
