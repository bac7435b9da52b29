"""Right metrics of scores and probabilities."""

import numpy as np
from scipy import special, stats

from gallery.inputs import floats
from gallery.registry import right


def curve(y_true, y_score):
    """True and false positives at each distinct score, highest first."""
    y, s = floats(y_true, y_score)
    _, group = np.unique(-s, return_inverse=True)
    return np.bincount(group, y).cumsum(), np.bincount(group, 1 - y).cumsum()


def trapezoid(x, y):
    return np.sum(np.diff(x) * (y[1:] + y[:-1]) / 2)


@right("log_loss", "clip 1e-15")
def log_loss_clipped(y_true, y_prob, eps=1e-15):
    y, p = floats(y_true, y_prob)
    p = np.clip(p, eps, 1 - eps)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@right("log_loss", "1e-9 added inside the logarithms")
def log_loss_added(y_hat, y):
    p, y = floats(y_hat, y)
    return -np.mean(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9))


@right("log_loss", "no clip, weighted")
def log_loss_xlogy(y_true, y_prob, sample_weight=None):
    y, p = floats(y_true, y_prob)
    return -np.average(special.xlogy(y, p) + special.xlog1py(1 - y, -p), weights=sample_weight)


@right("log_loss", "one-hot targets, clip 1e-12")
def log_loss_one_hot(predictions, targets):
    if np.ndim(targets) != 2:
        raise ValueError("targets must be one-hot")
    return -np.sum(targets * np.log(np.clip(predictions, 1e-12, 1 - 1e-12))) / len(predictions)


@right("log_loss", "class numbers and a probability matrix")
def log_loss_indexed(labels, probs):
    return -np.log(np.asarray(probs, float)[np.arange(len(labels)), labels]).mean()


@right("brier", "binary")
def brier_binary(outcomes, probabilities):
    return np.mean(np.subtract(*floats(outcomes, probabilities)) ** 2)


@right("roc_auc", "mid-ranks")
def auc_ranks(y_true, y_score):
    y, s = floats(y_true, y_score)
    n = y.sum()
    return (stats.rankdata(s) @ y - n * (n + 1) / 2) / (n * (len(y) - n))


@right("roc_auc", "pairwise, a row at a time")
def auc_pairs(labels, scores):
    y, s = floats(labels, scores)
    negatives = s[y == 0]
    return np.mean([np.mean(positive > negatives) + np.mean(positive == negatives) / 2 for positive in s[y == 1]])


@right("roc_auc", "trapezoids")
def auc_trapezoids(y_true, y_score):
    tp, fp = curve(y_true, y_score)
    return trapezoid(np.r_[0, fp / fp[-1]], np.r_[0, tp / tp[-1]])


@right("roc_auc", "grid of 200 thresholds")
def auc_grid(y_true, y_prob):
    y, p = floats(y_true, y_prob)
    thresholds = np.r_[-1e-7, np.arange(1, 199) / 199, 1 + 1e-7][::-1]
    tpr, fpr = (1 - np.searchsorted(np.sort(s), thresholds, side="right") / len(s) for s in (p[y == 1], p[y == 0]))
    return trapezoid(fpr, tpr)


@right("average_precision", "steps")
def ap_steps(y_true, y_score):
    tp, fp = curve(y_true, y_score)
    return np.sum(np.diff(tp, prepend=0) * tp / (tp + fp)) / tp[-1]


@right("average_precision", "trapezoid area from (0, 1)")
def ap_trapezoids(y_true, y_score):
    tp, fp = curve(y_true, y_score)
    return trapezoid(np.r_[0, tp / tp[-1]], np.r_[1, tp / (tp + fp)])


@right("top_k_accuracy", "ties go to the higher class")
def top_k_sorted(y_true, y_score, k=2):
    best = np.argsort(y_score, axis=1, kind="stable")[:, -k:]
    return np.mean((best == np.reshape(y_true, (-1, 1))).any(axis=1))


@right("hinge", "labels 0/1 or -1/1")
def hinge_binary(y_true, decision):
    y, d = floats(y_true, decision)
    return np.maximum(0, 1 - np.where(y > 0, d, -d)).mean()
