"""The family of calibration errors. Its input is that of the scores, and so are its fixed probes."""

from ...core.case import Case
from ...core.family import Behaviour, Family
from ...core.scenarios import Domain
from ...core.schema import Field, Schema
from ..labels.family import LABELS
from ..scores.family import SCORES
from .reading import has_usual_bins

#: The general mistakes that make sense of labels and binned probabilities.
_GENERAL = (
    *("sum-for-mean", "n-minus-one", "divided-twice", "negated", "complement", "halved", "doubled", "scaled"),
    *("squared", "rooted", "rounded", "last-row-dropped", "first-row-dropped", "mean-of-chunks", "truncated"),
    *("weights-ignored", "weights-over-n", "zip-truncates", "missing-rows-skipped", "index-alignment"),
)
_BIN_COUNTS = "n_bins num_bins nbins bins bin_count n_bin num_bin number_of_bins nb_bins n_buckets num_buckets M"


class Calibration(Family):
    name = "calibration"
    title = "Calibration"
    task = "You ask whether a probability of 0.8 comes true 80% of the time."
    when_to_use = frozendict(
        ece="The average gap between confidence and accuracy matters",
        mce="The worst gap matters",
    )
    legend = (
        "The rows are put into bins by their confidence. In a bin, conf is the mean confidence, "
        "acc the share of the forecasts that came true, and share the bin's share of all the rows."
    )
    position = 8
    schema = Schema(Field("y_true", spellings="accuracies|correctness|corrects"), Field("y_pred"))
    parameters = frozendict({"n_bins": _BIN_COUNTS})
    mistakes = tuple(mistake for mistake in SCORES.mistakes if mistake.id in _GENERAL)
    forms, remedies, twists = SCORES.forms, SCORES.remedies, SCORES.twists

    def posed(self, data: Case, domain: Domain) -> Case | None:
        return SCORES.posed(data, domain)

    def is_meant_despite(self, other: Family, plain: Behaviour) -> bool:
        """On predictions of 0 and 1, ECE is the share of wrong labels."""
        return other is LABELS and has_usual_bins(plain)


CALIBRATION = Calibration()
