"""What sets R² and MAPE apart from the errors in the target's unit."""

from implementations import for_each

import metricfixtures


def test_r2_is_scale_invariant(r2):
    r2.assert_keeps("scale-invariance")


def test_mape_is_scale_invariant(mape):
    mape.assert_keeps("scale-invariance")


def test_mape_blows_up_near_zero(mape):
    mape.assert_keeps("blow-up-near-zero", amounts=(1e-4, 1e-6))


def test_mape_has_no_ceiling(mape):
    """A floor under the divisor, as scikit-learn has, is a convention that sets this aside."""
    mape.assert_keeps("blow-up-near-zero", amounts=(1e-9, 1e-19))


def test_r2_is_steady_near_zero(r2):
    r2.assert_keeps("steady-near-zero")


def auto_mpg_fixtures(metric):
    """As measured, in another unit, and with one target near zero."""
    return [one["id"] for one in metricfixtures.cases(metric.job.name) if one["id"].startswith("auto-mpg")]


@for_each("fixture_id", auto_mpg_fixtures)
def test_the_auto_mpg_fixture_holds(metric, fixture_id):
    metric.assert_matches_fixture(fixture_id)
