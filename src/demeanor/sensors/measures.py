"""Signals as measures for each second, each with a quality, and NaN where that is too low."""

import warnings
from collections.abc import Iterator

import neurokit2 as nk
import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d
from scipy.signal import welch

from demeanor.core.arrays import Array, runs, unit
from demeanor.sensors.signals import Signal, Signals

USABLE = 0.6  # the quality from which a measure is given
ALIKE = 0.6  # the correlation from which two beats have one shape
SHORTEST = 5  # seconds of unbroken signal that can be measured
BANDS = {"delta": (1, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 30), "gamma": (30, 45)}
SWING = 300  # microvolts within a second: a blink or a loose electrode, not the brain
Columns = dict[str, Array]


def _stretches(signal: Signal) -> Iterator[tuple[float, Array]]:
    for first, last in runs(np.isfinite(signal.values)):
        if last - first >= SHORTEST * signal.rate and np.ptp(signal.values[first:last]):
            yield signal.start + first / signal.rate, signal.values[first:last]


def _per_second(times: Array, values: Array | float, count: int) -> Array:
    return np.bincount(times.astype(int), np.broadcast_to(values, times.shape), count)[:count]


def _mean(times: Array, values: Array, weights: Array | float, count: int, window: int) -> Array:
    total, weight = (
        uniform_filter1d(_per_second(times, some, count), window)
        for some in (values * weights, weights)
    )
    return np.where(weight > 1e-9, total, np.nan) / np.maximum(weight, 1e-9)


def _beats(signal: Signal) -> Iterator[Array]:
    """Rows of a beat's time, interval and height, and whether it is like the beat before."""
    for start, values in _stretches(signal) if signal.rate >= 20 else ():
        rate = round(signal.rate)
        try:
            if signal.kind == "ecg":
                clean = nk.ecg_clean(values, sampling_rate=rate)
                clean = clean * np.sign(np.mean(clean**3))  # the leads may be swapped
                peaks = nk.ecg_findpeaks(clean, sampling_rate=rate)["ECG_R_Peaks"]
            else:
                clean = nk.ppg_clean(values, sampling_rate=rate)
                # Evened out, or one jolt of the wrist would hide the beats around it.
                even = nk.signal_filter(clean, sampling_rate=rate, lowcut=0.6, highcut=3.5)
                even = even / np.sqrt(uniform_filter1d(even**2, rate).clip(1e-20))
                peaks = nk.ppg_findpeaks(even, sampling_rate=rate)["PPG_Peaks"]
        except (IndexError, ValueError):  # how NeuroKit says that it found no beat
            continue
        if len(peaks) > 3:
            around = np.arange(-round(0.3 * rate), round(0.3 * rate))
            shapes = clean[(np.asarray(peaks)[:, None] + around).clip(0, len(clean) - 1)]
            heights, shapes = np.ptp(shapes, axis=1), unit(shapes - shapes.mean(1, keepdims=True))
            gaps = np.diff(peaks) / signal.rate
            steady = np.abs(gaps / median_filter(gaps, 9) - 1) < 0.2
            alike = (shapes[1:] * shapes[:-1]).sum(1) > ALIKE
            sound = steady & alike & (gaps > 0.3) & (gaps < 1.8)
            yield np.c_[start + np.asarray(peaks)[1:] / signal.rate, gaps, heights[1:], sound]


def _heart(signal: Signal, count: int) -> Columns:
    times, gaps, heights, sound = np.concatenate([np.zeros((0, 4)), *_beats(signal)]).T
    quality = uniform_filter1d(_per_second(times, gaps * sound, count), 11).clip(0, 1)
    changes = np.square(np.diff(gaps, prepend=0))
    present = _present(signal, count)
    usable = np.where((quality >= USABLE) & present, 1, np.nan)
    return {
        "heart_rate": usable * 60 / _mean(times, gaps, sound, count, 11),
        "heart_variability": usable
        * 1000
        * np.sqrt(_mean(times, changes, sound * np.roll(sound, 1), count, 31)),
        "pulse_height": usable * _mean(times, heights, sound, count, 11)
        if signal.kind == "pulse"
        else usable * np.nan,
        "heart_quality": np.where(present, quality, np.nan),
    }


def _samples(signal: Signal) -> tuple[Array, Array]:
    known = np.flatnonzero(np.isfinite(signal.values))
    return signal.start + known / signal.rate, signal.values[known]


def _present(signal: Signal, count: int) -> Array:
    return _per_second(_samples(signal)[0], 1, count) > 0


def _given_rate(signal: Signal, count: int) -> Columns:
    times = signal.start + np.arange(len(signal.values)) / signal.rate
    rate = np.interp(np.arange(count), times, signal.values, np.nan, np.nan)
    plausible = (rate > 30) & (rate < 220)
    return {"heart_rate": np.where(plausible, rate, np.nan), "heart_quality": 1.0 * plausible}


def _skin(signal: Signal, count: int) -> Columns:
    times, values = _samples(signal)
    level = _mean(times, values, 1.0, count, 1)
    # No contact reads as about nothing, and skin cannot change as fast as a slipping electrode.
    sound = (
        (level > 0.02)
        & (level < 100)
        & ~(np.abs(np.diff(level, prepend=level[0])) > 0.3 * level + 0.1)
    )
    quality = np.where(np.isnan(level), np.nan, uniform_filter1d(1.0 * sound, 5))
    peaks, activity = [np.zeros(0)], np.full(count, np.nan)
    for start, stretch in _stretches(signal) if signal.rate >= 2 else ():
        at = np.arange(0, (len(stretch) - 1) / signal.rate, 0.25)
        smooth = uniform_filter1d(stretch, max(1, round(signal.rate * 0.75)))
        slow = np.interp(at, np.arange(len(stretch)) / signal.rate, smooth)
        phasic = nk.eda_phasic(slow, sampling_rate=4)["EDA_Phasic"].to_numpy()
        found = nk.signal_findpeaks(phasic)
        peaks.append(start + at[found["Peaks"][np.nan_to_num(found["Height"]) >= 0.02].astype(int)])
        activity = np.fmax(activity, _mean(start + at, np.abs(phasic), 1.0, count, 1))
    usable = np.where(sound & (quality >= USABLE), 1, np.nan)
    responses = 60 * uniform_filter1d(_per_second(np.concatenate(peaks), 1, count), 31)
    return {
        "skin_conductance": usable * level,
        "skin_responses": usable * np.where(np.isnan(activity), np.nan, np.abs(responses)),
        "skin_activity": usable * activity,
        "skin_quality": quality,
    }


def _eeg(electrodes: list[Signal], count: int) -> Columns:
    """Each band's power in decibels, over the electrodes that are clean in that second."""
    powers = np.full((len(electrodes), count, len(BANDS)), np.nan)
    for own, signal in zip(powers, electrodes, strict=True):
        rate = round(signal.rate)
        for start, values in _stretches(signal) if rate >= 100 else ():
            clean = nk.signal_filter(values, sampling_rate=rate, lowcut=1, highcut=45, order=6)
            seconds = np.arange(np.ceil(start), start + (len(values) - rate) / signal.rate)
            pieces = clean[((seconds - start) * signal.rate).astype(int)[:, None] + np.arange(rate)]
            hertz, density = welch(pieces, rate, nperseg=rate)
            bands = np.stack(
                [density[:, (hertz >= a) & (hertz < b)].sum(1) for a, b in BANDS.values()], 1
            )
            usable = (np.ptp(pieces, axis=1) < SWING) & (pieces.std(1) > 0.5)
            own[seconds[usable].astype(int)] = 10 * np.log10(bands[usable])
    quality = np.isfinite(powers[..., 0]).mean(0)
    means = np.where(quality[:, None] >= 0.5, np.nanmean(powers, 0), np.nan)
    return {f"eeg_{band}": means[:, at] for at, band in enumerate(BANDS)} | {"eeg_quality": quality}


def measure(signals: Signals) -> Columns:
    """`time` counts seconds from the start of the signals."""
    count = max(1, int(signals.duration))
    columns = {"time": np.arange(count, dtype=float), "heart_rate": np.full(count, np.nan)}
    with warnings.catch_warnings(action="ignore"):  # of stretches that are all NaN
        if found := signals.of("ecg", "pulse"):
            columns |= _heart(found[0], count)
        elif found := signals.of("heart_rate"):
            columns |= _given_rate(found[0], count)
        if found := signals.of("skin"):
            columns |= _skin(found[0], count)
        if found := signals.of("eeg"):
            columns |= _eeg(found, count)
    return columns
