"""For functions whose parameters' names do not say which is the truth."""

from __future__ import annotations

from ...core.case import Case

_OTHER = {"truth": "prediction", "prediction": "truth"}


def in_the_other_order(case: Case) -> Case:
    containers = {_OTHER.get(role, role): container for role, container in case.containers.items()}
    return case.but(truth=case.prediction, prediction=case.truth, containers=containers)
