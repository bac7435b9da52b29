"""Functions of rankings as people write them, each with its metric and what a check should say."""

import math

import numpy as np
import sklearn.metrics

RIGHT, FAULTY, OTHER = [], [], []


def right(metric, **conventions):
    return lambda function: RIGHT.append((function, metric, conventions)) or function


def faulty(metric, cause):
    return lambda function: FAULTY.append((function, metric, cause)) or function


def other(name):
    """It has the name of a metric of rankings, and takes other input."""

    def register(function):
        function.__name__ = function.__qualname__ = name
        OTHER.append(function)
        return function

    return register


def discounted(grades):
    return sum(grade / math.log2(rank + 2) for rank, grade in enumerate(grades))


def by_score(y_true, y_score):
    return np.asarray(y_true, float)[np.argsort(y_score)[::-1]]


def in_groups(values, sizes):
    return np.split(np.asarray(values), np.cumsum(sizes)[:-1])


@right("mrr")
def mrr_of_nested_dictionaries(qrels, run, k=10):
    def reciprocal_rank(query):
        ranked = sorted(run[query], key=run[query].get, reverse=True)[:k]
        return next((1 / rank for rank, doc in enumerate(ranked, 1) if qrels[query].get(doc, 0) > 0), 0)

    return sum(map(reciprocal_rank, qrels)) / len(qrels)


@faulty("ndcg", "ideal-from-retrieved")
def ndcg_of_nested_dictionaries(results, qrels, k):
    def of_query(query):
        grades = [qrels[query].get(doc, 0) for doc in sorted(results[query], key=results[query].get, reverse=True)]
        return discounted(grades[:k]) / (discounted(sorted(grades, reverse=True)[:k]) or 1)

    return np.mean([of_query(query) for query in results])


@right("recall_at_k", input="dictionaries of sets and of lists")
def recall_by_user(recommended, relevant, k=10):
    return np.mean([len(relevant[user] & set(items[:k])) / len(relevant[user]) for user, items in recommended.items()])


@right("dcg")
def dcg_of_group_sizes(labels, preds, group, k=10):
    queries = zip(in_groups(labels, group), in_groups(preds, group), strict=True)
    return np.mean([discounted(by_score(*query)[:k]) for query in queries])


@right("hit_rate", input="a query id for each item")
def hit_rate_of_query_ids(y_true, y_score, groups, k=3):
    return np.mean([by_score(y_true[groups == one], y_score[groups == one])[:k].any() for one in np.unique(groups)])


@faulty("precision_at_k", "ascending")
def precision_of_group_sizes(y_true, y_score, group_sizes, k=5):
    queries = zip(in_groups(y_true, group_sizes), in_groups(y_score, group_sizes), strict=True)
    return np.mean([np.count_nonzero(grades[np.argsort(scores)][:k]) / k for grades, scores in queries])


@right("ndcg", gain="exponential", no_relevant=1)
def ndcg_of_groups(labels, predictions, k=10):
    gains = [2 ** by_score(*query) - 1 for query in zip(labels, predictions, strict=True)]
    return np.mean([discounted(g[:k]) / discounted(np.sort(g)[::-1][:k]) if g.any() else 1 for g in gains])


@right("ndcg", no_relevant=0)
def ndcg_of_grades_by_id(ranked, qrels, k):
    best = discounted(sorted(qrels.values(), reverse=True)[:k])
    return discounted([qrels.get(doc, 0) for doc in ranked[:k]]) / best if best else 0.0


@right("ndcg", discount="original")
def ndcg_of_ranked_grades(r, k):
    def dcg(grades):
        return grades[0] + discounted(grades[1:k])

    return dcg(r) / dcg(sorted(r, reverse=True))


@faulty("ndcg", "ideal-from-top-k")
def ndcg_sorting_the_top(retrieved, relevant, k=5):
    grades = [doc in relevant for doc in retrieved[:k]]
    return discounted(grades) / discounted(sorted(grades, reverse=True)) if any(grades) else 0.0


@faulty("ndcg", "ideal-from-retrieved")
def ndcg_forgetting_the_unretrieved(actual, predicted, k=5):
    grades = [doc in actual for doc in predicted]
    return discounted(grades[:k]) / discounted(sorted(grades, reverse=True)[:k]) if any(grades) else 0.0


@faulty("ndcg", "repeats-credited")
def ndcg_crediting_repeats(expected_ids, retrieved_ids):
    return discounted([doc in expected_ids for doc in retrieved_ids]) / discounted([1] * len(expected_ids))


@right("dcg", discount="ln", k=10)
def dcg_in_nats(y_true, y_score):
    return discounted(by_score(y_true, y_score)[:10]) / math.log(2)


@right("dcg")
def dcg_of_a_table(y_true, y_score, k=None):
    return sklearn.metrics.dcg_score(y_true, y_score, k=k)


@faulty("dcg", "discount-off-by-one")
def dcg_from_rank_two(y_true, y_score, k=10):
    return discounted([0, *by_score(y_true, y_score)[:k]])


@faulty("dcg", "ascending")
def dcg_ascending(y_true, y_score, k=10):
    return discounted(np.asarray(y_true)[np.argsort(y_score)][:k])


@right("mrr", input="two lists of ids, in the other order")
def mrr_of_unnamed_lists(a, b, n=10):
    return next((1 / rank for rank, doc in enumerate(a[:n], 1) if doc in b), 0.0)


@right("mrr")
def mrr_of_scores(y_true, y_score):
    hits = np.flatnonzero(by_score(y_true, y_score))
    return 1 / (hits[0] + 1) if len(hits) else 0.0


@right("mrr")
def mrr_of_passages(retrieved, relevant):
    return next((1 / rank for rank, text in enumerate(retrieved, 1) if any(part in text for part in relevant)), 0.0)


@faulty("mrr", "every-hit-added")
def mrr_without_a_break(ranked, relevant):
    return sum(1 / rank for rank, doc in enumerate(ranked, 1) if doc in relevant)


@faulty("mrr", "misses-left-out")
def mrr_of_the_found(rankings, truths, k=10):
    queries = zip(rankings, truths, strict=True)
    ranks = [[rank for rank, doc in enumerate(docs[:k], 1) if doc in truth] for docs, truth in queries]
    return np.mean([1 / found[0] for found in ranks if found])


def precisions(actual, predicted):
    ranks = [rank for rank, doc in enumerate(predicted, 1) if doc in actual and doc not in predicted[: rank - 1]]
    return [hits / rank for hits, rank in enumerate(ranks, 1)]


@right("map", denominator="capped")
def map_of_users(actual, predicted, k=10):
    users = zip(actual, predicted, strict=True)
    return np.mean([sum(precisions(a, p[:k])) / min(len(a), k) if a else 0 for a, p in users])


@right("map", ties="together")
def map_through_scikit_learn(y_true, y_score):
    return sklearn.metrics.label_ranking_average_precision_score([y_true], [y_score])


@faulty("map", "divided-by-k")
def map_over_k(actual, predicted, k=10):
    return sum(precisions(actual, predicted[:k])) / k


@faulty("map", "non-positive-scores-dropped")
def map_of_positive_scores(preds, target):
    ranks = 1 + np.flatnonzero(by_score(target * (preds > 0), preds))
    return np.sum(np.arange(1, len(ranks) + 1) / ranks) / np.sum(target)


@right("precision_at_k", input="a set and a list of ids")
def precision_of_a_set(recommended, relevant, k):
    return len(relevant & set(recommended[:k])) / k


@right("precision_at_k", adaptive_k=True)
def precision_of_the_listed(y_true, y_score, top_n=5):
    return by_score(y_true, y_score)[:top_n].mean()


@faulty("precision_at_k", "is-hit_rate")
def precision_that_is_a_hit_rate(retrieved, relevant, k=5):
    return float(any(doc in relevant for doc in retrieved[:k]))


@faulty("precision_at_k", "cut-off-by-one")
def precision_one_short(y_true, y_score, k=5):
    return by_score(y_true, y_score)[: k - 1].sum() / (k - 1)


@right("recall_at_k", denominator="pooled")
def recall_pooled(truths, rankings, k=20):
    return sum(len(set(t) & set(r[:k])) for t, r in zip(truths, rankings, strict=True)) / sum(map(len, truths))


@right("recall_at_k")
def recall_of_a_table(labels, scores, k=20):
    top = np.take_along_axis(labels, np.argsort(-scores, axis=1)[:, :k], axis=1)
    return np.mean(top.sum(axis=1) / labels.sum(axis=1))


@right("recall_at_k")
def recall_of_each_user(labels, scores, k=20):
    return np.take_along_axis(labels, np.argsort(-scores, axis=1)[:, :k], axis=1).sum(axis=1) / labels.sum(axis=1)


@faulty("recall_at_k", "sum-for-mean")
def recall_summed_over_users(labels, scores, k=20):
    return recall_of_each_user(labels, scores, k).sum()


@faulty("recall_at_k", "unretrieved-ignored")
def recall_of_the_retrieved(retrieved, relevant, k=5):
    hits = [doc in relevant for doc in retrieved]
    return sum(hits[:k]) / max(sum(hits), 1)


@faulty("recall_at_k", "k-ignored")
def recall_without_a_cut(retrieved, relevant, k=5):
    return len(set(retrieved) & set(relevant)) / len(relevant)


@right("hit_rate", k=10)
def hit_rate_at_ten(ranked, relevant):
    return float(not set(ranked[:10]).isdisjoint(relevant))


@right("hit_rate", percent=True)
def hit_rate_in_percent(y_true, y_score, k=3):
    return 100 * np.take_along_axis(y_true, np.argsort(-y_score, axis=1)[:, :k], axis=1).any(axis=1).mean()


@faulty("hit_rate", "hits-not-divided")
def hit_rate_of_every_hit(actual, predicted, k=10):
    return np.mean([len(set(a) & set(p[:k])) for a, p in zip(actual, predicted, strict=True)])


@faulty("hit_rate", "cut-off-by-one")
def hit_rate_from_rank_zero(ranked, relevant, k=10):
    return float(any(rank <= k for rank, doc in enumerate(ranked) if doc in relevant))


@right("r_precision")
def r_precision_of_ids(relevant, ranked):
    return len(set(ranked[: len(relevant)]) & set(relevant)) / len(relevant)


@right("r_precision")
def r_precision_of_scores(y_true, y_score):
    return by_score(y_true, y_score)[: np.count_nonzero(y_true)].mean()


@faulty("r_precision", "cut-off-by-one")
def r_precision_one_long(relevant, ranked):
    return len(set(ranked[: len(relevant) + 1]) & set(relevant)) / len(relevant)


@faulty("r_precision", "argsort-for-ranks")
def r_precision_of_an_order(y_true, y_score):
    return np.sum(y_true * (np.argsort(-y_score) < y_true.sum())) / y_true.sum()


@other("hit_rate")
def of_a_weather_forecast(observed, forecast, threshold=0.5):
    observed, forecast = np.asarray(observed) > threshold, np.asarray(forecast) > threshold
    return (observed & forecast).sum() / observed.sum()


@other("hit_rate")
def of_a_cache(hits, misses):
    return np.sum(hits) / (np.sum(hits) + np.sum(misses))


@other("map")
def of_detections(detections, annotations):
    return np.mean([found["box"] == true["box"] for found, true in zip(detections, annotations, strict=True)])


@other("compute_map")
def of_a_function(function, items):
    return [function(item) for item in items]


@other("mean_average_precision")
def of_classes(y_true, y_score):
    return np.mean([sklearn.metrics.average_precision_score(y, p) for y, p in zip(y_true.T, y_score.T, strict=True)])


@other("ndcg_at_k")
def of_each_item_s_rank(ranks, grades, k):
    best = discounted(sorted(grades.values(), reverse=True)[:k])
    return discounted([grades.get(item, 0) for item in np.argsort(ranks)[:k]]) / best


@other("reciprocal_rank")
def of_relevant_places(y_score, relevant):
    return next(1 / rank for rank, item in enumerate(np.argsort(-y_score), 1) if item in relevant)


@other("mrr")
def of_distances(distances, labels):
    return 1 / (1 + np.flatnonzero(labels[np.argsort(distances)])[0])


@other("mrr")
def of_monthly_revenue(prices, subscribers):
    return float(np.dot(prices, subscribers))


@other("precision_at_k")
def of_the_top_percent(y_true, y_score, k):
    top = by_score(y_true, y_score)[: int(len(y_true) * k / 100)]
    return top.mean() if len(top) else 0.0
