"""The typical resting face, the mesh's error at each pose, and the reach of each action unit."""

import json
from pathlib import Path

import cv2
import numpy as np

from demeanor.face.crop import Square
from demeanor.face.finder import FaceFinder
from demeanor.face.shape import MIRRORED, RIGID, align, pose_terms, raw_measures
from demeanor.models.manifest import FACE_FINDER
from demeanor.models.store import Store
from demeanor.training import photos
from demeanor.training.cache import Table, cached
from demeanor.training.corpora.faces import fer


def posed(data: Path, work: Path, split: str) -> Table:
    """Landmarks of the FER+ faces of one split on which the raters agree, up to 400 a class."""

    def find() -> Table:
        finder = FaceFinder(Store().get(FACE_FINDER))
        labels: list[str] = []
        points = []
        for item in fer(data / "fer2013"):
            if (
                item.split == split
                and item.labels[item.label] > 0.5
                and labels.count(item.label) < 400
            ):
                pixels = cv2.cvtColor(item.content, cv2.COLOR_GRAY2RGB)
                if face := finder.follow(pixels, Square(24, 26, 44), settle=True):
                    labels.append(item.label)
                    points.append(face.points)
        return {"label": np.array(labels), "points": np.array(points, np.float32)}

    return cached(work / f"posed-{split}.npz", find)


def train(data: Path, work: Path, out: Path) -> None:
    stills = photos.stills(data, work)
    resting = stills["points"][(stills["split"] == "train") & (stills["label"] == "neutral")]
    rigid = resting[:, RIGID] - resting[:, RIGID].mean(1, keepdims=True)
    # Portraits face the camera on average, so their mean, made symmetric, has no pose.
    template = (rigid / np.linalg.norm(rigid, axis=(1, 2), keepdims=True)).mean(0, dtype=float)
    template = template + template[MIRRORED] * (-1, 1, 1)
    template /= template[1, 0] - template[0, 0]

    def measured(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        aligned = [align(points, template) for points in faces]
        terms = np.array([pose_terms(pose) for _, pose in aligned])
        return terms, np.array([raw_measures(points) for points, _ in aligned])

    at_rest = np.linalg.lstsq(*measured(resting))[0]
    terms, measures = measured(posed(data, work, "train")["points"])
    full = np.quantile(measures - terms @ at_rest, 0.995, axis=0)
    fitted = {"template": template, "at_rest": at_rest, "full": full}
    (out / "shape.json").write_text(
        json.dumps({k: v.round(5).tolist() for k, v in fitted.items()}) + "\n"
    )
