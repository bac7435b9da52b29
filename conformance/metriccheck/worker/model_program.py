"""One trial of a model as Python source. The worker runs this text, and a report prints it.

A trial is a JSON object. `X`, `y`, `queries`, `n_estimators` and `random_state` are always there. The rest is optional:

    sample_weight   passed to `fit`
    integer_targets whether `y` is cast to integers
    options         further keywords for the constructor
    global_seed     what the global random generators are set to, between construction and `fit`
    before          `X` and `y` that the same object is fitted on first
    rival           `X` and `y` that a second object is fitted on, before the first predicts
    observe         what to report beside the predictions: "proba", "oob", "members" or "singly"
"""

from __future__ import annotations

from typing import Any

IMPORTS = "import random\nimport numpy as np"
ARRAYS = ("X", "y", "queries", "sample_weight")
NUMBERS = ("n_estimators", "random_state", "global_seed")


def variables(trial: dict[str, Any]) -> tuple[dict[str, Any], dict[str, int]]:
    """The arrays, as nested lists, and the numbers that the program uses."""
    arrays = {name: trial[name] for name in ARRAYS if name in trial}
    for part in ("before", "rival"):
        arrays.update({f"{name}_{part}": values for name, values in trial.get(part, {}).items()})
    return arrays, {name: trial[name] for name in NUMBERS if name in trial}


def takes_seed(template: str) -> bool:
    return "{seed}" in template


def construction(template: str, trial: dict[str, Any], trees: Any = "n_estimators", seed: Any = "random_state") -> str:
    options = "".join(f", {name}={value!r}" for name, value in trial.get("options", {}).items())
    return template.format(trees=trees, seed=seed, keywords=options)


def fitting(template: str, trial: dict[str, Any]) -> str:
    """Statements that leave a fitted `model`."""
    build = construction(template, trial)
    lines = [f"model = {build}"]
    if "global_seed" in trial:
        # For a model without a seed, this is the seed, and its constructor may already draw.
        lines.insert(1 if takes_seed(template) else 0, "np.random.seed(global_seed); random.seed(global_seed)")
    if trial.get("integer_targets"):
        lines.append("y = y.astype(int)")
    if "before" in trial:
        lines += ["model.fit(X_before, y_before)", "model.predict(X_before)"]
    lines.append("model.fit(X, y, sample_weight=sample_weight)" if "sample_weight" in trial else "model.fit(X, y)")
    if "rival" in trial:
        lines.append(f"{build}.fit(X_rival, y_rival)")
    return "\n".join(lines)
