"""Every fault in the gallery is found, with the cause that it had before, and no right function raises an alarm."""

import pytest

import metriccheck
from frozen import essence, frozen, key
from gallery.registry import entries
from seeds import SEEDS

FAULTY, RIGHT = entries()

#: Faults that the contract calls fragile or a limit, although the gallery's label is harsher.
ON_UNUSUAL_INPUT = {
    "balanced_absent": "predicted-classes-counted",
    "precision_true_classes": "true-classes-only",
    "mcc_pearson": "labels-as-numbers",
    "hamming_distance": "label-distance",
    # The textbook writes log(1 + y) too, so losing tiny values is no worse than the textbook.
    "msle_one_plus": "extreme-units",
}


def each(gallery):
    marks = [() if index % 36 == 0 else pytest.mark.slow for index in range(len(gallery))]
    params = [pytest.param(e, id=e.function.__name__, marks=mark) for e, mark in zip(gallery, marks, strict=True)]
    return pytest.mark.parametrize("entry", params)


@each(FAULTY)
def test_the_fault_is_found(entry):
    result = metriccheck.check(entry.function, entry.metric)
    assert essence(result.to_json()) == frozen("gallery")[key(entry)]
    if cause := ON_UNUSUAL_INPUT.get(entry.function.__name__):
        assert f"{entry.metric}/{cause}" in [finding.id for finding in result.every_finding]
    elif entry.verdict in ("fragile", "limit"):
        assert not result.failures()
        assert (entry.verdict, entry.trigger) in [(finding.kind, finding.trigger) for finding in result.every_finding]
    else:
        assert result.verdict == entry.verdict and len(result.failures()) == 1


@pytest.mark.parametrize("seed", SEEDS)
@each(RIGHT)
def test_no_false_alarm(entry, seed):
    result = metriccheck.check(entry.function, entry.metric, seed=seed)
    assert result.failures() == []
    assert seed or essence(result.to_json()) == frozen("gallery")[key(entry)]
