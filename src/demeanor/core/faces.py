"""The table of face readings: a row per sampled frame and person."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.labels import EMOTIONS, Emotion
from demeanor.core.reading import SURE, Reading, affect
from demeanor.core.span import Span

BOX = ("x", "y", "width", "height")
POSE = ("pose_Rx", "pose_Ry", "pose_Rz")  # OpenFace's names: pitch, yaw and roll in radians
CLEAR = 0.4  # a face of lower quality is too small, dark or turned away to rely on
_BRIDGED = 1.0  # seconds for which a face may be lost and still count as there


@dataclass(frozen=True, eq=False)
class FaceTable:
    """Columns by name, sorted by time. NaN is a value that cannot be measured."""

    columns: dict[str, Array] = field(
        default_factory=lambda: {name: np.zeros(0) for name in ("time", "person", *BOX)}
    )

    @classmethod
    def of(
        cls, person: str, times: Array, boxes: Array, labels: Sequence[Emotion],
        probabilities: Array, quality: Array, **more: Array,
    ) -> "FaceTable":  # fmt: skip
        valence, arousal = affect(labels, probabilities).T
        columns = {
            "time": times.round(3),
            "person": np.full(len(times), person),
            **dict(zip(BOX, boxes.round().astype(int).T, strict=True)),
            "emotion": np.array(labels)[probabilities.argmax(1)],
            "confidence": probabilities.max(1),
            "uncertain": (probabilities.max(1) < SURE) | (quality < CLEAR),
            "valence": valence,
            "arousal": arousal,
            **{
                f"p_{label}": chances
                for label, chances in zip(labels, probabilities.T, strict=True)
            },
            "quality": quality,
            **more,
        }
        return cls(
            {n: c.astype(float).round(4) if c.dtype.kind == "f" else c for n, c in columns.items()}
        )

    @classmethod
    def joined(cls, tables: Sequence["FaceTable"]) -> "FaceTable":
        if not (tables := [table for table in tables if len(table)]):
            return cls()
        whole = cls({name: np.concatenate([t[name] for t in tables]) for name in tables[0].columns})
        return whole.rows(np.argsort(whole["time"], kind="stable"))

    def __len__(self) -> int:
        return len(self["time"])

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def rows(self, chosen: Array | slice) -> "FaceTable":
        return FaceTable({name: column[chosen] for name, column in self.columns.items()})

    def of_person(self, person: str) -> "FaceTable":
        return self.rows(self["person"].astype(str) == person)

    def called(self, person: str) -> "FaceTable":
        return FaceTable({**self.columns, "person": np.full(len(self), person)})

    def during(self, span: Span) -> "FaceTable":
        return self.rows(slice(*np.searchsorted(self["time"], (span.start, span.end))))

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
        labels = [label for label in EMOTIONS if f"p_{label}" in self.columns]
        chances = np.array([self[f"p_{label}"] for label in labels]) @ (self["quality"] + 0.01)
        return Reading.of(labels, chances, weak=weak or self["quality"].mean() < CLEAR)
