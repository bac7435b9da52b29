"""The program in docs/adding-a-metric.md of release 0.1.0, which must keep working."""

import math

import metriccheck
from metriccheck.catalogue import claims, laws
from metriccheck.catalogue.outputs import over_outputs, tasks
from metriccheck.catalogue.record import Metric
from metricref.outputs import score


def mean_error(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    return score(lambda output: output.mean(output.error), y_true, y_pred, sample_weight, multioutput)


MEAN_ERROR = Metric(
    name="mean_error",
    title="Mean error",
    aliases=("bias",),
    formula="mean(y - p)",
    tex=r"\frac{1}{n}\sum_i (y_i - p_i)",
    reference=mean_error,
    textbook=over_outputs(lambda data, settings: data.mean(data.y - data.p)),
    tasks=tasks(),
    unit="the target's unit",
    low=-math.inf,
    lesson="Errors of opposite sign cancel, so it shows bias and not accuracy.",
    laws=(*laws.ROW_LAWS, laws.perfect(0), laws.SHIFT),
    claims=[claims.only_perfect(0, claims.case([1.0, 3.0], [2.0, 2.0]), "The errors cancel.")],
)


def test_it_conforms_to_its_own_record():
    assert mean_error([1, 5], [2, 2]) == 1
    assert metriccheck.check(mean_error, MEAN_ERROR).failures() == []
