"""Every law of every metric, by its id. `metriccheck explain NAME` states them."""

from implementations import for_each


def law_ids(metric):
    weighted = "sample_weight" in metric.job.subject.options
    return [law.id for law in metric.job.metric.laws if weighted or law.trigger != "weights"]


@for_each("law_id", law_ids)
def test_law(metric, law_id):
    metric.assert_kept_in_its_check(law_id)
