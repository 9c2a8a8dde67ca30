"""The pictures' head: a kernel ridge regression on OASIS, split by theme."""

import csv
import zlib
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.kernel_ridge import KernelRidge

from demeanor.core.arrays import Array
from demeanor.pictures.gallery import HEAD, Gallery, kernel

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
    ridge = KernelRidge(0.2, kernel="precomputed")
    ridge.fit(kernel(features, features), ratings - ratings.mean(0))
    spread, axes = np.linalg.eigh(centred.T @ centred)
    doubt = (axes / np.sqrt(spread + 1))[:, -DOUBTS:]
    head = {"centre": centre, "weights": ridge.dual_coef_, "bias": ratings.mean(0)}
    parts = {name: np.ascontiguousarray(values, np.float32) for name, values in head.items()}
    save_file(
        parts
        | {
            n: np.ascontiguousarray(v, np.float16)
            for n, v in (("doubt", doubt), ("rated", features))
        },
        out / HEAD,
    )
