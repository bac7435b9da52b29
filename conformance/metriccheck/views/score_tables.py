"""A score's tables as text, for the terminal and the page alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..core.encoding import Value
from ..scoring.models import key_text
from ..scoring.record import Caution, ClaimResult, Difference, ModelScore, Score
from .text import counted, number


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[str]]
    remarks: list[str] = field(default_factory=list)


def short(value: Value | None, form: str = ".6g") -> str:
    """For values that stand side by side. The JSON has every digit."""
    if isinstance(value, list):
        return number([short(one) for one in value])
    return "undefined" if value is None else format(value, form)


def circumstances(score: Score) -> str:
    columns = (f"{role} {','.join(names)!r}" for role, names in score.columns.items())
    return ", ".join([counted(score.rows, "row"), *columns])


def options_text(model: ModelScore, metric: str) -> str:
    return ", ".join(f"{key}={setting}" for key, setting in model.options.get(metric, {}).items())


def claim_text(claim: ClaimResult) -> str:
    return ": ".join(filter(None, [claim.model, key_text(claim.group), f"{claim.name} = {claim.claimed}"]))


def warnings(score: Score) -> Iterator[tuple[str, Caution]]:
    """Each with what it is about. One that holds for every model is given once."""
    models = score.by_model
    for place, (name, model) in enumerate(models.items()):
        for warning in model.warnings:
            is_shared = all(warning in other.warnings for other in models.values())
            metrics = "" if len(warning.metrics) == len(model.values) > 2 else ", ".join(warning.metrics)
            if not (is_shared and place):
                yield ": ".join(filter(None, ["" if is_shared else name, metrics])), warning


def overview(score: Score) -> list[Grid]:
    models = score.by_model
    metrics = list(dict.fromkeys(metric for model in models.values() for metric in model.values))
    if score.models:
        return [_models(models, metrics), *_means(models, metrics), *_differences(score)]
    if not score.groups:
        rows = [[metric, number(score.values[metric])] for metric in metrics]
        return [Grid("All the rows", ["", "exact value"], rows, _remarks(models, metrics))]
    rows = [
        [metric, short(score.values[metric]), short(score.mean[metric]), short(score.sd[metric])] for metric in metrics
    ]
    title = f"All the rows, and their {counted(len(score.groups), 'group')}"
    return [Grid(title, ["", "pooled", "mean", "sd"], rows, _remarks(models, metrics))]


def groups(score: Score, most: int) -> Iterator[Grid]:
    for name, model in score.by_model.items():
        rows = [
            [", ".join(group.key.values()), f"{group.rows:,}", *map(short, group.values.values())]
            for group in model.groups[:most]
        ]
        more = [f"--json lists {len(model.groups) - most:,} more."] * (len(model.groups) > most)
        if rows:
            header = [", ".join(model.groups[0].key), "rows", *model.values]
            yield Grid(f"Each group: {name}" if name else "Each group", header, rows, more)


def _models(models: dict[str, ModelScore], metrics: list[str]) -> Grid:
    rows = [
        [metric, *(short(model.values[metric]) if metric in model.values else "" for model in models.values())]
        for metric in metrics
    ]
    return Grid("All the rows", ["", *models], rows, _remarks(models, metrics))


def _means(models: dict[str, ModelScore], metrics: list[str]) -> Iterator[Grid]:
    def cell(model: ModelScore, metric: str) -> str:
        spread = "" if model.sd.get(metric) is None else f" ± {short(model.sd[metric], '.3g')}"
        return short(model.mean[metric]) + spread if metric in model.mean else ""

    if count := len(next(iter(models.values())).groups):
        rows = [[metric, *(cell(model, metric) for model in models.values())] for metric in metrics]
        yield Grid(f"Mean ± sd over {counted(count, 'group')}", ["", *models], rows)


def _remarks(models: dict[str, ModelScore], metrics: list[str]) -> list[str]:
    """The options, and why a value is undefined. Metrics and models with the same remark share a line."""
    subjects: dict[str, list[str]] = {}
    for metric in metrics:
        own = {
            name: f"undefined. {model.undefined[metric]}" if metric in model.undefined else options_text(model, metric)
            for name, model in models.items()
            if metric in model.values
        }
        is_shared = len(set(own.values())) == 1
        for name, remark in list(own.items())[: 1 if is_shared else None]:
            subjects.setdefault(remark, []).append(metric if is_shared else f"{metric} of {name}")
    return [f"{', '.join(names)}: {remark}" for remark, names in subjects.items() if remark]


def _differences(score: Score) -> Iterator[Grid]:
    assert score.bootstrap
    bootstrap, first = score.bootstrap, next(iter(score.models))
    method = f"Paired bootstrap over the rows: {counted(bootstrap.resamples, 'resample')}, seed {bootstrap.seed}."
    compared = list(dict.fromkeys(one.model for one in score.differences))
    for name in compared:
        own = [one for one in score.differences if one.model == name]
        rows = [[one.metric, short(one.difference, "+.4g"), *_interval(one)] for one in own]
        remarks = [f"{one.metric}: {one.note}" for one in own if one.note]
        remarks += [method] * (name == compared[-1] and bootstrap.resamples > 0)
        yield Grid(f"{name} − {first}", ["", "difference", f"{bootstrap.level:.0%} interval", ""], rows, remarks)


def _interval(one: Difference) -> list[str]:
    if one.low is None or one.high is None:
        return ["", ""]
    return [f"{one.low:+.4g} to {one.high:+.4g}", "" if one.low <= 0 <= one.high else "excludes 0"]
