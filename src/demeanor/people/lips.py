"""Evidence that a face is the one that speaks: a mouth that moves, and moves with the sound."""

from collections.abc import Sequence

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.observations import VOICE_STEP, Track, VoiceSteps

LAGS = (-0.1, -0.05, 0.0, 0.05)  # the mouth opens a little before the sound; recorders add more


def _quick(values: Array) -> Array:
    """What is left when slow drifts, such as a smile or a louder sentence, are taken out."""
    kernel = np.array([1, 2, 3, 2, 1]) / 9
    return values - np.convolve(np.pad(values, 2, mode="edge"), kernel, "valid")


class Lips:
    """One face's mouth at each step of speech; NaN where the face is not in view."""

    def __init__(self, tracks: Sequence[Track], steps: VoiceSteps) -> None:
        self._mouth = np.full((len(LAGS), len(steps.times)), np.nan)
        for track in tracks:
            if track.span.duration >= 0.4 and np.median(np.diff(track["time"])) < 2.1 * VOICE_STEP:
                rows = steps.during(track.span)
                for mouth, lag in zip(self._mouth, LAGS, strict=True):
                    grid = np.arange(track.span.start, track.span.end + VOICE_STEP, VOICE_STEP)
                    quick = _quick(np.interp(grid, track["time"], track["mouth"]))
                    mouth[rows] = np.interp(steps.times[rows] + lag, grid, quick)
        self.seen = ~np.isnan(self._mouth[0])
        loudness = np.log(steps.power.sum(1) + 1e-12)
        self._sound = _quick(np.maximum(loudness, np.quantile(loudness, 0.9) - 5))

    def movement(self, rows: Array) -> float:
        return float(np.abs(self._mouth[2, rows]).mean())

    def agreement(self, rows: Array) -> float:
        """The correlation with the sound's loudness, at the best lag."""
        mouth, sound = self._mouth[:, rows], self._sound[rows]
        return float(
            (mouth @ sound / (np.linalg.norm(mouth, axis=1) * np.linalg.norm(sound) + 1e-9)).max()
        )

    def speaks(self, rows: Array) -> float:
        return float(
            np.clip(np.log(self.movement(rows) / 0.09 + 1e-6), -1.5, 0.7)
            + self.agreement(rows)
            - 0.2
        )
