"""Faulty metrics of scores and probabilities."""

import numpy as np
import pandas as pd
from scipy import special, stats

from gallery.registry import faulty


@faulty("log_loss", "omits the negative class")
def log_loss_positives(y, p):
    return -np.mean(y * np.log(np.clip(p, 1e-15, 1)))


@faulty("log_loss", "no minus sign")
def log_loss_sign(y_true, y_prob):
    return np.mean(np.log(np.where(y_true == 1, y_prob, 1 - y_prob)))


@faulty("log_loss", "base-10 logarithm")
def log_loss_base_ten(y_true, y_prob):
    return -np.mean(np.log10(np.where(y_true == 1, y_prob, 1 - y_prob)))


@faulty("log_loss", "averages over classes as well as rows")
def log_loss_over_cells(labels, probs):
    return -np.mean(np.eye(probs.shape[1])[labels] * np.log(np.clip(probs, 1e-15, 1)))


@faulty("log_loss", "applies softmax to probabilities")
def log_loss_softmax(probs, labels):
    return -np.mean(special.log_softmax(probs, axis=1)[np.arange(len(labels)), labels])


@faulty("log_loss", "the likelihood underflows on long inputs", trigger="size")
def log_loss_product(y_true, y_prob):
    return -np.log(np.prod(np.where(y_true == 1, y_prob, 1 - y_prob))) / len(y_true)


@faulty("brier", "thresholds the probabilities")
def brier_thresholded(y_true, y_prob):
    return np.mean((y_true - (y_prob > 0.5)) ** 2)


@faulty("brier", "absolute for squared")
def brier_absolute(outcomes, forecasts):
    return np.mean(np.abs(forecasts - outcomes))


@faulty("roc_auc", "ties ranked by row order", trigger="ties")
def auc_argsort(y_true, y_score):
    ranks = np.argsort(np.argsort(y_score, kind="stable")) + 1
    n = int(y_true.sum())
    return (ranks[y_true == 1].sum() - n * (n + 1) / 2) / (n * (len(y_true) - n))


@faulty("roc_auc", "ties earn nothing", trigger="ties")
def auc_strict(labels, scores):
    negatives = np.sort(scores[labels == 0])
    return np.searchsorted(negatives, scores[labels == 1]).mean() / len(negatives)


@faulty("roc_auc", "ranks start at zero")
def auc_zero_ranks(y_true, y_score):
    n = int(y_true.sum())
    return ((stats.rankdata(y_score) - 1)[y_true == 1].sum() - n * (n + 1) / 2) / (n * (len(y_true) - n))


@faulty("roc_auc", "folded to be at least a half")
def auc_folded(y_true, y_score):
    positives, negatives = y_score[y_true == 1], y_score[y_true == 0]
    auc = stats.mannwhitneyu(positives, negatives, method="asymptotic").statistic / (len(positives) * len(negatives))
    return max(auc, 1 - auc)


@faulty("roc_auc", "scores hard predictions")
def auc_hard(y_true, y_prob):
    return (np.mean(y_prob[y_true == 1] >= 0.5) + np.mean(y_prob[y_true == 0] < 0.5)) / 2


@faulty("roc_auc", "the curve does not start at the origin", trigger="ties")
def auc_no_origin(y_true, y_score):
    groups = pd.Series(np.asarray(y_true)).groupby(np.asarray(y_score)).agg(["sum", "size"])[::-1].cumsum()
    tp, fp = groups["sum"].to_numpy(), (groups["size"] - groups["sum"]).to_numpy()
    return np.sum(np.diff(fp) * (tp[1:] + tp[:-1]) / 2) / (tp[-1] * fp[-1])


@faulty("average_precision", "ties ranked by row order", trigger="ties")
def ap_row_order(y_true, y_score):
    hits = y_true[np.argsort(-y_score, kind="stable")]
    return np.sum(hits * np.cumsum(hits) / np.arange(1, len(hits) + 1)) / hits.sum()


@faulty("average_precision", "sorts in ascending order")
def ap_ascending(scores, labels):
    hits = labels[np.argsort(scores)]
    return np.mean((np.cumsum(hits) / np.arange(1, len(hits) + 1))[hits == 1])


@faulty("average_precision", "averages precision over all ranks")
def ap_all_ranks(y_true, y_score):
    return np.mean(np.cumsum(y_true[np.argsort(-y_score)]) / np.arange(1, len(y_true) + 1))


@faulty("top_k_accuracy", "takes the k lowest scores")
def top_k_lowest(y_true, y_score, k=2):
    return np.mean((np.argsort(y_score, axis=1)[:, :k] == y_true[:, None]).any(axis=1))


@faulty("top_k_accuracy", "looks at the kth class alone")
def top_k_only_kth(y_true, y_score, k=2):
    return np.mean(np.argsort(y_score, axis=1)[:, -k] == y_true)


@faulty("top_k_accuracy", "divides by k as well")
def top_k_over_k(scores, labels, k=2):
    return np.mean(np.argsort(scores, axis=1)[:, -k:] == labels[:, None])


@faulty("hinge", "no floor at zero")
def hinge_unfloored(y_true, decision):
    return np.mean(1 - np.where(y_true > 0, 1, -1) * decision)


@faulty("hinge", "no margin, so the perceptron loss")
def hinge_no_margin(y, scores):
    return np.mean(np.maximum(0, -np.where(y > 0, 1, -1) * scores))
