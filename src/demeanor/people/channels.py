"""Telling speakers apart by the channel or track that each has to themselves."""

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.observations import VOICE_STEP

LEAD = 6.0  # decibels by which a channel must be louder than the others to own a step
TWINS = 2.0  # channels whose difference in level varies less than this carry the same sound
LEAST = 1.0  # seconds that a channel must own to be someone's


def own_channels(power: Array) -> tuple[Array, Array] | None:
    """Each step's channel and whether two are in use at once; None if speakers share channels."""
    levels = 10 * np.log10(power + power.max() * 1e-6 + 1e-20)
    loud = levels.max(1) > np.quantile(levels.max(1), 0.9) - 25
    distinct: list[int] = []
    for channel in np.argsort(-power.sum(0)):
        if all((levels[loud, channel] - levels[loud, other]).std() > TWINS for other in distinct):
            distinct.append(channel)
    if len(distinct) < 2:
        return None
    levels = levels[:, distinct]
    ranked = np.sort(levels, axis=1)
    owned = loud & (ranked[:, -1] - ranked[:, -2] >= LEAD)
    owner = levels.argmax(1)
    used = np.flatnonzero(np.bincount(owner[owned], minlength=len(distinct)) * VOICE_STEP >= LEAST)
    if len(used) < 2 or owned.sum() < 0.6 * loud.sum():
        return None
    # Against each speaker's usual level, so that a quiet one is not lost in a loud one's spill.
    usual = np.array([np.median(levels[owned & (owner == c), c]) for c in used])
    relative = levels[:, used] - usual
    return relative.argmax(1), (relative > -5).sum(1) > 1
