import pytest

import metriccheck
import metricref
from gallery import styles

pytest_plugins = ["pytester"]


def test_assert_conforms_gives_the_evidence():
    assert metriccheck.assert_conforms(metricref.mean_absolute_error, "mae").verdict == "conforms"
    with pytest.raises(AssertionError, match="Subtract the mean before squaring"):
        metriccheck.assert_conforms(styles.r2_one_pass, "r2")


def test_parametrize_with_checks_fails_only_the_trigger_at_fault(pytester):
    pytester.makepyfile(
        """
        import metriccheck
        from gallery import styles

        @metriccheck.parametrize_with_checks([(styles.r2_one_pass, "r2")])
        def test_metric(function, check):
            check(function)
        """
    )
    run = pytester.runpytest_inprocess("-p", "no:cacheprovider")
    assert run.parseoutcomes()["failed"] == 1 and run.parseoutcomes()["passed"] > 10
    run.stdout.fnmatch_lines(["FAILED*r2-offset*"])


def test_a_streaming_object_is_taken_and_its_result_shows_in_jupyter():
    class MeanOfMeans:
        def __init__(self):
            self.means = []

        def update(self, y_true, y_pred):
            self.means.append(abs(y_true - y_pred).mean())

        def compute(self):
            return sum(self.means) / len(self.means)

    result = metriccheck.check(MeanOfMeans(), "mae")
    assert [finding.trigger for finding in result.failures()] == ["batching"]
    assert 'class="badge wrong"' in result._repr_html_()


def test_the_metric_picks_its_part_of_a_dict():
    def evaluate(y, p):
        return {"mae": abs(y - p).mean(), "mse": ((y - p) ** 2).sum()}

    assert metriccheck.check(evaluate, "mae").failures() == []
    assert metriccheck.check(evaluate, "mse").verdict == "wrong"
