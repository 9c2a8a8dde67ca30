"""Speech clips, trimmed by the product's own code, and degraded for training."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import signal

from demeanor.core.arrays import Array
from demeanor.core.packets import SAMPLE_RATE
from demeanor.media.recording import read_sound
from demeanor.speech.activity import find_phrases, load_vad
from demeanor.training.cache import Table, cached
from demeanor.training.corpora.speech import READERS

log = logging.getLogger(__name__)
SPEEDS = ((1, 1), (10, 9), (9, 10))  # resampling ratios; each makes a new speaker of an old one


@dataclass(frozen=True)
class Clip:
    samples: Array  # int16; empty if the product finds no speech
    corpus: str = ""
    label: str = ""
    person: str = ""
    split: str = ""
    intensity: float = np.nan


def load(data: Path, work: Path, corpus: str) -> list[Clip]:
    items = list(READERS[corpus](data / corpus))

    def trim() -> Table:
        vad, sounds = load_vad(), []
        for item in items:
            phrases = find_phrases(vad, read_sound(item.content))
            sound = np.concatenate([np.zeros(0), *(phrase.samples for phrase in phrases)])
            sounds.append((sound * (32000 / np.abs(sound).max(initial=1e-9))).astype(np.int16))
        log.info("%s: no speech in %d of %d", corpus, sum(not len(s) for s in sounds), len(sounds))
        return {"samples": np.concatenate(sounds), "ends": np.cumsum([len(s) for s in sounds])}

    table = cached(work / f"{corpus}.npz", trim)
    return [
        Clip(
            samples,
            corpus,
            item.label,
            item.person,
            item.split,
            item.ratings.get("intensity", np.nan),
        )
        for item, samples in zip(items, np.split(table["samples"], table["ends"][:-1]), strict=True)
    ]


def excerpt(clip: Clip, length: int, rng: np.random.Generator, speed: int = 0) -> Array:
    """`length` samples at an RMS of 1, repeating the clip if it is shorter."""
    up, down = SPEEDS[speed]
    needed = length * down // up + 2
    start = rng.integers(max(1, len(clip.samples) - needed))
    sound = np.resize(clip.samples[start:][:needed], needed).astype(np.float32)
    if speed:
        sound = signal.resample_poly(sound, up, down)
    return sound[:length] / (sound.std() + 1e-6)


def degraded(sound: Array, others: Sequence[Clip], rng: np.random.Generator) -> Array:
    """As another room, microphone and line might have carried it."""
    if rng.random() < 0.3:
        time = np.arange(SAMPLE_RATE // 3) / SAMPLE_RATE
        echo = rng.normal(size=len(time)) * np.exp(-6.9 * time / rng.uniform(0.1, 0.7))
        echo *= 10 ** (rng.uniform(-15, 3) / 20) / np.linalg.norm(echo)
        echo[0] = 1
        sound = signal.fftconvolve(sound, echo.astype(np.float32))[: len(sound)]
    hertz = np.fft.rfftfreq(len(sound), 1 / SAMPLE_RATE) + 20
    if rng.random() < 0.5:
        if rng.random() < 0.25:  # a crowd
            noise = np.sum(
                [excerpt(others[i], len(sound), rng) for i in rng.choice(len(others), 5)], 0
            )
        else:
            white = np.fft.rfft(rng.standard_normal(len(sound), np.float32))
            noise = np.fft.irfft(white * hertz ** -rng.uniform(0, 1), len(sound))
        sound = sound + noise * (sound.std() / noise.std() * 10 ** (-rng.uniform(7, 35) / 20))
    if rng.random() < 0.75:
        decibels = np.interp(np.log(hertz), np.linspace(4, 9, 7), rng.normal(0, 4, 7))
        gain = 10 ** (decibels / 20)
        if (line := rng.random()) < 0.15:  # a telephone
            gain /= (1 + (300 / hertz) ** 4) * (1 + (hertz / 3500) ** 60)
        elif line < 0.35:  # a codec's band limit
            gain /= 1 + (hertz / rng.uniform(4000, 7800)) ** 60
        sound = np.fft.irfft(np.fft.rfft(sound) * gain, len(sound))
    if rng.random() < 0.15:  # a compressor or an overdriven input
        sound = np.tanh(sound / (sound.std() * rng.uniform(2, 5)))
    return sound.astype(np.float32)
