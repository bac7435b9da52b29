"""Masks, pictures and boxes, pixel by pixel and box by box."""

from fractions import Fraction
from functools import partial
from itertools import product

import mpmath

from .arithmetic import _through_mpmath, fractions, log, root


def depth(nested):
    return 1 + depth(nested[0]) if isinstance(nested, list) else 0


def batch(images):
    return images if depth(images) >= 3 else batch([images])


def flat(nested):
    return [item for part in nested for item in flat(part)] if isinstance(nested, list) else [nested]


def mean(values):
    return Fraction(sum(values)) / len(values)


def overlap(score, y, p, w, average, images="pooled", include_background=True, ignore_index=None, empty=None):
    pixels = [list(zip(flat(a), flat(b), strict=True)) for a, b in zip(batch(y), batch(p), strict=True)]
    pixels = [[pair for pair in image if pair[0] != ignore_index] for image in pixels]
    if average == "binary":
        pixels, classes = [[(int(a != 0), int(b != 0)) for a, b in image] for image in pixels], [1]
    else:
        classes = range(0 if include_background else 1, max([1, *(max(pair) for one in pixels for pair in one)]) + 1)
    if images == "pooled":
        pixels = [[pair for image in pixels for pair in image]]

    def of_image(image):
        scores = []
        for label in set(classes) - {ignore_index}:
            true, predicted = ({i for i, pair in enumerate(image) if pair[side] == label} for side in (0, 1))
            if true or predicted:
                scores.append(score(true, predicted))
            elif empty is not None:
                scores.append(Fraction(empty))
        return mean(scores if scores or empty is None else [Fraction(empty)])

    return mean([of_image(image) for image in pixels])


def points_in(mask, points):
    inside = {(i, j) for i, row in enumerate(mask) for j, value in enumerate(row) if value}
    steps = [step for step in product((-1, 0, 1), repeat=2) if points == "thick surface" or 0 in step]
    return {(i, j) for i, j in inside if points == "all" or any((i + a, j + b) not in inside for a, b in steps)}


def hausdorff(share, y, p, w, points, directions, spacing=(1, 1)):
    height, width = fractions(list(spacing))

    def squares(start, goal):
        return [min(((i - k) * height) ** 2 + ((j - m) * width) ** 2 for k, m in goal) for i, j in start]

    def quantile(values):
        ordered, place = sorted(values), share * (len(values) - 1)
        low, high = root(ordered[place.__floor__()]), root(ordered[place.__ceil__()])
        return low + (high - low) * (place % 1)

    def of_image(a, b):
        a, b = points_in(a, points), points_in(b, points)
        if not a or not b:
            raise ZeroDivisionError
        there, back = squares(a, b), squares(b, a)
        return quantile(there + back) if directions == "pooled" else max(quantile(there), quantile(back))

    return mean(list(map(of_image, batch(y), batch(p), strict=True)))


def psnr(y, p, w, data_range=255, images="pooled"):
    def decibels(a, b):
        error = mean([(u - v) ** 2 for u, v in zip(fractions(flat(a)), fractions(flat(b)), strict=True)])
        return 10 * log(Fraction(data_range) ** 2 / error) / log(Fraction(10))

    return decibels(y, p) if images == "pooled" else mean(list(map(decibels, batch(y), batch(p), strict=True)))


def padded_index(index, length, padding):
    if 0 <= index < length:
        return index
    mirrored = {"reflect": (-index, 2 * length - 2 - index), "symmetric": (-index - 1, 2 * length - 1 - index)}
    return {**mirrored, "edge": (0, length - 1), "constant": (None, None)}[padding][index >= length]


def ssim(
    y, p, w, data_range=255, window="gaussian", window_size=11, sigma=1.5, padding="valid", covariance="population"
):
    def bell(offset):
        # Two hundred bits settle the rounding, and keep the fractions short.
        with mpmath.workprec(200):
            return _through_mpmath(mpmath.exp, -((offset / Fraction(sigma)) ** 2) / 2)

    line = [bell(i - Fraction(window_size - 1, 2)) if window == "gaussian" else 1 for i in range(window_size)]
    weights = [Fraction(a * b) / sum(line) ** 2 for a, b in product(line, line)]
    c1, c2 = (Fraction(data_range) / 100) ** 2, (3 * Fraction(data_range) / 100) ** 2
    factor = Fraction(len(weights), len(weights) - 1) if covariance == "sample" else 1

    def windows(plane):
        def starts(length):
            return (
                range(length - window_size + 1)
                if padding == "valid"
                else range(-(window_size // 2), length - window_size // 2)
            )

        for top, left in product(starts(len(plane)), starts(len(plane[0]))):
            rows = [padded_index(top + i, len(plane), padding) for i in range(window_size)]
            columns = [padded_index(left + j, len(plane[0]), padding) for j in range(window_size)]
            yield [0 if None in (i, j) else Fraction(plane[i][j]) for i, j in product(rows, columns)]

    def similarity(a, b):
        mean_a, mean_b = (sum(weight * v for weight, v in zip(weights, side, strict=True)) for side in (a, b))
        a, b = [v - mean_a for v in a], [v - mean_b for v in b]
        aa, bb, ab = (
            factor * sum(weight * u * v for weight, u, v in zip(weights, *sides, strict=True))
            for sides in ((a, a), (b, b), (a, b))
        )
        return (2 * mean_a * mean_b + c1) * (2 * ab + c2) / ((mean_a**2 + mean_b**2 + c1) * (aa + bb + c2))

    def planes(images):
        if depth(images) < 4:
            return batch(images)
        return [[[pixel[c] for pixel in row] for row in image] for image in images for c in range(len(image[0][0]))]

    pairs = zip(planes(y), planes(p), strict=True)
    return mean([one for a, b in pairs for one in map(similarity, windows(a), windows(b), strict=True)])


def iou(a, b, inclusive):
    def area(left, top, right, bottom):
        return max(right - left + inclusive, 0) * max(bottom - top + inclusive, 0)

    a, b = fractions(a[:4]), fractions(b[:4])
    shared = area(max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))
    return Fraction(shared) / (area(*a) + area(*b) - shared)


def box_iou(y, p, w, pairs="all", inclusive=False):
    y, p = (side if depth(side) == 2 else [side] for side in (y, p))
    ratios = [iou(a, b, inclusive) for a, b in (product(y, p) if pairs == "all" else zip(y, p, strict=True))]
    return mean(ratios) if pairs == "mean" or len(ratios) == 1 else ratios


def detection_ap(
    y, p, w, iou_threshold=0.5, interpolation="all points", matching="coco", strict=False, inclusive=False
):
    def curve(label, threshold):
        """The recall and the precision after each detection."""
        true = [[box for box in image if box[4] == label] for image in y]
        ranked = sorted(
            ((i, box) for i, image in enumerate(p) for box in image if box[5] == label), key=lambda d: -d[1][4]
        )
        taken, points = set(), []
        for rank, (image, box) in enumerate(ranked, 1):
            options = [(iou(box, other, inclusive), k) for k, other in enumerate(true[image])]
            if matching == "coco":
                best, k = max((one for one in options if (image, one[1]) not in taken), default=(0, 0))
            else:
                best, k = max(options, key=lambda one: (one[0], -one[1]), default=(0, 0))
            if best > threshold or (best == threshold and not strict):
                taken.add((image, k))
            points.append((Fraction(len(taken), sum(map(len, true))), Fraction(len(taken), rank)))
        return points

    def area(points):
        def best_from(recall):
            return max((precision for reached, precision in points if reached >= recall), default=0)

        if interpolation[0].isdigit():
            steps = int(interpolation.split()[0]) - 1
            return mean([best_from(Fraction(step, steps)) for step in range(steps + 1)])
        before = [0, *(recall for recall, _ in points)]
        return sum(
            (recall - earlier) * (precision if interpolation == "none" else best_from(recall))
            for (recall, precision), earlier in zip(points, before, strict=False)
        )

    thresholds = [Fraction(n, 20) for n in range(10, 20)] if iou_threshold == "coco" else [Fraction(str(iou_threshold))]
    labels = {box[4] for image in y for box in image}
    return mean([area(curve(label, threshold)) for label in labels for threshold in thresholds])


FORMULAS = {
    "dice_score": partial(overlap, lambda a, b: Fraction(2 * len(a & b), len(a) + len(b)), average="binary"),
    "mean_iou": partial(overlap, lambda a, b: Fraction(len(a & b), len(a | b)), average="macro"),
    "hausdorff_distance": partial(hausdorff, Fraction(1), points="all", directions="larger"),
    "hausdorff_distance_95": partial(hausdorff, Fraction(19, 20), points="surface", directions="pooled"),
    "peak_signal_noise_ratio": psnr,
    "structural_similarity": ssim,
    "box_iou": box_iou,
    "detection_average_precision": detection_ap,
}
