"""The voice model: tone, voiceprint, overlap and mouth for every tenth of a second of speech."""

import math

import numpy as np

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import Emotion
from demeanor.core.observations import VOICE_STEP, VoiceSteps
from demeanor.core.packets import SAMPLE_RATE, Phrase
from demeanor.core.reading import Reading
from demeanor.models.mel import log_mel
from demeanor.models.runtime import Network

STEP = round(VOICE_STEP * SAMPLE_RATE)
CONTEXT = 32  # steps that the model hears at once, at most; as in training
_FRAMES = 5  # of the model's output in a step
ENOUGH = 0.7  # seconds; less speech than this says little about tone


class VoiceModel:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.labels: list[Emotion] = network.card["labels"]
        self._prior = np.array(network.card["prior_shift"], np.float32)

    def frames(self, samples: Array) -> dict[str, Array]:
        """Each head's output, as (whole steps, frames in a step, values)."""
        count = len(samples) // STEP
        cuts = np.linspace(0, count, math.ceil(count / CONTEXT) + 1).round().astype(int) * STEP
        parts = [self._network(log_mel(part)) for part in np.split(samples[: cuts[-1]], cuts[1:-1])]
        return {
            head: np.concatenate([part[head] for part in parts]).reshape(count, _FRAMES, -1)
            for head in parts[0]
        }

    def __call__(self, phrase: Phrase) -> VoiceSteps:
        heads = self.frames(phrase.samples)
        count = len(heads["emotion"])
        starts = (np.arange(count) * STEP * len(phrase.power)) // len(phrase.samples)
        sizes = np.diff(starts, append=len(phrase.power))[:, None]
        return VoiceSteps(
            times=phrase.start + (np.arange(count) + 0.5) * VOICE_STEP,
            tone=heads["emotion"].mean(1),
            voiceprints=heads["voiceprint"].mean(1),
            overlap=sigmoid(heads["overlap"].mean((1, 2))),
            mouth=heads["mouth"][..., 0],
            power=np.add.reduceat(phrase.power, starts) / sizes,
        )

    def reading(
        self, tone: Array, *, weak: bool = False, training_priors: bool = False
    ) -> Reading | None:
        """The reading of some steps' logits."""
        if not len(tone):
            return None
        logits = tone.mean(0) + (0 if training_priors else self._prior)
        return Reading.of(
            self.labels, softmax(logits), weak=weak or len(tone) * VOICE_STEP < ENOUGH
        )
