"""The voice model: three layers of Whisper's encoder, with heads for tone, speaker and more.

Every head answers frame by frame and is trained on the mean, so the product can read any stretch
by averaging, once it knows where the turns are.

Tuning suits the trunk to our corpora, and makes it worse on others. So the tone is read from an
untouched copy of the backbone too, and the two count alike.

Read speech never teaches the trunk or the tone. If it does, the model learns that all English but
the actors' few sentences is neutral. Only the small `plain` head learns from it, afterwards.
"""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import RidgeCV
from sklearn.metrics import recall_score
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array, sigmoid
from demeanor.core.labels import EMOTIONS
from demeanor.models.classifier import centred
from demeanor.models.mel import HOP, log_mel
from demeanor.training import clips
from demeanor.training.cache import Table, cached
from demeanor.training.clips import Clip
from demeanor.training.export import calibrate, export
from demeanor.training.features import embedding, familiar, linear, typical
from demeanor.training.loop import SEED, Schedule, fit
from demeanor.training.metric import MarginLoss, equal_error_rate
from demeanor.training.nets import SoundTrunk
from demeanor.training.recipes.mouth import fit_mouth
from demeanor.training.recipes.probe import fit_probe, side_by_side, untouched
from demeanor.voice.model import lifted

log = logging.getLogger(__name__)
SCHEDULE = Schedule(steps=1650, rate=2.5e-4, layer_decay=0.7)
SHAPES = ((44, 128), (28, 200), (28, 200), (18, 320))  # clips and mel frames in a batch
SHARE = {
    "crema-d": 0.52, "ravdess": 0.13, "emodb": 0.05, "nemo": 0.1,
    "ased": 0.09, "java-sed-audio": 0.06, "librispeech": 0.05,
}  # fmt: skip
LABELS = EMOTIONS[:7]
RESTING = ("neutral", "calm", "boredom")  # the corpora's kinds of what the product calls neutral
VOICEPRINT = 128
READ = "librispeech"
PULL = 0.25  # the weight of read speech; with more, unfamiliar emotional speech turns neutral too
# Against equal priors. Disgust is rare, and is what strange rooms and voices resemble.
PRIOR_SHIFT = {"sadness": -0.2, "anger": -0.2, "fear": -0.3, "disgust": -0.9}
TUNED, UNTOUCHED = np.s_[:512], np.s_[512:]  # of the states


class VoiceNet(nn.Module):
    def __init__(self, speakers: int) -> None:
        super().__init__()
        self.trunk = SoundTrunk(depth=3)
        self.tone = nn.Sequential(
            nn.LayerNorm(512), nn.Linear(512, 256), nn.GELU(), nn.Dropout(0.1),
            nn.Linear(256, len(LABELS) + len(RESTING)),
        )  # fmt: skip
        self.speaker = nn.Sequential(
            nn.Linear(3 * 512, 512), nn.GELU(), nn.LayerNorm(512), nn.Linear(512, VOICEPRINT)
        )
        self.overlap = nn.Sequential(
            nn.LayerNorm(512), nn.Linear(512, 64), nn.GELU(), nn.Linear(64, 1)
        )
        self.mouth = nn.Linear(3 * 512, 1, bias=False).requires_grad_(False)  # fitted afterwards
        self.margin = MarginLoss(speakers, VOICEPRINT)

    def layers(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """The early layers side by side, which know more of sound than of emotion, and the last."""
        *early, last = self.trunk(mel)
        return side_by_side(early), last

    def forward(self, mel: Tensor) -> dict[str, Tensor]:
        early, last = self.layers(mel)
        hidden = self.tone[:-1](last)
        tone = self.tone[-1](hidden).float()
        return {
            "emotion": tone[..., : len(LABELS)],
            "resting": tone[..., len(LABELS) :],
            "voiceprint": self.speaker(early.detach()).float(),
            "mouth": self.mouth(early).float(),
            "overlap": self.overlap(last).float(),
            "hidden": hidden,
            "state": side_by_side([last]),
        }


class Finished(nn.Module):
    """The tuned network beside the untouched backbone, with the heads that are fitted to both."""

    def __init__(self, tuned: VoiceNet) -> None:
        super().__init__()
        self.tuned, self.trunk, self.heads = tuned, SoundTrunk(depth=3), nn.ModuleDict()

    def forward(self, mel: Tensor) -> dict[str, Tensor]:
        found = self.tuned(mel)
        hidden, states = found.pop("hidden"), [found.pop("state"), untouched(self.trunk, mel)]
        if not self.heads:
            return {"hidden": hidden, "states": torch.cat(states, 2)}
        inputs = {"emotion": torch.cat(states, 2), "plain": states[0]}
        return found | {name: head(inputs.get(name, hidden)) for name, head in self.heads.items()}


def _number(label: str) -> int:
    return 0 if label in RESTING else LABELS.index(label)


def _example(
    clip: Clip, pool: list[Clip], frames: int, speed: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The model's input, and for each of its frames whether a second person speaks."""
    sound, overlap = (
        clips.excerpt(clip, frames * HOP, rng, speed),
        np.zeros(frames // 2, np.float32),
    )
    other = pool[rng.integers(len(pool))]
    if rng.random() < 0.09 and other.person != clip.person:
        count = int(rng.integers(20, len(overlap) + 1))
        first = rng.integers(len(overlap) - count + 1)
        second = clips.excerpt(other, count * 2 * HOP, rng) * 10 ** (rng.uniform(-6, 4) / 20)
        sound[first * 2 * HOP :][: len(second)] += second
        overlap[first : first + count] = 1
    mel = log_mel(clips.degraded(sound, pool, rng))
    if rng.random() < 0.3:
        band = rng.integers(80)
        mel[:, band : band + rng.integers(2, 10)] = mel.mean()
    return mel, overlap


def _mel(clip: Clip) -> Array:
    return log_mel(clip.samples[: 320 * HOP])


def _shares(some: Sequence[Clip]) -> Array:
    return np.eye(len(LABELS))[[_number(clip.label) for clip in some]]


def means(network: Callable[[Tensor], dict[str, Tensor]], some: Sequence[Clip]) -> Table:
    """Each head's mean output for each clip."""
    with torch.inference_mode():
        rows = [
            {head: x[0].mean(0) for head, x in network(torch.tensor(_mel(c))[None]).items()}
            for c in some
        ]
    return {head: torch.stack([row[head] for row in rows]).numpy() for head in rows[0]}


def drawn(pool: Sequence[Clip], rng: np.random.Generator) -> list[Clip]:
    """The clips that heads are fitted to: not too many of any corpus, and a third degraded."""
    counts, some = Counter[str](), []
    for clip in (pool[at] for at in rng.permutation(len(pool))):
        counts[clip.corpus] += 1
        if counts[clip.corpus] <= max(500, 3500 * SHARE[clip.corpus]):
            sound = clips.excerpt(clip, min(len(clip.samples), 320 * HOP), rng)
            rough = rng.random() < 1 / 3
            some.append(replace(clip, samples=clips.degraded(sound, pool, rng)) if rough else clip)
    return some


def _varied(read: Sequence[Clip], pool: Sequence[Clip], rng: np.random.Generator) -> list[Clip]:
    """Read speech in short pieces and other rooms and voices, to be less of an audiobook."""
    some = []
    for clip in (read[at] for at in rng.integers(len(read), size=400)):
        sound = clips.excerpt(clip, rng.choice([128, 192, 256]) * HOP, rng, int(rng.integers(3)))
        some.append(replace(clip, samples=clips.degraded(sound, pool, rng)))
    return some


def _fit_tone(some: Sequence[Clip], states: Array, dev: Sequence[Clip], held: Array) -> nn.Linear:
    """A probe on each trunk, calibrated together on acted speech."""
    acted, held_acted = (np.array([c.corpus != READ for c in part]) for part in (some, dev))
    classes, people = _shares(some).argmax(1), np.array([clip.person for clip in some])
    parts, bias = [], np.zeros(len(LABELS))
    for columns in TUNED, UNTOUCHED:
        part, own = fit_probe(states[acted, columns], classes[acted], people[acted])
        spread = centred(held[:, columns] @ part.T + own).std()
        parts.append(part / spread)
        bias += own / spread
    head = linear(np.hstack(parts), bias)
    calibrate(head, head(torch.tensor(held[held_acted])), _shares(dev)[held_acted])
    return head


def _fit_plain(some: Sequence[Clip], states: Array, logits: Array) -> nn.Linear:
    """A head that raises neutral's odds for ordinary speech. It cannot lower them."""
    centre, spread = states[:, TUNED].mean(0), states[:, TUNED].std(0)
    inputs, neutral = (states[:, TUNED] - centre) / spread, _shares(some)[:, 0]
    before = logits[:, 0] - logsumexp(logits[:, 1:], 1)
    counts = np.array([PULL if clip.corpus == READ else 1 for clip in some]) / len(some)

    def cost(weights: Array) -> tuple[float, Array]:
        after = before + np.logaddexp(0, plain := inputs @ weights)
        value = counts @ (np.logaddexp(0, after) - neutral * after) + 0.002 * weights @ weights
        slope = counts * (sigmoid(after) - neutral) * sigmoid(plain)
        return value, slope @ inputs + 0.004 * weights

    weights = minimize(cost, np.zeros(len(centre)), jac=True, method="L-BFGS-B").x / spread
    return linear(weights[None], -(centre @ weights)[None])


def _fit_intensity(some: Sequence[Clip], hidden: Array) -> nn.Linear:
    """As CREMA-D's listeners rated it."""
    rated = np.array([np.nan if c.label in RESTING else c.intensity for c in some])
    known = ~np.isnan(rated)
    ridge = RidgeCV(np.logspace(0, 4, 9)).fit(hidden[known], rated[known])
    said = ridge.predict(hidden[known])
    gain = 1.5 / said.std()  # so that its sigmoid spreads emotional speech evenly from 0 to 1
    return linear(gain * ridge.coef_[None], gain * (ridge.intercept_ - said.mean())[None])


def all_clips(data: Path, work: Path) -> list[Clip]:
    """Of the corpora that are there."""
    present = [corpus for corpus in SHARE if (data / corpus).exists()]
    log.info("training on %s", ", ".join(present))
    return [c for corpus in present for c in clips.load(data, work, corpus) if len(c.samples)]


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    every = all_clips(data, work)
    pool = [clip for clip in every if clip.split == "train"]
    # Within a corpus, the less a person speaks the more often each of their clips is drawn.
    spoken = Counter(clip.person for clip in pool)
    chances = np.array([spoken[clip.person] ** -0.5 for clip in pool])
    corpus_of = np.array([clip.corpus for clip in pool])
    for corpus in np.unique(corpus_of):
        chances[corpus_of == corpus] *= SHARE[corpus] / chances[corpus_of == corpus].sum()
    chances /= chances.sum()
    people = {person: number for number, person in enumerate(spoken)}
    used = {corpus: {clip.label for clip in pool if clip.corpus == corpus} for corpus in SHARE}
    # A class that a corpus lacks is no wrong answer there, or the model would learn the corpus.
    allowed = {c: [c == "librispeech" or name in used[c] for name in LABELS] for c in SHARE}
    model = VoiceNet(len(people) * len(clips.SPEEDS))

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        count, frames = SHAPES[step % len(SHAPES)]
        batch = [pool[i] for i in rng.choice(len(pool), count, p=chances)]
        speeds = rng.choice(len(clips.SPEEDS), count, p=(0.56, 0.22, 0.22))
        pairs = [_example(c, pool, frames, s, rng) for c, s in zip(batch, speeds, strict=True)]
        mel, overlap = (torch.tensor(np.array(column)) for column in zip(*pairs, strict=True))
        outputs, alone = model(mel), overlap.sum(1) == 0
        mask = torch.tensor([allowed[clip.corpus] for clip in batch])
        chance = outputs["emotion"].mean(1).masked_fill(~mask, -1e4).log_softmax(1)
        target = F.one_hot(torch.tensor([_number(clip.label) for clip in batch]), len(LABELS))
        target = 0.92 * target + 0.08 * mask / mask.sum(1, keepdim=True)
        kinds = [
            RESTING.index(c.label)
            if c.corpus in ("ravdess", "emodb") and c.label in RESTING
            else -100
            for c in batch
        ]
        who = torch.tensor([people[c.person] for c in batch]) * len(clips.SPEEDS) + torch.tensor(
            speeds
        )
        return (
            -(target * chance)
            .sum(1)[alone & torch.tensor([c.corpus != READ for c in batch])]
            .mean()
            + F.cross_entropy(outputs["resting"].mean(1), torch.tensor(kinds), reduction="sum")
            / count
            + 0.15 * model.margin(outputs["voiceprint"].mean(1)[alone], who[alone])
            + F.binary_cross_entropy_with_logits(outputs["overlap"][..., 0], overlap)
        )

    dev = [clip for clip in every if clip.split == "dev"][::3]

    def validate() -> dict[str, float]:
        outputs, scores = means(model, dev), {}
        for corpus in sorted({clip.corpus for clip in dev}):
            rows = [i for i, clip in enumerate(dev) if clip.corpus == corpus]
            truth = [_number(dev[i].label) for i in rows]
            said = np.where(allowed[corpus], outputs["emotion"][rows], -np.inf).argmax(1)
            scores[corpus] = recall_score(truth, said, labels=sorted(set(truth)), average="macro")
            who = np.array([dev[i].person for i in rows])
            scores[f"{corpus} eer"] = equal_error_rate(outputs["voiceprint"][rows], who)
        return scores

    fit(model, loss, validate, SCHEDULE, work / "voice.pt")

    model.requires_grad_(False)
    weights = fit_mouth(lambda mel: model.layers(torch.tensor(mel)[None])[0][0].numpy(), data, work)
    model.mouth.weight.data = torch.tensor(weights).float()[None]
    whole, rng = Finished(model).eval(), np.random.default_rng(SEED)
    some = drawn(pool, rng)
    some += _varied([clip for clip in pool if clip.corpus == READ], pool, rng)
    found = cached(work / "voice-states.npz", lambda: means(whole, some))
    held = cached(work / "voice-dev-states.npz", lambda: means(whole, dev))
    tone = _fit_tone(some, found["states"], dev, held["states"])
    shift = np.array([PRIOR_SHIFT.get(label, 0) for label in LABELS])
    plain = _fit_plain(some, found["states"], tone(torch.tensor(found["states"])).numpy() + shift)
    logits = tone(torch.tensor(held["states"])).numpy()
    usual = lifted(logits, plain(torch.tensor(held["states"][:, TUNED])).numpy()) + shift
    weights, bias, centres = embedding(found["hidden"], _shares(some))
    whole.heads.update(
        {"emotion": tone, "plain": plain, "features": linear(weights, bias),
         "intensity": _fit_intensity(some, found["hidden"])}
    )  # fmt: skip
    acted = [clip.corpus != READ for clip in dev]
    card = {
        "typical": typical(usual[acted], _shares(dev)[acted]),
        "labels": LABELS,
        "resting": RESTING,
        "prior_shift": shift.tolist(),
        "familiar": familiar(
            usual - shift, held["hidden"] @ weights.T + bias, _shares(dev), centres
        ),
    }
    export(whole, "voice", out, [_mel(clip) for clip in dev[::24]], card, varies=True)
