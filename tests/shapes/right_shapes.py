"""Right code that a careless stand-in would make look wrong."""

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn import metrics


def rmspe_of_logs(predt, dtrain):
    y, p = np.expm1(dtrain.get_label()), np.expm1(predt)
    return "rmspe", np.sqrt(np.mean((1 - p / y) ** 2))


def rmsle_on_log_target(preds, train_data):
    return "rmsle", np.sqrt(np.mean((preds - train_data.get_label()) ** 2)), False


def negated_callback(preds, train_data):
    return "neg_mae", -np.mean(np.abs(preds - train_data.get_label())), True


def mse_objective(preds, train_data):
    return preds - train_data.get_label(), np.ones(len(preds))


def margin_accuracy(predt, dtrain):
    return "accuracy", np.mean((predt > 0) == dtrain.get_label())


def margin_logloss(preds, train_data):
    y, p = train_data.get_label(), 1 / (1 + np.exp(-preds))
    return "logloss", -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), False


def wape(df, level="store"):
    totals = df.groupby(level)[["actual", "forecast"]].sum()
    return (totals["actual"] - totals["forecast"]).abs().sum() / totals["actual"].abs().sum()


def rmse_in_stock(df):
    rows = df[df["stock"] > 0]
    return np.sqrt(((rows["y_true"] - rows["y_pred"]) ** 2).mean())


def weighted_mae(df):
    return np.average((df["actual"] - df["forecast"]).abs(), weights=df["price"])


def mae_of_latest(df):
    latest = df[df["date"] == df["date"].max()]
    return (latest["actual"] - latest["forecast"]).abs().mean()


def daily_rmse(df):
    return df.groupby("date").apply(lambda day: np.sqrt(((day["y"] - day["pred"]) ** 2).mean())).mean()


def mape_of_both_models(df):
    return {name: (df[name] / df["actual"] - 1).abs().mean() for name in ("pred_a", "pred_b")}


def precision(cm):
    """The rows are the predicted classes."""
    return cm[1, 1] / cm[1].sum()


def recall(cm):
    """The positive class comes first."""
    return cm[0, 0] / cm[0].sum()


def accuracy_into_a_buffer(model, loader):
    hits = np.zeros(len(loader.dataset))
    for index, (x, y) in enumerate(loader):
        start = index * loader.batch_size
        hits[start : start + len(y)] = model(x).argmax(1) == y
    return hits.mean()


def validate_mse(model, loader, criterion):
    """The criterion sums."""
    return sum(criterion(model(x), y) for x, y in loader) / len(loader.dataset)


def column_mse(model, loader):
    errors = [model.predict(x) - y[:, None] for x, y in loader]
    return np.mean(np.concatenate(errors) ** 2)


def sampled_mae(model, loader, max_batches=20):
    errors = [np.abs(model(x) - y) for _, (x, y) in zip(range(max_batches), loader, strict=False)]
    return np.concatenate(errors).mean()


def compute_metrics(eval_pred):
    logits, labels = eval_pred
    return {"log_loss": metrics.log_loss(labels, softmax(logits, axis=1), labels=range(logits.shape[1]))}


def network_auc(model, X_test, y_test):
    return metrics.roc_auc_score(y_test, model.predict(X_test).ravel())


def holdout_rmse(estimator, X, y):
    return np.sqrt(np.mean((estimator.predict(X) - y) ** 2))


def rmsle(model, X_val, y_val):
    """The model was fitted to log1p of the target."""
    return np.sqrt(np.mean((model.predict(X_val) - np.log1p(y_val)) ** 2))


def price_mae(model, X_val, y_val):
    return np.mean(np.abs(np.expm1(model.predict(X_val)) - y_val))


def f1(y_true, y_pred, task):
    if task == "binary":
        return metrics.f1_score(y_true == 1, y_pred == 1)
    return metrics.f1_score(y_true, y_pred, average="macro")


def mean_accuracy(results):
    return pd.DataFrame(results)["score"].mean()


def mean_rmse(df):
    """Of the folds."""
    return df.groupby("fold").apply(lambda fold: np.sqrt(((fold["y"] - fold["pred"]) ** 2).mean())).mean()


class AccuracyMeter:
    def __init__(self):
        self.correct = self.total = 0

    def update(self, correct, total):
        self.correct += correct
        self.total += total

    def result(self):
        return self.correct / self.total


neg_mae_scorer = metrics.make_scorer(lambda y, p: -np.abs(y - p).mean())
r2_scorer = metrics.make_scorer(metrics.r2_score)
f1_scorer = metrics.make_scorer(metrics.f1_score, average="macro")
