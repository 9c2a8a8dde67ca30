"""What can be told from a face's pixels without a network: quality, change, a thumbnail."""

import math

import cv2
import numpy as np

from demeanor.core.arrays import Array
from demeanor.face.crop import Square

_ECC_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3


def quality(crop: Array, square: Square, pose: Array, frame_shape: tuple[int, ...]) -> float:
    """From 0 to 1: how large, well lit, frontal and wholly in view the face is."""
    size = np.interp(square.side, (16, 44), (0, 1))
    contrast = np.interp(crop.std(), (2, 10), (0, 1))
    frontal = np.interp(math.degrees(math.hypot(pose[0], pose[1])), (30, 65), (1, 0))
    height, width = frame_shape[:2]
    room = min(square.x, square.y, width - square.x, height - square.y) / square.side
    return float(size * contrast * frontal * np.interp(room, (0.1, 0.4), (0, 1)))


def likeness(first: Array, second: Array) -> float:
    """The correlation of two crops."""
    return float(cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)[0, 0])


def change(before: Array, now: Array) -> float | None:
    """What is left of the difference between two crops once one is laid over the other.

    A printed face only shifts and tilts with the camera, which leaves nothing but noise.
    """
    old, new = (cv2.GaussianBlur(np.float32(crop), (0, 0), 1.0) for crop in (before, now))
    try:
        _, warp = cv2.findTransformECC(
            old, new, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, _ECC_STOP, None, 1
        )
    except cv2.error:  # no match at all
        return None
    new = cv2.warpAffine(new, warp, old.shape, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    old, new = ((m - m.mean()) / (m.std() + 1) for m in (old[8:-6, 9:-9], new[8:-6, 9:-9]))
    return float(np.quantile(np.abs(old - new), 0.98))


def thumbnail(pixels: Array, square: Square) -> bytes:
    around = square.framed(1.6, down=-0.08)
    crop = Square(around.x, around.y, around.side).cut(pixels, 128)
    return cv2.imencode(".jpg", crop[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
