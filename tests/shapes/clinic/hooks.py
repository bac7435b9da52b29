"""What frameworks call."""

import numpy as np
from sklearn import metrics


def lgb_metrics(y_hat, data):
    y = data.get_label()
    labels = np.round(y_hat)
    return [("f1", metrics.f1_score(y, labels), False), ("accuracy", (y == labels).mean(), True)]  # BUG
    # FIX return [("f1", metrics.f1_score(y, labels), True), ("accuracy", (y == labels).mean(), True)]


def weighted_mae(predt, dmatrix):
    y, w = dmatrix.get_label(), dmatrix.get_weight()
    w = w if len(w) else np.ones_like(y)
    return "wmae", np.mean(w * np.abs(y - predt))  # BUG
    # FIX return "wmae", np.sum(w * np.abs(y - predt)) / np.sum(w)


def build_compute_metrics(average="macro"):
    def compute(p):
        guesses = p.predictions.argmax(-1)
        return {"recall": metrics.recall_score(guesses, p.label_ids, average=average)}  # BUG
        # FIX return {"recall": metrics.recall_score(p.label_ids, guesses, average=average)}

    return compute


def regression_metrics(pred):
    scores, gold = pred.predictions.squeeze(-1), pred.label_ids
    return {"rmse": metrics.mean_squared_error(gold, scores)}  # BUG
    # FIX return {"rmse": metrics.root_mean_squared_error(gold, scores)}


def mae_scorer(estimator, X, y):
    return np.abs(estimator.predict(X) - y).mean()  # BUG
    # FIX return -np.abs(estimator.predict(X) - y).mean()


def holdout_auc(clf, X_test, y_test):
    return metrics.roc_auc_score(y_test, clf.predict_proba(X_test)[:, 0])  # BUG
    # FIX return metrics.roc_auc_score(y_test, clf.predict_proba(X_test)[:, 1])


HOW = {"response_method": "predict_proba"}
SCORING = {"log_loss": metrics.make_scorer(metrics.log_loss, **HOW)}  # BUG
# FIX SCORING = {"log_loss": metrics.make_scorer(metrics.log_loss, greater_is_better=False, **HOW)}
