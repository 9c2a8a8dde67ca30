"""Emotional balance: how a person's valence moves over a recording."""

from itertools import pairwise

import numpy as np

from demeanor.core.arrays import runs
from demeanor.core.result import STEP, Balance
from demeanor.core.table import Table

LEVEL = 0.2  # a valence within this of zero is neither positive nor negative
RETURN = 0.1  # and a spell lasts until it comes back within this, so that wavering is no swing
SMOOTHED = 5  # rows of the timeline
LEAST = 60  # seconds of readings


def balance(timeline: Table) -> Balance | None:
    """From one person's timeline. Time without a reading is skipped."""
    valence = timeline["valence"][~np.isnan(timeline["valence"])]
    if len(valence) * STEP < LEAST:
        return None
    valence = np.convolve(
        np.pad(valence, SMOOTHED // 2, "edge"), np.ones(SMOOTHED) / SMOOTHED, "valid"
    )
    sides, side = np.zeros(len(valence)), 0
    for at, value in enumerate(valence.tolist()):
        if abs(value) > LEVEL or value * side < RETURN:
            side = (value > LEVEL) - (value < -LEVEL)
        sides[at] = side
    for start, end in runs(sides == 0):  # only passing through is no spell
        if end - start < SMOOTHED and start:
            sides[start:end] = sides[start - 1]
    spells = [part.mean() for part in np.split(valence, np.flatnonzero(np.diff(sides)) + 1)]
    swings = [abs(after - before) for before, after in pairwise(spells)]
    lengths = [(end - start) * STEP for sign in (1, -1) for start, end in runs(sides == sign)]
    return Balance(
        positive=np.mean(sides > 0),
        negative=np.mean(sides < 0),
        swings_per_minute=len(swings) / (len(valence) * STEP / 60),
        swing_size=np.mean(swings) if swings else None,
        lingers=np.mean(lengths) if lengths else None,
    )
