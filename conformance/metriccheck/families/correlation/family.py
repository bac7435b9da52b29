"""The family of correlations, and its fixed probes."""

from ...core.case import Case
from ...core.probes import Draws, Form
from ...core.schema import Field, Schema
from ..common.columns import ColumnFamily, Content
from ..regression.family import REGRESSION


def _censored(draws: Draws, rows: int) -> Case:
    times = draws.whole(1, 40, rows)
    return Case(times / 2, (times + draws.whole(0, 30, rows)) / 8, further={"event": draws.labels(2, rows) == 1})


class Correlation(ColumnFamily):
    name = "correlation"
    title = "Correlation and agreement"
    task = "You ask whether two quantities move together."
    when_to_use = frozendict(
        pearson="A straight-line relation is enough, whatever its offset and scale",
        spearman="Only the order matters",
        concordance="The two should agree in value, as two instruments should",
        c_index="You rank survival times, and some are censored",
    )
    legend = "y is a target and p its prediction. Two rows are a concordant pair if y and p put them in the same order."
    #: Before labels: on 0 and 1, a correlation equals MCC.
    position = 1.5
    content = Content.QUANTITIES
    schema = Schema(
        Field("y_true", spellings="times?|durations?"), Field("y_pred", spellings="risks?|hazards?"), [Field("event")]
    )
    parameters = frozendict(
        {"variant": "variant", "event": "event events event_observed event_indicator event_indicators status"}
    )
    remedies = REGRESSION.remedies
    #: Without censoring, its functions take the forms of regression.
    forms = (Form("censored", "censored times", "censored", _censored),)

    def suits(self, data: Case) -> bool:
        """A table of quantities is scored as a regression, unless a correlation is asked for."""
        return False


CORRELATION = Correlation()
