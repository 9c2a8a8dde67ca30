"""Head pose, and measures of the face's shape with that pose taken out."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from demeanor.core.arrays import Array
from demeanor.models.runtime import WEIGHTS, read_card

# Landmarks that expressions hardly move: eye corners, the ridge of the nose, temples, forehead.
RIGID = [33, 263, 133, 362, 168, 6, 197, 195, 5, 127, 356, 234, 454, 162, 389, 10, 109, 338]
MIRRORED = [1, 0, 3, 2, 4, 5, 6, 7, 8, 10, 9, 12, 11, 14, 13, 15, 17, 16]  # positions in RIGID

_EYE_CORNERS, _UPPER_LIDS, _LOWER_LIDS = (33, 133, 263, 362), (159, 386), (145, 374)
_INNER_BROWS, _OUTER_BROWS = (107, 55, 336, 285), (63, 70, 293, 300)
_CHEEKS, _NOSE_WINGS, _NOSE = (118, 101, 347, 330), (129, 98, 358, 327), (2,)
_CORNERS, _UPPER_LIP, _LOWER_LIP, _CHIN = (61, 291), (82, 13, 312), (87, 14, 317), (152, 175)
_LIP_TOP = 37, 0, 267


def _weights(axis: int, more: tuple[int, ...], less: tuple[int, ...]) -> Array:
    weights = np.zeros((468, 3))
    weights[list(more), axis] += 1 / len(more)
    weights[list(less), axis] -= 1 / len(less)
    return weights.ravel()


def _above(upper: tuple[int, ...], lower: tuple[int, ...]) -> Array:
    return _weights(1, lower, upper)


def _apart(left: int, right: int) -> Array:
    return _weights(0, (right,), (left,))


# Each action unit as a distance between landmarks that grows as the unit acts. The mesh does not
# follow AU15, AU17 and AU23 on real faces, so they are left out.
MEASURES: dict[str, Array] = {
    "AU01": _above(_INNER_BROWS, _EYE_CORNERS),
    "AU02": _above(_OUTER_BROWS, _EYE_CORNERS),
    "AU04": -_above(_INNER_BROWS, _EYE_CORNERS) - _apart(55, 285) / 4,
    "AU05": _above(_UPPER_LIDS, _EYE_CORNERS),
    "AU06": _above(_CHEEKS + _LOWER_LIDS, _EYE_CORNERS),
    "AU07": _above(_LOWER_LIDS, _EYE_CORNERS),
    "AU09": _above(_NOSE_WINGS, _INNER_BROWS),
    "AU10": _above(_LIP_TOP, _NOSE),
    "AU12": _above(_CORNERS, _NOSE) + _apart(61, 291) / 2,
    "AU20": _apart(61, 291) + _above(_NOSE, _CORNERS),
    "AU25": _above(_UPPER_LIP, _LOWER_LIP),
    "AU26": _above(_NOSE, _CHIN),
    "AU45": -_above(_UPPER_LIDS, _LOWER_LIDS),
}
UNITS = list(MEASURES)
_MEASURING = np.array(list(MEASURES.values()))


def align(points: Array, template: Array) -> tuple[Array, Array]:
    """The landmarks turned, moved and scaled onto the template, and the head's pose.

    Pose is in OpenFace's convention: positive pitch looks down, positive yaw turns toward the
    picture's left, and positive roll leans clockwise.
    """
    centred = points - points[RIGID].mean(0)
    u, _, vt = np.linalg.svd(centred[RIGID].T @ template)
    turn = u @ np.diag([1, 1, np.sign(np.linalg.det(u @ vt))]) @ vt  # from the head to the camera
    pitch = math.atan2(-turn[1, 2], turn[2, 2])
    yaw = math.asin(np.clip(turn[0, 2], -1, 1))
    roll = math.atan2(-turn[0, 1], turn[0, 0])
    scale = np.linalg.norm(template) / np.linalg.norm(centred[RIGID])
    return centred @ turn * scale, np.array([pitch, yaw, roll])


def raw_measures(aligned: Array) -> Array:
    return _MEASURING @ aligned.ravel()


def pose_terms(pose: Array) -> Array:
    """What the mesh's own error at a pose is fitted to."""
    pitch, yaw = np.clip(pose[:2], -0.7, 0.7)
    return np.array([1, pitch, pitch**2, yaw**2])


@dataclass(frozen=True)
class Shape:
    """The typical resting face, fitted by the `shape` recipe."""

    template: Array  # the RIGID landmarks, centred, with the outer eye corners 1 apart
    at_rest: Array  # (pose terms, measures)
    full: Array  # each measure at an intensity of 5

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> "Shape":
        fitted = read_card("shape", folder)
        return cls(**{name: np.array(values) for name, values in fitted.items()})

    def measure(self, points: Array) -> tuple[Array, Array]:
        """The pose, and each unit's measure: 0 for the typical resting face, 5 at full strength."""
        aligned, pose = align(points, self.template)
        return pose, (raw_measures(aligned) - pose_terms(pose) @ self.at_rest) * 5 / self.full
