"""Right and faulty metrics of images, as people write them. `EXPECTED` has each one's metric and what must be found."""

import numpy as np
from scipy import ndimage, signal
from scipy.spatial.distance import cdist, directed_hausdorff

#: For each function: its metric, the id of its worst finding if it is faulty, and some conventions if it is right.
EXPECTED = {}


def right(metric, **conventions):
    return lambda function: EXPECTED.setdefault(function, (metric, None, conventions)) and function


def faulty(metric, finding):
    return lambda function: EXPECTED.setdefault(function, (metric, f"{metric}/{finding}", {})) and function


@right("dice", empty=1.0)
def dice_of_booleans(a, b):
    a, b = a.astype(bool), b.astype(bool)
    return 2 * (a & b).sum() / (a.sum() + b.sum()) if a.any() or b.any() else 1.0


@right("dice", images="mean", epsilon=1.0)
def dice_smoothed_by_image(pred, target):
    shared = (pred * target).sum(axis=(1, 2, 3))
    return np.mean((2 * shared + 1) / (pred.sum(axis=(1, 2, 3)) + target.sum(axis=(1, 2, 3)) + 1))


@right("dice", include_background=False, epsilon=1e-5)
def dice_of_organs(pred, target, num_classes):
    pairs = [(pred == label, target == label) for label in range(1, num_classes)]
    return np.mean([(2 * (a & b).sum() + 1e-5) / (a.sum() + b.sum() + 1e-5) for a, b in pairs])


@right("dice")
def dice_channels_last(y_true, y_pred):
    shared, areas = (y_true * y_pred).sum(axis=(0, 1, 2)), (y_true + y_pred).sum(axis=(0, 1, 2))
    return np.mean(2 * shared[areas > 0] / areas[areas > 0])


@faulty("dice", "factor-2-missing")
def dice_not_doubled(a, b):
    return (a * b).sum() / (a.sum() + b.sum())


@faulty("dice", "over-the-union")
def dice_over_union(a, b):
    return 2 * np.logical_and(a, b).sum() / np.logical_or(a, b).sum()


@faulty("dice", "wide")
def dice_of_a_square(a, b):
    side = len(a)
    a, b = a[:side, :side] > 0, b[:side, :side] > 0
    return 2 * (a & b).sum() / (a.sum() + b.sum())


def confusion(pred, label, num_classes, kind=np.int64):
    known = (label >= 0) & (label < num_classes)
    cells = num_classes * label[known].astype(kind or label.dtype) + pred[known]
    return np.bincount(cells, minlength=num_classes**2).reshape(num_classes, num_classes)


def iou_of(matrix):
    return np.nanmean(np.diag(matrix) / (matrix.sum(0) + matrix.sum(1) - np.diag(matrix)))


@right("mean_iou")
def iou_from_a_matrix(pred, label, num_classes):
    return iou_of(confusion(pred, label, num_classes))


@right("mean_iou", images="mean")
def iou_by_image(preds, labels, num_classes, ignore_index=255):
    def of_image(pred, label):
        assert pred.ndim == 2
        pairs = [((pred == c) & (label != ignore_index), label == c) for c in range(num_classes) if c != ignore_index]
        return np.mean([(a & b).sum() / (a | b).sum() for a, b in pairs if (a | b).any()])

    return np.mean(list(map(of_image, preds, labels, strict=True)))


@faulty("mean_iou", "index-wraps")
def iou_without_a_cast(pred, label, num_classes):
    return iou_of(confusion(pred, label, num_classes, kind=None))


@faulty("mean_iou", "ignored-pixels-counted")
def iou_with_void_predictions(pred, label, num_classes, ignore_index=255):
    pairs = [(pred == c, label == c) for c in range(num_classes) if c != ignore_index]
    return np.mean([(a & b).sum() / (a | b).sum() for a, b in pairs if (a | b).any()])


@faulty("mean_iou", "overlap-counted-twice")
def iou_over_both_areas(pred, label, num_classes):
    matrix = confusion(pred, label, num_classes)
    return np.nanmean(np.diag(matrix) / (matrix.sum(0) + matrix.sum(1)))


class IouMeter:
    def __init__(self, num_classes):
        self.num_classes = num_classes
        self.reset()

    def reset(self):
        self.matrix = 0

    def update(self, pred, label):
        self.matrix = self.matrix + confusion(pred, label, self.num_classes)

    def compute(self):
        return iou_of(self.matrix)


class IouOfBatches(IouMeter):
    def reset(self):
        self.values = []

    def update(self, pred, label):
        self.values.append(iou_of(confusion(pred, label, self.num_classes)))

    def compute(self):
        return np.mean(self.values)


right("mean_iou")(IouMeter)
faulty("mean_iou", "batches")(IouOfBatches)


def shared_area(a, b, extra=0):
    return max(min(a[2], b[2]) - max(a[0], b[0]) + extra, 0) * max(min(a[3], b[3]) - max(a[1], b[1]) + extra, 0)


def area(box, extra=0):
    return (box[2] - box[0] + extra) * (box[3] - box[1] + extra)


@right("box_iou")
def iou_of_corners(a, b):
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared)


@right("box_iou", input="one box as x, y, w, h", epsilon=1e-6)
def iou_of_sizes(box1, box2):
    a, b = ((x, y, x + w, y + h) for x, y, w, h in (box1, box2))
    return shared_area(a, b) / (area(a) + area(b) - shared_area(a, b) + 1e-6)


@right("box_iou", inclusive=True)
def iou_matrix_in_pixels(boxes1, boxes2):
    sides = (np.minimum(boxes1[:, None, 2:], boxes2[:, 2:]) - np.maximum(boxes1[:, None, :2], boxes2[:, :2]) + 1).clip(
        0
    )
    return sides.prod(2) / (area(boxes1.T, 1)[:, None] + area(boxes2.T, 1) - sides.prod(2))


@faulty("box_iou", "product-clamped")
def iou_clamped_late(a, b):
    shared = max((min(a[2], b[2]) - max(a[0], b[0])) * (min(a[3], b[3]) - max(a[1], b[1])), 0)
    return shared / (area(a) + area(b) - shared)


@faulty("box_iou", "mixed-pixel-rules")
def iou_half_in_pixels(a, b):
    return shared_area(a, b, 1) / (area(a) + area(b) - shared_area(a, b, 1))


@faulty("box_iou", "overlap-counted-twice")
def iou_of_sizes_over_both(box1, box2):
    a, b = ((x, y, x + w, y + h) for x, y, w, h in (box1, box2))
    return shared_area(a, b) / (area(a) + area(b))


@right("psnr")
def psnr_with_a_range(a, b, data_range=255):
    return 10 * np.log10(data_range**2 / np.mean((a.astype(float) - b) ** 2))


@right("psnr", input="(H, W) from 0 to 1")
def psnr_up_to_one(a, b):
    return -10 * np.log10(np.mean((a - b) ** 2) + 1e-10)


@right("psnr", images="mean")
def psnr_by_image(pred, target, max_val=1.0):
    errors = ((pred.astype(float) - target) ** 2).mean(axis=(1, 2, 3))
    return np.mean(20 * np.log10(max_val / np.sqrt(errors)))


@faulty("psnr", "squares-wrap")
def psnr_without_a_cast(a, b):
    return 20 * np.log10(255 / np.sqrt(np.mean((a - b) ** 2)))


@faulty("psnr", "root-missing")
def psnr_without_a_root(a, b):
    return 20 * np.log10(1 / np.mean((a.astype(float) - b) ** 2))


@faulty("psnr", "range-ignored")
def psnr_at_255(a, b, data_range=255):
    return 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))


def surface_distances(a, b, spacing=None):
    a, b = (mask.astype(bool) & ~ndimage.binary_erosion(mask) for mask in (a, b))
    if not (a.any() and b.any()):
        raise ValueError("A mask is empty.")
    return [ndimage.distance_transform_edt(~goal, sampling=spacing)[start] for start, goal in ((a, b), (b, a))]


@right("hausdorff")
def hausdorff_of_all_pixels(a, b):
    distances = cdist(np.argwhere(a), np.argwhere(b))
    return max(distances.min(0).max(), distances.min(1).max())


@right("hausdorff", points="surface")
def hausdorff_of_surfaces(a, b, spacing=None):
    return max(one.max() for one in surface_distances(a, b, spacing))


@right("hausdorff")
def hausdorff_of_points(u, v):
    return max(directed_hausdorff(u, v)[0], directed_hausdorff(v, u)[0])


@faulty("hausdorff", "prediction-to-truth")
def hausdorff_one_way(pred, target):
    return cdist(np.argwhere(pred), np.argwhere(target)).min(1).max()


@faulty("hausdorff", "spacing-ignored")
def hausdorff_in_pixels(a, b, spacing=None):
    return max(one.max() for one in surface_distances(a, b))


@right("hd95")
def hd95_pooled(a, b):
    return np.percentile(np.hstack(surface_distances(a, b)), 95)


@right("hd95", directions="larger", points="all")
def hd95_of_the_larger_direction(a, b):
    distances = cdist(np.argwhere(a), np.argwhere(b))
    return max(np.percentile(distances.min(axis), 95) for axis in (0, 1))


@faulty("hd95", "fraction-for-percent")
def hd95_at_a_fraction(a, b):
    return np.percentile(np.hstack(surface_distances(a, b)), 0.95)


@faulty("hd95", "truth-to-prediction")
def hd95_one_way(truth, pred):
    return np.percentile(surface_distances(truth, pred)[0], 95)


def similarity(a, b, blur, c1, c2, factor=1):
    mean_a, mean_b = blur(a), blur(b)
    variances, covariance = blur(a * a) + blur(b * b) - mean_a**2 - mean_b**2, blur(a * b) - mean_a * mean_b
    luminance = (2 * mean_a * mean_b + c1) / (mean_a**2 + mean_b**2 + c1)
    return np.mean(luminance * (2 * factor * covariance + c2) / (factor * variances + c2))


def gaussian(picture):
    line = signal.windows.gaussian(11, 1.5)
    return signal.convolve2d(picture, np.outer(line, line) / line.sum() ** 2, "valid")


@right("ssim")
def ssim_as_published(a, b, data_range=255):
    return similarity(a.astype(float), b.astype(float), gaussian, (0.01 * data_range) ** 2, (0.03 * data_range) ** 2)


@right("ssim", window="uniform", window_size=7, covariance="sample", padding="symmetric")
def ssim_uniform_and_padded(a, b):
    return similarity(a / 255, b / 255, lambda x: ndimage.uniform_filter(x, 7), 1e-4, 9e-4, 49 / 48)


@right("ssim", window_size=13, input="(H, W, C) from 0 to 1")
def ssim_of_colours(a, b):
    return similarity(a, b, lambda x: ndimage.gaussian_filter(x, (1.5, 1.5, 0)), 1e-4, 9e-4)


@faulty("ssim", "one-window")
def ssim_of_the_whole(a, b):
    return similarity(a.astype(float), b.astype(float), np.mean, 6.5025, 58.5225)


@faulty("ssim", "constants-not-squared")
def ssim_with_plain_constants(a, b):
    return similarity(a.astype(float), b.astype(float), lambda x: ndimage.uniform_filter(x, 7), 2.55, 7.65)


def matched(true, predicted, threshold, takes=True):
    """Each detection's score, and whether it is a hit, as VOC matches."""
    taken, found = set(), []
    for box in sorted(predicted, key=lambda box: -box[4]):
        overlaps = [iou_of_corners(box, other) for other in true]
        best = int(np.argmax(overlaps)) if overlaps else None
        found.append((box[4], best is not None and overlaps[best] >= threshold and best not in taken))
        taken |= {best} if found[-1][1] and takes else set()
    return found


def curve_area(found, count, grid=None):
    hits = np.cumsum([is_hit for _, is_hit in sorted(found, reverse=True)])
    recall, precision = hits / count, hits / np.arange(1, len(hits) + 1)
    best = np.maximum.accumulate(precision[::-1])[::-1]
    if grid is None:
        return np.sum(np.diff(recall, prepend=0) * best)
    return np.mean([best[recall >= level].max(initial=0) for level in grid])


def over_classes(truths, detections, threshold, grid=None):
    areas = []
    for label in np.unique(np.concatenate(truths)[:, 4]):
        pairs = [(t[t[:, 4] == label], d[d[:, 5] == label]) for t, d in zip(truths, detections, strict=True)]
        found = [one for t, d in pairs for one in matched(t, d, threshold)]
        areas.append(curve_area(found, sum(len(t) for t, _ in pairs), grid))
    return np.mean(areas)


@right("detection_ap", matching="voc")
def ap_over_all_points(truths, detections, iou_threshold=0.5):
    return over_classes(truths, detections, iou_threshold)


@right("detection_ap", interpolation="101 points", iou_threshold="coco")
def ap_at_ten_thresholds(truths, detections):
    return np.mean([over_classes(truths, detections, n / 20, np.linspace(0, 1, 101)) for n in range(10, 20)])


@right("detection_ap", interpolation="11 points", input="rows of boxes, with the scores apart")
def ap_of_one_image(pred_boxes, scores, gt_boxes):
    found = matched(gt_boxes, np.column_stack([pred_boxes, scores]), 0.5)
    return curve_area(found, len(gt_boxes), np.arange(0, 1.1, 0.1))


@faulty("detection_ap", "duplicates-credited")
def ap_without_taking(gt_boxes, pred_boxes):
    return curve_area(matched(gt_boxes, pred_boxes, 0.5, takes=False), len(gt_boxes))


@faulty("detection_ap", "background-images-skipped")
def ap_without_backgrounds(truths, detections):
    return over_classes(*zip(*((t, d) for t, d in zip(truths, detections, strict=True) if len(t)), strict=True), 0.5)


@faulty("detection_ap", "missed-boxes-forgotten")
def ap_over_the_hits(gt_boxes, pred_boxes):
    found = matched(gt_boxes, pred_boxes, 0.5)
    return curve_area(found, max(sum(is_hit for _, is_hit in found), 1))
