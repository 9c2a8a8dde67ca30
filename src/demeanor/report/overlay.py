"""The video again, with boxes, names and readings drawn on."""

from bisect import bisect_right
from pathlib import Path

import cv2
import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.faces import BOX, FaceTable
from demeanor.core.mixer import Mixer
from demeanor.core.packets import Frame
from demeanor.core.progress import Progress
from demeanor.core.reading import Reading
from demeanor.core.result import Result, Segment
from demeanor.media.frames import LONGEST_SIDE
from demeanor.media.recording import Recording
from demeanor.media.writer import MovieWriter
from demeanor.report.colours import COLOURS


def _label(pixels: Array, text: str, x: int, y: int, colour: tuple[int, ...]) -> None:
    """Text on a dark plate with a coloured edge, its bottom left at (x, y) if it fits there."""
    scale = max(0.4, min(pixels.shape[:2]) / 900)
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    x, y = max(0, min(x, pixels.shape[1] - width - 14)), max(y, height + below + 6)
    cv2.rectangle(pixels, (x, y - height - below - 6), (x + width + 14, y), (24, 28, 34), -1)
    cv2.rectangle(pixels, (x, y - height - below - 6), (x + 4, y), colour, -1)
    cv2.putText(
        pixels,
        text,
        (x + 9, y - below - 2),
        cv2.FONT_HERSHEY_SIMPLEX,
        scale,
        (255, 255, 255),
        1,
        cv2.LINE_AA,
    )


def _colour(emotion: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(COLOURS[emotion][1:]))


def _said(reading: Reading) -> str:
    return reading.emotion + "?" * reading.uncertain


class _Figure:
    """Draws one person."""

    def __init__(self, label: str, faces: FaceTable, speech: list[Segment], fps: float) -> None:
        self._label, self._faces, self._speech, self._hold = label, faces, speech, 1.5 / fps
        self._starts = [segment.start for segment in speech]

    def box(self, pixels: Array, frame: Frame) -> None:
        at = int(np.searchsorted(self._faces["time"], frame.time + 0.002)) - 1
        if at < 0 or frame.time - self._faces["time"][at] > self._hold:
            return
        near = self._faces.rows(slice(at, at + 2))
        near = near if np.ptp(near["time"]) <= self._hold else near.rows(slice(1))
        x, y, width, height = (
            round(np.interp(frame.time, near["time"], near[n]) / frame.scale) for n in BOX
        )
        colour = _colour(near["emotion"][0])
        cv2.rectangle(pixels, (x, y), (x + width, y + height), colour, 2)
        _label(
            pixels,
            f"{self._label}: {near['emotion'][0]}{'?' * int(near['uncertain'][0])}",
            x,
            y,
            colour,
        )

    def caption(self, time: float) -> tuple[str, str] | None:
        """What to write while they speak, and its emotion."""
        at = bisect_right(self._starts, time) - 1
        if at < 0 or time >= (segment := self._speech[at]).end or segment.fused is None:
            return None
        return f"{self._label} speaks: {_said(segment.fused)}", segment.fused.emotion


def write_overlay(source: Path, result: Result, path: Path, progress: Progress) -> None:
    figures = [
        _Figure(
            p.label,
            result.faces.of_person(p.id),
            [s for s in result.segments if s.person == p.id and s.spoken],
            result.options.fps,
        )
        for p in result.people
    ]
    width, height = result.source.width or 2, result.source.height or 2
    shrink = min(1, LONGEST_SIDE / max(width, height))
    size, mixer = (round(width * shrink), round(height * shrink)), None
    with (
        Recording(source) as recording,
        MovieWriter(path, size, 48_000 * bool(recording.tracks), crf=24) as writer,
    ):
        for packet in recording.packets(None):
            if not isinstance(packet, Frame):
                mixer = mixer or Mixer(len(packet.samples))
                writer.sound(mixer(packet.samples))
                continue
            pixels = np.ascontiguousarray(packet.pixels)
            for figure in figures:
                figure.box(pixels, packet)
            for line, (text, emotion) in enumerate(
                filter(None, (f.caption(packet.time) for f in figures))
            ):
                _label(
                    pixels, text, 8, len(pixels) - 8 - line * len(pixels) // 14, _colour(emotion)
                )
            writer.frame(Frame(packet.time, pixels))
            progress(f"Drawing {source.name}", packet.time, result.source.duration)
