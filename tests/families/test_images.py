"""The metrics of images: verdicts and causes, shared names, pictures, and the commands."""

import json

import numpy as np
import pytest

import metriccheck
from families import image_gallery as gallery
from metriccheck.comparison.snapshot import take_snapshot
from metriccheck.core.case import Case
from metriccheck.core.encoding import ragged
from metriccheck.report import Verdict
from metriccheck.selection import select
from metriccheck.targets import InProcessTarget
from metriccheck.views import pictures
from metriccheck.views.html import render_result

QUICK = {gallery.psnr_without_a_cast, gallery.hausdorff_one_way}
SLOW = {
    *(gallery.dice_of_organs, gallery.IouOfBatches, gallery.iou_of_sizes, gallery.hd95_of_the_larger_direction),
    *(gallery.ssim_uniform_and_padded, gallery.ssim_of_the_whole, gallery.ap_without_taking),
}


def marks(function):
    return () if function in QUICK else pytest.mark.slow if function in SLOW else pytest.mark.thorough


@pytest.mark.parametrize("function", [pytest.param(f, id=f.__name__, marks=marks(f)) for f in gallery.EXPECTED])
def test_verdicts_causes_and_conventions(function):
    metric, fault, conventions = gallery.EXPECTED[function]
    result = metriccheck.check(function, metric)
    assert [finding.id for finding in result.failures()] == ([fault] if fault else [])
    assert conventions.items() <= result.conventions.items()


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [1, 2])
def test_a_function_of_masks_is_not_held_to_label_maps_by_chance(seed):
    assert metriccheck.check(gallery.dice_of_booleans, "dice", seed=seed).failures() == []


def dice(y_true, y_pred):
    return 2 * (y_true * y_pred).sum() / (y_true.sum() + y_pred.sum())


def iou(y_true, y_pred):
    return ((y_true == 1) & (y_pred == 1)).sum() / ((y_true == 1) | (y_pred == 1)).sum()


def dice_score(pred_mask, true_mask):
    return dice(true_mask, pred_mask)


def compute_iou(a, b):
    return gallery.iou_of_corners(a, b)


def quality(y_true, y_pred):
    return np.mean([dice(y_true == label, y_pred == label) for label in np.union1d(y_true, y_pred)])


def selected(function, *names):
    target = InProcessTarget(function)
    return select(target, target.contents().subjects, names)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "metric"),
    [(dice, "f1"), (iou, "jaccard"), (quality, "f1"), (dice_score, "dice"), (compute_iou, "box_iou")],
)
def test_a_shared_name_is_settled_by_parameters_and_values(function, metric):
    assert [found.name for _, found in selected(function).jobs] == [metric]


@pytest.mark.slow
def test_a_parameter_that_only_pictures_supply_is_asked_for():
    def rmse(y_true, y_pred, max_val):
        return np.sqrt(np.mean(np.minimum(abs(y_true - y_pred), max_val) ** 2))

    (reason,) = selected(rmse).skipped.values()
    assert "--arg max_val=" in reason


def test_an_absent_class_that_gives_nan_is_fragile():
    def mean_iou(pred, target, num_classes):
        return np.mean([iou(target == label, pred == label) for label in range(num_classes)])

    assert metriccheck.check(mean_iou, "mean_iou").verdict == Verdict.FRAGILE


@pytest.mark.slow
def test_a_function_of_vectors_is_held_to_no_form_of_images():
    target = InProcessTarget(lambda y_true, y_pred: np.mean(abs(y_true - y_pred) ** 3))
    forms = take_snapshot(target, target.contents().subjects[0]).forms
    assert "reals" in forms and not {"mask", "masks", "picture", "box", "boxes"} & set(forms)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "marked"),
    [
        (gallery.iou_with_void_predictions, "255"),
        (gallery.iou_clamped_late, "t"),
        (gallery.ap_without_backgrounds, "p"),
    ],
)
def test_a_fault_is_drawn_and_its_program_runs(function, marked, capsys):
    result = metriccheck.check(function, gallery.EXPECTED[function][0])
    found = result.failures()[0]
    assert marked in " ".join(pictures.as_lines(pictures.of(result, found))[1:-1]).split()
    assert "<rect" in render_result(result)
    exec(found.snippet, {function.__name__: function})
    assert float(capsys.readouterr().out) == found.got


def test_an_image_without_boxes_survives_storage():
    case = Case(ragged([np.ones((2, 5)), np.ones((0, 5))]), ragged([np.ones((0, 6)), np.ones((1, 6))]))
    assert Case.from_json(json.loads(json.dumps(case.to_json()))).to_wire() == case.to_wire()


@pytest.mark.slow
def test_diff_sees_a_lost_cast(cli, tmp_path):
    source = "import numpy as np\ndef psnr(a, b):\n    return 10 * np.log10(255**2 / np.mean((a{} - b) ** 2))\n"
    (tmp_path / "old.py").write_text(source.format(".astype(float)"))
    (tmp_path / "new.py").write_text(source.format(""))
    done = cli("diff", str(tmp_path / "old.py"), str(tmp_path / "new.py"))
    assert done.returncode == 1 and "regressed" in done.stdout and "uint8" in done.stdout
