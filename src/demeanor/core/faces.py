"""The table of face readings: a row per sampled frame and person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.labels import EMOTIONS, Emotion
from demeanor.core.reading import SURE, Reading, packed
from demeanor.core.span import Span
from demeanor.core.table import Table

BOX = ("x", "y", "width", "height")
POSE = ("pose_Rx", "pose_Ry", "pose_Rz")  # OpenFace's names: pitch, yaw and roll in radians
CLEAR = 0.4  # a face of lower quality is too small, dark or turned away to rely on
UNADAPTED = "unadapted_"  # before the name of a column that a profile has changed
_BRIDGED = 1.0  # seconds for which a face may be lost and still count as there


@dataclass(frozen=True, eq=False)
class FaceTable(Table):
    columns: dict[str, Array] = field(
        default_factory=lambda: {name: np.zeros(0) for name in ("time", "person", *BOX)}
    )

    @classmethod
    def of(cls, person: str, times: Array, boxes: Array) -> Self:
        places = dict(zip(BOX, boxes.round().astype(int).T, strict=True))
        return cls({"time": times.round(3), "person": np.full(len(times), person), **places})

    def read_as(
        self, labels: Sequence[Emotion], chances: Array, affect: Array, quality: Array
    ) -> Self:
        return self.changed(
            emotion=np.array(labels)[chances.argmax(1)],
            confidence=chances.max(1),
            uncertain=(chances.max(1) < SURE) | (quality < CLEAR),
            valence=affect[:, 0],
            arousal=affect[:, 1],
            **{f"p_{label}": column for label, column in zip(labels, chances.T, strict=True)},
            quality=quality,
        )

    @property
    def labels(self) -> list[Emotion]:
        return [label for label in EMOTIONS if f"p_{label}" in self.columns]

    @property
    def chances(self) -> Array:
        return np.column_stack([self[f"p_{label}"] for label in self.labels])

    def unadapted(self) -> Self:
        before = {
            n.removeprefix(UNADAPTED): self[n] for n in self.header if n.startswith(UNADAPTED)
        }
        if not before or not len(self):
            return self
        table = self.changed(**before)
        affect = np.column_stack([table["valence"], table["arousal"]])
        return table.read_as(table.labels, table.chances, affect, table["quality"])

    def presence(self, fps: float, duration: float) -> list[Span]:
        """When one person's face is in view."""
        if not len(self):
            return []
        times, gaps = self["time"], np.diff(self["time"])
        step = max(1 / fps, float(np.median(gaps)) if len(gaps) > 2 else 0)  # a slower video's own
        return [
            Span(float(part[0]), min(duration, float(part[-1]) + step))
            for part in np.split(times, np.flatnonzero(gaps > step + _BRIDGED) + 1)
        ]

    def reading(self, *, weak: bool = False) -> Reading | None:
        """The rows as one reading, in which the clearer faces count for more."""
        if not len(self):
            return None
        weights, quality = self["quality"] + 0.01, self["quality"].mean()
        weights /= weights.sum()
        means = {n: weights @ self[n] for n in ("valence", "arousal", "intensity", "unfamiliar")}
        return Reading.of(
            self.labels,
            weights @ self.chances,
            weak=weak or quality < CLEAR,
            reliability=quality / (1 + weak),
            features=packed(self.columns.get("features")),
            **means,
        )
