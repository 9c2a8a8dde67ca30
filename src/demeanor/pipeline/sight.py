"""One person's tracks as rows of the face table, cues and a thumbnail."""

from collections.abc import Iterator, Sequence

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.faces import POSE, FaceTable
from demeanor.core.labels import Emotion
from demeanor.core.observations import Track
from demeanor.core.result import Cue
from demeanor.core.span import Span
from demeanor.face import actions
from demeanor.face.cues import find_cues


class Sight:
    def __init__(self, person: str, tracks: Sequence[Track], labels: Sequence[Emotion]) -> None:
        self._person, self._tracks, self._labels = person, tracks, list(labels)
        self._expression = np.concatenate([track["expression"] for track in tracks])
        self._rest = actions.resting(
            self._read("measures"), self._expression[:, self._labels.index("neutral")]
        )
        gaps = np.concatenate([np.diff(track["time"]) for track in tracks])
        self._rate = 1 / np.median(gaps) if len(gaps) else 0.0

    def _read(self, name: str) -> Array:
        """A column at the frames that have a reading."""
        return np.concatenate([track[name][track["read"] > 0] for track in self._tracks])

    def table(self) -> FaceTable:
        units = actions.intensities(self._read("measures"), self._rest, self._rate)
        return FaceTable.of(
            self._person, self._read("time"), self._read("box"), self._labels,
            self._expression, self._read("quality"),
            **dict(zip(POSE, self._read("pose").T, strict=True)),
            **{f"{name}_r": values.round(2) for name, values in units.items()},
        )  # fmt: skip

    def cues(self, speech: Sequence[Span]) -> Iterator[Cue]:
        usual = np.median(self._read("pose"), axis=0)
        anger = self._expression[:, self._labels.index("anger")]
        starts, ends = (np.sort([getattr(s, edge) for s in speech]) for edge in ("start", "end"))
        read = self._read("time")
        for track in self._tracks:
            times = track["time"]
            units = actions.intensities(track["measures"], self._rest, self._rate)
            speaking = np.searchsorted(starts, times) > np.searchsorted(ends, times)
            found = find_cues(
                times, track["pose"] - usual, units, np.interp(times, read, anger), speaking
            )
            yield from (Cue(start=s.start, end=s.end, person=self._person, cue=c) for c, s in found)

    def thumbnail(self) -> bytes:
        return max(
            self._tracks, key=lambda t: t.thumbnail[0] + min(t.span.duration, 5) / 20
        ).thumbnail[1]
