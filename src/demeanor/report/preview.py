"""A small copy of the recording for the report, made from the packets that are decoded anyway.

It plays in any browser whatever the original's format, and keeps exactly the result's times.
"""

import math
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from demeanor.core.mixer import Mixer
from demeanor.core.packets import Frame, Sound
from demeanor.core.span import tick
from demeanor.media.writer import MovieWriter

PIXELS = 480 * 270
PICTURE_SIDE = 1600


def _first_frame(packets: Iterator[Frame | Sound]) -> tuple[Frame | None, Iterator[Frame | Sound]]:
    """Look ahead for the frames' size, through a bounded amount of sound."""
    early = []
    for packet in packets:
        early.append(packet)
        if isinstance(packet, Frame) or len(early) > 240:
            break
    return early[-1] if early and isinstance(early[-1], Frame) else None, chain(early, packets)


def recorded(
    packets: Iterable[Frame | Sound],
    path: Path,
    duration: float | None,
    *,
    video: bool,
    sound: bool,
) -> Generator[Frame | Sound]:
    """Pass the packets on, and write them to `path`: more coarsely, the longer the recording."""
    first, packets = _first_frame(iter(packets)) if video else (None, iter(packets))
    if first is None and not sound:
        yield from packets
        return
    size = None
    if first:
        height, width, _ = first.pixels.shape
        shrink = min(1, math.sqrt(PIXELS / (width * height)))
        size = round(width * shrink), round(height * shrink)
    minutes = (duration or 0) / 60
    rate = 10 if minutes < 2 else float(np.clip(100 / minutes, 0.5, 5))
    mixer, shown = None, -1
    with MovieWriter(
        path, size, (24_000 if minutes < 30 else 14_000) * sound, crf=30 if minutes < 10 else 34
    ) as writer:
        for packet in packets:
            if isinstance(packet, Sound):
                mixer = mixer or Mixer(len(packet.samples))
                writer.sound(mixer(packet.samples))
            elif tick(packet.time, rate) > shown:
                shown = tick(packet.time, rate)
                writer.frame(packet)
            yield packet


def write_picture(frame: Frame, path: Path) -> None:
    shrink = min(1, PICTURE_SIDE / max(frame.pixels.shape))
    size = [max(1, round(length * shrink)) for length in frame.pixels.shape[1::-1]]
    small = cv2.resize(frame.pixels, size, interpolation=cv2.INTER_AREA)
    path.write_bytes(
        cv2.imencode(".jpg", small[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
    )
