"""scikit-learn's metric functions and forests."""

from __future__ import annotations

import sklearn
from sklearn import metrics

from ..binding import Binding, with_index
from ..models import declare_model
from ..signatures import bind

FUNCTIONS = {
    "mse": "mean_squared_error",
    "rmse": "root_mean_squared_error",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "r2": "r2_score",
    "explained_variance": "explained_variance_score",
    "median_absolute_error": "median_absolute_error",
    "max_error": "max_error",
    "msle": "mean_squared_log_error",
    "rmsle": "root_mean_squared_log_error",
    "pinball": "mean_pinball_loss",
    "poisson_deviance": "mean_poisson_deviance",
    "gamma_deviance": "mean_gamma_deviance",
    "tweedie_deviance": "mean_tweedie_deviance",
    "d2_absolute_error": "d2_absolute_error_score",
    "d2_pinball": "d2_pinball_score",
    "d2_tweedie": "d2_tweedie_score",
    "accuracy": "accuracy_score",
    "balanced_accuracy": "balanced_accuracy_score",
    "precision": "precision_score",
    "recall": "recall_score",
    "f1": "f1_score",
    "fbeta": "fbeta_score",
    "jaccard": "jaccard_score",
    "mcc": "matthews_corrcoef",
    "cohen_kappa": "cohen_kappa_score",
    "hamming": "hamming_loss",
    "log_loss": "log_loss",
    "brier": "brier_score_loss",
    "roc_auc": "roc_auc_score",
    "average_precision": "average_precision_score",
    "top_k_accuracy": "top_k_accuracy_score",
    "hinge": "hinge_loss",
}
#: Rankings, as tables of queries by items.
FUNCTIONS.update({"ndcg": "ndcg_score", "dcg": "dcg_score"})

CLUSTERING = {
    "rand": "rand_score",
    "adjusted_rand": "adjusted_rand_score",
    "fowlkes_mallows": "fowlkes_mallows_score",
    "mutual_info": "mutual_info_score",
    "nmi": "normalized_mutual_info_score",
    "ami": "adjusted_mutual_info_score",
    "homogeneity": "homogeneity_score",
    "completeness": "completeness_score",
    "v_measure": "v_measure_score",
    "silhouette": "silhouette_score",
    "davies_bouldin": "davies_bouldin_score",
    "calinski_harabasz": "calinski_harabasz_score",
}

#: Its default member is a full CART tree in every release. The size of a subset is known only once X is.
RANDOM_PATCHES = """\
import math
import sklearn.ensemble
class {name}(sklearn.ensemble.{name}):
    def fit(self, X, y, sample_weight=None):
        self.max_features = math.isqrt(len(X[0]))
        return super().fit(X, y, sample_weight=sample_weight)
"""
BAGGING = ("BaggingClassifier", "BaggingRegressor")
FORESTS = ("RandomForestClassifier", "ExtraTreesClassifier", "RandomForestRegressor", "ExtraTreesRegressor")


def versions() -> dict[str, str]:
    return {"scikit-learn": sklearn.__version__}


def _bind(name: str, metric: str, order: str | None = "truth-first") -> Binding:
    return bind(getattr(metrics, name), name, f"from sklearn.metrics import {name}", metric, order)


def _likelihood_ratios() -> list[Binding]:
    """One function gives both."""
    name = "class_likelihood_ratios"
    parts = enumerate(("lr_positive", "lr_negative")) if hasattr(metrics, name) else ()
    return [with_index(_bind(name, metric), f"[{place}]") for place, metric in parts]


def bindings() -> list[Binding]:
    found = [_bind(name, metric) for metric, name in FUNCTIONS.items() if hasattr(metrics, name)]
    found += _likelihood_ratios()
    for squares in [binding for binding in found if "squared" in binding.signature]:
        root = _bind(squares.name, f"r{squares.metric}")
        root.name += "(squared=False)"
        root.template = root.template.replace("{keywords}", ", squared=False{keywords}")
        found.append(root)
    # The names of their parameters say which takes the true labels.
    found += [_bind(name, metric, order=None) for metric, name in CLUSTERING.items() if hasattr(metrics, name)]
    found += [declare_model(name, "random_patches", RANDOM_PATCHES.format(name=name)) for name in BAGGING]
    return found + [declare_model(name, "forest", f"from sklearn.ensemble import {name}") for name in FORESTS]
