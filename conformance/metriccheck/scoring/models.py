"""One model's values, over all the rows and in each group."""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from metricref import InvalidInputError, UndefinedMetricError

from ..core.encoding import Array, Value
from ..core.expectation import exact
from ..core.metric import Metric
from ..errors import UsageError
from ..tables.groups import GroupRows
from .cautions import cautions
from .pictures import Subject
from .questions import Question, Questions
from .record import Caution, Group, ModelScore


@dataclass(frozen=True)
class Answer:
    #: None if the columns do not suit the metric.
    question: Question | None
    value: Value | None = None
    #: Why there is no value.
    reason: str = ""


def key_text(key: dict[str, str]) -> str:
    return ", ".join(f"{column} {value}" for column, value in key.items())


class Model:
    def __init__(self, questions: Questions, metrics: Sequence[Metric], groups: Sequence[GroupRows]) -> None:
        self.questions, self.metrics, self.groups = questions, metrics, groups
        self.answers = {metric.name: self.answer(metric) for metric in metrics}

    def answer(self, metric: Metric, questions: Questions | None = None) -> Answer:
        try:
            return self.answered((questions or self.questions).ask(metric))
        except (InvalidInputError, UsageError) as error:
            return Answer(None, reason=self._in_users_terms(str(error)))

    def in_group(self, whole: Answer, group: GroupRows) -> Answer:
        """The whole table settles the classes, the positive one and the average, so that the groups compare."""
        if whole.question is None:
            return whole
        try:
            return self.answered(self.questions.on_rows(whole.question, group.rows), group.rows)
        except UsageError as error:
            return Answer(None, reason=str(error))

    def answered(self, question: Question, rows: Array | None = None) -> Answer:
        try:
            return Answer(question, exact(question.metric, question.case, question.settings))
        except UndefinedMetricError as error:
            return Answer(question, reason=self._in_users_terms(f"{error.reason.capitalize()}: {error.detail}", rows))
        except InvalidInputError as error:
            return Answer(None, reason=self._in_users_terms(str(error), rows))

    def score(self) -> ModelScore:
        result = ModelScore(groups=[Group(group.key, len(group.rows)) for group in self.groups])
        for name, whole in self.answers.items():
            _enter(result, name, whole)
            if whole.question and whole.question.shown:
                result.options[name] = dict(whole.question.shown)
            for record, group in zip(result.groups, self.groups, strict=True):
                _enter(record, name, self.in_group(whole, group))
        asked = [(answer.question, answer.value) for answer in self.answers.values() if answer.question]
        result.warnings = cautions(self.questions.table.sheet, asked)
        for name in self.answers if self.groups else ():
            _summarise(result, name)
        return result

    def shown_in_pictures(self) -> Subject:
        table = self.questions.table
        asked = [answer.question for answer in self.answers.values() if answer.question]
        return Subject(asked, table.names("truth"), table.names("pred"))

    def _in_users_terms(self, message: str, rows: Array | None = None) -> str:
        """The reference speaks of arguments, keywords and rows from 0; the user has columns, options and lines."""
        table, roles = self.questions.table, {"y_true": "truth", "y_pred": "pred", "sample_weight": "weight"}

        def translated(match: re.Match[str]) -> str:
            if match["row"]:
                return table.sheet.place(int(match["row"]) if rows is None else rows[int(match["row"])])
            if match["keyword"]:
                return f"--option {match['keyword']}=VALUE"
            return repr(",".join(table.names(roles[match[0]])))

        pattern = r"\brow (?P<row>\d+)|(?<=Pass )(?P<keyword>\w+)=(?!\w)|\b(?:y_true|y_pred|sample_weight)\b"
        return re.sub(r"(?<=Pass )(?=\w+=)", "--option ", re.sub(pattern, translated, message))


def _enter(record: ModelScore | Group, name: str, answer: Answer) -> None:
    record.values[name] = answer.value
    if answer.value is None:
        record.undefined[name] = answer.reason


def finite(value: Value | None) -> float | None:
    return value if isinstance(value, float) and math.isfinite(value) else None


def _summarise(result: ModelScore, name: str) -> None:
    """A mean that left out the groups without a value would pass for the mean of them all, so there is none."""
    values = [value for group in result.groups if (value := finite(group.values[name])) is not None]
    lacking = [group for group in result.groups if finite(group.values[name]) is None]
    result.mean[name] = None if lacking else statistics.mean(values)
    result.sd[name] = None if lacking or len(values) < 2 else statistics.stdev(values)
    if lacking and result.values[name] is not None:
        reason = lacking[0].undefined.get(name, "It is not one finite number.")
        count = f"{len(lacking):,} of {len(result.groups):,} groups"
        text = f"There is no mean, for lack of a value in {count}. In {key_text(lacking[0].key)}: {reason}"
        result.warnings.append(Caution("undefined-in-group", [name], text))
