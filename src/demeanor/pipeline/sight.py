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
    """`rest` is the face's resting measures; without it they are found in the tracks."""

    def __init__(
        self,
        person: str,
        tracks: Sequence[Track],
        labels: Sequence[Emotion],
        rest: Array | None = None,
    ) -> None:
        self._person, self._labels = person, list(labels)
        self._tracks = [track for track in tracks if track["read"].any()]
        self._chances = self._expression("chances")
        if rest is None:
            rest = actions.resting(self._read("measures"), self._chance("neutral"))
        self.rest = rest
        gaps = np.concatenate([np.diff(track["time"]) for track in tracks])
        self._rate = 1 / np.median(gaps) if len(gaps) else 0.0

    def _read(self, name: str) -> Array:
        """A column at the frames that have a reading."""
        return np.concatenate([track[name][track["read"] > 0] for track in self._tracks])

    def _expression(self, name: str) -> Array:
        return np.concatenate([track[name] for track in self._tracks])

    def _chance(self, label: Emotion) -> Array:
        return self._chances @ (np.array(self._labels) == label)

    def table(self) -> FaceTable:
        table = FaceTable.of(self._person, self._read("time"), self._read("box")).read_as(
            self._labels, self._chances, self._expression("affect"), self._read("quality")
        )
        return table.changed(
            unfamiliar=self._expression("unfamiliar"),
            **dict(zip(POSE, self._read("pose").T, strict=True)),
            **actions.columns(self._read("measures"), self.rest, self._rate),
            **({"features": self._expression("features")} if "features" in self._tracks[0] else {}),
        )

    def cues(self, speech: Sequence[Span]) -> Iterator[Cue]:
        usual, anger = np.median(self._read("pose"), axis=0), self._chance("anger")
        starts, ends = (np.sort([getattr(s, edge) for s in speech]) for edge in ("start", "end"))
        read = self._read("time")
        for track in self._tracks:
            times = track["time"]
            units = actions.intensities(track["measures"], self.rest, self._rate)
            speaking = np.searchsorted(starts, times) > np.searchsorted(ends, times)
            found = find_cues(
                times, track["pose"] - usual, units, np.interp(times, read, anger), speaking
            )
            yield from (Cue(start=s.start, end=s.end, person=self._person, cue=c) for c, s in found)

    def thumbnail(self) -> bytes:
        best = max(self._tracks, key=lambda t: t.thumbnail[0] + min(t.span.duration, 5) / 20)
        return best.thumbnail[1]
