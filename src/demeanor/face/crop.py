"""Upright squares cut from a picture: the one crop, for the product and for training."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from demeanor.core.arrays import Array

_LARGE = 140  # pixels


@dataclass(frozen=True, slots=True)
class Square:
    """A square in a picture, turned clockwise by `angle` radians about its centre."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def framed(self, scale: float, down: float = 0.0) -> "Square":
        """Grown by `scale`, and moved toward its own bottom by a share of its side."""
        dx, dy = -math.sin(self.angle) * down * self.side, math.cos(self.angle) * down * self.side
        return Square(self.x + dx, self.y + dy, self.side * scale, self.angle)

    def distance(self, other: "Square") -> float:
        """Between the centres, in sides of the larger square."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.side, other.side)

    def matrix(self, size: int) -> Array:
        """The affine map from a crop of `size` pixels a side to the picture."""
        c, s = math.cos(self.angle), math.sin(self.angle)
        linear = np.array([[c, -s], [s, c]]) * self.side / size
        return np.column_stack([linear, (self.x, self.y) - linear.sum(1) * size / 2])

    def cut(self, pixels: Array, size: int) -> Array:
        """The square's content at `size` pixels a side, averaged where it shrinks."""
        if self.side >= max(_LARGE, 1.7 * size):  # halving is many times quicker than turning
            reach = self.side * (abs(math.cos(self.angle)) + abs(math.sin(self.angle))) / 2 + 4
            left, top = (max(0, int(centre - reach)) for centre in (self.x, self.y))
            part = pixels[top : max(0, int(self.y + reach)), left : max(0, int(self.x + reach))]
            height, width = (length // 2 for length in part.shape[:2])
            if height and width:
                half = cv2.resize(part[: 2 * height, : 2 * width], (width, height))
                x, y = (self.x - left) / 2, (self.y - top) / 2
                return Square(x, y, self.side / 2, self.angle).cut(half, size)
        fine = size * max(1, round(self.side / size))
        matrix = self.matrix(fine)
        matrix[:, 2] += matrix[:, :2].sum(1) / 2 - 0.5  # OpenCV counts from pixel centres
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(pixels, matrix, (fine, fine), None, flags, cv2.BORDER_REPLICATE)
        if fine == size:
            return crop
        return cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA)


def grey(pixels: Array) -> Array:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def levelled(crop: Array) -> Array:
    """A grey crop as a network's input, with the brightness and contrast of its middle evened."""
    margin = len(crop) // 6
    middle = crop[margin:-margin, margin:-margin]
    return ((crop - middle.mean()) / (middle.std() + 6) * 52 + 130).astype(np.float32)[..., None]
