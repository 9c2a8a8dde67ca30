"""A linear reader of emotion on the untouched backbone, which holds up better on strange voices."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from demeanor.core.arrays import Array
from demeanor.training.nets import SoundTrunk

SHRINKAGE = 1.0
BETWEEN_PEOPLE = 0.3  # how much differences between speakers count as noise


def side_by_side(layers: Sequence[Tensor]) -> Tensor:
    return torch.cat([F.layer_norm(x, (SoundTrunk.width,)) for x in layers], 2)


def untouched(trunk: SoundTrunk, mel: Tensor) -> Tensor:
    """What the probe reads of a backbone: every block's output."""
    return side_by_side(trunk(mel)[1:])


def fit_probe(states: Array, classes: Array, people: Array) -> tuple[Array, Array]:
    """Linear discriminants (weights, bias) with equal priors, for classes numbered from 0.

    Each class's mean is estimated beside each speaker's own offset. A class that only some corpora
    have would otherwise stand for those corpora's microphones.
    """
    centre, spread = states.mean(0), states.std(0)
    points = (states - centre) / spread

    def means(values: Array, groups: Array) -> Array:
        members = np.eye(groups.max() + 1, dtype=np.float32)[groups]
        return members.T @ values / members.sum(0)[:, None]

    speakers = np.unique(people, return_inverse=True)[1]
    typical = means(points, classes)
    for _ in range(4):
        offsets = means(points - typical[classes], speakers)[speakers]
        typical = means(points - offsets, classes)
    noise = np.r_[points - offsets - typical[classes], np.sqrt(BETWEEN_PEOPLE) * offsets]
    noise = noise.astype(np.float32)
    spreads = noise.T @ noise / len(points) + SHRINKAGE * np.eye(len(centre))
    found = np.linalg.solve(spreads, typical.T).T
    bias = -(found * typical).sum(1) / 2 - found @ (centre / spread)
    return found / spread, bias
