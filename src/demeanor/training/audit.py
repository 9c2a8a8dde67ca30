"""Finding a corpus's duplicates and likely mislabelled items."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from demeanor.core.labels import LABEL_OF
from demeanor.models.store import sha256
from demeanor.training.corpora.items import Item
from demeanor.training.scoring import Prediction

SURE, UNLIKELY = 0.85, 0.03  # a model's probability for another label, and for the given one
_RANK = {"test": 0, "dev": 1, "train": 2}


@dataclass(frozen=True)
class Finding:
    at: int  # the item's place in the corpus
    problem: str
    detail: str


def fingerprint(content: Any) -> str:
    if isinstance(content, Path):
        return sha256(content)
    data = (
        content.tobytes()
        if isinstance(content, np.ndarray)
        else " ".join(content.casefold().split()).encode()
    )
    return hashlib.sha256(data).hexdigest()


def name(items: Sequence[Item[Any]], at: int) -> str:
    content = items[at].content
    return f"row {at + 1}" if isinstance(content, np.ndarray) else str(content)


def duplicates(items: Sequence[Item[Any]]) -> Iterator[Finding]:
    """Each copy but one. The one kept is a test item if any is, so that none is trained on."""
    copies = defaultdict(list)
    for at, item in enumerate(items):
        copies[fingerprint(item.content)].append(at)
    for places in copies.values():
        kept, *others = sorted(places, key=lambda at: _RANK[items[at].split])
        for at in others:
            detail = f"the same as {name(items, kept)}"
            if items[at].labels and items[kept].labels and items[at].label != items[kept].label:
                detail += f", which is labelled {items[kept].label}"
            across = items[at].split != items[kept].split
            yield Finding(
                at, f"duplicate of a {items[kept].split} item" if across else "duplicate", detail
            )


def mislabelled(
    items: Sequence[Item[Any]], predictions: Sequence[Prediction | None]
) -> Iterator[Finding]:
    """Items whose label a model finds very unlikely, while it is sure of another one."""
    used = {LABEL_OF.get(item.label) for item in items if item.labels}
    for at, (item, prediction) in enumerate(zip(items, predictions, strict=True)):
        if prediction and item.labels and (label := LABEL_OF.get(item.label)):
            reading = prediction.reading
            if (
                reading.emotion in used
                and reading.confidence > SURE
                and reading.probabilities.get(label, 1) < UNLIKELY
            ):
                yield Finding(
                    at,
                    "likely mislabelled",
                    f"reads as {reading.emotion} ({reading.confidence:.0%})",
                )
