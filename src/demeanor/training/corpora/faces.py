"""Face corpora. Each reader takes the corpus's own folder."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from demeanor.core.arrays import Array
from demeanor.training.corpora.items import Item, Split, find, lines, rows, split_by_hash

# FER+'s columns under our names, in its order.
FER_PLUS = {
    "neutral": "neutral", "happiness": "joy", "surprise": "surprise", "sadness": "sadness",
    "anger": "anger", "disgust": "disgust", "fear": "fear", "contempt": "contempt",
}  # fmt: skip
FER2013 = "anger", "disgust", "fear", "joy", "sadness", "surprise", "neutral"
_USAGE: dict[str, Split] = {"Training": "train", "PublicTest": "dev", "PrivateTest": "test"}


def fer(folder: Path) -> Iterator[Item[Array]]:
    """FER2013's faces with FER+'s vote shares, once single votes are discarded.

    The shares fall short of 1 by the votes for "unknown" and "not a face". The rating `fer2013`
    is the original class number. Training faces that are copies of test faces are left out.
    """
    pairs = list(zip(rows(folder, "fer2013.csv"), rows(folder, "fer2013new.csv"), strict=True))
    tested = {face["pixels"] for face, _ in pairs if face["Usage"] != "Training"}
    for face, row in pairs:
        if face["Usage"] == "Training" and face["pixels"] in tested:
            continue
        votes = {name: n for name in (*FER_PLUS, "unknown", "NF") if (n := int(row[name])) > 1}
        yield Item(
            np.fromstring(face["pixels"], np.uint8, sep=" ").reshape(48, 48),
            _USAGE[face["Usage"]],
            {
                ours: votes.get(name, 0) / max(1, sum(votes.values()))
                for name, ours in FER_PLUS.items()
            },
            {"fer2013": int(face["emotion"])},
        )


def fer2013(folder: Path) -> Iterator[Item[Array]]:
    """The same faces with their original labels."""
    return (replace(i, labels={FER2013[int(i.ratings["fer2013"])]: 1.0}) for i in fer(folder))


def muxspace(folder: Path) -> Iterator[Item[Path]]:
    """Tightly cropped photos, split by the person that each file names."""
    paths = {path.name: path for path in find(folder, "*.jpg")}
    for row in rows(folder, "legend.csv"):
        if path := paths.pop(row["image"], None):
            person = path.stem.rpartition("_")[0]
            label = FER_PLUS[row["emotion"].lower()]
            yield Item(path, split_by_hash(person), {label: 1.0}, person=person)


def london(folder: Path) -> Iterator[Item[Path]]:
    for name, label in ("neutral_front", "neutral"), ("smiling_front", "joy"):
        for path in find(folder, f"{name}/*.jpg"):
            yield Item(path, "test", {label: 1.0}, person=path.name[:3])


def genki(folder: Path) -> Iterator[Item[Path]]:
    """Ratings: `smile` (0 or 1), and `yaw`, `pitch` and `roll` in degrees."""
    for path, line in zip(find(folder, "file*.jpg"), lines(folder, "labels.txt"), strict=True):
        smile, *angles = map(float, line.split())
        pose = dict(zip(("yaw", "pitch", "roll"), map(math.degrees, angles), strict=True))
        yield Item(path, "test", ratings={"smile": smile, **pose})


def fairface(folder: Path) -> Iterator[Item[Path]]:
    """No expression labels: it shows whether detection and label shares differ between groups."""
    paths = {path.name: path for path in find(folder, "*.jpg")}
    for row in rows(folder, "fairface_label_val.csv"):
        if path := paths.get(Path(row["file"]).name):
            yield Item(path, "test", groups={name: row[name] for name in ("race", "gender", "age")})


def raf_db(folder: Path) -> Iterator[Item[Path]]:
    """The published test set; a tenth of the training set is kept for tuning."""
    labels = "surprise", "fear", "disgust", "joy", "sadness", "anger", "neutral"
    paths = {path.name.replace("_aligned", ""): path for path in find(folder, "*_aligned.jpg")}
    for name, number in map(str.split, filter(None, lines(folder, "list_patition_label.txt"))):
        if name in paths:
            split: Split = "test" if name.startswith("test") else _train_or_dev(name)
            yield Item(paths[name], split, {labels[int(number) - 1]: 1.0})


def affectnet(folder: Path) -> Iterator[Item[Path]]:
    """Its validation set, in a folder whose name starts with `val`, serves as the test set."""
    labels = "neutral", "joy", "sadness", "surprise", "fear", "disgust", "anger", "contempt"
    for path in find(folder, "*_exp.npy"):
        name, root = path.name.removesuffix("_exp.npy"), path.parent.parent
        number, *rated = (
            float(np.load(path.with_name(f"{name}_{k}.npy"))) for k in ("exp", "val", "aro")
        )
        if number < len(labels):  # the rest are "none", "uncertain" and "no face"
            ratings = {k: v for k, v in zip(("valence", "arousal"), rated, strict=True) if v != -2}
            split: Split = "test" if root.name.lower().startswith("val") else _train_or_dev(name)
            yield Item(root / "images" / f"{name}.jpg", split, {labels[int(number)]: 1.0}, ratings)


def _train_or_dev(name: str) -> Split:
    return "dev" if split_by_hash(name) == "dev" else "train"
