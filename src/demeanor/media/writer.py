"""Writing frames and sound as an MP4 file that any browser plays."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.packets import SAMPLE_RATE, Frame

_MILLISECOND = Fraction(1, 1000)


class MovieWriter:
    """H.264 and AAC, at the packets' own times. `size` is the width and height of any video."""

    def __init__(
        self, path: Path, size: tuple[int, int] | None, sound_bits: int | None, crf: int
    ) -> None:
        self._container = av.open(path, "w", format="mp4")
        self._video = self._audio = None
        self._last_time, self._samples = -1, 0
        if size:
            options = {
                "preset": "ultrafast",
                "crf": str(crf),
                "x264-params": "cabac=1:deblock=1:keyint=100",
            }
            self._video = self._container.add_stream("libx264", 25, options)
            coder = self._video.codec_context
            coder.width, coder.height = (max(2, length // 2 * 2) for length in size)
            self._video.time_base = self._video.codec_context.time_base = _MILLISECOND
            self._video.codec_context.thread_count = 1
        if sound_bits:
            self._audio = self._container.add_stream(
                "aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono"
            )
            self._audio.codec_context.bit_rate = sound_bits

    def frame(self, frame: Frame) -> None:
        time = round(frame.time * 1000)
        if self._video is None or time <= self._last_time:
            return
        coder = self._video.codec_context
        pixels, size = frame.pixels, (coder.width, coder.height)
        if pixels.shape[1] > 3 * size[0]:  # in two steps, so that fine detail does not shimmer
            pixels = cv2.resize(pixels, (2 * size[0], 2 * size[1]))
        planes = cv2.cvtColor(cv2.resize(pixels, size), cv2.COLOR_RGB2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, "yuv420p")
        picture.pts = self._last_time = time
        picture.time_base = _MILLISECOND
        self._container.mux(self._video.encode(picture))

    def sound(self, mono: Array) -> None:
        if self._audio is None or not len(mono):
            return
        block = av.AudioFrame.from_ndarray(
            mono.clip(-1, 1).astype(np.float32)[None], "fltp", "mono"
        )
        block.sample_rate, block.pts = SAMPLE_RATE, self._samples
        self._samples += len(mono)
        self._container.mux(self._audio.encode(block))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._container:
            for stream in (self._video, self._audio) if failure is None else ():
                if stream:
                    self._container.mux(stream.encode())
