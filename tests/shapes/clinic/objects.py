"""Objects, counts and factories."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Residuals:
    observed: np.ndarray
    modelled: np.ndarray

    @property
    def nse(self):
        errors = np.sum((self.observed - self.modelled) ** 2)
        return 1 - errors / np.sum(self.observed**2)  # BUG
        # FIX return 1 - errors / np.sum((self.observed - self.observed.mean()) ** 2)


class SegmentationScores:
    def __init__(self, num_class):
        self.num_class = num_class
        self.table = np.zeros((num_class, num_class))

    def add_batch(self, gt_image, pre_image):
        cells = self.num_class * gt_image.astype(int).ravel() + pre_image.astype(int).ravel()
        self.table = np.bincount(cells, minlength=self.num_class**2).reshape(self.table.shape)  # BUG
        # FIX self.table += np.bincount(cells, minlength=self.num_class**2).reshape(self.table.shape)

    def pixel_accuracy(self):
        return np.trace(self.table) / self.table.sum()


class RunningMAE:
    def __init__(self):
        self.values = []

    def __call__(self, outputs, targets):
        self.values.append(np.abs(outputs - targets).mean())  # BUG
        # FIX self.values.extend(np.abs(outputs - targets))

    def value(self):
        return np.mean(self.values)


def f_beta(true_positives, false_positives, false_negatives, beta=2.0):
    weight = beta  # BUG
    # FIX weight = beta**2
    return (1 + weight) * true_positives / ((1 + weight) * true_positives + weight * false_negatives + false_positives)


def kappa_from_confusion(C):
    agreement, chance = np.trace(C) / C.sum(), (C.sum(0) @ C.sum(1)) / C.sum() ** 2
    return agreement - chance  # BUG
    # FIX return (agreement - chance) / (1 - chance)


def make_quantile_loss(tau):
    def loss(y_true, y_pred):
        error = y_pred - y_true  # BUG
        # FIX error = y_true - y_pred
        return np.maximum(tau * error, (tau - 1) * error).mean()

    return loss


def balanced_accuracy(labels, predictions, class_names):
    recalls = [np.mean(labels[predictions == c] == c) for c in range(len(class_names))]  # BUG
    # FIX recalls = [np.mean(predictions[labels == c] == c) for c in range(len(class_names))]
    return np.mean(recalls)
