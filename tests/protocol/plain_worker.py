"""A worker written from docs/protocol.md alone. Its argument names a mistake for it to make."""

import base64
import json
import math
import struct
import sys

MISTAKE = sys.argv[1] if len(sys.argv) > 1 else ""
CODES = {"float64": "d", "float32": "i" if MISTAKE == "dtype" else "f"}


def decode(array, repeats):
    code = (">" if MISTAKE == "big-endian" else "<") + CODES[array["dtype"]]
    values = [value for (value,) in struct.iter_unpack(code, base64.b64decode(array["data"]))]
    if repeats and MISTAKE != "repeats":
        return [value for value, count in zip(values, repeats, strict=True) for _ in range(count)]
    return values


def outcome(case):
    if any(case[name]["dtype"] not in CODES or len(case[name]["shape"]) > 1 for name in ("y_true", "y_pred")):
        return {"kind": "unsupported", "message": "only vectors of floats"}
    try:
        y, p = (decode(case[name], case.get("repeats")) for name in ("y_true", "y_pred"))
        value = math.fsum(abs(a - b) for a, b in zip(y, p, strict=True)) / len(y)
    except (ValueError, ArithmeticError) as error:
        if MISTAKE == "uncaught":
            raise
        return {"kind": "refusal", "message": str(error)}
    if MISTAKE == "no-kind":
        return {"value": value}
    if not math.isfinite(value):
        return {"kind": "value", "value": None if MISTAKE == "null" else str(value)}
    return {"kind": "value", "value": round(value, 4) if MISTAKE == "rounds" else value}


if MISTAKE == "banner":
    print("Loading...", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "open":
        subject = {"name": "loss", "metric": "mea" if MISTAKE == "metric" else "mae", "tasks": ["one output"]}
        subject |= {"task": {"tasks": ["regression"]}, "option": {"options": {"w": "w"}}}.get(MISTAKE, {})
        replies = [{"protocol": 2 if MISTAKE == "version" else 1, "subjects": [subject]}]
    else:
        replies = [outcome(case) for case in request["items"]]
        replies = {"reversed": replies[::-1], "one-reply": replies[:1]}.get(MISTAKE, replies)
    for reply in replies:
        print(json.dumps(reply), flush=True)
