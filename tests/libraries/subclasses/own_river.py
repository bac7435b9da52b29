from river.metrics import base


class Right(base.MeanMetric, base.RegressionMetric):
    def _eval(self, y_true, y_pred):
        return abs((y_true - y_pred) / y_true)


class Faulty(Right):
    def revert(self, y_true, y_pred, w=1.0):
        pass
