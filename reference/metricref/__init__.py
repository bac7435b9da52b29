"""Exact ML metrics: each returns the correctly rounded float64 of its value on the inputs given."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .agreement import index_of_agreement, kling_gupta_efficiency
from .bias import mean_error, mean_percentage_error, percent_bias
from .calibration import expected_calibration_error, maximum_calibration_error
from .clusters import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    calinski_harabasz_score,
    completeness_score,
    davies_bouldin_score,
    fowlkes_mallows_score,
    homogeneity_score,
    mutual_info_score,
    normalized_mutual_info_score,
    rand_score,
    silhouette_score,
    v_measure_score,
)
from .correlation import (
    concordance_correlation,
    concordance_index,
    kendall_tau,
    pearson_correlation,
    spearman_correlation,
)
from .deviances import mean_gamma_deviance, mean_poisson_deviance, mean_tweedie_deviance
from .diagnostic import (
    negative_likelihood_ratio,
    negative_predictive_value,
    positive_likelihood_ratio,
    specificity_score,
)
from .entities import entity_f1_score
from .errors import InvalidInputError, UndefinedMetricError
from .generation import pass_at_k, perplexity
from .images import (
    box_iou,
    detection_average_precision,
    dice_score,
    hausdorff_distance,
    hausdorff_distance_95,
    mean_iou,
    peak_signal_noise_ratio,
    structural_similarity,
)
from .labels import accuracy_score, balanced_accuracy_score, cohen_kappa_score, hamming_loss, matthews_corrcoef
from .losses import brier_score_loss, hinge_loss, log_loss
from .overlap import exact_match_score, rouge_l_score, rouge_n_score, token_f1_score
from .percentages import (
    mean_absolute_percentage_error,
    mean_absolute_scaled_error,
    median_absolute_percentage_error,
    normalized_root_mean_squared_error,
    root_mean_squared_percentage_error,
    root_mean_squared_scaled_error,
    symmetric_mean_absolute_percentage_error,
    weighted_absolute_percentage_error,
)
from .probabilistic import (
    continuous_ranked_probability_score,
    interval_coverage,
    interval_score,
    weighted_quantile_loss,
)
from .queries import (
    dcg_score,
    hit_rate,
    mean_average_precision,
    mean_reciprocal_rank,
    ndcg_score,
    precision_at_k,
    r_precision,
    recall_at_k,
)
from .ranking import average_precision_score, roc_auc_score, top_k_accuracy_score
from .regression import (
    huber_loss,
    max_error,
    mean_absolute_error,
    mean_pinball_loss,
    mean_squared_error,
    mean_squared_log_error,
    median_absolute_error,
    root_mean_squared_error,
    root_mean_squared_log_error,
)
from .retrieval import f1_score, fbeta_score, jaccard_score, precision_score, recall_score
from .skill import (
    adjusted_r2_score,
    d2_absolute_error_score,
    d2_pinball_score,
    d2_tweedie_score,
    explained_variance_score,
    r2_score,
)
from .text import character_error_rate, word_error_rate
from .translation import bleu_score, chrf_score

if TYPE_CHECKING:
    from .forest import DecisionTreeClassifier, DecisionTreeRegressor, RandomPatchesClassifier, RandomPatchesRegressor

__all__ = [
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "InvalidInputError",
    "RandomPatchesClassifier",
    "RandomPatchesRegressor",
    "UndefinedMetricError",
    "accuracy_score",
    "adjusted_mutual_info_score",
    "adjusted_r2_score",
    "adjusted_rand_score",
    "average_precision_score",
    "balanced_accuracy_score",
    "bleu_score",
    "box_iou",
    "brier_score_loss",
    "calinski_harabasz_score",
    "character_error_rate",
    "chrf_score",
    "cohen_kappa_score",
    "completeness_score",
    "concordance_correlation",
    "concordance_index",
    "continuous_ranked_probability_score",
    "d2_absolute_error_score",
    "d2_pinball_score",
    "d2_tweedie_score",
    "davies_bouldin_score",
    "dcg_score",
    "detection_average_precision",
    "dice_score",
    "entity_f1_score",
    "exact_match_score",
    "expected_calibration_error",
    "explained_variance_score",
    "f1_score",
    "fbeta_score",
    "fowlkes_mallows_score",
    "hamming_loss",
    "hausdorff_distance",
    "hausdorff_distance_95",
    "hinge_loss",
    "hit_rate",
    "homogeneity_score",
    "huber_loss",
    "index_of_agreement",
    "interval_coverage",
    "interval_score",
    "jaccard_score",
    "kendall_tau",
    "kling_gupta_efficiency",
    "log_loss",
    "matthews_corrcoef",
    "max_error",
    "maximum_calibration_error",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_absolute_scaled_error",
    "mean_average_precision",
    "mean_error",
    "mean_gamma_deviance",
    "mean_iou",
    "mean_percentage_error",
    "mean_pinball_loss",
    "mean_poisson_deviance",
    "mean_reciprocal_rank",
    "mean_squared_error",
    "mean_squared_log_error",
    "mean_tweedie_deviance",
    "median_absolute_error",
    "median_absolute_percentage_error",
    "mutual_info_score",
    "ndcg_score",
    "negative_likelihood_ratio",
    "negative_predictive_value",
    "normalized_mutual_info_score",
    "normalized_root_mean_squared_error",
    "pass_at_k",
    "peak_signal_noise_ratio",
    "pearson_correlation",
    "percent_bias",
    "perplexity",
    "positive_likelihood_ratio",
    "precision_at_k",
    "precision_score",
    "r2_score",
    "r_precision",
    "rand_score",
    "recall_at_k",
    "recall_score",
    "roc_auc_score",
    "root_mean_squared_error",
    "root_mean_squared_log_error",
    "root_mean_squared_percentage_error",
    "root_mean_squared_scaled_error",
    "rouge_l_score",
    "rouge_n_score",
    "silhouette_score",
    "spearman_correlation",
    "specificity_score",
    "structural_similarity",
    "symmetric_mean_absolute_percentage_error",
    "token_f1_score",
    "top_k_accuracy_score",
    "v_measure_score",
    "weighted_absolute_percentage_error",
    "weighted_quantile_loss",
    "word_error_rate",
]


def __getattr__(name: str) -> Any:
    # The forest needs scikit-learn, which is slow to import and which the metrics do without.
    if name in __all__ and name.endswith(("Classifier", "Regressor")):
        return getattr(import_module(".forest", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
