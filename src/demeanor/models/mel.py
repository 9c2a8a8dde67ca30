"""Whisper's log-mel spectrogram, which the transcriber and the voice model both read."""

from functools import cache

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.packets import SAMPLE_RATE

HOP = SAMPLE_RATE // 100
_WINDOW = np.hanning(401)[:-1].astype(np.float32)
_LEVEL = 0.06  # RMS; every sound is brought to it, so a quiet recording reads as a loud one does


@cache
def _filters(bands: int) -> Array:
    from faster_whisper.feature_extractor import FeatureExtractor

    return FeatureExtractor.get_mel_filters(SAMPLE_RATE, len(_WINDOW), bands).T.astype(np.float32)


def mel_power(samples: Array, bands: int, every: int = 1) -> Array:
    """(frames, bands), a frame `every` `HOP` samples."""
    gain = np.float32(_LEVEL / (samples.std() + 1e-7))
    padded = np.pad(samples.astype(np.float32, copy=False), len(_WINDOW) // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))[::HOP][:-1:every]
    spectrum = np.fft.rfft(frames * (_WINDOW * gain))
    return (spectrum.real**2 + spectrum.imag**2) @ _filters(bands)


def log_mel(samples: Array, bands: int = 80) -> Array:
    levels = np.log10(np.maximum(mel_power(samples, bands), 1e-10))
    return np.maximum(levels, levels.max() - 8) / 4 + 1
