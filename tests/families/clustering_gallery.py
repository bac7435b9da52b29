"""Two right and two faulty functions for each metric of clusterings, as people write them. Model-labelled."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import comb, xlogy
from scipy.stats import entropy, hypergeom

#: Each entry is a function, its metric, and its conventions or the id of its fault.
RIGHT, FAULTY = [], []
#: Functions with the name of one of these metrics, that are something else.
OTHER = []


def right(metric, **conventions):
    return lambda function: RIGHT.append((function, metric, conventions)) or function


def faulty(metric, fault):
    return lambda function: FAULTY.append((function, metric, fault)) or function


def table(rows, columns):
    rows, columns = (np.unique(side, return_inverse=True)[1].ravel() for side in (rows, columns))
    counts = np.zeros((rows.max() + 1, columns.max() + 1), np.int64)
    np.add.at(counts, (rows, columns), 1)
    return counts


def together(a, b):
    """As floats: the pairs that are together in a, in b and in both, and all pairs."""
    counts = table(a, b)
    return (comb(sizes, 2).sum() for sizes in (counts.sum(1), counts.sum(0), counts, np.array([counts.sum()])))


def information(a, b, base=None):
    """The two entropies and the mutual information."""
    counts = table(a, b)
    first, second, joint = (entropy(sizes, base=base) for sizes in (counts.sum(1), counts.sum(0), counts.ravel()))
    return first, second, first + second - joint


def expected_information(a, b):
    counts, total = table(a, b), 0.0
    n = counts.sum()
    for rows, times in Counter(counts.sum(1)).items():
        for columns, more in Counter(counts.sum(0)).items():
            k = np.arange(max(1, rows + columns - n), min(rows, columns) + 1)
            total += (
                times * more * np.exp(hypergeom.logpmf(k, n, rows, columns)) @ (k / n * np.log(k / rows * n / columns))
            )
    return total


def bits(labels):
    return -sum(count / len(labels) * math.log2(count / len(labels)) for count in Counter(labels).values())


def groups(points, labels):
    points, labels = np.asarray(points, float), np.asarray(labels)
    return [points[labels == label] for label in np.unique(labels)]


@right("rand")
def rand_index(a, b):
    first, second, both, every = together(a, b)
    return 1 + (2 * both - first - second) / every


@right("rand", percent=True)
def rand_score(predicted: list, actual: list):
    def pairs(labels):
        return sum(math.comb(count, 2) for count in Counter(labels).values())

    disagreements = pairs(predicted) + pairs(actual) - 2 * pairs(zip(predicted, actual, strict=True))
    return 100 - 100 * disagreements / math.comb(len(actual), 2)


@faulty("rand", "self-pairs")
def rand_index_of_matrices(y_true, y_pred):
    if len(y_true) > 2000:
        raise ValueError("too many rows for two square matrices")
    return np.mean((y_true[:, None] == y_true) == (y_pred[:, None] == y_pred))


@faulty("rand", "pair-jaccard")
def rand_index_of_links(gold, clusters):
    first, second, both, _ = together(gold, clusters)
    return both / (first + second - both)


@right("adjusted_rand")
def ari(labels_true, labels_pred):
    first, second, both, every = together(labels_true, labels_pred)
    chance = first * second / every
    return 1.0 if first == second == both else (both - chance) / ((first + second) / 2 - chance)


@right("adjusted_rand")
def adjusted_rand_index(preds, target):
    first, second, a, every = map(int, together(preds, target))
    b, c, d = first - a, second - a, every - first - second + a
    return 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d))


@faulty("adjusted_rand", "pair-overflow")
def ari_in_int64(y, clusters):
    first, second, both, every = map(np.int64, together(y, clusters))
    chance = first * second / every
    return (both - chance) / ((first + second) / 2 - chance)


@faulty("adjusted_rand", "clipped-at-0")
def ari_floored(u, v):
    return max(0.0, ari(u, v))


@right("fowlkes_mallows")
def fowlkes_mallows(truth, assignment):
    first, second, both, _ = together(truth, assignment)
    return math.sqrt(both / first * both / second) if both else 0.0


@right("fowlkes_mallows")
def fmi(c1, c2):
    counts = table(c1, c2).astype(np.float32)
    first, second, both = ((sizes**2).sum() - len(c1) for sizes in (counts.sum(1), counts.sum(0), counts))
    return both / np.sqrt(first) / np.sqrt(second)


@faulty("fowlkes_mallows", "harmonic-mean")
def fmi_as_f1(y_true, y_pred):
    first, second, both, _ = together(y_true, y_pred)
    return 2 * both / (first + second)


@faulty("fowlkes_mallows", "squared")
def fmi_without_root(reference, prediction):
    return fowlkes_mallows(reference, prediction) ** 2


@right("mutual_info", base=2)
def mutual_information(x, y):
    return bits(x) + bits(y) - bits(list(zip(x, y, strict=True)))


@right("mutual_info")
def mutual_info(labels, clusters):
    shares = table(labels, clusters) / len(labels)
    return xlogy(shares, shares / np.outer(shares.sum(1), shares.sum(0))).sum()


@faulty("mutual_info", "counts-for-shares")
def mi_of_counts(a, b):
    counts = table(a, b)
    return xlogy(counts, counts * len(a) / np.outer(counts.sum(1), counts.sum(0))).sum()


@faulty("mutual_info", "negated")
def mi_with_entropy_s_sign(y_true, y_pred):
    return -mutual_info(y_true, y_pred)


@right("nmi", average_method="geometric")
def nmi(A, B):
    shares = table(A, B) / len(A)
    rows, columns = shares.sum(1), shares.sum(0)
    shared = (shares * np.log(shares / np.outer(rows, columns) + 1e-10)).sum()
    return shared / (np.sqrt(entropy(rows) * entropy(columns)) + 1e-10)


@right("nmi", average_method="max")
def normalized_mutual_info(y_pred, y_true, average_method="max"):
    first, second, shared = information(y_pred, y_true)
    means = {"max": max, "min": min, "arithmetic": lambda a, b: (a + b) / 2, "geometric": lambda a, b: (a * b) ** 0.5}
    return shared / mean if (mean := means[average_method](first, second)) else 1.0


@faulty("nmi", "mixed-bases")
def nmi_of_two_bases(labels_true, labels_pred):
    return 2 * mutual_info(labels_true, labels_pred) / (bits(labels_true) + bits(labels_pred))


@faulty("nmi", "halved")
def nmi_over_the_sum(p1, p2):
    first, second, shared = information(p1, p2)
    return shared / (first + second)


@right("ami")
def ami(labels_true, labels_pred):
    (first, second, shared), chance = (
        information(labels_true, labels_pred),
        expected_information(labels_true, labels_pred),
    )
    room = (first + second) / 2 - chance
    return (shared - chance) / room if room > 1e-9 else 1.0


@right("ami", average_method="max")
def adjusted_mutual_information(u, v):
    (first, second, shared), chance = information(u, v, 2), expected_information(u, v) / math.log(2)
    if len(set(u)) == len(set(v)) in (1, len(u)):
        raise ValueError("every shuffle agrees perfectly")
    return (shared - chance) / (max(first, second) - chance)


@faulty("ami", "chance-in-numerator-only")
def ami_half_adjusted(y_true, y_pred):
    first, second, shared = information(y_true, y_pred)
    return 2 * (shared - expected_information(y_true, y_pred)) / (first + second)


@faulty("ami", "is-nmi")
def ami_unadjusted(target, preds):
    return normalized_mutual_info(preds, target, "arithmetic")


@right("homogeneity")
def homogeneity(labels_true, labels_pred):
    classes, _, shared = information(labels_true, labels_pred)
    return shared / classes if classes else 1.0


@right("homogeneity", truth="second")
def homogeneity_score(y, labels):
    """Here `labels` are the clusters that were found."""
    return 1 - (bits(list(zip(y, labels, strict=True))) - bits(labels)) / bits(y)


@faulty("homogeneity", "is-completeness")
def homogeneity_transposed(y_true, y_pred):
    return homogeneity(y_pred, y_true)


@faulty("homogeneity", "complement")
def homogeneity_as_a_ratio(gold, predicted):
    return 1 - homogeneity(gold, predicted)


@right("completeness")
def completeness(preds, target):
    return homogeneity(preds, target)


@right("completeness")
def completeness_score(classes, clusters):
    counts = table(classes, clusters)
    left = np.average([entropy(row) for row in counts], weights=counts.sum(1))
    return 1 - left / entropy(counts.sum(0)) if counts.shape[1] > 1 else 1.0


@faulty("completeness", "is-homogeneity")
def completeness_over_the_classes(labels_true, labels_pred):
    return homogeneity(labels_true, labels_pred)


@faulty("completeness", "mixed-bases")
def completeness_of_two_bases(truth, found):
    _, clusters, shared = information(truth, found)
    return 1 - (clusters - shared) / bits(found)


@right("v_measure")
def v_measure(y_true, y_pred, beta=1.0):
    h, c = homogeneity(y_true, y_pred), homogeneity(y_pred, y_true)
    return (1 + beta) * h * c / (beta * h + c) if h + c > 0 else 0.0


@right("v_measure", truth="second")
def v_measure_score(y, labels, beta=1.0):
    classes, clusters, shared = information(y, labels)
    return (1 + beta) * shared / (classes + beta * clusters) if classes + clusters else 1.0


@faulty("v_measure", "beta-squared")
def v_measure_as_f_score(labels_true, labels_pred, beta=1.0):
    return v_measure(labels_true, labels_pred, beta**2)


@faulty("v_measure", "arithmetic-mean")
def v_measure_averaged(a, b):
    return (homogeneity(a, b) + homogeneity(b, a)) / 2


def widths(distances, labels, own_excluded=True, nearest=min):
    labels = np.asarray(labels)
    for row, label in zip(distances, labels, strict=True):
        own = row[labels == label]
        a = own.sum() / max(len(own) - own_excluded, 1)
        b = nearest([row[labels == other].mean() for other in set(labels) - {label}])
        yield (b - a) / max(a, b) if len(own) > 1 else 0.0


@right("silhouette")
def silhouette(X, labels):
    return np.mean(list(widths(cdist(X, X), labels)))


@right("silhouette", input="distances and predicted labels")
def silhouette_score(distances, assignment):
    return np.mean(list(widths(distances, assignment)))


@faulty("silhouette", "counts-the-point-itself")
def silhouette_with_itself(data, clusters):
    return np.mean(list(widths(cdist(data, data), clusters, own_excluded=False)))


@faulty("silhouette", "squared-distances")
def silhouette_of_squares(labels, X):
    return np.mean(list(widths(cdist(X, X, "sqeuclidean"), labels)))


def worst_ratios(parts, scatters, worst=max):
    centres = [part.mean(axis=0) for part in parts]
    ratios = {}
    for i, j in combinations(range(len(parts)), 2):
        ratios[i, j] = ratios[j, i] = (scatters[i] + scatters[j]) / np.linalg.norm(centres[i] - centres[j])
    return [worst([ratio for (i, _), ratio in ratios.items() if i == own]) for own in range(len(parts))]


def mean_radii(parts):
    return [np.linalg.norm(part - part.mean(axis=0), axis=1).mean() for part in parts]


@right("davies_bouldin")
def davies_bouldin(X, y):
    parts = groups(X, y)
    return np.mean(worst_ratios(parts, mean_radii(parts)))


@right("davies_bouldin", scatter="rms")
def db_index(points, y_pred, n_clusters):
    parts = [points[y_pred == cluster] for cluster in range(n_clusters)]
    return np.mean(worst_ratios(parts, [np.sqrt(part.var(axis=0).sum()) for part in parts]))


@faulty("davies_bouldin", "sum-of-clusters")
def dbi_summed(X, labels):
    parts = groups(X, labels)
    return sum(worst_ratios(parts, mean_radii(parts)))


@faulty("davies_bouldin", "mean-similarity")
def dbi_of_all_pairs(embeddings, assignments):
    parts = groups(embeddings, assignments)
    return np.mean(worst_ratios(parts, mean_radii(parts), np.mean))


def squares(points):
    return ((points - points.mean(axis=0)) ** 2).sum()


@right("calinski_harabasz")
def calinski_harabasz(X, labels):
    parts = groups(X, labels)
    within = sum(map(squares, parts))
    return (squares(np.vstack(parts)) - within) / within * (len(X) - len(parts)) / (len(parts) - 1)


@right("calinski_harabasz")
def ch_index(clusters, data, k):
    parts, centre = groups(data, clusters), np.mean(data, axis=0)
    between = sum(len(part) * np.outer(part.mean(axis=0) - centre, part.mean(axis=0) - centre) for part in parts)
    return np.trace(between) / (k - 1) / (sum(map(squares, parts)) / (len(data) - k))


@faulty("calinski_harabasz", "unweighted-centroids")
def ch_of_bare_centroids(X, labels):
    parts = groups(X, labels)
    between = sum(((part.mean(axis=0) - np.mean(X, axis=0)) ** 2).sum() for part in parts)
    return between / sum(map(squares, parts)) * (len(X) - len(parts)) / (len(parts) - 1)


@faulty("calinski_harabasz", "expanded-squares")
def ch_in_one_pass(features, y):
    def scatter(points):
        return (points**2).sum() - len(points) * (points.mean(axis=0) ** 2).sum()

    parts = groups(features, y)
    within = sum(map(scatter, parts))
    return (scatter(np.vstack(parts)) - within) / within * (len(y) - len(parts)) / (len(parts) - 1)


def other(name):
    def register(function):
        function.__name__ = name
        OTHER.append(function)

    return register


@other("mutual_information")
def of_two_images(image1, image2):
    shares = np.histogram2d(image1, image2, 20)[0] / len(image1)
    return entropy(shares.sum(0)) + entropy(shares.sum(1)) - entropy(shares.ravel())


@other("mutual_info")
def of_two_gaussians(x, y):
    return -math.log(1 - np.corrcoef(x, y)[0, 1] ** 2) / 2


@other("completeness")
def of_a_catalogue(y_true, y_pred):
    return np.sum((y_true == 1) & (y_pred == 1)) / np.sum(y_true == 1)


@other("fowlkes_mallows_index")
def of_a_classifier(y_true, y_pred):
    return np.sum((y_true == 1) & (y_pred == 1)) / math.sqrt(np.sum(y_true == 1) * np.sum(y_pred == 1))


@other("rand")
def between_two_numbers(low, high):
    return float(np.mean(low + np.random.default_rng().random() * (high - low)))


@other("silhouette")
def of_a_mask(image, mask):
    return float(np.mean(image[mask > 0]))
