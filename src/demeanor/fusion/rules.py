"""Decision-level rules. Each takes (channels, labels) probabilities and a weight per channel.

NaN marks a label that a channel cannot tell, which is no evidence against it.
"""

import numpy as np

from demeanor.core.arrays import Array, softmax

FLOOR = 0.06  # the share of each channel's belief spread evenly, so that none has a veto


def product(chances: Array, weights: Array) -> Array:
    told = (~np.isnan(chances)).sum(1, keepdims=True)
    odds = np.nan_to_num((1 - FLOOR) * told * chances + FLOOR, nan=1)  # against an even spread
    return softmax(weights @ np.log(odds))


def total(chances: Array, weights: Array) -> Array:
    means = weights @ np.nan_to_num(chances) / (weights @ ~np.isnan(chances))
    return means / means.sum()


def vote(chances: Array, weights: Array) -> Array:
    """A vote for each channel's first choice, and half a vote for their sum, to break ties."""
    votes = np.bincount(np.nanargmax(chances, 1), minlength=chances.shape[1])
    return (votes + total(chances, weights) / 2) / (len(chances) + 0.5)
