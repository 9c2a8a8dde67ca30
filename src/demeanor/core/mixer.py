"""Mixing channels down to one without losing speech."""

import numpy as np

from demeanor.core.arrays import Array

_MEMORY = 0.995  # per block: about ten seconds
_OPPOSED = 0.3  # the correlation from which a channel's polarity counts as known


class Mixer:
    """Adds the channels, turning over any that is wired the other way round and would cancel."""

    def __init__(self, channels: int) -> None:
        self._covariance = np.zeros((channels, channels))
        self._signs = np.ones(channels, np.float32)

    def __call__(self, block: Array) -> Array:
        if len(block) == 1:
            return block[0]
        self._covariance = _MEMORY * self._covariance + block @ block.T
        power = self._covariance.diagonal()
        lead = power.argmax()
        correlation = self._covariance[lead] / (np.sqrt(power * power[lead]) + 1e-20)
        known = np.abs(correlation) > _OPPOSED
        self._signs[known] = np.sign(correlation[known]) * self._signs[lead]
        return self._signs @ block / len(block)
