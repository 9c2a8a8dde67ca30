"""Decoding sound tracks into one gapless stream of 16 kHz channels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from av.audio.frame import AudioFrame
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream
from av.packet import Packet

from demeanor.core.arrays import Array
from demeanor.core.packets import SAMPLE_RATE, Sound
from demeanor.media.clock import Clock

BLOCK = SAMPLE_RATE // 2
JITTER = 0.06  # seconds by which timestamps may wander before they mean a gap or a repeat
MAX_LAG = 60 * SAMPLE_RATE  # a track this far behind the others has stopped, and is silent


class _Track:
    """One track's samples, queued in order with silence where its timestamps leave gaps."""

    def __init__(self, stream: AudioStream, origin: float) -> None:
        self.stream, self.clock = stream, Clock(origin)
        self.channels = stream.codec_context.layout.nb_channels
        self.queued = 0
        self._queue: list[Array] = []
        self._heard = 0.0  # seconds accounted for, some of them still inside the resampler
        self._form: tuple[str, str, int] | None = None
        self._resampler: AudioResampler | None = None

    def decode(self, packet: Packet) -> None:
        for frame in self.stream.decode(packet):
            duration = frame.samples / frame.sample_rate
            gap = self.clock.place(frame, duration) - self._heard
            if gap < -JITTER:
                continue
            if gap > JITTER:
                self.pad(round(gap * SAMPLE_RATE))
            self._heard += duration
            if (form := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._form:
                self.resample(None)
                # Packed, because PyAV cannot hand over eight planes or more.
                self._form, self._resampler = form, AudioResampler("flt", rate=SAMPLE_RATE)
            frame.pts = None
            self.resample(frame)

    def resample(self, frame: AudioFrame | None) -> None:
        for part in self._resampler.resample(frame) if self._resampler else ():
            samples = part.to_ndarray().reshape(part.samples, -1).T
            if len(samples) != self.channels:
                samples = np.tile(samples.mean(0), (self.channels, 1))
            self._queue.append(samples)
            self.queued += part.samples

    def pad(self, count: int) -> None:
        """Queue silence. It takes no memory until it is taken."""
        self._queue.append(np.broadcast_to(np.float32(0), (self.channels, count)))
        self.queued += count
        self._heard += count / SAMPLE_RATE

    def take(self, count: int) -> Array:
        if self.queued < count:
            self.pad(count - self.queued)
        self.queued -= count
        parts = []
        while count:
            first = self._queue.pop(0)
            parts.append(first[:, :count])
            if first.shape[1] > count:
                self._queue.insert(0, first[:, count:])
            count -= parts[-1].shape[1]
        return np.concatenate(parts, axis=1)


class SoundDecoder:
    def __init__(self, streams: Sequence[AudioStream], origin: float, block: int) -> None:
        self._block = block
        self._tracks = {stream.index: _Track(stream, origin) for stream in streams}
        self._sent = 0

    @property
    def end(self) -> float:
        return self._sent / SAMPLE_RATE

    def decode(self, packet: Packet) -> Iterator[Sound]:
        self._tracks[packet.stream.index].decode(packet)
        # More than a block, so that one is always left to be the last.
        while min(queued := self._queued()) > self._block or max(queued) >= MAX_LAG:
            yield self._take(self._block)

    def flush(self) -> Iterator[Sound]:
        for track in self._tracks.values():
            track.resample(None)
        while left := max(self._queued(), default=0):
            yield replace(self._take(min(left, self._block)), last=left <= self._block)

    def _queued(self) -> list[int]:
        return [track.queued for track in self._tracks.values()]

    def _take(self, count: int) -> Sound:
        self._sent += count
        samples = np.concatenate([track.take(count) for track in self._tracks.values()])
        samples[~np.isfinite(samples)] = 0
        return Sound(samples)
