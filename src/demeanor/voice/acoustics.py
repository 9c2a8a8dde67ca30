"""Classic acoustic measures: pitch, loudness, voicing and MFCCs, and the INTERSPEECH 2009 set."""

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.observations import VOICE_STEP, VoiceSteps
from demeanor.core.packets import SAMPLE_RATE
from demeanor.core.result import Acoustics
from demeanor.models.mel import HOP, mel_power

LOWEST, HIGHEST = 60, 500  # hertz
VOICED = 0.6  # the periodicity from which a frame has a pitch
_LENGTH = 640  # samples in a frame: over two periods of the lowest pitch
_BANDS = 26


def cosines(bands: int, count: int = 13) -> Array:
    """(bands, count): the transform from log-mel bands to cepstral coefficients."""
    return np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(count))) * np.sqrt(
        2 / bands
    )


def _pitch(frames: Array) -> tuple[Array, Array]:
    """Each frame's pitch and periodicity, by Boersma's corrected autocorrelation."""
    window = np.hanning(_LENGTH).astype(np.float32)
    lags = np.arange(SAMPLE_RATE // HIGHEST, SAMPLE_RATE // LOWEST + 1)

    def correlation(x: Array) -> Array:
        whole = np.fft.irfft(np.abs(np.fft.rfft(x, 1024)) ** 2)
        return whole[..., lags] / (whole[..., :1] + 1e-12)

    curve = correlation((frames - frames.mean(1, keepdims=True)) * window) / correlation(window)
    before, at, after = curve[:, :-2], curve[:, 1:-1], curve[:, 2:]
    # Every multiple of the period is a peak too, so shorter ones are favoured a little.
    best = np.where(
        (at > before) & (at >= after), np.minimum(at, 1) - 0.06 * np.log2(lags[1:-1]), -9
    ).argmax(1)
    a, b, c = (part[np.arange(len(frames)), best] for part in (before, at, after))
    shift = (0.5 * (a - c) / np.minimum(a - 2 * b + c, -1e-9)).clip(-1, 1)
    return SAMPLE_RATE / (lags[1:-1][best] + shift), np.where((b > a) & (b >= c), b.clip(0, 1), 0)


def contours(samples: Array, every: int = 1) -> dict[str, Array]:
    """A value `every` 10 ms. Pitch is 0 where there is no voice; `mfcc` has 13 columns."""
    padded = np.pad(samples, _LENGTH // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, _LENGTH)[::HOP][:-1:every]
    pitch, periodicity = _pitch(frames)
    energy = frames[:, 120:-120].std(1)
    return {
        "pitch": pitch * ((periodicity > VOICED) & (energy > 0.05 * energy.max())),
        "periodicity": periodicity,
        "energy": energy,
        "crossings": np.diff(frames[:, 120:-120] > 0, axis=1).mean(1),
        "mfcc": np.log(mel_power(samples, _BANDS, every) + 1e-7) @ cosines(_BANDS),
    }


def measure(steps: VoiceSteps, words: int) -> Acoustics:
    voiced = steps.pitch[steps.pitch > 0]
    low, pitch, high = np.quantile(voiced, (0.1, 0.5, 0.9)) if len(voiced) >= 5 else [None] * 3
    return Acoustics(
        pitch=pitch, pitch_low=low, pitch_high=high, voicing=len(voiced) / steps.pitch.size,
        loudness=10 * np.log10(steps.power.mean(0).max() + 1e-12), mfcc=steps.mfcc.mean(0).tolist(),
        rate=words / (len(steps.times) * VOICE_STEP) if words else None,
    )  # fmt: skip


def interspeech_2009(samples: Array) -> Array:
    """384 features: 12 statistics of 16 smoothed contours and their changes (Schuller et al.)."""
    found = contours(samples / (samples.std() + 1e-7))
    columns = np.column_stack([found.pop("mfcc")[:, 1:], *found.values()])
    padded = np.pad(columns, ((1, 1), (0, 0)), mode="edge")
    smooth = (padded[:-2] + padded[1:-1] + padded[2:]) / 3
    x = np.hstack([smooth, np.gradient(smooth, axis=0)])
    time = np.linspace(0, 1, len(x))
    slope, offset = np.polyfit(time, x, 1)
    z = (x - x.mean(0)) / (x.std(0) + 1e-9)
    statistics = (
        x.mean(0), x.std(0), (z**3).mean(0), (z**4).mean(0), x.min(0), x.max(0), np.ptp(x, axis=0),
        time[x.argmin(0)], time[x.argmax(0)], slope, offset,
        np.square(x - np.outer(time, slope) - offset).mean(0),
    )  # fmt: skip
    return np.concatenate(statistics).astype(np.float32)
