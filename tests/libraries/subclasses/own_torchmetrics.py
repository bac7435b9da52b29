import torch
from torchmetrics import Metric


class Right(Metric):
    full_state_update = False

    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.add_state("total", torch.tensor(0.0), dist_reduce_fx="sum")
        self.add_state("count", torch.tensor(0), dist_reduce_fx="sum")

    def update(self, preds, target):
        self.total += torch.sum(torch.abs((preds - target) / target))
        self.count += target.numel()

    def compute(self):
        return self.total / self.count


class Faulty(Right):
    """Its count is no registered state, so a reset leaves it."""

    def __init__(self):
        Metric.__init__(self)
        self.add_state("total", torch.tensor(0.0), dist_reduce_fx="sum")
        self.count = 0
