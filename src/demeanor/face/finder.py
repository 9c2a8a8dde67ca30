"""Finding faces and their 468 landmarks, with MediaPipe's detector and mesh."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from demeanor.core.arrays import Array, sigmoid
from demeanor.face.crop import Square
from demeanor.models.runtime import LiteNetwork

SIZE = 192  # both networks' input
GRID = 48  # the detector has one anchor per cell
SURE = 0.55  # the detector's score from which a face is tried with the mesh
CLOSE_UP = 0.4  # and for a face that fills the picture, where there is little to mistake for one
SMALLEST = 18  # pixels; below this the mesh invents more than it sees
SAME_PLACE = 0.45  # two faces whose centres are nearer than this many sides are one
_OUTER_EYE_CORNERS = 33, 263


@dataclass(frozen=True, slots=True)
class Face:
    points: Array  # (468, 3): x, y and depth, in pixels
    square: Square  # around the landmarks, level with the eyes

    @classmethod
    def of(cls, points: Array) -> "Face":
        dx, dy, _ = points[_OUTER_EYE_CORNERS[1]] - points[_OUTER_EYE_CORNERS[0]]
        angle = math.atan2(dy, dx)
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        level = turn @ points[:, :2].T
        low, high = level.min(1), level.max(1)
        x, y = (low + high) / 2 @ turn
        return cls(points, Square(float(x), float(y), float((high - low).max()), angle))


def _tiles(width: int, height: int, levels: int) -> Iterator[tuple[int, int, int]]:
    """Left, top and side of the whole picture, then of overlapping tiles at finer levels."""
    yield 0, 0, (side := max(width, height))
    for _ in range(levels):
        if (side := int(side * 0.42)) < SIZE:
            return
        lefts, tops = (
            np.linspace(0, max(0, length - side), max(1, math.ceil((length / side - 0.2) / 0.8)))
            for length in (width, height)
        )
        yield from ((int(left), int(top), side) for top in tops for left in lefts)


class FaceFinder:
    def __init__(self, folder: Path) -> None:
        self._detector = LiteNetwork(folder / "face_detection_full_range_sparse.tflite")
        self._mesh = LiteNetwork(folder / "face_landmark.tflite")

    def find(self, pixels: Array, levels: int = 0, known: Sequence[Face] = ()) -> list[Face]:
        """Faces other than the `known` ones. Each of `levels` finds faces half the size."""
        tiles = _tiles(pixels.shape[1], pixels.shape[0], levels)
        hits = [hit for tile in tiles for hit in self._detect(pixels, *tile)]
        taken = [face.square for face in known]
        found = []
        for _, square in sorted(hits, key=lambda hit: -hit[0]):
            if any(square.distance(other) < SAME_PLACE for other in taken):
                continue
            face = self.follow(pixels, square, settle=True)
            if face and all(face.square.distance(other) >= SAME_PLACE for other in taken):
                found.append(face)
                taken.append(face.square)
        return found if found or known else self._close_up(pixels)

    def find_in_picture(self, pixels: Array) -> list[Face]:
        """Faces of any size."""
        return self.find(pixels, levels=3)

    def _close_up(self, pixels: Array) -> list[Face]:
        """A face that fills the picture, which the detector only sees with room around it."""
        hits = self._detect(pixels, 0, 0, 3 * max(pixels.shape[:2]), CLOSE_UP)
        if not hits:
            return []
        face = self.follow(pixels, max(hits, key=lambda hit: hit[0])[1], settle=True)
        return [face] if face and face.square.side > 0.4 * min(pixels.shape[:2]) else []

    def follow(self, pixels: Array, square: Square, *, settle: bool = False) -> Face | None:
        """The face in or near `square`. Looks again if it has moved far, or is to `settle`."""
        face = self._landmarks(pixels, square)
        if face and (settle or face.square.distance(square) > 0.12):
            return self._landmarks(pixels, face.square)
        return face

    def _landmarks(self, pixels: Array, square: Square) -> Face | None:
        around = square.framed(1.5)
        points, presence = self._mesh(around.cut(pixels, SIZE) * np.float32(1 / 255))
        if presence.item() < 0:
            return None
        points, matrix = points.reshape(-1, 3), around.matrix(SIZE)
        flat = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
        face = Face.of(np.column_stack([flat, points[:, 2] * around.side / SIZE]))
        at = face.square
        inside = 0 <= at.x < pixels.shape[1] and 0 <= at.y < pixels.shape[0]
        return face if inside and at.side >= SMALLEST else None

    def _detect(
        self, pixels: Array, left: int, top: int, side: int, sure: float = SURE
    ) -> list[tuple[float, Square]]:
        part = pixels[top : top + side, left : left + side]
        width, height = (max(1, round(length * SIZE / side)) for length in part.shape[1::-1])
        canvas = np.full((SIZE, SIZE, 3), -1, np.float32)
        x, y = (SIZE - width) // 2, (SIZE - height) // 2
        part = cv2.resize(cv2.resize(part, (2 * width, 2 * height)), (width, height))
        canvas[y : y + height, x : x + width] = part * np.float32(2 / 255) - 1
        boxes, logits = self._detector(canvas)
        scores, hits = sigmoid(logits[:, 0]), []
        for cell in np.flatnonzero(scores >= sure):
            dx, dy, w, h, right_x, right_y, left_x, left_y = boxes[cell, :8] * side / SIZE
            row, column = divmod(cell, GRID)
            square = Square(
                left + ((column + 0.5) / GRID - x / SIZE) * side + dx,
                top + ((row + 0.5) / GRID - y / SIZE) * side + dy,
                max(w, h),
                math.atan2(left_y - right_y, left_x - right_x),
            )
            hits.append((float(scores[cell]), square))
        return hits
