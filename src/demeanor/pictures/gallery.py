"""A set of pictures, each described by its content, its colours and what it tends to evoke."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from demeanor.core.arrays import Array, unit
from demeanor.core.errors import InputError
from demeanor.core.files import readable
from demeanor.core.progress import Progress, silent
from demeanor.media.picture import read_picture
from demeanor.models.manifest import BACKBONE
from demeanor.models.runtime import WEIGHTS
from demeanor.models.store import Store
from demeanor.pictures.backbone import Backbone
from demeanor.pipeline.toolkit import cores

HEAD = "pictures.safetensors"
READ_AT = 400  # pixels on the longer side
_BINS = 4, 8, 8  # of lightness and the two colour axes


@cache
def _head() -> dict[str, Array]:
    return load_file(WEIGHTS / HEAD)


def kernel(features: Array, others: Array) -> Array:
    """A Gaussian of the distance between features, whose two halves each have length 1."""
    return np.exp(0.7 * (features @ others.T - 2))


def small(path: Path) -> Array:
    if (picture := read_picture(readable(path), READ_AT)) is None:
        raise InputError(path, "not a still picture that can be read")
    return picture.pixels


def _describe(backbone: Backbone, path: Path) -> tuple[Array, Array] | InputError:
    try:
        pixels = small(path)
    except InputError as error:
        return error
    lab = (
        cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)
        .clip(1, [254, 191, 191])
        .clip([0, 64, 64])
        .astype(np.uint8)
    )
    counts = cv2.calcHist([lab], [0, 1, 2], None, _BINS, [0, 256, 64, 192, 64, 192])
    return unit(backbone(pixels)).ravel(), unit(np.sqrt(counts.ravel()))


@dataclass(frozen=True)
class Gallery:
    paths: list[Path]
    features: Array
    colours: Array
    unread: list[InputError]

    @classmethod
    def of(
        cls, paths: Sequence[Path], models: Path | None = None, progress: Progress = silent
    ) -> "Gallery":
        describe = partial(_describe, Backbone(Store(models, progress).get(BACKBONE)))
        read, unread = {}, []
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(cores()) as pool:
            for at, (path, found) in enumerate(zip(paths, pool.map(describe, paths), strict=True)):
                progress(f"{len(paths)} pictures", at, len(paths))
                if isinstance(found, InputError):
                    unread.append(found)
                else:
                    read[path] = found
        if not read:
            raise unread[0]
        features, colours = map(np.array, zip(*read.values(), strict=True))
        return cls(list(read), features, colours, unread)

    @cached_property
    def content(self) -> Array:
        return unit(self.features[:, : self.features.shape[1] // 2])

    @cached_property
    def evoked(self) -> Array:
        """Valence and arousal, from -1 to 1."""
        alike = kernel(self.features, _head()["rated"].astype(np.float32))
        return (alike @ _head()["weights"] + _head()["bias"]).clip(-1, 1)

    def worth_rating(self) -> Iterator[int]:
        """Each next picture is the one whose rating would most cut the doubt about all of them."""
        doubts = (self.features - _head()["centre"]) @ _head()["doubt"].astype(np.float32)
        left = np.ones(len(doubts), bool)
        while left.any():
            own = np.square(doubts).sum(1)
            gains = ((doubts @ (doubts.T @ doubts)) * doubts).sum(1) / (1 + own)
            left[best := int(np.where(left, gains, -1).argmax())] = False
            yield best
            along = unit(doubts[best])
            doubts = doubts - np.outer(doubts @ along, along) * (1 - (1 + own[best]) ** -0.5)
