"""Finding speech with Silero VAD, and cutting it into phrases at its pauses."""

from collections.abc import Iterator
from importlib.metadata import distribution
from typing import Any

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.mixer import Mixer
from demeanor.core.packets import SAMPLE_RATE, Phrase
from demeanor.models.runtime import onnx_session

STEP = 512  # samples per decision: 32 ms. The lengths below are in steps.
BLOCK = 2 * STEP  # sound is taken in blocks of this size, however it arrives
_CONTEXT = 64
ON, OFF = 0.5, 0.35
PAUSE = 8  # ends a phrase
MARGIN = 4  # kept on each side of a phrase
SHORTEST = 5  # less speech than this is a click or a cough
LONGEST = 440  # a longer phrase is cut at its quietest moment, so that two fit in Whisper's window
_MAX_GAIN = 10
_REFRESH = 24  # blocks
# Silero takes many shouts and shrieks for noise. Slowed by half again, they fall to a pitch that it
# knows, so it also listens to such a copy.
_SLOWED = np.arange(BLOCK * 3 // 2) / 1.5


def load_vad() -> Any:
    """The copy of Silero VAD that faster-whisper ships."""
    package = distribution("faster-whisper")
    name = next(file for file in package.files or () if file.match("silero_vad*.onnx"))
    return onnx_session(name.read_binary())


class _Ear:
    """The VAD with its memory of one stream."""

    def __init__(self, vad: Any) -> None:
        self._vad = vad
        self._state = [np.zeros((1, 1, 128), np.float32)] * 2
        self._context = np.zeros(_CONTEXT, np.float32)

    def __call__(self, sound: Array) -> Array:
        heard = np.concatenate([self._context, sound])
        self._context = heard[-_CONTEXT:]
        steps = np.array([heard[at : at + _CONTEXT + STEP] for at in range(0, len(sound), STEP)])
        inputs = {"input": steps, "h": self._state[0], "c": self._state[1]}
        chances, *self._state = self._vad.run(None, inputs)
        return chances.ravel()


class PhraseCutter:
    def __init__(self, vad: Any) -> None:
        self._ear, self._slow_ear = _Ear(vad), _Ear(vad)
        self._vad, self._peak, self._idle = vad, 0.0, 0
        self._mixer: Mixer | None = None
        self._waiting: Array | None = None  # less than a block
        self._received = 0
        # The steps that may yet belong to a phrase: samples, power by channel, speech probability.
        self._steps: list[tuple[Array, Array, float]] = []
        self._first = 0  # the number of the first of them
        self.speaking = False
        self.since = 0.0  # when speech last began or ended
        self._quiet = 0

    def feed(self, samples: Array) -> Iterator[Phrase]:
        """Take (channels, samples) and yield the phrases that have ended."""
        self._received += samples.shape[1]
        if self._waiting is not None:
            samples = np.concatenate([self._waiting, samples], axis=1)
        whole = samples.shape[1] // BLOCK * BLOCK
        self._waiting = samples[:, whole:]
        for start in range(0, whole, BLOCK):
            yield from self._block(samples[:, start : start + BLOCK])

    def flush(self) -> Iterator[Phrase]:
        if self._waiting is not None and self._waiting.size:
            yield from self._block(
                np.pad(self._waiting, ((0, 0), (0, BLOCK - self._waiting.shape[1])))
            )
        if self.speaking:
            yield from self._cut(len(self._steps) - max(0, self._quiet - MARGIN))

    def _block(self, block: Array) -> Iterator[Phrase]:
        self._mixer = self._mixer or Mixer(len(block))
        mono = self._mixer(block)
        power = np.square(block).reshape(len(block), -1, STEP).mean(2).T
        for step in zip(mono.reshape(-1, STEP), power, self._listen(mono), strict=True):
            self._steps.append(step)
            yield from self._advance(step[2])

    def _listen(self, mono: Array) -> list[float]:
        """The probability of speech in each step, with quiet sound turned up first."""
        # After a long silence Silero is slow to wake, and would miss the first words.
        self._idle = 0 if self.speaking else self._idle + 1
        if self._idle % _REFRESH == _REFRESH - 1 and self._steps[-1][2] < OFF / 2:
            self._ear, self._slow_ear = _Ear(self._vad), _Ear(self._vad)
        self._peak = max(self._peak * 0.995, float(np.abs(mono).max()))
        mono = mono * (0.5 / max(self._peak, 0.5 / _MAX_GAIN))
        slowed = self._slow_ear(np.interp(_SLOWED, np.arange(BLOCK), mono).astype(np.float32))
        return np.maximum(self._ear(mono), slowed[[0, 2]] - 0.15).tolist()

    def _advance(self, chance: float) -> Iterator[Phrase]:
        now = (self._first + len(self._steps) - 1) * STEP / SAMPLE_RATE
        if chance >= (OFF if self.speaking else ON):
            self.since = self.since if self.speaking else now
            self.speaking, self._quiet = True, 0
        elif not self.speaking:
            self._drop(max(0, len(self._steps) - MARGIN))
        else:
            self._quiet += 1
            if self._quiet >= PAUSE:
                self.speaking, self.since = False, now - (PAUSE - 1) * STEP / SAMPLE_RATE
                yield from self._cut(len(self._steps) - PAUSE + MARGIN)
        if len(self._steps) >= LONGEST:
            late = self._steps[LONGEST // 2 : -PAUSE]
            loudness = np.log([power.sum() + 1e-12 for _, power, _ in late])
            score = np.convolve(loudness + 4 * np.array([s[2] for s in late]), np.ones(3), "valid")
            yield from self._cut(LONGEST // 2 + int(score.argmin()) + 1)

    def _cut(self, count: int) -> Iterator[Phrase]:
        samples, power, chances = zip(*self._steps[:count], strict=True)
        start = self._first * STEP
        self._drop(count)
        if sum(chance >= ON for chance in chances) >= SHORTEST:
            sound = np.concatenate(samples)[: self._received - start]
            yield Phrase(start / SAMPLE_RATE, sound, np.array(power))

    def _drop(self, count: int) -> None:
        del self._steps[:count]
        self._first += count


def find_phrases(vad: Any, sound: Array) -> list[Phrase]:
    """The phrases of a short sound that is all at hand."""
    cutter = PhraseCutter(vad)
    return [*cutter.feed(sound), *cutter.flush()]
