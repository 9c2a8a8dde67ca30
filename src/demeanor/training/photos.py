"""Faces in photos and clips, found by the product's own code, and jittered for training."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from demeanor.core.arrays import Array
from demeanor.face.crop import Square, grey
from demeanor.face.expression import portrait
from demeanor.face.finder import Face, FaceFinder
from demeanor.media.picture import read_picture
from demeanor.models.manifest import FACE_FINDER
from demeanor.models.store import Store
from demeanor.training.cache import Table, cached
from demeanor.training.corpora import faces, speech
from demeanor.training.corpora.items import Item
from demeanor.training.inputs import followed

MARGIN = 1.25  # kept around each portrait, to jitter within
KEPT = 100  # pixels a side, with the margin


def _table(found: Iterator[tuple[Item[Path], Array, Face | None]]) -> Table:
    records = [
        (grey(portrait(face.square).framed(MARGIN).cut(pixels, KEPT)), np.float32(face.points),
         item.label, item.person, item.split, item.content.name)
        for item, pixels, face in found
        if face
    ]  # fmt: skip
    columns = ("crop", "points", "label", "person", "split", "name")
    return {name: np.array([r[i] for r in records]) for i, name in enumerate(columns)}


def stills(data: Path, work: Path) -> Table:
    """The muxspace photos. They are cropped so tightly that the face's place is known."""

    def found() -> Iterator[tuple[Item[Path], Array, Face | None]]:
        finder = FaceFinder(Store().get(FACE_FINDER))
        for item in faces.muxspace(data / "muxspace"):
            if frame := read_picture(item.content):
                height, width, _ = frame.pixels.shape
                square = Square(width / 2, height * 0.55, max(width, height) * 0.9)
                yield item, frame.pixels, finder.follow(frame.pixels, square, settle=True)

    return cached(work / "stills.npz", lambda: _table(found()))


def talking(data: Path, work: Path) -> Table:
    """Five frames a second of the Java-SED videos."""

    def found() -> Iterator[tuple[Item[Path], Array, Face | None]]:
        finder = FaceFinder(Store().get(FACE_FINDER))
        for item in speech.java_sed(data / "java-sed-video", "*.mp4"):
            for frame, face in followed(finder, item.content, 5):
                yield item, frame.pixels, face

    return cached(work / "talking.npz", lambda: _table(found()))


def centred(crop: Array, size: int) -> Array:
    """A kept crop without its margin, as the product would have cut it."""
    return Square(KEPT / 2, KEPT / 2, KEPT / MARGIN).cut(crop, size)


def with_mouth_of(crop: Array, other: Array) -> Array:
    """A portrait with the lips and jaw of another blended in, as speech might have moved them."""
    y, x = np.mgrid[: len(crop), : len(crop)] / len(crop)
    share = np.clip(4 * (1.1 - np.hypot((x - 0.5) / 0.27, (y - 0.8) / 0.19)), 0, 1)
    inside = share > 0
    matched = (other - other[inside].mean()) * crop.std() / (other.std() + 1) + crop[inside].mean()
    return (crop + share * (matched - crop)).clip(0, 255).astype(np.uint8)


def jittered(crop: Array, size: int, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """As another camera, light and framing might have shown the face."""
    whole = len(crop)
    side = whole / MARGIN if whole == KEPT else whole
    x, y = whole / 2 + rng.normal(0, 0.03 * strength, 2) * side
    square = Square(
        x, y, side * math.exp(rng.normal(-0.02, 0.06 * strength)), rng.normal(0, 0.11 * strength)
    )
    out: Array = square.cut(crop, size).astype(np.float32)
    out = 255 * (out[:, :: rng.choice([-1, 1])] / 255) ** math.exp(rng.normal(0, 0.25))
    if rng.random() < 0.3:  # light from one side
        ramp = np.linspace(-0.5, 0.5, size)
        out = out * np.exp(ramp * rng.normal(0, 0.6) + ramp[:, None] * rng.normal(0, 0.3))
    if rng.random() < 0.2:
        out = cv2.GaussianBlur(out, (0, 0), rng.uniform(0.4, 1.1) * size / 48)
    if rng.random() < 0.15:
        out = out + rng.normal(0, rng.uniform(1, 6), out.shape)
    if rng.random() < 0.25:  # a hand, a microphone, a caption
        (left, top), (wide, high) = (
            rng.integers(0, int(size * 0.9), 2),
            rng.integers(size // 8, int(size / 2.7), 2),
        )
        out[top : top + high, left : left + wide] = rng.uniform(20, 220)
    return out.clip(0, 255)
