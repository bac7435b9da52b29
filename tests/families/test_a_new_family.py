"""A family that is written here, with ragged rows and a third field, gets the whole judge without a change to it."""

from fractions import Fraction

import numpy as np
import pytest

import metriccheck
from metriccheck.core.bounded import Bounded
from metriccheck.core.case import Case
from metriccheck.core.encoding import ragged
from metriccheck.core.family import Family
from metriccheck.core.metric import Metric, Task
from metriccheck.core.scenarios import Domain, Tier
from metriccheck.core.schema import Field, Holds, Schema
from metriccheck.families.common import laws, scenarios
from metriccheck.families.common.mistakes import GENERAL
from metriccheck.worker.wire import decode_array


class Baskets(Family):
    name = title = legend = "baskets"
    schema = Schema(Field("bought", Holds.RAGGED, "bought"), Field("offered", Holds.RAGGED, "offered"), [Field("fare")])
    parameters = {"fare": "fare fee"}  # noqa: RUF012
    mistakes = GENERAL


def sample(random, rows):
    bought, offered = (ragged(random.permutation(9)[: random.integers(2, 7)] for _ in range(rows)) for _ in range(2))
    return Case(bought, offered, further={"fare": random.integers(1, 99, rows) / 8})


def missed(bought, offered):
    return [len(set(wanted) - set(given)) for wanted, given in zip(bought, offered, strict=True)]


def exact_cost(bought, offered, *, fare):
    return float(
        sum(count * Fraction(cost) for count, cost in zip(missed(bought, offered), fare, strict=True)) / len(fare)
    )


DOMAIN = Domain(
    Baskets(),
    "baskets",
    sample,
    [*scenarios.plain(sample, 10), *scenarios.sizes(sample)[:2]],
    None,
    admits=lambda case: True,
    tier=lambda case: Tier.ORDINARY,
)
COST = Metric(
    name="missed_cost",
    title="Cost of missed items",
    aliases=(),
    formula="mean(fare × missed items)",
    tex="",
    reference=exact_cost,
    textbook=lambda d, s: d.mean(Bounded.given(d.case.further["fare"], d.u) * np.array(missed(d.truth, d.prediction))),
    tasks=[Task(DOMAIN)],
    unit="",
    lesson="",
    laws=laws.ROW_LAWS,
)


def right(offered, bought, fee):
    return np.mean(np.multiply(missed(bought, offered), fee))


def summed(bought, offered, fare):
    return np.dot(missed(bought, offered), fare)


def test_a_right_function_conforms_whatever_its_order_and_names():
    result = metriccheck.check(right, COST)
    assert (result.verdict, result.laws["row-order"]) == ("conforms", "held")


def test_a_fault_is_named_shrunk_and_written_as_a_program(capsys):
    (found,) = metriccheck.check(summed, COST).findings
    case = Case.from_json(found.case)
    assert found.id == "missed_cost/sum-for-mean"
    assert case.rows <= 3 and max(map(len, case.truth)) <= 2
    exec(found.snippet, {"summed": summed})
    assert float(capsys.readouterr().out) == pytest.approx(found.got)


def test_further_fields_follow_their_rows():
    case = sample(np.random.default_rng(0), 4)
    runs = case.take([3, 1]).but(repeats=np.array([2, 1]))
    assert runs.expanded().further["fare"].tolist() == case.further["fare"][[3, 3, 1]].tolist()
    sent = decode_array(runs.to_wire()["y_true"], [2, 1])
    assert [row.tolist() for row in sent] == [case.truth[row].tolist() for row in (3, 3, 1)]


def test_text_shrinks_by_whole_words():
    schema = Schema(Field("said", Holds.TEXT), Field("heard", Holds.TEXT))
    case = Case(np.array(["one two three"]), np.array(["one too three"]))
    simpler = [(*one.truth, *one.prediction) for simplify in schema.simplifications for one in simplify(case)]
    assert {("two three", "too three"), ("one two three", "one too")} <= set(simpler)
