"""Decision-level rules. Each takes (channels, labels) probabilities and a weight per channel.

NaN marks a label that a channel cannot tell, which is no evidence against it.
"""

import numpy as np

from demeanor.core.arrays import Array, softmax

FLOOR = 0.04  # the share of each channel's belief spread evenly, so that none has a veto
NEUTRAL = 0.4  # the prior of neutral in the channels' probabilities


def product(chances: Array, weights: Array) -> Array:
    told = (~np.isnan(chances)).sum(1, keepdims=True)
    odds = np.nan_to_num((1 - FLOOR) * told * chances + FLOOR, nan=1)  # against an even spread
    return softmax(weights @ np.log(odds))


def lenient_product(chances: Array, weights: Array, unshown: Array) -> Array:
    """A product in which a neutral channel, the first label, is weak evidence against any emotion.

    Each probability counts against its label's prior, so that neutral's is not counted again and
    again, and a channel fails to show an emotion in its `unshown` share of cases.
    """
    told = ~np.isnan(chances)
    priors = np.where(
        np.arange(told.shape[1]) == 0, NEUTRAL, (1 - NEUTRAL) / (told.sum(1)[:, None] - 0.999)
    )
    odds = (1 - FLOOR) * chances / priors + FLOOR
    odds = np.nan_to_num(odds, nan=1)
    odds[:, 1:] += unshown[:, None] * (odds[:, :1] - odds[:, 1:])
    prior = np.r_[NEUTRAL, np.full(told.shape[1] - 1, (1 - NEUTRAL) / (told.shape[1] - 1))]
    return softmax(weights @ np.log(odds) + np.log(prior))


def total(chances: Array, weights: Array) -> Array:
    means = weights @ np.nan_to_num(chances) / (weights @ ~np.isnan(chances))
    return means / means.sum()


def vote(chances: Array, weights: Array) -> Array:
    """A vote for each channel's first choice, and half a vote for their sum, to break ties."""
    votes = np.bincount(np.nanargmax(chances, 1), minlength=chances.shape[1])
    return (votes + total(chances, weights) / 2) / (len(chances) + 0.5)
