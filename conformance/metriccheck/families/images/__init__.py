"""Images: each row is a mask, a label map, a picture, a box, or the boxes of one image."""

from .boxes import BOX_IOU
from .detection import DETECTION_AP
from .distances import HAUSDORFF, HD95
from .overlap import DICE, MEAN_IOU
from .psnr import PSNR
from .ssim import SSIM

METRICS = (DICE, MEAN_IOU, HAUSDORFF, HD95, PSNR, SSIM, BOX_IOU, DETECTION_AP)
