"""Cameras, microphones, streams and files played at their own pace, as feeds of packets."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import cv2

from demeanor.core.errors import DemeanorError, needs_extra
from demeanor.core.files import PathLike, readable
from demeanor.core.packets import SAMPLE_RATE, Frame, Sound
from demeanor.core.result import source_path
from demeanor.media.recording import Recording, without_secrets

BLOCK = SAMPLE_RATE // 20
Feed = Iterable[Frame | Sound]
Origin = PathLike | int | Feed | None


@dataclass(frozen=True)
class Feeds:
    """Each feed is read by a thread of its own, so that sound never waits for a frame."""

    name: str | None
    feeds: list[Feed]
    notes: list[str] = field(default_factory=list)


def _decoded(path: Path | str, rate: float, **which: bool) -> Iterator[Frame | Sound]:
    with Recording(path) as recording:
        yield from recording.packets(rate, block=BLOCK, **which)


def _paced(packets: Feed, started: float) -> Iterator[Frame | Sound]:
    """Each packet when a device would have delivered it."""
    heard = 0.0
    for packet in packets:
        heard += packet.samples.shape[1] / SAMPLE_RATE if isinstance(packet, Sound) else 0
        due = heard if isinstance(packet, Sound) else packet.time
        time.sleep(max(0, started + due - time.monotonic()))
        yield packet


def _file(path: Path, rate: float, paced: bool, camera: bool, microphone: bool) -> Feeds:
    with Recording(readable(path)) as recording:
        frames, sound = camera and bool(recording.video), microphone and bool(recording.tracks)
    if not paced:
        return Feeds(source_path(path), [_decoded(path, rate, frames=frames, sound=sound)])
    wanted = [only_frames for only_frames, there in ((True, frames), (False, sound)) if there]
    apart = (_decoded(path, rate, frames=only, sound=not only) for only in wanted)
    return Feeds(source_path(path), [_paced(feed, time.monotonic()) for feed in apart])


def _camera(capture: cv2.VideoCapture, started: float) -> Iterator[Frame]:
    try:
        while (read := capture.read())[0]:
            yield Frame(time.monotonic() - started, cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB))
    finally:
        capture.release()
    raise DemeanorError("the camera stopped sending frames")


def _microphone() -> Iterator[Sound]:
    try:
        with needs_extra("live"):
            import sounddevice
    except OSError as error:
        raise DemeanorError("the microphone needs the PortAudio library") from error
    try:
        stream = sounddevice.InputStream(SAMPLE_RATE, BLOCK, channels=1, dtype="float32")
    except sounddevice.PortAudioError as error:
        raise DemeanorError(f"no microphone can be opened ({error})") from error

    def blocks() -> Iterator[Sound]:
        with stream:
            while True:
                yield Sound(stream.read(BLOCK)[0].T)

    return blocks()


def _devices(number: int, camera: bool, microphone: bool) -> Feeds:
    """A microphone that cannot be opened costs only the sound, if there is a camera."""
    feeds: list[Feed] = []
    notes = []
    with ExitStack() as on_failure:
        if camera:
            cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
            on_failure.callback((capture := cv2.VideoCapture(number)).release)
            if not capture.read()[0]:
                raise DemeanorError(f"camera {number} cannot be opened; for sound: --source mic")
        try:
            feeds += [_microphone()] if microphone else []
        except DemeanorError as error:
            if not camera:
                raise
            notes.append(f"No sound is read: {error}.")
        on_failure.pop_all()
    return Feeds(None, [*feeds, _camera(capture, time.monotonic())] if camera else feeds, notes)


def open_feeds(
    origin: Origin, rate: float, *, paced: bool, camera: bool, microphone: bool
) -> Feeds:
    if not (origin is None or isinstance(origin, str | int | os.PathLike)):
        return Feeds(None, [origin])
    if not isinstance(origin, os.PathLike):
        name = str(origin or 0).lower()
        if name in ("mic", "microphone"):
            return _devices(0, False, True)
        if name == "camera" or name.isdecimal():
            return _devices(int(name) if name.isdecimal() else 0, camera, microphone)
        if re.match(r"[a-z]+://", name):
            feed = _decoded(str(origin), rate, frames=camera, sound=microphone)
            return Feeds(
                without_secrets(str(origin)), [_paced(feed, time.monotonic()) if paced else feed]
            )
    return _file(Path(str(origin)), rate, paced, camera, microphone)
