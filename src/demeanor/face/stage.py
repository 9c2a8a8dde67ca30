"""The face stage: finds faces now and then, follows them in every frame, and reads them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.limits import MAX_FACES
from demeanor.core.observations import FaceSample
from demeanor.core.packets import Frame
from demeanor.core.span import tick
from demeanor.face import looks
from demeanor.face.expression import ExpressionModel, expression_crop
from demeanor.face.finder import SAME_PLACE, Face, FaceFinder
from demeanor.face.identity import IdentityModel
from demeanor.face.shape import UNITS, Shape

MESH_RATE = 10  # frames a second: enough for mouths and nods
SEARCH_EVERY = 1.0  # seconds between searches of the whole frame
TILES_EVERY = 6.0  # and between searches on tiles, for small faces
EAGER = 5  # searches are this much more frequent while no face is in view, or one has just gone
CUT = 14.0  # the mean change of a tiny copy of the frame, out of 255, that suggests a cut
JUMP = 0.8  # a crop less like the last one than this may show someone else
SAME_AFTER_JUMP, SAME_LATER = 0.68, 0.35  # the faceprint likeness that keeps a track going
_MOUTH = UNITS.index("AU25")


def frame_rate(fps: float) -> float:
    """The rate at which to feed frames: a multiple of the rate of readings."""
    return fps * max(1, round(MESH_RATE / fps))


@dataclass
class FaceModels:
    finder: FaceFinder
    shape: Shape
    # Not every input needs these two, so they are loaded on first call.
    expression: Callable[[], ExpressionModel]
    identity: Callable[[], IdentityModel]


@dataclass
class _Track:
    number: int
    face: Face
    born: float
    crop: Array | None = None
    faceprint: Array | None = None
    print_due: float = 0.0
    compared: tuple[float, Array] | None = None
    best_quality: float = -1.0


class FaceStage:
    """Samples are held back until `batch` faces wait to be read, which is quicker than singly."""

    def __init__(self, models: FaceModels, fps: float, batch: int = 0) -> None:
        self._models, self._fps, self._batch = models, fps, batch
        self._held: list[FaceSample] = []
        self._unread: dict[int, Array] = {}  # crops, by their sample's place
        self._tracks: list[_Track] = []
        self._started = 0
        self._scene: Array | None = None
        self._searched = self._tiled = self._disturbed = -math.inf
        self._finest_due = 0.0
        self._last_reading = -1

    def feed(self, frame: Frame) -> list[FaceSample]:
        cut = self._is_cut(frame.pixels)
        self._follow(frame)
        self._search(frame, cut)
        reading = tick(frame.time, self._fps)
        read, self._last_reading = reading > self._last_reading, reading
        for track in self._tracks:
            self._observe(frame, track, read=read, cut=cut)
        return self.flush() if len(self._unread) >= self._batch else []

    def flush(self) -> list[FaceSample]:
        samples, unread, self._held, self._unread = self._held, self._unread, [], {}
        verdicts = self._models.expression()(list(unread.values())) if unread else []
        for at, verdict in zip(unread, verdicts, strict=True):
            samples[at] = replace(samples[at], expression=verdict)
        return samples

    def still(self, frame: Frame) -> list[FaceSample]:
        """Every face in a picture, from left to right."""
        faces = sorted(self._models.finder.find_in_picture(frame.pixels), key=lambda f: f.square.x)
        for face in faces:
            track = replace(self._start(face, 0.0), print_due=math.inf)
            self._observe(frame, track, read=True, cut=False)
        return self.flush()

    def _is_cut(self, pixels: Array) -> bool:
        tiny = cv2.resize(cv2.resize(pixels, (96, 54)), (32, 18), interpolation=cv2.INTER_AREA)
        before, self._scene = self._scene, tiny
        return before is None or float(cv2.absdiff(before, tiny).mean()) > CUT

    def _follow(self, frame: Frame) -> None:
        kept: list[_Track] = []
        for track in self._tracks:
            face = self._models.finder.follow(frame.pixels, track.face.square)
            if face and all(
                face.square.distance(other.face.square) >= SAME_PLACE for other in kept
            ):
                track.face = face
                kept.append(track)
            else:
                self._disturbed, self._searched = frame.time, -math.inf
        self._tracks = kept

    def _search(self, frame: Frame, cut: bool) -> None:
        if cut:
            self._disturbed = frame.time
        eager = not self._tracks or frame.time - self._disturbed < 1.5
        haste = EAGER if eager else 1
        if not cut and frame.time - self._searched < SEARCH_EVERY / haste - 0.01:
            return
        self._searched, levels = frame.time, 0
        if frame.time - self._tiled >= TILES_EVERY / haste:
            self._tiled, levels = frame.time, 1
            # The finest tiles are many, and only of use where faces are that small.
            small = all(t.face.square.side < max(frame.pixels.shape) / 16 for t in self._tracks)
            if small and frame.time >= self._finest_due:
                self._finest_due, levels = frame.time + TILES_EVERY, 2
        found = self._models.finder.find(frame.pixels, levels, [t.face for t in self._tracks])
        room = MAX_FACES - len(self._tracks)
        self._tracks += [self._start(face, frame.time) for face in found[:room]]

    def _start(self, face: Face, time: float) -> _Track:
        self._started += 1
        return _Track(self._started, face, time)

    def _identify(self, frame: Frame, track: _Track, jumped: bool) -> Array | None:
        """A faceprint if one is due. Starts the track anew if it now shows someone else."""
        if not jumped and frame.time < track.print_due:
            return None
        faceprint = self._models.identity()(frame.pixels, track.face.square)
        needed = SAME_AFTER_JUMP if jumped else SAME_LATER
        if track.faceprint is not None and faceprint @ track.faceprint < needed:
            vars(track).update(vars(self._start(track.face, frame.time)))
        track.faceprint = faceprint
        track.print_due = frame.time + float(np.clip((frame.time - track.born) / 2, 0.25, 3))
        return faceprint

    def _observe(self, frame: Frame, track: _Track, *, read: bool, cut: bool) -> None:
        face = track.face
        crop = expression_crop(frame.pixels, face.square)
        jumped = track.crop is not None and (cut or looks.likeness(track.crop, crop) < JUMP)
        faceprint = self._identify(frame, track, jumped)
        track.crop = crop

        change = None
        if track.compared is None or frame.time - track.compared[0] >= 0.5:
            change = looks.change(track.compared[1], crop) if track.compared else None
            track.compared = frame.time, crop

        pose, measures = self._models.shape.measure(face.points)
        quality = looks.quality(crop, face.square, pose, frame.pixels.shape)
        thumbnail = None
        if quality > track.best_quality + 0.1:
            track.best_quality, thumbnail = quality, looks.thumbnail(frame.pixels, face.square)

        corners = face.points[:, :2].clip(0, frame.pixels.shape[1::-1]) * frame.scale
        (left, top), (right, bottom) = corners.min(0), corners.max(0)
        if read:
            self._unread[len(self._held)] = crop
        sample = FaceSample(
            track.number, frame.time, (left, top, right - left, bottom - top), pose, measures,
            measures[_MOUTH], quality, None, faceprint, change, thumbnail,
        )  # fmt: skip
        self._held.append(sample)
