"""Streaming metrics as people write them: right ones in each style, and one planted fault in each of the rest."""

import numpy as np


class RunningMSE:
    def __init__(self):
        self.reset()

    def reset(self):
        self.total, self.count = 0.0, 0

    def update(self, preds, target):
        errors = np.asarray(preds, float) - np.asarray(target, float)
        self.total += np.sum(errors**2)
        self.count += errors.size

    def merge_state(self, other):
        self.total += other.total
        self.count += other.count

    def compute(self):
        return self.total / self.count


class KerasStyleMAPE:
    def __init__(self):
        self.reset_state()

    def reset_state(self):
        self.total = self.weight = 0.0

    def update_state(self, y_true, y_pred, sample_weight=None):
        weights = np.ones(len(y_true)) if sample_weight is None else sample_weight
        self.total += np.dot(weights, np.abs((y_true - y_pred) / y_true))
        self.weight += np.sum(weights)

    def merge_state(self, metrics):
        for other in metrics:
            self.total += other.total
            self.weight += other.weight

    def result(self):
        return self.total / self.weight


class IgniteStyleMAPE:
    def __init__(self):
        self.reset()

    def reset(self):
        self.shares = []

    def update(self, output):
        prediction, truth = output
        self.shares.extend(np.abs((truth - prediction) / truth))

    def compute(self):
        return np.mean(self.shares)


class RiverStyleMAE:
    def __init__(self):
        self.total = self.weight = 0.0

    def update(self, y_true, y_pred, w=1.0):
        self.total += w * abs(y_true - y_pred)
        self.weight += w

    def revert(self, y_true, y_pred, w=1.0):
        self.update(y_true, y_pred, -w)

    def get(self):
        return self.total / self.weight


class RowByRowAccuracy:
    """The names of one style, with the habit of another."""

    def __init__(self):
        self.hits = self.rows = 0

    def update(self, y_true, y_pred):
        self.hits += 1 if y_true == y_pred else 0
        self.rows += 1

    @property
    def value(self):
        return self.hits / self.rows


class MergesIntoNewObject(RunningMSE):
    def merge_state(self, other):
        merged = type(self)()
        merged.total, merged.count = self.total + other.total, self.count + other.count
        return merged


class NeedsResetFirst(RunningMSE):
    def __init__(self):
        pass


class MeanOfBatchMeans(RunningMSE):
    def update(self, preds, target):
        self.total += np.mean((preds - target) ** 2)
        self.count += 1


class MeanOfRoots(RunningMSE):
    def update(self, preds, target):
        self.total += len(target) * np.sqrt(np.mean((preds - target) ** 2))
        self.count += len(target)


class LastBatchOnly(RunningMSE):
    def update(self, preds, target):
        self.total, self.count = np.sum((preds - target) ** 2), len(target)


class SqueezesOneRowAway(RunningMSE):
    def update(self, preds, target):
        self.total += np.sum((preds - target) ** 2)
        self.count += len(np.squeeze(preds))


class ResetKeepsCount(RunningMSE):
    count = 0

    def reset(self):
        self.total = 0.0


class ComputeDividesInPlace(RunningMSE):
    def compute(self):
        self.total /= self.count
        return self.total


class CachesItsValue(RunningMSE):
    def reset(self):
        super().reset()
        self.cached = None

    def compute(self):
        if self.cached is None:
            self.cached = super().compute()
        return self.cached


class MergeAveragesValues(RunningMSE):
    def merge_state(self, other):
        self.total, self.count = self.compute() + other.compute(), 2


class KeepsTheCallersArrays:
    def __init__(self):
        self.batches = []

    def update(self, preds, target):
        self.batches.append((preds, target))

    def compute(self):
        return np.mean(np.concatenate([(p - y) ** 2 for p, y in self.batches]))


class SharesItsState:
    squares = []  # noqa: RUF012

    def __init__(self):
        self.squares.clear()

    def update(self, preds, target):
        self.squares.append((preds - target) ** 2)

    def compute(self):
        return np.mean(np.concatenate(self.squares))


class Float32Total(RunningMSE):
    def update(self, preds, target):
        self.total = np.float32(self.total + np.sum((preds.astype("float32") - target.astype("float32")) ** 2))
        self.count += len(target)


class RevertKeepsWeight(RiverStyleMAE):
    def revert(self, y_true, y_pred, w=1.0):
        self.total -= w * abs(y_true - y_pred)


class GuessesLogitsPerBatch:
    def __init__(self):
        self.hits = self.rows = 0

    def update(self, preds, target):
        threshold = 0.5 if np.all((preds >= 0) & (preds <= 1)) else 0
        self.hits += np.sum((preds > threshold) == target)
        self.rows += len(target)

    def compute(self):
        return self.hits / self.rows


class CentresEachBatch:
    """R² with each batch's own mean in the total sum of squares."""

    def __init__(self):
        self.residual = self.total = 0.0

    def update(self, y_true, y_pred):
        self.residual += np.sum((y_true - y_pred) ** 2)
        self.total += np.sum((y_true - np.mean(y_true)) ** 2)

    def compute(self):
        return 1 - self.residual / self.total


class CancelsBetweenBatches:
    """R² with two passes inside a batch, and one between batches."""

    def __init__(self):
        self.residual, self.within, self.batches = 0.0, 0.0, []

    def update(self, y_true, y_pred):
        self.residual += np.sum((y_true - y_pred) ** 2)
        self.within += np.sum((y_true - np.mean(y_true)) ** 2)
        self.batches.append((len(y_true), np.mean(y_true)))

    def compute(self):
        rows, means = np.array(self.batches).T
        between = rows @ means**2 - (rows @ means) ** 2 / rows.sum() if len(rows) > 1 else 0.0
        return 1 - self.residual / (self.within + between)
