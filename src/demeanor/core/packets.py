"""What the stages are fed: timed frames, sound and phrases."""

from dataclasses import dataclass

from demeanor.core.arrays import Array
from demeanor.core.span import Span

SAMPLE_RATE = 16_000


@dataclass(frozen=True, slots=True)
class Frame:
    time: float
    pixels: Array  # RGB, upright, with square pixels
    scale: float = 1.0  # displayed pixels per pixel here: over 1 if the frame was shrunk

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, as displayed."""
        height, width = self.pixels.shape[:2]
        return round(width * self.scale), round(height * self.scale)


@dataclass(frozen=True, slots=True)
class Sound:
    """The next stretch of sound. A source's stretches start at 0 and leave no gaps."""

    samples: Array  # (channels of every track, samples), float32 at SAMPLE_RATE
    last: bool = False  # a source may say so, and then its speech need not wait for its frames


@dataclass(frozen=True, slots=True)
class Phrase:
    """Speech from one pause to the next."""

    start: float
    samples: Array  # mixed down to one channel
    power: Array  # (equal steps, channels), before mixing

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.samples) / SAMPLE_RATE)
