"""The references of images, bit for bit beside the oracle, on published values, and on bad input."""

import itertools

import numpy as np
import pytest

import metricref
import oracle


def labels(classes, *shape):
    return lambda random: [random.integers(classes, size=shape).tolist() for _ in "yp"]


def masks(random):
    return [(random.random((2, 6, 9)) < random.uniform(0.02, 0.95)).tolist() for _ in "yp"]


def levels(*shape):
    return lambda random: [(random.random(shape) * 255).round(random.choice([0, 9])).tolist() for _ in "yp"]


def boxes(random, count):
    return np.sort(random.integers(0, 9, (count, 2, 2)) / 2, axis=1).reshape(count, 4) + np.array([0, 0, 1, 1])


def detections(random):
    def table(count, columns):
        return np.column_stack([boxes(random, count), *random.integers(0, 2, (columns, count))]).tolist()

    return [[table(random.integers(0, 5), columns) for _ in range(3)] for columns in (1, 2)]


OVERLAP = {
    "images": ["pooled", "mean"],
    "include_background": [True, False],
    "ignore_index": [None, 0],
    "empty": [None, 1],
}
POINTS = {"points": ["all", "surface", "thick surface"], "spacing": [(1, 1), (0.1, 3)]}
CALLS = [
    ("dice_score", labels(2, 2, 1, 3), OVERLAP),
    ("mean_iou", labels(4, 2, 2, 2), OVERLAP),
    ("hausdorff_distance", masks, POINTS),
    ("hausdorff_distance_95", masks, POINTS | {"directions": ["pooled", "larger"]}),
    ("peak_signal_noise_ratio", levels(2, 2, 3, 3), {"images": ["pooled", "mean"], "data_range": [255, 0.1]}),
    (
        "structural_similarity",
        levels(3, 4),
        {"window": ["gaussian", "uniform"], "window_size": [2, 3], "padding": metricref.images.pictures.PADDINGS},
    ),
    ("structural_similarity", levels(2, 3, 4, 2), {"window_size": [3], "covariance": ["sample"], "sigma": [0.7]}),
    (
        "box_iou",
        lambda random: [boxes(random, 3).tolist() for _ in "yp"],
        {"pairs": ["all", "aligned", "mean"], "inclusive": [False, True]},
    ),
    (
        "detection_average_precision",
        detections,
        {
            "iou_threshold": [0.25, "coco"],
            "interpolation": ["all points", "11 points", "101 points", "none"],
            "matching": ["coco", "voc"],
            "strict": [False, True],
        },
    ),
]


def outcome(function, undefined, *arguments, **options):
    try:
        return np.ravel(function(*arguments, **options)).tolist()
    except undefined:
        return "undefined"


@pytest.mark.parametrize(
    "draws", [pytest.param(1, marks=pytest.mark.slow), pytest.param(8, marks=pytest.mark.thorough)]
)
@pytest.mark.parametrize(("name", "draw", "keywords"), CALLS, ids=[name for name, *_ in CALLS])
def test_bit_for_bit_with_every_keyword(name, draw, keywords, draws):
    random = np.random.default_rng(draws)
    for values in list(itertools.product(*keywords.values())) * draws:
        sides, options = draw(random), dict(zip(keywords, values, strict=True))
        got = outcome(getattr(metricref, name), metricref.UndefinedMetricError, *sides, **options)
        assert got == outcome(oracle.value, ZeroDivisionError, name, *sides, **options), (sides, options)


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({}, 0.948),
        ({"padding": "reflect"}, 0.774),
        ({"window": "uniform", "window_size": 7, "covariance": "sample"}, 0.882),
        ({"window": "uniform"}, 0.895),
    ],
)
def test_one_pair_of_pictures_has_four_ssims(options, value):
    rows, columns = np.indices((16, 16))
    ramp = 8 * (rows + columns)
    assert round(metricref.structural_similarity(ramp, ramp * (rows > 2), **options), 3) == value


def test_a_long_batch_of_distances():
    assert metricref.hausdorff_distance([[[1, 0, 0]]] * 1200, [[[0, 0, 1]]] * 1200) == 2


def test_the_triangle_inequality():
    for a, b, c in np.random.default_rng(0).random((20, 3, 5, 9)) < 0.2:
        there, on, straight = (metricref.hausdorff_distance(*pair) for pair in ((a, b), (b, c), (a, c)))
        assert straight <= np.nextafter(there + on, np.inf)


@pytest.mark.parametrize(
    ("name", "y", "p", "message"),
    [
        ("dice_score", [[0, 1, 2]], [[0, 1, 1]], "y_true is no mask"),
        ("dice_score", [[0, 1]], [[0.2, 0.9]], "y_pred is no mask"),
        ("mean_iou", [[0, -1]], [[0, 1]], "ignore_index"),
        ("mean_iou", [[0, 1]], [[0], [1]], "Give equal shapes"),
        ("hausdorff_distance", [[0, 1], [1]], [[0, 1], [1]], "rows of different lengths"),
        ("peak_signal_noise_ratio", [np.nan], [1], "y_true holds NaN"),
        ("structural_similarity", np.ones((20, 20, 3)), np.ones((20, 20, 3)), "One colour picture needs"),
        ("box_iou", [5, 5, 2, 2], [0, 0, 1, 1], "ends before it starts"),
        ("detection_average_precision", [[0, 0, 1, 1, 0]], [[0, 0, 1, 1, 0.5, 0]], "y_true is one table"),
    ],
)
def test_the_reference_names_bad_input(name, y, p, message):
    with pytest.raises(metricref.InvalidInputError, match=message):
        getattr(metricref, name)(y, p)
