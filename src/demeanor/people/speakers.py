"""Who speaks at each step, from channels where they tell and from voices otherwise."""

from dataclasses import dataclass

import numpy as np

from demeanor.core.arrays import Array
from demeanor.core.observations import VoiceSteps
from demeanor.people.channels import own_channels
from demeanor.people.voices import best_path, group_voices

OVERLAP = 0.6  # the voice model's probability from which two people speak at once


@dataclass(frozen=True)
class Speakers:
    labels: Array  # of each step; -1 where nobody is known to speak
    overlapped: Array  # of each step
    settled: bool  # whether the labels rest on more than voices, so that faces must not change them


def find_speakers(steps: VoiceSteps, count: int | None) -> Speakers:
    overlapped = steps.overlap > OVERLAP
    found = own_channels(steps.power) if count != 1 else None
    if found is None:
        return Speakers(
            group_voices(steps.voiceprints, steps.times, count), overlapped, bool(count)
        )
    loudest, both = found
    channels = best_path(np.eye(loudest.max() + 1)[loudest], steps.times, switch=1.5)
    labels = np.unique(channels, return_inverse=True)[1]
    # One channel may carry several people, as the far end of a call does.
    for channel in range(labels.max() + 1) if count != labels.max() + 1 else ():
        own = np.flatnonzero(labels == channel)
        alone = own[~both[own]]
        if len(alone):
            voices = group_voices(steps.voiceprints[alone], steps.times[alone])
            voices = voices[np.searchsorted(alone, own).clip(max=len(alone) - 1)]
            labels[own] = np.where(voices == 0, channel, labels.max() + voices)
    return Speakers(labels, both, settled=True)
