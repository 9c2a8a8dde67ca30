"""The voice model: tone, voiceprint, overlap and mouth for every tenth of a second of speech."""

import math

import numpy as np

from demeanor.core.arrays import Array, sigmoid, unit
from demeanor.core.observations import VOICE_STEP, VoiceSteps
from demeanor.core.packets import SAMPLE_RATE, Phrase
from demeanor.core.reading import Reading, packed
from demeanor.models.classifier import Classifier
from demeanor.models.mel import log_mel
from demeanor.models.runtime import Network
from demeanor.voice.acoustics import contours, interspeech_2009
from demeanor.voice.speaker import voiceprints

STEP = round(VOICE_STEP * SAMPLE_RATE)
CONTEXT = 32  # steps that the model hears at once, at most; as in training
ENOUGH = 0.7  # seconds; less speech than this says little about tone
TONE = ("emotion", "plain", "resting", "intensity", "features")  # the heads that speak of tone
_FRAMES = 5  # of the model's output in a step


def pieces(samples: Array) -> list[Array]:
    """A phrase's whole steps, in equal parts that the model hears at once."""
    count = len(samples) // STEP
    cuts = np.linspace(0, count, math.ceil(count / CONTEXT) + 1).round().astype(int) * STEP
    return np.split(samples[: cuts[-1]], cuts[1:-1])


def _frames(network: Network, samples: Array) -> dict[str, Array]:
    """Each head's output, as (whole steps, frames in a step, values)."""
    parts = []
    for piece in pieces(samples):
        if network.card.get("input") == "interspeech_2009":  # one answer for the whole piece
            heads, count = network(interspeech_2009(piece)), len(piece) // STEP * _FRAMES
            parts.append({name: np.tile(values, (count, 1)) for name, values in heads.items()})
        else:
            parts.append(network(log_mel(piece)))
    return {
        head: np.concatenate([p[head] for p in parts]).reshape(len(samples) // STEP, _FRAMES, -1)
        for head in parts[0]
    }


def lifted(logits: Array, plain: Array) -> Array:
    """With neutral raised, as far as the speech is more like ordinary talk than like acting."""
    return logits + np.logaddexp(0, plain) * (np.arange(logits.shape[-1]) == 0)


def _clarity(power: Array) -> float:
    """From 0 to 1. Noise fills the dips of speech, which narrows its range of levels."""
    low, high = np.quantile(power.sum(1) + 1e-14, (0.1, 0.9))
    return float(np.interp(10 * np.log10(high / low), (3, 13), (0.2, 1)))


class VoiceModel(Classifier):
    """`tone` is the shipped network or a user's own. Voices are always told apart by `shipped`."""

    def __init__(self, shipped: Network, tone: Network, speaker: Network) -> None:
        super().__init__(tone)
        self._shipped, self._speaker = shipped, speaker

    def tone(self, samples: Array, heads: dict[str, Array] | None = None) -> dict[str, Array]:
        if heads is None or self.network is not self._shipped:
            heads = _frames(self.network, samples)
        return {name: heads[name].mean(1) for name in TONE if name in heads}

    def __call__(self, phrase: Phrase) -> VoiceSteps:
        heads = _frames(self._shipped, phrase.samples)
        count = len(heads["emotion"])
        starts = (np.arange(count) * STEP * len(phrase.power)) // len(phrase.samples)
        sizes = np.diff(starts, append=len(phrase.power))[:, None]
        measured = contours(phrase.samples[: count * STEP], every=2)
        return VoiceSteps(
            times=phrase.start + (np.arange(count) + 0.5) * VOICE_STEP,
            voiceprints=np.c_[
                0.5 * unit(heads["voiceprint"].mean(1)),
                voiceprints(self._speaker, phrase.samples, count),
            ],
            overlap=sigmoid(heads["overlap"].mean((1, 2))),
            mouth=heads["mouth"][..., 0],
            power=np.add.reduceat(phrase.power, starts) / sizes,
            pitch=measured["pitch"].reshape(count, -1).astype(np.float32),
            mfcc=measured["mfcc"].reshape(count, _FRAMES, -1).mean(1, np.float32),
            tone=self.tone(phrase.samples, heads),
        )

    def reading(
        self, steps: VoiceSteps, *, weak: bool = False, training_priors: bool = False
    ) -> Reading | None:
        if not (seconds := len(steps.times) * VOICE_STEP):
            return None
        heads = {name: values.mean(0) for name, values in steps.tone.items()}
        if "plain" in heads and not training_priors:
            heads["emotion"] = lifted(heads["emotion"], heads["plain"])
        verdict = self.verdict(heads, training_priors=training_priors)
        (valence, arousal), intensity = verdict.affect, None
        if "intensity" in heads:  # a class has one place on the plane, however strongly it is shown
            intensity = sigmoid(heads["intensity"]).item()
            arousal += 0.5 * (intensity - 0.5) * (1 - verdict.chances[0])
        return Reading.of(
            self.labels, verdict.chances, weak=weak or seconds < ENOUGH,
            valence=valence, arousal=arousal, intensity=intensity, unfamiliar=verdict.unfamiliar,
            reliability=_clarity(steps.power) * min(1, 0.3 + seconds / 2) / (1 + weak),
            features=packed(steps.tone.get("features")),
        )  # fmt: skip
