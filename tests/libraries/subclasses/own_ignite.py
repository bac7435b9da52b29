import torch
from ignite.metrics import Metric


class Right(Metric):
    def reset(self):
        self.total, self.count = 0.0, 0

    def update(self, output):
        y_pred, y = output
        self.total += torch.sum(torch.abs((y - y_pred) / y)).item()
        self.count += y.shape[0]

    def compute(self):
        return self.total / self.count


class Faulty(Right):
    count = 0

    def reset(self):
        self.total = 0.0
