"""Exact values on a user's own table."""

from collections.abc import Sequence
from functools import partial

from .. import catalogue
from ..core.case import Settings
from ..errors import UsageError
from ..families.labels.family import LABELS
from ..tables import Table
from ..tables.groups import groups_in
from .bootstrap import Progress, differences, usual_resamples
from .claim_table import Claim, judge_claims
from .models import Model
from .pictures import pictures
from .questions import Questions, option_names
from .record import Bootstrap, Score

__all__ = ["Claim", "Score", "score"]


def score(
    table: Table,
    names: Sequence[str] = (),
    claims: Sequence[Claim | tuple[str, str]] = (),
    options: Settings | None = None,
    kind: str | None = None,
    *,
    threshold: float | None = None,
    resamples: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Score:
    """A metric that has no value on the table is reported as such, beside the others."""
    made = [Claim(*claim) for claim in claims]
    named = [catalogue.find(name) for name in names]
    claimed = [claim.metric for claim in made if claim.metric]
    columns = {role: found for role in ("truth", "pred", "weight", "by") if (found := table.names(role))}
    result = Score(table.path, table.case.rows, columns, notes=list(table.sheet.notes))
    groups, models = groups_in(table.sheet), {}
    for name, own in (table.models or {"": table}).items():
        questions = Questions(own, options or {}, named, threshold, is_one_of_several=bool(table.models))
        metrics = list(dict.fromkeys([*(named or questions.usual_metrics(kind)), *claimed]))
        models[name] = Model(questions, metrics, groups)
    _refuse_idle_options(list(models.values()), options or {}, threshold)
    for name, model in models.items():
        if table.models:
            result.models[name] = model.score()
        else:
            vars(result).update(vars(model.score()))
        if not names and not kind and model.questions.may_be_classes_or_quantities:
            result.notes.append("Whole numbers may be classes or quantities, so both are scored; --kind chooses one.")
        result.notes += [f"{name}: {note}" if name else note for note in model.questions.notes]
    result.notes = list(dict.fromkeys(result.notes))
    result.claims = judge_claims(made, models)
    if table.models:
        result.bootstrap = Bootstrap(usual_resamples(result.rows) if resamples is None else resamples, seed)
        result.differences = differences(models, result.bootstrap, progress)
    result.pictures = partial(pictures, {name: model.shown_in_pictures() for name, model in models.items()})
    return result


def _refuse_idle_options(models: list[Model], options: Settings, threshold: float | None) -> None:
    metrics = [metric for model in models for metric in model.metrics]
    known = {name for metric in metrics for name in option_names(metric)}
    if unknown := sorted(options.keys() - known):
        raise UsageError(f"None of these metrics has the option {unknown[0]}. They have: {', '.join(sorted(known))}.")
    if threshold is not None and not any(metric.family is LABELS for metric in metrics):
        raise UsageError("--threshold makes labels, and none of these metrics takes labels. Add one, such as f1.")
