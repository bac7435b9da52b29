"""Spark's evaluators, in local mode on 127.0.0.1. `var` is left out: it is not the explained-variance score."""

from __future__ import annotations

import os
import tempfile

import pyspark

from ..binding import Binding
from .tables import BINARY, LABELS, MULTICLASS, ONE, row

SETUP = """\
import os, sys
import numpy as np
from pyspark.ml import evaluation
from pyspark.sql import SparkSession

os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.shuffle.partitions": "1"}
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()

def evaluate(evaluator, label, prediction, weight=None):
    rows = np.column_stack([label, prediction] + ([] if weight is None else [weight])).astype(float).tolist()
    frame = spark.createDataFrame(rows, "label double, prediction double" + ", weight double" * (weight is not None))
    return evaluator.evaluate(frame, {} if weight is None else {evaluator.weightCol: "weight"})
"""
_SCORES = "BinaryClassificationEvaluator(rawPredictionCol='prediction', metricName={!r}, numBins=0)"
# By default it thins the curve to 1,000 points.
_THINNED = "BinaryClassificationEvaluator(rawPredictionCol='prediction', metricName='areaUnderROC')"
_LABELS = "MulticlassClassificationEvaluator(metricName={!r})"
_POSITIVE = "MulticlassClassificationEvaluator(metricName={!r}, metricLabel=1.0)"
EVALUATORS = (
    *((name, name, "RegressionEvaluator(metricName={!r})", ONE) for name in ("mse", "rmse", "mae", "r2")),
    ("accuracy", "accuracy", _LABELS, LABELS),
    ("precision", "precisionByLabel", _POSITIVE, BINARY),
    ("recall", "recallByLabel", _POSITIVE, BINARY),
    ("f1", "f1", _LABELS, MULTICLASS),
    ("roc_auc", "areaUnderROC", _SCORES, BINARY),
    ("roc_auc", "areaUnderROC with the default bins", _THINNED, BINARY),
    ("average_precision", "areaUnderPR", _SCORES, BINARY),
)
#: Each call is a Spark job.
BUDGET = 100


def versions() -> dict[str, str]:
    return {"pyspark": pyspark.__version__}


def bindings() -> list[Binding]:
    # Java's files go to the worker's scratch folder. Its optimising compiler costs more than so short a run gains.
    flags = f'"-Djava.io.tmpdir={tempfile.gettempdir()}" -XX:TieredStopAtLevel=1'
    os.environ["JAVA_TOOL_OPTIONS"] = f"{flags} {os.environ.get('JAVA_TOOL_OPTIONS', '')}"
    # Java starts now, under the longer time limit for starting.
    namespace: dict[str, object] = {}
    exec(SETUP + "evaluate(evaluation.RegressionEvaluator(), [1, 2], [1, 3])", namespace)
    call = "evaluate(evaluation.{}, {{y_true}}, {{y_pred}}{{keywords}})"
    return [
        row(
            metric,
            name,
            tasks,
            SETUP,
            {"sample_weight": "weight"},
            template=call.format(evaluator.format(name)),
            budget=BUDGET,
            namespace=namespace,
        )
        for metric, name, evaluator, tasks in EVALUATORS
    ]
