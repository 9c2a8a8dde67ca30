"""Frames into `face` events, with a short memory of the faces for the sentences to come."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from threading import Lock
from typing import Any

from demeanor.core.faces import BOX, CLEAR, POSE
from demeanor.core.observations import FaceSample, Track
from demeanor.core.packets import Frame
from demeanor.core.reading import Reading
from demeanor.core.span import Span
from demeanor.face.stage import FaceStage
from demeanor.people.faces import LIKELY, SAME
from demeanor.pipeline.toolkit import Toolkit
from demeanor.realtime.cast import Cast

Event = dict[str, Any]


class Watcher:
    def __init__(self, toolkit: Toolkit, cast: Cast, keep: Callable[[FaceSample], None]) -> None:
        self._stage = FaceStage(toolkit.faces(), toolkit.options.fps)
        self._labels = toolkit.faces().expression().labels
        toolkit.faces().identity()
        self._cast, self._keep = cast, keep
        self._people: dict[int, str] = {}  # by track
        self._recent: deque[tuple[str, FaceSample]] = deque()
        self._lock = Lock()

    def feed(self, frame: Frame) -> Iterator[Event]:
        samples = self._stage.feed(frame)
        self._people = {s.track: self._people[s.track] for s in samples if s.track in self._people}
        for sample in samples:
            self._keep(sample)
            if (print_ := sample.faceprint) is not None:
                if sample.track not in self._people:
                    taken = list(self._people.values())
                    self._people[sample.track] = self._cast.find(
                        "face", print_, (LIKELY + SAME) / 2, taken
                    )
                self._cast.learn("face", self._people[sample.track], print_)
            with self._lock:
                self._recent.append((person := self._people[sample.track], sample))
            if verdict := sample.expression:
                reading = Reading.of(
                    self._labels, verdict.chances, weak=sample.quality < CLEAR,
                    valence=verdict.affect[0], arousal=verdict.affect[1],
                    reliability=float(sample.quality), unfamiliar=verdict.unfamiliar,
                )  # fmt: skip
                yield {
                    "type": "face", "time": round(sample.time, 3), "person": person,
                    **{name: round(float(v)) for name, v in zip(BOX, sample.box, strict=True)},
                    **{name: round(float(v), 3) for name, v in zip(POSE, sample.pose, strict=True)},
                    **reading.model_dump(exclude={"intensity"}),
                }  # fmt: skip

    def forget(self, before: float) -> None:
        with self._lock:
            while self._recent and self._recent[0][1].time < before:
                self._recent.popleft()

    def during(self, span: Span) -> dict[str, list[Track]]:
        """By person, for those who have a reading."""
        with self._lock:
            chosen = [pair for pair in self._recent if span.start <= pair[1].time <= span.end]
        tracks: dict[str, dict[int, Track]] = defaultdict(lambda: defaultdict(Track))
        for person, sample in chosen:
            tracks[person][sample.track].add(sample)
        found = {person: list(own.values()) for person, own in tracks.items()}
        return {person: own for person, own in found.items() if any(t["read"].any() for t in own)}
