"""Decoding a video stream into upright frames at a chosen rate."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from av.packet import Packet
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from demeanor.core.arrays import Array
from demeanor.core.packets import Frame
from demeanor.core.span import tick
from demeanor.media.clock import Clock

LONGEST_SIDE = 1920  # larger frames are shrunk to this as they are converted
_REORDERED = 20  # packets; no codec stores a frame further from its neighbours


@contextmanager
def one_opencv_thread() -> Iterator[None]:
    """Its helper threads would only take time from those that transcribe."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(before)


def upright(pixels: Array, frame: VideoFrame) -> Array:
    """Turn and mirror the pixels as the frame's display matrix says."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return pixels
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(b) > abs(a):
        pixels, a, d = cv2.transpose(pixels), c, b
    if a < 0 or d < 0:
        pixels = cv2.flip(pixels, -1 if a < 0 and d < 0 else int(a < 0))
    return pixels


class FrameDecoder:
    """Keeps one frame of each 1/`rate` of a second, or every frame if `rate` is None."""

    def __init__(
        self, stream: VideoStream, origin: float, rate: float | None, threads: int
    ) -> None:
        self.clock = Clock(origin)
        self.size: tuple[int, int] | None = None  # as displayed; known from the first frame
        self.stream, self._rate = stream, rate or 1000
        self.step = 1 / float(stream.guessed_rate or stream.average_rate or 25)
        self._aspect = float(stream.sample_aspect_ratio or 1)
        self._reformatter = VideoReformatter()
        self._last_tick = -1
        self._stored: tuple[int, int] | None = None
        self._packets_end = 0.0
        self._claimed: deque[int] = deque(maxlen=_REORDERED)  # ticks that have their frame
        stream.codec_context.thread_type = "AUTO"
        stream.codec_context.thread_count = threads

    @property
    def end(self) -> float:
        return max(self.clock.end, self._packets_end)

    def _duration(self, timed: Packet | VideoFrame) -> float:
        if timed.duration and timed.time_base:
            return float(timed.duration * timed.time_base)
        return self.step

    def decode(self, packet: Packet) -> Iterator[Frame]:
        time, needed = self.clock.peek(packet), True
        if time is not None:
            needed = tick(time, self._rate) not in self._claimed
            self._claimed.append(tick(time, self._rate))
            if abs(time - self.clock.end) < 1:
                self._packets_end = max(self._packets_end, time + self._duration(packet))
        # A frame that is not wanted, and that no other frame refers to, need not be decoded. Those
        # that others do refer to come first in the file, so they are the ones that get wanted.
        self.stream.codec_context.skip_frame = "DEFAULT" if needed else "NONREF"
        for frame in self.stream.decode(packet):
            time = self.clock.place(frame, self._duration(frame))
            if tick(time, self._rate) > self._last_tick:
                self._last_tick = tick(time, self._rate)
                yield self._convert(frame, max(time, 0.0))

    def _convert(self, frame: VideoFrame, time: float) -> Frame:
        # A stream may change its size midway, as calls do; it is displayed at its first size.
        self._stored = self._stored or (round(frame.width * self._aspect), frame.height)
        scale = max(1.0, max(self._stored) / LONGEST_SIDE)
        width, height = (max(1, round(length / scale)) for length in self._stored)
        pixels = self._reformatter.reformat(frame, width, height, "rgb24", threads=1)
        pixels = upright(pixels.to_ndarray(), frame)
        if self.size is None:
            self.size = self._stored if pixels.shape[1] == width else self._stored[::-1]
        return Frame(time, pixels, scale)
