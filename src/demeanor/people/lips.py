"""Evidence that a face is the one that speaks: a mouth that moves, and moves with the sound."""

from collections.abc import Sequence

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.observations import MOUTH_STEP, VOICE_STEP, Track, VoiceSteps

LAGS = np.arange(-6, 9) * 0.04  # seconds by which the sound may follow the mouth
USUAL_LAG = 0.04
TALKING = 0.12  # a mouth that moves less than this is more often silent than not
BY_CHANCE = 0.2  # the agreement that an unrelated mouth reaches at the best of a few lags


def _quick(values: Array) -> Array:
    """What is left when slow drifts, such as a smile or a louder sentence, are taken out."""
    kernel = np.array([1, 2, 3, 2, 1]) / 9
    return values - np.convolve(np.pad(values, 2, mode="edge"), kernel, "valid")


def _cosines(mouth: Array, sound: Array) -> Array:
    return sound @ mouth / (np.linalg.norm(sound, axis=1) * np.linalg.norm(mouth) + 1e-9)


class Lips:
    """One face's mouth at each step of speech, beside how the sound says a mouth would move."""

    def __init__(self, tracks: Sequence[Track], steps: VoiceSteps) -> None:
        self._mouth, frames = np.full(len(steps.times), np.nan), steps.times.copy()
        for track in tracks:
            times = track["time"]
            if track.span.duration >= 0.4 and np.median(np.diff(times)) < 2.1 * VOICE_STEP:
                rows = steps.during(track.span)
                # The frames themselves, about a step apart: a mouth cannot be told between two.
                kept = np.unique(
                    np.searchsorted(times, np.arange(times[0], times[-1], VOICE_STEP) - 0.02)
                )
                edges = (times[kept][1:] + times[kept][:-1]) / 2
                nearest = np.searchsorted(edges, steps.times[rows])
                self._mouth[rows] = _quick(track["mouth"][kept])[nearest]
                frames[rows] = times[kept][nearest]
        self.seen = ~np.isnan(self._mouth)
        heard = (steps.times[:, None] + (np.arange(5) - 2) * MOUTH_STEP).ravel()
        sound = np.array(
            [_quick(np.interp(frames + lag, heard, steps.mouth.ravel())) for lag in LAGS]
        )
        # Calls and editors put sound out of step, by the same amount throughout.
        fits = _cosines(self._mouth[self.seen], sound[:, self.seen])
        doubt = 12 * np.abs(LAGS - USUAL_LAG) / np.sqrt(self.seen.sum() + 1)
        best = int((fits - doubt).argmax())
        self._sound = sound[max(0, best - 1) : best + 2]

    def movement(self, rows: Array) -> float:
        return float(np.abs(self._mouth[rows]).mean())

    def agreement(self, rows: Array) -> float:
        return float(_cosines(self._mouth[rows], self._sound[:, rows]).max())

    def speaks(self, rows: Array) -> float:
        """Above 0 if this face seems to make the sound of these steps."""
        moves = np.clip(np.log(self.movement(rows) / TALKING + 1e-6), -1.5, 0.4)
        return float(moves + 2 * (self.agreement(rows) - BY_CHANCE) * len(rows) / (len(rows) + 6))
