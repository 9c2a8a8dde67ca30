"""Choosing varied pictures like those that someone responded well to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.result import Result
from demeanor.core.span import Span
from demeanor.pictures.gallery import Gallery
from demeanor.pipeline.excerpt import Excerpt

WEIGHTS = {"content": 0.6, "colour": 0.15, "emotion": 0.25}
VARIETY = 0.35  # how much likeness to what is already chosen counts against a picture
DUPLICATE = 0.88  # the likeness of content from which two pictures are nearly one
TOO_ALIKE = 0.4  # and from which a picture is like one that upset them
UNPLEASANT = -0.25  # a picture that evokes less valence than this is proposed only for its like
RESPONSE = 0.15  # valence, beyond their usual, that counts as a response


@dataclass(frozen=True)
class Suggestion:
    at: int
    because: int  # the liked picture that it is most like
    relevance: float
    likeness: dict[str, float]


def responses(
    result: Result, person: str, shown: Mapping[Path, Sequence[Span]]
) -> dict[Path, float]:
    """The valence during each picture, beyond the person's usual where enough show what that is."""
    seen: dict[Path, list[float]] = defaultdict(list)
    for picture, spans in shown.items():
        readings = (Excerpt(result, person, span).readings.fused for span in spans)
        seen[picture] += [reading.valence for reading in readings if reading]
    means = {picture: float(np.mean(values)) for picture, values in seen.items() if values}
    # Someone who smiles at most pictures is not upset by the rest.
    usual = min(0.0, float(np.median(list(means.values())))) if len(means) >= 5 else 0
    return {p: value if value < 0 else value - usual for p, value in means.items()}


def _likeness(gallery: Gallery, others: Sequence[int]) -> dict[str, Array]:
    """(pictures, others) by each measure; 1 is the same."""
    content, evoked, chosen = gallery.content, gallery.evoked, list(others)
    return {
        "content": content @ content[chosen].T,
        "colour": gallery.colours @ gallery.colours[chosen].T,
        "emotion": np.exp(-2 * np.linalg.norm(evoked[:, None] - evoked[chosen], axis=2)),
    }


def suggestions(
    gallery: Gallery, candidates: Sequence[int], liked: Sequence[int], disliked: Sequence[int] = (),
    variety: float = VARIETY,
) -> Iterator[Suggestion]:  # fmt: skip
    """Best first, by maximal marginal relevance, until no fit picture is left."""
    likeness, content, valence = _likeness(gallery, liked), gallery.content, gallery.evoked[:, 0]
    fused = np.sum([weight * likeness[name] for name, weight in WEIGHTS.items()], 0)
    relevance, nearest = fused.max(1), likeness["content"].max(1)
    fit = np.isin(np.arange(len(content)), candidates) & (nearest < DUPLICATE)
    fit &= valence >= min(UNPLEASANT, valence[list(liked)].min() - 0.1)
    if disliked:
        upsetting = _likeness(gallery, disliked)["content"].max(1)
        fit &= upsetting < np.clip(nearest, TOO_ALIKE / 2, TOO_ALIKE)
    repeated = np.zeros(len(content))
    while fit.any():
        best = int(np.where(fit, relevance - variety * repeated, -np.inf).argmax())
        why = int(fused[best].argmax())
        parts = {name: float(values[best, why]) for name, values in likeness.items()}
        yield Suggestion(best, liked[why], float(relevance[best]), parts)
        repeated = np.maximum(repeated, content @ content[best])
        fit &= repeated < DUPLICATE
