"""How many reproduced changes of scikit-learn the diffs find, at the right release.

    metriccheck history scikit-learn --json history.json
    python benchmarks/count_releases.py CASES.json history.json

CASES.json lists calls, each with its `metric`, `group`, `kwargs`, input and `value_by_version`. A case is found at a
release if the diff that ends there has a change, other than drift, in the same function and of the same sort: see
`matches`. A group is found if every release at which its cases change is found for one of them.
"""

import json
import string
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from metriccheck import catalogue
from metriccheck.changes.record import History

DATA = ("y_true", "y_pred")


def refuses(value):
    return isinstance(value, str) and value.startswith("raises")


def manner(value):
    """An exception, a finite value, or another value."""
    try:
        return "finite" if np.isfinite(np.array(value, dtype=float)).all() else "not finite"
    except TypeError, ValueError:
        return "raises"


def differ(case, old, new):
    if manner(old) == manner(new) == "finite" and np.shape(old) == np.shape(new):
        return not np.allclose(np.array(old, dtype=float), np.array(new, dtype=float), case.get("rtol", 1e-9), 0)
    return old != new


def features(call):
    """What sets an input apart. Both files' forms of a call are understood."""
    dtypes = call.get("dtypes") or call.get("dtype") or {}
    dtypes = {dtypes} if isinstance(dtypes, str) else {d for name, d in dtypes.items()}
    found = {"narrow " + np.dtype(d).kind.replace("u", "i") for d in dtypes - {"float64", "int64", "str", "S1"}}
    return (
        found | ({"bytes"} if dtypes & {"S1", "bytes"} else set()) | ({"weights"} if "sample_weight" in call else set())
    )


def matches(case, old, new, change):
    words = change.summary
    if "absent" in (old, new):
        return change.case is None and (" is new" in words or "takes the place" in words) and "keyword" not in words
    if case.get("observe") == "return_type":
        return words == f"Returns {new} in place of a NumPy {old.rstrip(string.digits)}."
    keywords = [*case.get("kwargs", {}), *filter(None, [case.get("pred_keyword")])]
    if case.get("call") == "weight_positional":
        return "position" in words
    if change.case is None:
        keywords += ["sample_weight"] if "sample_weight" in case else []
        came_or_went = "raises TypeError" in (old, new) and words.endswith("is gone." if refuses(new) else "is new.")
        return came_or_went and any(f"keyword {keyword}=" in words for keyword in keywords)
    if words.startswith(("Returns float", "Returns int", "Warns")):
        return False
    if words.startswith("Now takes") and refuses(old):
        return set(case.get("kwargs", {})) <= set(change.case.get("options", {}))
    same_input = all(('"nan"' in json.dumps(case[name])) == ('"nan"' in json.dumps(change.case[name])) for name in DATA)
    return (
        same_input
        and (manner(old), manner(new)) == (manner(change.old), manner(change.new))
        and features(case) <= features(change.case)
    )


def main(cases_file, history_file):
    history = History.from_json(json.loads(Path(history_file).read_text()))
    groups = defaultdict(lambda: defaultdict(list))
    for case in json.loads(Path(cases_file).read_text()):
        if not catalogue.named(case["metric"]):
            continue
        for step in history.steps:
            old, new = case["value_by_version"][step.old], case["value_by_version"][step.new]
            # That a function arrives counts only where its arrival is the point.
            if differ(case, old, new) and (old != "absent" or (case["kind"] == "api-change" and not case.get("call"))):
                own = [c for c in step.changes if c.kind != "drift" and c.subject.partition("(")[0] == case["metric"]]
                groups[case["group"]][step.new] += [c for c in own if matches(case, old, new, c)]
    for group, releases in groups.items():
        print("found " if all(releases.values()) else "MISSED", group)
        for release, changes in releases.items():
            print(f"    {release}:", f"{changes[0].kind}, {changes[0].name}: {changes[0].summary}" if changes else "-")
    found = sum(all(releases.values()) for releases in groups.values())
    print(f"{found} of {len(groups)} groups ({found / len(groups):.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
