"""Counts how many known defects in other libraries the general checks find.

    python benchmarks/count_third_party.py CASES.json

The file lists records with an id, a library, a version and a kind. The table below is model-labelled: for each
defect, the subject that has it and the check that shows the same fault. A refusal of unusual input is no finding,
so a defect of that sort has no check and counts as missed.
"""

import argparse
import json
import re
from pathlib import Path

from library_reports import add_arguments, report

from metriccheck.report import Report

ADAPTERS = {"@tensorflow/tfjs": "tfjs", "R yardstick": "yardstick", "xgboost-cpu": "xgboost"}
_WRAPS = "integer-wrap|integers"
_CANCELS = "one-pass-variance|offsets"
_BROADCASTS = "broadcasting|column-against-vector"
#: The metric, a pattern for the subject, and a pattern for the finding's id or for a check that it accounts for.
EVIDENCE = {
    "TP-D01": ("r2", "r2_score", "absolute-tolerance|units"),
    "TP-D02": ("r2", "r2_score", "narrow-floats"),
    "TP-D03": ("r2", "r2_score", _CANCELS),
    "TP-D04": ("r2", "R2Score", "narrow-floats"),
    "TP-D09": ("mcc", "binary_matthews_corrcoef", "rare-class"),
    "TP-D10": ("mcc", "BinaryMatthewsCorrCoef", "rare-class"),
    "TP-D11": ("mcc", "BinaryMatthewsCorrCoef", "rare-class"),
    "TP-D12": ("roc_auc", "BinaryAUROC", "batches|unbounded-batches"),
    "TP-D13": ("accuracy", "BinaryAccuracy", "logit-batches"),
    "TP-D14": ("roc_auc", "binary_auroc", "sigmoid-saturates"),
    "TP-D16": ("roc_auc", "BinaryAUROC", "unequal-lengths"),
    "TP-D17": ("roc_auc", "binary_auroc", "nan"),
    "TP-D18": ("r2", "r2_score", "integers-fails"),
    "TP-D19": ("mse", "mean_squared_error", "memory-layout.*"),
    "TP-D20": ("mae", "mean_absolute_error", "long-narrow-sums"),
    "TP-D21": ("mae", "MeanAbsoluteError", "long-stream"),
    "TP-D22": ("mse", "mean_squared_error", _WRAPS),
    "TP-D23": ("mse", "MeanSquaredError", _WRAPS),
    "TP-D25": ("mse", "mse", _WRAPS),
    "TP-D26": ("mse", "MeanSquaredError.*", _WRAPS),
    "TP-D29": ("mse", "meanSquaredError", _WRAPS),
    "TP-D30": ("mae", "mean_absolute_error", _WRAPS),
    "TP-D31": ("mae", "MeanAbsoluteError", _WRAPS),
    "TP-D33": ("mae", "meanabs", _WRAPS),
    "TP-D34": ("mae", "MeanAbsoluteError.*", _WRAPS),
    "TP-D35": ("mape", "mean_absolute_percentage_error", _WRAPS),
    "TP-D39": ("r2", "R2Score.*", _CANCELS),
    "TP-D40": ("r2", "R2Score.*", _CANCELS),
    "TP-D42": ("mse", "MeanSquaredError", "batches"),
    "TP-D43": ("r2", "R2Score.*", "infinity"),
    "TP-D44": ("mse", "MeanSquaredError", "unequal-lengths|length-one-broadcast"),
    "TP-D48": ("r2", "r2", "equal-weights"),
    "TP-D49": ("r2", "r2", "equal-weights|share-weights"),
    "TP-D50": ("mae", ".* with sample_weight", "weights-over-n"),
    "TP-D51": ("mse", ".* with horizon_weight", "weights-ignored"),
    "TP-D53": ("smape", "MeanAbsolutePercentageError.*", "infinity"),
    "TP-D55": ("mse", "MSE", "reverted-outlier"),
    "TP-D56": ("rmse", "RMSE", "reverted-.*-fails|reverted-outlier-fails"),
    "TP-D62": ("r2", "R2", "undefined-value"),
    "TP-D64": ("rmse", "RMSE", ".*-fails"),
    "TP-D69": ("mse", "mse", _BROADCASTS),
    "TP-D70": ("r2", "r2Score", _BROADCASTS),
    "TP-D71": ("precision", "precision", _BROADCASTS),
    "TP-D75": ("r2", "R2Score", "batches-fails"),
    "TP-D76": ("r2", "r2_score", f"{_CANCELS}|narrow-floats"),
    "TP-D77": ("mcc", "BinaryMatthewsCorrCoef", "rare-class-fails"),
    "TP-D78": ("r2", "R2Score.*", "constant-target"),
    "TP-D79": ("adjusted_r2", "R2Score.*", "several-outputs"),
    "TP-D80": ("roc_auc", "ROCAUC", "close-scores|convention-(grid|thresholds)"),
    "TP-D81": ("mae", ".* with horizon_weight", "weights-ignored"),
}


def finding_for(checked: Report, metric: str, subject: str, check: str) -> str | None:
    for result in checked.results:
        for finding in result.findings if result.name == metric and re.fullmatch(subject, result.subject) else ():
            if any(re.fullmatch(check, name.partition("/")[2]) for name in (finding.id, *finding.checks)):
                return f"{finding.id} ({finding.kind})"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    add_arguments(parser)
    arguments = parser.parse_args()
    defects = [case for case in json.loads(arguments.cases.read_text(encoding="utf-8")) if case["kind"] == "defect"]
    missed = []
    for defect in defects:
        library, found = ADAPTERS.get(defect["library"], defect["library"]), None
        if evidence := EVIDENCE.get(defect["id"]):
            checked = report(arguments, library)
            if defect["version"] != checked.versions.get(library):
                checked = report(arguments, library, defect["version"], evidence[:1])
            found = finding_for(checked, *evidence)
        print(f"{defect['id']}  {library} {defect['version']}  {found or 'MISSED: ' + defect['note']}", flush=True)
        missed += [] if found else [defect["id"]]
    count = len(defects) - len(missed)
    print(f"\nFound {count} of {len(defects)} ({count / len(defects):.0%}). Missed: {', '.join(missed) or 'none'}.")


if __name__ == "__main__":
    main()
