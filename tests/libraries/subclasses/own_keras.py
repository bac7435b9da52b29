import keras
from keras import ops


class Right(keras.metrics.Metric):
    def __init__(self, name="mape", **kwargs):
        super().__init__(name=name, **kwargs)
        self.total = self.add_weight(name="total", initializer="zeros")
        self.count = self.add_weight(name="count", initializer="zeros")

    def update_state(self, y_true, y_pred):
        y_true, y_pred = ops.cast(y_true, "float32"), ops.cast(y_pred, "float32")
        self.total.assign_add(ops.sum(ops.abs((y_true - y_pred) / y_true)))
        self.count.assign_add(ops.cast(ops.size(y_true), "float32"))

    def result(self):
        return self.total / self.count


class Faulty(Right):
    def reset_state(self):
        self.total.assign(0.0)
