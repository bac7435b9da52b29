"""Reads a fitted ensemble's members, where it exposes them under scikit-learn's names."""

from __future__ import annotations

from typing import Any


def read_members(model: Any, queries: Any) -> dict[str, Any]:
    """Any of `count`, `rows`, `features`, `votes` and `probabilities`, the last four with an entry for each member."""
    import numpy as np

    members = getattr(model, "estimators_", None)
    if members is None:
        return {}
    found: dict[str, Any] = {"count": len(members)}
    for key, attribute in (("rows", "estimators_samples_"), ("features", "estimators_features_")):
        drawn = [np.asarray(indices) for indices in getattr(model, attribute, ())]
        if len(drawn) == len(members) and all(indices.dtype.kind in "iu" and indices.ndim == 1 for indices in drawn):
            found[key] = [indices.tolist() for indices in drawn]
    inputs = []
    for member, features in zip(members, found.get("features", [None] * len(members))):
        width = getattr(member, "n_features_in_", None) or getattr(member, "n_features_", None)
        if features is not None and width == len(features):
            inputs.append(queries[:, features])
        elif width == queries.shape[1]:
            inputs.append(queries)
        else:
            return found  # There is no telling which columns it expects.
    found["votes"] = [np.ravel(member.predict(columns)).tolist() for member, columns in zip(members, inputs)]
    if all(hasattr(member, "predict_proba") for member in members):
        found["probabilities"] = [member.predict_proba(columns).tolist() for member, columns in zip(members, inputs)]
    return found
