"""The speaker model: a voiceprint for each second and a half of speech."""

import numpy as np

from demeanor.core.arrays import Array, unit
from demeanor.models.mel import HOP, mel_power
from demeanor.models.runtime import Network

BANDS, FRAMES = 40, 150
_LEVEL = 0.28  # from the level of our spectrograms to the -30 dB that the backbone knows


def speaker_input(samples: Array) -> Array:
    """(`FRAMES`, `BANDS`). Less sound than that is repeated."""
    return _LEVEL * mel_power(np.resize(samples, FRAMES * HOP), BANDS)


def voiceprints(network: Network, samples: Array, steps: int) -> Array:
    """For each of `steps` equal parts of a phrase, the print of the piece that it lies in."""
    pieces = np.array_split(samples, max(1, round(len(samples) / (FRAMES * HOP))))
    prints = unit(np.array([network(speaker_input(piece))["voiceprint"] for piece in pieces]))
    return prints[np.arange(steps) * len(pieces) // steps]
