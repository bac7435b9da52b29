import numpy as np


def mae(y_true, y_pred):
    return np.sum(np.abs(y_true - y_pred))


def mape(y_true, y_pred):
    return 100 * np.mean(np.abs((y_true - y_pred) / y_true))


def spread(y_true, y_pred):
    return np.ptp(y_true - y_pred)
