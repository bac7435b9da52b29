import json
import runpy
from pathlib import Path

import jsonschema
import pytest

import metricfixtures
import metricref
import oracle
from metriccheck.catalogue import METRICS
from metriccheck.core.case import Case
from metriccheck.core.encoding import to_plain
from metriccheck.core.expectation import exact

FILES = sorted((metricfixtures.FOLDER / "cases").glob("*.json"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_files_follow_the_schema(file):
    jsonschema.validate(json.loads(file.read_text()), json.loads((metricfixtures.FOLDER / "schema.json").read_text()))


def test_ids_are_unique_and_every_metric_has_a_derived_case():
    ids = [case["id"] for case in metricfixtures.cases()]
    assert len(ids) == len(set(ids))
    assert {name for case in metricfixtures.cases() if "derivation" in case for name in case["expected"]} >= set(
        METRICS
    )


@pytest.mark.parametrize("fixture", metricfixtures.cases(), ids=lambda fixture: fixture["id"])
def test_the_reference_gives_each_stored_value(fixture):
    expected = fixture["expected"]
    assert {name: to_plain(exact(METRICS[name], Case.from_json(fixture))) for name in expected} == expected
    assert all(fixture["task"] in [task.domain.name for task in METRICS[name].tasks] for name in expected)


@pytest.mark.parametrize("fixture", metricfixtures.cases(), ids=lambda fixture: fixture["id"])
def test_the_oracle_gives_each_stored_value(fixture):
    rows = fixture["y_true"], fixture["y_pred"], fixture.get("sample_weight", fixture.get("repeats"))
    for name, value in fixture["expected"].items():
        keywords = fixture.get("options", {}) | fixture.get("further", {})
        assert oracle.value(METRICS[name].reference.__name__, *rows, **keywords) == value


def test_only_plain_input_is_ordinary():
    for fixture in metricfixtures.cases():
        if fixture["tier"] == "ordinary":
            assert fixture["task"] in ("one output", "binary")
            assert "options" not in fixture


def test_rebuilding_changes_nothing():
    script = runpy.run_path(str(Path(__file__).parents[1] / "fixtures" / "rebuild.py"))
    for name, text in script["build"]().items():
        assert (metricfixtures.FOLDER / "cases" / name).read_text() == text


def test_longley_matches_the_certified_r2():
    assert metricfixtures.case("longley")["expected"]["r2"] == pytest.approx(0.995479004577296, abs=5e-16)


@pytest.mark.parametrize(
    ("identifier", "figures"),
    [
        ("auto-mpg", [10.682121627762632, 0.8241994699119172, 2.505389297378334, 0.11649088492978557]),
        (
            "auto-mpg-scaled",
            [0.0010682121627762632, 0.8241994699119172, 0.02505389297378334, 0.11649088492978557],
        ),
        (
            "auto-mpg-near-zero",
            [0.0011228848863155043, 0.8191441792227707, 0.025357630326779124, 1717945425250.9465],
        ),
    ],
)
def test_auto_mpg_figures(identifier, figures):
    case = Case.from_json(metricfixtures.case(identifier))
    values = [exact(METRICS[name], case, {"epsilon": 2.0**-52}) for name in ("mse", "r2", "mae", "mape")]
    assert values == pytest.approx(figures, rel=1e-14, abs=0)


def test_mape_near_zero_without_a_floor():
    case = metricfixtures.case("auto-mpg-near-zero")
    value = metricref.mean_absolute_percentage_error(case["y_true"], case["y_pred"])
    assert value == pytest.approx(3814605132325847.27, rel=1e-14)
