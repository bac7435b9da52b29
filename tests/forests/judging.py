from metriccheck.engine import run_check
from metriccheck.judge import Plan
from metriccheck.targets import InProcessTarget


def judge(model, kind="random_patches", **plan):
    return run_check(InProcessTarget(model, model=kind), [kind], Plan(**plan)).results[0]


def ids(result):
    """Of its findings and its limits."""
    return [finding.id.partition("/")[2] for finding in result.every_finding]
