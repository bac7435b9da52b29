"""Any case survives the protocol and the fixtures' form bit for bit, and follows their schemas."""

import json

import jsonschema
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import metricfixtures
from metriccheck.core.case import WIRE_NAMES, Case
from metriccheck.core.outcome import Outcome
from metriccheck.targets import protocol
from metriccheck.worker.wire import decode_array, encode_result

DTYPES = ["bool", *(f"{kind}int{bits}" for kind in ("", "u") for bits in (8, 16, 32, 64))]
DTYPES += ["float16", "float32", "float64", ">f8", "U4"]
FIXTURES = jsonschema.Draft202012Validator(json.loads((metricfixtures.FOLDER / "schema.json").read_text()))


@st.composite
def cases(draw):
    rows = draw(st.integers(1, 6))
    shapes = st.sampled_from([(rows,), (rows, 1), (rows, 3)])
    arrays = hnp.arrays(st.sampled_from(DTYPES), shapes).flatmap(lambda a: st.sampled_from([a, a[::-1], a.T.copy().T]))
    repeats = st.none() | hnp.arrays("int64", rows, elements=st.integers(1, 4))
    return Case(draw(arrays), draw(arrays), draw(st.none() | arrays), repeats=draw(repeats))


def through_json(record):
    return json.loads(json.dumps(record, allow_nan=False))


def assert_same(got, sent):
    # repr tells -0.0 from 0.0, and takes every NaN as the same.
    assert (got.dtype.type, got.shape, repr(got.tolist())) == (sent.dtype.type, sent.shape, repr(sent.tolist()))


@given(cases())
def test_the_worker_gets_what_was_sent(case):
    message = through_json(case.to_wire())
    assert protocol.problem({"op": "call", "subject": "f", "items": [message]}, "call") is None
    for name, sent in case.expanded().arrays().items():
        assert_same(decode_array(message[WIRE_NAMES[name]], message.get("repeats")), sent)


@given(cases())
def test_a_stored_case_is_read_back_whole(case):
    record = through_json(case.to_json())
    labels = {"id": "a", "reason": "r", "credit": "c", "task": "binary", "trigger": "ties", "tier": "edge"}
    FIXTURES.validate({"schema": 1, "cases": [{**labels, **record, "expected": {"mse": 0}}]})
    read = Case.from_json(record).expanded()
    for name, sent in case.expanded().arrays().items():
        assert_same(read.arrays()[name], sent)


@given(st.floats() | st.lists(st.floats(), min_size=2, max_size=4))
def test_a_result_comes_back_as_it_was(value):
    reply = through_json({"kind": "value", "value": encode_result(np.array(value))})
    assert protocol.problem(reply, "outcome") is None
    assert repr(Outcome.from_wire(reply).value) == repr(value)
