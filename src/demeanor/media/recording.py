"""A video or sound file as one stream of timed packets."""

import re
from collections import deque
from collections.abc import Generator, Iterator
from datetime import datetime
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.audio.stream import AudioStream
from av.stream import Disposition
from av.video.stream import VideoStream

from demeanor.core.arrays import Array
from demeanor.core.errors import InputError
from demeanor.core.limits import MAX_FRAME_PIXELS, MAX_HOURS
from demeanor.core.packets import Frame, Sound
from demeanor.core.span import clock_time
from demeanor.media.frames import FrameDecoder
from demeanor.media.sound import BLOCK, SoundDecoder

# Formats that hold their own media. Playlists are not among them: they could name any file.
_FORMATS = (
    "aac,ac3,aiff,amr,ape,apng,asf,au,avi,caf,dss,dv,eac3,flac,flv,gif,h264,hevc,ivf,m4v,matroska,"
    "mov,mp3,mpeg,mpegts,mpegvideo,mxf,nistsphere,nut,ogg,rm,w64,wav,wtv,wv,yuv4mpegpipe"
)
SMALL_FRAME = 1280 * 720
MOST_HELD = 50_000_000  # bytes of video that wait while the sound runs ahead
_GUESSED_LENGTH = {"aac", "ac3", "eac3", "mp3"}  # from the bit rate, so no sign of a break
_STREAM_OPTIONS = {
    "format_whitelist": f"{_FORMATS},hls,live_flv,mpjpeg,rtp,rtsp,sdp",
    "protocol_whitelist": "crypto,http,https,rtmp,rtmps,rtp,rtsp,rtsps,srt,tcp,tls,udp",
    "analyzeduration": "500000",
}


def without_secrets(address: str) -> str:
    """
    >>> without_secrets("rtsp://ana:pass@camera/hall?key=1")
    'rtsp://camera/hall'
    """
    return re.sub(r"(?<=//).*@|[?#].*", "", address)


def _pixels(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


class Recording:
    """A `Path` is a file. Only a `str` is a stream's address, and only that may use the network."""

    def __init__(self, path: Path | str) -> None:
        self.path = path if isinstance(path, Path) else without_secrets(path)
        self.notes: list[str] = []
        self.duration = 0.0  # of what has been decoded
        self.size: tuple[int, int] | None = None
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
        cause = "not a video, sound or picture format that can be read, or damaged"
        if isinstance(path, str):
            options, cause = _STREAM_OPTIONS, "no stream can be read from this address"
        elif path.suffix.lower() == ".wav":  # spares a search for DTS that outlasts a short clip
            options["max_probe_packets"] = "1"
        try:
            name, wait = (path, 15) if isinstance(path, str) else (str(path.absolute()), None)
            self._container = av.open(name, container_options=options, timeout=wait)
        except av.FFmpegError as error:
            raise InputError(self.path, cause) from (None if wait else error)
        try:
            self._choose_streams()
        except InputError:
            self._container.close()
            raise

    def _choose_streams(self) -> None:
        streams = self._container.streams
        videos = [s for s in streams.video if not s.disposition & Disposition.attached_pic]
        self.video = max(
            (s for s in videos if s.codec_context),
            key=lambda s: (bool(s.disposition & Disposition.default), _pixels(s)),
            default=None,
        )
        self.tracks = self._spoken(
            [s for s in streams.audio if s.codec_context and s.codec_context.channels]
        )
        chosen = [s for s in (self.video, *self.tracks) if s is not None]
        if not chosen:
            raise InputError(self.path, "holds no video or sound that can be decoded")
        if self.video and _pixels(self.video) > MAX_FRAME_PIXELS:
            raise InputError(self.path, "its frames are larger than 8K, the limit")
        starts = [
            float(s.start_time * s.time_base)
            for s in chosen
            if s.start_time is not None and s.time_base
        ]
        self._origin = min(starts, default=0.0)
        self.declared: float | None = None  # the length that the file claims
        if self._container.duration:
            self.declared = self._container.duration / av.time_base
            if "matroska" in self._container.format.name:  # which counts from 0, not from its start
                self.declared -= max(self._origin, 0)
        self._check_length(self.declared or 0)

    def _spoken(self, tracks: list[AudioStream]) -> list[AudioStream]:
        """Every track, as each may be one speaker's; but not dubs or commentary."""
        aside = Disposition.dub | Disposition.comment | Disposition.visual_impaired
        main = max(tracks, key=lambda s: bool(s.disposition & Disposition.default), default=None)
        kept = [
            track
            for track in tracks
            if track is main
            or (main and track.language == main.language and not track.disposition & aside)
        ]
        if len(kept) < len(tracks):
            self.notes.append("Sound tracks in another language or with commentary were left out.")
        return kept

    @property
    def started(self) -> float | None:
        """When the file says that it was made, in seconds since 1970."""
        try:
            return datetime.fromisoformat(self._container.metadata["creation_time"]).timestamp()
        except (KeyError, ValueError):
            return None

    def _check_length(self, seconds: float) -> None:
        if seconds > MAX_HOURS * 3600 and isinstance(self.path, Path):
            raise InputError(self.path, f"longer than {MAX_HOURS} hours, the limit")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def packets(
        self, rate: float | None, *, frames: bool = True, sound: bool = True, block: int = BLOCK,
        threads: int = 0, lead: float = 0.0,
    ) -> Generator[Frame | Sound]:  # fmt: skip
        """Decode the file, once: `rate` frames a second, and all of the sound.

        The sound runs up to `lead` seconds ahead of the frames. Its last stretch says so.
        Without a number of `threads`, FFmpeg chooses.
        """
        video = None
        if self.video and frames:  # several threads take more work in all, so only where it pays
            threads = threads if _pixels(self.video) > SMALL_FRAME else (threads + 1) // 2
            video = FrameDecoder(self.video, self._origin, rate, threads)
        tracks = self.tracks if sound else []
        audio = SoundDecoder(tracks, self._origin, block)
        damaged: list[float] = []
        held: deque[av.Packet] = deque()  # of video, not yet decoded
        held_bytes = 0

        def decoded(
            decoder: FrameDecoder | SoundDecoder, packet: av.Packet
        ) -> Iterator[Frame | Sound]:
            try:
                yield from decoder.decode(packet)
            except av.FFmpegError:
                damaged.append(decoder.end)
            self.duration = max(self.duration, decoder.end)
            self._check_length(self.duration)

        for packet in self._demux([*([video.stream] if video else []), *tracks]):
            if not video or packet.stream is not video.stream:
                yield from decoded(audio, packet)
                continue
            held.append(packet)
            held_bytes += packet.size
            while held and (len(held) * video.step > lead * bool(tracks) or held_bytes > MOST_HELD):
                held_bytes -= held[0].size
                yield from decoded(video, held.popleft())
        yield from audio.flush()
        while video and held:
            yield from decoded(video, held.popleft())
        self.size = video.size if video else None
        if self.size is None and not audio.end:
            raise InputError(self.path, "damaged: none of its video or sound can be decoded")
        self.duration = max(video.end if video else 0, audio.end)
        self._note_losses(sorted(damaged))

    def _demux(self, streams: list[av.stream.Stream]) -> Iterator[av.Packet]:
        """The packets up to the end or the first break, then one empty packet for each stream."""
        try:
            yield from (packet for packet in self._container.demux(streams) if packet.size)
        except av.FFmpegError:
            self.notes.append(f"The file cannot be read past {clock_time(self.duration)}.")
        for stream in streams:
            last = av.Packet()
            last.stream, last.time_base = stream, stream.time_base
            yield last

    def _note_losses(self, damaged: list[float]) -> None:
        trusted = self.declared and self._container.format.name not in _GUESSED_LENGTH
        if trusted and self.declared and self.duration < self.declared - 0.75:
            self.notes.append(
                f"The file breaks off at {clock_time(self.duration)} of the "
                f"{clock_time(self.declared)} that it declares; the rest is missing."
            )
            damaged = [time for time in damaged if time < self.duration - 1]
        if damaged:
            self.notes.append(
                f"Skipped {len(damaged)} damaged packet(s), the first at {clock_time(damaged[0])}."
            )


def read_sound(path: Path) -> Array:
    """A short file's sound at once, as (channels, samples)."""
    with Recording(path) as recording:
        packets = recording.packets(None, frames=False)
        return np.concatenate([p.samples for p in packets if isinstance(p, Sound)], axis=1)
