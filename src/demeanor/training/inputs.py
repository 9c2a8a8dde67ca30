"""A corpus item as the product takes it in: the crops of its face, or its phrases of speech."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.packets import SAMPLE_RATE, Frame
from demeanor.face.expression import expression_crop
from demeanor.face.finder import Face, FaceFinder
from demeanor.media.picture import read_picture
from demeanor.media.recording import Recording, read_sound


def largest(faces: list[Face]) -> Face | None:
    return max(faces, key=lambda face: face.square.side, default=None)


def followed(finder: FaceFinder, path: Path, rate: float) -> Iterator[tuple[Frame, Face]]:
    """A video's largest face, in the frames that have one."""
    face = None
    with Recording(path) as recording:
        for frame in recording.packets(rate, sound=False):
            assert isinstance(frame, Frame)
            face = face and finder.follow(frame.pixels, face.square)
            if face := face or largest(finder.find(frame.pixels)):
                yield frame, face


def face_crops(finder: FaceFinder, content: Path | Array) -> list[Array]:
    """The largest face of a picture, or of five frames a second. Bare pixels are a crop already."""
    if isinstance(content, np.ndarray):
        return [content]
    if picture := read_picture(content):
        face = largest(finder.find_in_picture(picture.pixels))
        return [expression_crop(picture.pixels, face.square)] if face else []
    return [expression_crop(f.pixels, face.square) for f, face in followed(finder, content, 5)]


def _coded(sound: Array, name: str, codec: str, rate: int, bits: int) -> Array:
    with TemporaryDirectory() as scratch:
        with av.open(path := Path(scratch, name), "w") as container:
            stream: Any = container.add_stream(codec, rate, layout="mono", bit_rate=bits)
            frame = av.AudioFrame.from_ndarray(sound.mean(0, keepdims=True), "fltp", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, 0
            container.mux([*stream.encode(frame), *stream.encode()])
        return read_sound(path)


def _telephone(sound: Array) -> Array:
    from scipy.signal import butter, sosfilt

    band = sosfilt(butter(4, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos"), sound)
    return _coded(band.astype(np.float32), "a.wav", "pcm_mulaw", 8000, 64_000)


def _noisy(sound: Array) -> Array:
    white = np.fft.rfft(np.random.default_rng(0).normal(size=sound.shape))
    pink = np.fft.irfft(
        white / np.sqrt(np.fft.rfftfreq(sound.shape[1], 1 / SAMPLE_RATE) + 50), sound.shape[1]
    )
    return (sound + pink * sound.std() / pink.std() * 10 ** (-10 / 20)).astype(np.float32)


DEGRADATIONS: dict[str, Callable[[Array], Array]] = {
    "telephone": _telephone,  # 300 to 3400 Hz, mu-law at 8 kHz
    "opus": lambda sound: _coded(sound, "a.opus", "libopus", SAMPLE_RATE, 16_000),
    "noise": _noisy,  # pink, 10 dB below the clip
}
