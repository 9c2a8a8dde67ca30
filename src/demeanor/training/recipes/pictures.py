"""The pictures' head: a ridge regression on OASIS, split by theme."""

import csv
import zlib
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold

from demeanor.core.arrays import Array
from demeanor.pictures.gallery import HEAD, Gallery

DOUBTS = 256  # directions in which the head's own uncertainty is kept


def theme(path: Path) -> str:
    return path.stem.rstrip(" 0123456789").casefold()


def oasis(data: Path, *, test: bool) -> tuple[list[Path], Array]:
    """A quarter of the themes are for tests. The ratings, of 1 to 7, as -1 to 1."""
    with (data / "oasis" / "OASIS.csv").open(encoding="utf-8", newline="") as table:
        rows = {
            data / "oasis" / "images" / f"{r['Theme'].strip()}.jpg": r
            for r in csv.DictReader(table)
        }
    paths = [path for path in rows if (zlib.crc32(theme(path).encode()) % 4 == 0) == test]
    ratings = np.array(
        [[rows[p][f"{name}_mean"] for name in ("Valence", "Arousal")] for p in paths], float
    )
    return paths, (ratings - 4) / 3


def train(data: Path, work: Path, out: Path) -> None:
    paths, ratings = oasis(data, test=False)
    features = Gallery.of(paths).features
    centred = features - (centre := features.mean(0))
    folds = list(GroupKFold(5).split(centred, groups=[theme(path) for path in paths]))
    ridge = RidgeCV(np.logspace(-1, 1.5, 6), cv=folds).fit(centred, ratings)
    spread, axes = np.linalg.eigh(centred.T @ centred)
    doubt = (axes / np.sqrt(spread + ridge.alpha_))[:, -DOUBTS:]
    head = {"centre": centre, "weights": ridge.coef_.T, "bias": ridge.intercept_}
    parts = {name: np.ascontiguousarray(values, np.float32) for name, values in head.items()}
    save_file(parts | {"doubt": np.ascontiguousarray(doubt, np.float16)}, out / HEAD)
