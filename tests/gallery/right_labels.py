"""Right metrics of predicted labels."""

import math
from collections import Counter

import numpy as np
import pandas as pd

from gallery.registry import right


def confusion(y_true, y_pred):
    classes, codes = np.unique(np.concatenate([np.ravel(y_true), np.ravel(y_pred)]), return_inverse=True)
    table = np.zeros((len(classes), len(classes)))
    np.add.at(table, (codes[: len(y_true)], codes[len(y_true) :]), 1)
    return table


def binary_counts(y_true, y_pred):
    pairs = Counter(zip(np.ravel(y_true).tolist(), np.ravel(y_pred).tolist(), strict=True))
    if not set(pairs) <= {(0, 0), (0, 1), (1, 0), (1, 1)}:
        raise ValueError("labels must be 0 or 1")
    return pairs[1, 1], pairs[0, 1], pairs[1, 0], pairs[0, 0]


@right("accuracy", "percent, loop")
def accuracy_percent(actual, predicted):
    return sum(1 for a, p in zip(actual, predicted, strict=True) if a == p) / len(actual) * 100.0


@right("accuracy", "weighted")
def accuracy_weighted(y_true, y_pred, sample_weight=None):
    return np.average(np.ravel(y_true) == np.ravel(y_pred), weights=sample_weight)


@right("accuracy", "trace of the confusion matrix")
def accuracy_trace(preds, labels):
    return np.trace(confusion(labels, preds)) / len(labels)


@right("balanced_accuracy", "pandas groups")
def balanced_groups(y_true, y_pred):
    return pd.Series(np.ravel(y_true) == np.ravel(y_pred)).groupby(np.ravel(y_true)).mean().mean()


@right("precision", "1e-7 added")
def precision_added(y_true, y_pred):
    tp, fp, _, _ = binary_counts(y_true, y_pred)
    return tp / (tp + fp + 1e-7)


@right("precision", "macro")
def precision_macro(y_true, y_pred):
    table = confusion(y_true, y_pred)
    return np.mean(np.diag(table) / np.maximum(table.sum(axis=0), 1))


@right("precision", "0 is the positive label")
def precision_of_zero(y_true, y_pred):
    _, _, fn, tn = binary_counts(y_true, y_pred)
    return tn / (tn + fn) if tn + fn else 0.0


@right("recall", "chosen positive label")
def recall_of_label(y_true, y_pred, pos_label=1):
    found = np.ravel(y_pred)[np.ravel(y_true) == pos_label] == pos_label
    return found.mean() if found.size else 0.0


@right("recall", "micro")
def recall_micro(y_true, y_pred):
    table = confusion(y_true, y_pred)
    return np.diag(table).sum() / table.sum()


@right("f1", "1e-7 added in all three denominators")
def f1_added(y_true, y_pred):
    tp, fp, fn, _ = binary_counts(y_true, y_pred)
    p, r = tp / (tp + fp + 1e-7), tp / (tp + fn + 1e-7)
    return 2 * p * r / (p + r + 1e-7)


@right("f1", "from counts")
def f1_counts(pred, gold):
    tp, fp, fn, _ = binary_counts(gold, pred)
    return tp / (tp + (fp + fn) / 2) if tp else 0.0


@right("f1", "macro, micro or weighted")
def f1_averaged(y_true, y_pred, average="macro"):
    table = confusion(y_true, y_pred)
    if average == "micro":
        return np.trace(table) / table.sum()
    scores = 2 * np.diag(table) / (table.sum(axis=0) + table.sum(axis=1))
    return np.average(scores, weights={"macro": None, "weighted": table.sum(axis=1)}[average])


@right("fbeta", "from counts")
def fbeta_counts(y_true, y_pred, beta=1.0):
    tp, fp, fn, _ = binary_counts(y_true, y_pred)
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp) if tp else 0.0


@right("fbeta", "beta fixed at 2")
def f2(y_true, y_pred):
    tp, fp, fn, _ = binary_counts(y_true, y_pred)
    return 5 * tp / max(5 * tp + 4 * fn + fp, 1)


@right("jaccard", "1 when both are empty")
def jaccard_binary(y_true, y_pred):
    tp, fp, fn, _ = binary_counts(y_true, y_pred)
    return tp / (tp + fp + fn) if tp + fp + fn else 1.0


@right("jaccard", "macro")
def mean_iou(pred, target):
    table = confusion(target, pred)
    return np.mean(np.diag(table) / (table.sum(axis=0) + table.sum(axis=1) - np.diag(table)))


@right("mcc", "binary only, 1e-8 added after the root")
def mcc_binary(y_true, y_pred):
    tp, fp, fn, tn = binary_counts(y_true, y_pred)
    return (tp * tn - fp * fn) / (math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) + 1e-8)


@right("mcc", "any number of classes")
def mcc_multiclass(y_true, y_pred):
    table = confusion(y_true, y_pred)
    t, p, n = table.sum(axis=1), table.sum(axis=0), table.sum()
    spread = (n * n - p @ p) * (n * n - t @ t)
    return (np.trace(table) * n - t @ p) / np.sqrt(spread) if spread else 0.0


@right("cohen_kappa", "binary only")
def kappa_binary(y_true, y_pred):
    tp, fp, fn, tn = binary_counts(y_true, y_pred)
    spread = (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)
    return 2 * (tp * tn - fn * fp) / spread if spread else math.nan


@right("cohen_kappa", "observed and chance agreement")
def kappa_agreement(rater_a, rater_b):
    shares = confusion(rater_a, rater_b) / len(rater_a)
    chance = shares.sum(axis=0) @ shares.sum(axis=1)
    return (np.trace(shares) - chance) / (1 - chance)


@right("hamming", "one less accuracy")
def hamming_complement(y_true, y_pred):
    return 1 - np.mean(np.ravel(y_true) == np.ravel(y_pred))
