"""Exact values on a user's own table."""

import re
from collections.abc import Sequence

from metricref import InvalidInputError, UndefinedMetricError

from .. import catalogue
from ..core.case import Settings
from ..core.encoding import Value
from ..core.expectation import exact
from ..errors import UsageError
from ..tables import Table
from .cautions import cautions
from .claims import Figure, judge_claim
from .questions import Question, Questions, option_names
from .record import Score

__all__ = ["Score", "score"]


def score(
    table: Table,
    names: Sequence[str] = (),
    claims: Sequence[tuple[str, str]] = (),
    options: Settings | None = None,
    kind: str | None = None,
) -> Score:
    """A metric that has no value on the table is reported as such, beside the others."""
    claimed = [(catalogue.find(name), Figure.read(text)) for name, text in claims]
    named = [catalogue.find(name) for name in names]
    questions = Questions(table, options or {}, named)
    metrics = named or questions.usual_metrics(kind)
    metrics = list(dict.fromkeys([*metrics, *(metric for metric, _ in claimed)]))
    known = {name for metric in metrics for name in option_names(metric)}
    if unknown := sorted(questions.options.keys() - known):
        raise UsageError(f"None of these metrics has the option {unknown[0]}. They have: {', '.join(sorted(known))}.")
    columns = {role: found for role in ("truth", "pred", "weight") if (found := table.names(role))}
    result = Score(table.path, table.case.rows, columns, notes=list(table.sheet.notes))
    if not names and not kind and len(questions.families) > 1:
        result.notes.append("Whole numbers may be classes or quantities, so both are scored; --kind chooses one.")
    answered: dict[str, tuple[Question, Value | None]] = {}
    for metric in metrics:
        result.values[metric.name] = None
        try:
            question = questions.ask(metric)
            if question.shown:
                result.options[metric.name] = dict(question.shown)
            value = result.values[metric.name] = exact(metric, question.case, question.settings)
            answered[metric.name] = question, value
        except UndefinedMetricError as error:
            answered[metric.name] = question, None
            result.undefined[metric.name] = _in_users_terms(f"{error.reason.capitalize()}: {error.detail}", table)
        except (InvalidInputError, UsageError) as error:
            result.undefined[metric.name] = _in_users_terms(str(error), table)
    result.warnings = cautions(table.sheet, list(answered.values()))
    for metric, figure in claimed:
        if metric.name not in answered:
            raise UsageError(f"The claim about {metric.name} cannot be judged. {result.undefined[metric.name]}")
        result.claims.append(judge_claim(*answered[metric.name], figure))
    return result


def _in_users_terms(message: str, table: Table) -> str:
    """The reference speaks of arguments, keywords and rows from 0; the user has columns, options and lines."""
    roles = {"y_true": "truth", "y_pred": "pred", "sample_weight": "weight"}

    def translated(match: re.Match[str]) -> str:
        if match["row"]:
            return table.sheet.place(int(match["row"]))
        if match["keyword"]:
            return f"--option {match['keyword']}=VALUE"
        return repr(",".join(table.names(roles[match[0]])))

    pattern = r"\brow (?P<row>\d+)|(?<=Pass )(?P<keyword>\w+)=(?!\w)|\b(?:y_true|y_pred|sample_weight)\b"
    return re.sub(r"(?<=Pass )(?=\w+=)", "--option ", re.sub(pattern, translated, message))
