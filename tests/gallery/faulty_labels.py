"""Faulty metrics of predicted labels."""

from collections import Counter

import numpy as np

from gallery.registry import faulty


def counts(y, p):
    y, p = np.asarray(y) == 1, np.asarray(p) == 1
    return int(np.sum(y & p)), int(np.sum(~y & p)), int(np.sum(y & ~p)), int(np.sum(~y & ~p))


def divide(a, b):
    return a / b if b else 0.0


@faulty("accuracy", "a count for a share")
def accuracy_count(labels, preds):
    return np.sum(labels == preds)


@faulty("accuracy", "floor division")
def accuracy_floor(y_true, y_pred):
    return 100 * np.sum(y_true == y_pred) // len(y_true)


@faulty("accuracy", "weighted hits divided by n", trigger="weights")
def accuracy_weights(y_true, y_pred, sample_weight=None):
    return np.mean((y_true == y_pred) * (1 if sample_weight is None else sample_weight))


@faulty("accuracy", "averages unequal batches", trigger="size")
def accuracy_batches(y_true, y_pred):
    return np.mean([np.mean(y_true[i : i + 64] == y_pred[i : i + 64]) for i in range(0, len(y_true), 64)])


@faulty("balanced_accuracy", "averages precisions")
def balanced_precisions(y_true, y_pred):
    return np.mean([np.mean(y_true[y_pred == c] == c) for c in np.unique(y_pred)])


@faulty("balanced_accuracy", "absent classes count as zero recall")
def balanced_absent(y_true, y_pred):
    return np.mean([divide(np.sum(y_pred[y_true == c] == c), np.sum(y_true == c)) for c in range(y_true.max() + 1)])


@faulty("precision", "recall under the name")
def precision_is_recall(y_true, y_pred):
    tp, _, fn, _ = counts(y_true, y_pred)
    return divide(tp, tp + fn)


@faulty("precision", "true negatives count as hits")
def precision_all_matches(predicted, actual):
    return divide(np.sum(predicted == actual), np.sum(predicted == 1))


@faulty("precision", "macro mean skips classes that are only predicted")
def precision_true_classes(y_true, y_pred):
    return np.mean([divide(np.sum(y_true[y_pred == c] == c), np.sum(y_pred == c)) for c in np.unique(y_true)])


@faulty("recall", "misplaced brackets")
def recall_brackets(y_true, y_pred):
    tp, _, fn, _ = counts(y_true, y_pred)
    return divide(tp, tp) + fn


@faulty("recall", "weights only the hits", trigger="weights")
def recall_weights(y_true, y_pred, sample_weight=None):
    w = np.ones(len(y_true)) if sample_weight is None else sample_weight
    return divide(w[(y_true == 1) & (y_pred == 1)].sum(), np.sum(y_true == 1))


@faulty("recall", "the weighted average weights by predictions")
def recall_support(y_true, y_pred, average="weighted"):
    classes = np.union1d(y_true, y_pred)
    recalls = [divide(np.sum(y_pred[y_true == c] == c), np.sum(y_true == c)) for c in classes]
    return np.average(recalls, weights=[np.sum(y_pred == c) for c in classes] if average == "weighted" else None)


@faulty("f1", "no factor of two")
def f1_half(y_true, y_pred):
    tp, fp, fn, _ = counts(y_true, y_pred)
    p, r = divide(tp, tp + fp), divide(tp, tp + fn)
    return divide(p * r, p + r)


@faulty("f1", "arithmetic mean of precision and recall")
def f1_arithmetic(gold, pred):
    tp, fp, fn, _ = counts(gold, pred)
    return (divide(tp, tp + fp) + divide(tp, tp + fn)) / 2


@faulty("f1", "macro mean leaves out classes with no hit")
def f1_skips_misses(y_true, y_pred):
    scores = []
    for c in np.union1d(y_true, y_pred):
        tp, fp, fn, _ = counts(y_true == c, y_pred == c)
        if tp:
            scores.append(2 * tp / (2 * tp + fp + fn))
    return divide(sum(scores), len(scores))


@faulty("f1", "rounds precision and recall first")
def f1_rounded(y_true, y_pred):
    tp, fp, fn, _ = counts(y_true, y_pred)
    p, r = round(divide(tp, tp + fp), 4), round(divide(tp, tp + fn), 4)
    return divide(2 * p * r, p + r)


@faulty("fbeta", "beta is not squared")
def fbeta_linear(y_true, y_pred, beta=2):
    tp, fp, fn, _ = counts(y_true, y_pred)
    return divide((1 + beta) * tp, (1 + beta) * tp + beta * fn + fp)


@faulty("fbeta", "beta favours precision")
def fbeta_mirrored(y_true, y_pred, beta=2):
    tp, fp, fn, _ = counts(y_true, y_pred)
    return divide((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fp + fn)


@faulty("jaccard", "the union counts the intersection twice")
def jaccard_union(mask_true, mask_pred):
    return divide(np.sum(mask_true * mask_pred), mask_true.sum() + mask_pred.sum())


@faulty("jaccard", "compares the sets of labels")
def jaccard_sets(y_true, y_pred):
    return len(set(y_true) & set(y_pred)) / len(set(y_true) | set(y_pred))


@faulty("mcc", "no square root")
def mcc_no_root(y_true, y_pred):
    tp, fp, fn, tn = counts(y_true, y_pred)
    return divide(tp * tn - fp * fn, (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


@faulty("mcc", "the product of counts overflows int64", trigger="size")
def mcc_overflow(y_true, y_pred):
    tp, fp, fn, tn = np.array(counts(y_true, y_pred))
    return divide(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


@faulty("mcc", "correlates class numbers, right only for two classes")
def mcc_pearson(y_true, y_pred):
    return np.nan_to_num(np.corrcoef(y_true, y_pred)[0, 1])


@faulty("cohen_kappa", "chance agreement is uniform")
def kappa_uniform(y_true, y_pred):
    chance = 1 / len(np.union1d(y_true, y_pred))
    return divide(np.mean(y_true == y_pred) - chance, 1 - chance)


@faulty("cohen_kappa", "pooled marginals, so Scott's pi")
def kappa_scott(y1, y2):
    chance = sum((n / (2 * len(y1))) ** 2 for n in Counter([*y1, *y2]).values())
    return divide(np.mean(y1 == y2) - chance, 1 - chance)


@faulty("hamming", "distance between class numbers, right only for two classes")
def hamming_distance(y_true, y_pred):
    return np.abs(y_true - y_pred).mean()


@faulty("hamming", "accuracy under the name")
def hamming_is_accuracy(y_true, y_pred):
    return np.mean(y_true == y_pred)
