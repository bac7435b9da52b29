"""torchmetrics' functions, and the class that goes with each."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

import torch
import torchmetrics
from torchmetrics import classification, functional, regression

from ..binding import Binding
from ..classes import bind_class
from ..signatures import bind
from . import torchmetrics_images, torchmetrics_queries, torchmetrics_text

#: The metric, its function and its class.
REGRESSION = (
    ("mse", "mean_squared_error", "MeanSquaredError"),
    ("rmse", "mean_squared_error", "MeanSquaredError"),
    ("mae", "mean_absolute_error", "MeanAbsoluteError"),
    ("mape", "mean_absolute_percentage_error", "MeanAbsolutePercentageError"),
    ("r2", "r2_score", "R2Score"),
    ("adjusted_r2", "r2_score", "R2Score"),
    ("explained_variance", "explained_variance", "ExplainedVariance"),
    ("msle", "mean_squared_log_error", "MeanSquaredLogError"),
    ("tweedie_deviance", "tweedie_deviance_score", "TweedieDevianceScore"),
    ("smape", "symmetric_mean_absolute_percentage_error", "SymmetricMeanAbsolutePercentageError"),
    ("wape", "weighted_mean_absolute_percentage_error", "WeightedMeanAbsolutePercentageError"),
)
#: Each has the task in front of its names. Its hinge loss is another metric, defined on probabilities.
CLASSIFICATION = (
    ("accuracy", "accuracy", "Accuracy"),
    ("precision", "precision", "Precision"),
    ("recall", "recall", "Recall"),
    ("f1", "f1_score", "F1Score"),
    ("fbeta", "fbeta_score", "FBetaScore"),
    ("jaccard", "jaccard_index", "JaccardIndex"),
    ("mcc", "matthews_corrcoef", "MatthewsCorrCoef"),
    ("cohen_kappa", "cohen_kappa", "CohenKappa"),
    ("hamming", "hamming_distance", "HammingDistance"),
    ("roc_auc", "auroc", "AUROC"),
    ("average_precision", "average_precision", "AveragePrecision"),
)
WRAPPED = (("accuracy", "Accuracy"), ("precision", "Precision"), ("recall", "Recall"), ("f1", "F1Score"))
#: These have modules of their own, from release 1.2 on.
CLUSTERING = (
    ("rand", "rand_score", "RandScore"),
    ("adjusted_rand", "adjusted_rand_score", "AdjustedRandScore"),
    ("fowlkes_mallows", "fowlkes_mallows_index", "FowlkesMallowsIndex"),
    ("mutual_info", "mutual_info_score", "MutualInfoScore"),
    ("nmi", "normalized_mutual_info_score", "NormalizedMutualInfoScore"),
    ("ami", "adjusted_mutual_info_score", "AdjustedMutualInfoScore"),
    ("homogeneity", "homogeneity_score", "HomogeneityScore"),
    ("completeness", "completeness_score", "CompletenessScore"),
    ("v_measure", "v_measure_score", "VMeasureScore"),
    ("davies_bouldin", "davies_bouldin_score", "DaviesBouldinScore"),
    ("calinski_harabasz", "calinski_harabasz_score", "CalinskiHarabaszScore"),
)
#: Correlations, and the ratios of a diagnostic test.
STATISTICS = (
    ("pearson", "pearson_corrcoef", "PearsonCorrCoef"),
    ("spearman", "spearman_corrcoef", "SpearmanCorrCoef"),
    ("kendall", "kendall_rank_corrcoef", "KendallRankCorrCoef"),
    ("concordance", "concordance_corrcoef", "ConcordanceCorrCoef"),
    ("nrmse", "normalized_root_mean_squared_error", "NormalizedRootMeanSquaredError"),
    *(
        (metric, f"{task}_{function}", task.title() + kind, task)
        for task in ("binary", "multiclass", "multilabel")
        for metric, function, kind in (
            ("specificity", "specificity", "Specificity"),
            ("npv", "negative_predictive_value", "NegativePredictiveValue"),
        )
    ),
)
#: The argument that selects a metric from a function that has several. By default, accuracy is a mean over classes.
FIXED = {
    ("rmse", ""): "squared=False",
    ("accuracy", "multiclass"): "average='micro'",
    ("hamming", "multiclass"): "average='micro'",
    ("top_k_accuracy", "multiclass"): "average='micro'",
    ("mce", "binary"): "norm='max'",
    ("mce", "multiclass"): "norm='max'",
}
#: Parameters with one of our names and another meaning, or fewer values.
OTHER_MEANINGS = {"adjusted", "k", "sample_weight", "zero_division"}
OWN_OPTIONS = {"adjusted_r2": {"n_features": "adjusted"}, "top_k_accuracy": {"k": "top_k"}}


def versions() -> dict[str, str]:
    return {"torchmetrics": torchmetrics.__version__, "torch": str(torch.__version__)}


def _finish(binding: Binding, metric: str, task: str) -> Binding:
    fixed, own = FIXED.get((metric, task), ""), OWN_OPTIONS.get(metric, {})
    if fixed and binding.stream:
        binding.stream["new"] = f"{binding.name}({fixed}{{keywords}})"
    elif fixed:
        binding.template = binding.template.replace("{keywords}", f", {fixed}{{keywords}}")
    label = ", ".join(filter(None, [fixed, *own.values()]))
    binding.name += f"({label})" if label else ""
    binding.metric, binding.tasks = metric, [task] if task else None
    binding.setup, binding.namespace, binding.wrap = f"import torch\n{binding.setup}", None, "torch.from_numpy({})"
    kept = {k: v for k, v in binding.options.items() if k not in OTHER_MEANINGS and not fixed.startswith(f"{v}=")}
    binding.options = {**kept, **own}
    return binding


def _pair(metric: str, function: str, kind: str, task: str = "", area: str = "") -> list[Binding]:
    """As much of it as this release has. `area` names the modules that hold it."""
    functions, classes = (functional.classification, classification) if task else (functional, torchmetrics)
    if area and find_spec(f"torchmetrics.{area}"):
        functions, classes = (import_module(f"{parent.__name__}.{area}") for parent in (functional, torchmetrics))
    found = []
    if hasattr(functions, function):
        plain = bind(getattr(functions, function), function, f"from {functions.__name__} import {function}")
        found.append(_finish(plain, metric, task))
    if hasattr(classes, kind):
        streamed = bind_class(getattr(classes, kind), kind, f"from {classes.__name__} import {kind}", may_try=False)
        streamed.twin = found[0].name if found else None
        found.append(_finish(streamed, metric, task))
    return found


def _through_wrapper(metric: str, kind: str, task: str) -> list[Binding]:
    """Such as Accuracy(task=...), which has other defaults than the class that it builds."""
    if not hasattr(classification, task.title() + kind):
        return []
    setup = f"from torchmetrics import {kind}"
    binding = bind_class(getattr(classification, task.title() + kind), kind, setup, may_try=False)
    binding = _finish(binding, metric, "")
    binding.name, binding.tasks = f"{kind}(task={task!r})", [task]
    binding.stream = {**(binding.stream or {}), "new": f"{kind}(task={task!r}{{keywords}})"}
    return [binding]


def _of_forecasts() -> list[Binding]:
    """Calibration errors, and the CRPS."""
    found = [
        binding
        for metric in ("ece", "mce")
        for task in ("binary", "multiclass")
        for binding in _pair(metric, f"{task}_calibration_error", f"{task.title()}CalibrationError", task)
    ]
    function, kind = "continuous_ranked_probability_score", "ContinuousRankedProbabilityScore"
    if hasattr(regression, kind):
        functions = functional.regression
        plain = bind(getattr(functions, function), function, f"from {functions.__name__} import {function}")
        streamed = bind_class(
            getattr(regression, kind), kind, f"from {regression.__name__} import {kind}", may_try=False
        )
        streamed.twin = function
        found += [_finish(binding, "crps", "ensembles") for binding in (plain, streamed)]
    return found


def bindings() -> list[Binding]:
    found = [binding for row in REGRESSION for binding in _pair(*row)]
    found += _of_forecasts() + torchmetrics_queries.bindings()
    found += torchmetrics_text.bindings()
    found += [binding for row in STATISTICS for binding in _pair(*row)]
    for metric, function, kind in CLASSIFICATION:
        for task in ("binary", "multiclass", "multilabel"):
            if (metric, task) == ("accuracy", "multilabel"):
                found += _pair(metric, "multilabel_exact_match", "MultilabelExactMatch", task)
            # Its multilabel MCC pools the labels, which is not a metric of ours.
            elif (metric, task) != ("mcc", "multilabel"):
                found += _pair(metric, f"{task}_{function}", task.title() + kind, task)
    for metric, kind in WRAPPED:
        found += _through_wrapper(metric, kind, "binary") + _through_wrapper(metric, kind, "multiclass")
    # With its defaults, it is the mean of the classes' recalls.
    found += _pair("balanced_accuracy", "multiclass_accuracy", "MulticlassAccuracy", "multiclass")
    found += torchmetrics_images.bindings()
    found += [binding for row in CLUSTERING for binding in _pair(*row, area="clustering")]
    return found + _pair("top_k_accuracy", "multiclass_accuracy", "MulticlassAccuracy", "multiclass")
