"""The verdicts, causes and conventions that the judge gave. A change to the judge must keep them, or explain itself.

To accept a difference, run `python -m frozen` in tests/, and name each changed line in the commit.
"""

import json
from functools import cache
from pathlib import Path

SCIKIT_LEARN = ("check", "sklearn", "--with", "scikit-learn==1.9.1", "--json", "-")


def essence(result):
    """What does not depend on the CPU's rounding, of a result as JSON."""
    findings = [*result["findings"], *result["limits"]]
    return {
        "verdict": result["verdict"],
        "causes": sorted({f"{one['id']} ({one['kind']})" for one in findings if one["cause"]}),
        "conventions": {name: value for name, value in result["conventions"].items() if name != "undefined"},
        "precision": result["precision"],
    }


def key(entry):
    return f"{entry.function.__module__.rpartition('.')[2]}.{entry.function.__name__}"


def path(name):
    return Path(__file__).with_name(f"{name}.json")


@cache
def frozen(name):
    return json.loads(path(name).read_text())
