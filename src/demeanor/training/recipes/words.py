"""The words model: all-MiniLM-L6-v2 with a head for each thing that the corpora label.

The `emotion` head is the product's. It learns from every corpus at once, and a corpus that lacks a
label says nothing about it. Heads named after a corpus keep its own classes. Three heads have few
labelled lines, so roberta-base learns those first, and then labels the other corpora for them.
"""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.training.cache import Table, cached
from demeanor.training.export import calibrate, export
from demeanor.training.features import embedding, linear, typical
from demeanor.training.loop import SEED, Schedule, fit, half_precision
from demeanor.training.nets import MINILM, ROBERTA, TextTrunk, hub_file
from demeanor.training.recipes.sentences import (
    EKMAN,
    GOEMOTIONS,
    HEADS,
    LABELS,
    Example,
    bare,
    sources,
)
from demeanor.words.model import AFFECT_SCALE
from demeanor.words.tokens import Tokens

ALONE = Schedule(steps=5600, rate=1.6e-4, layer_decay=0.9, dynamic=True)
TEACHER = Schedule(steps=1100, rate=6e-5, layer_decay=0.9, dynamic=True)
WITH_TEACHER = Schedule(4200, 1.3e-4, 0.92, head_rate=5e-4, dynamic=True, seed=SEED + 9999)
BATCH = 64
LONGEST = 48  # tokens
TAUGHT = {"affect": 0.5, "meld": 0.35, "emotionlines": 0.2}  # each one's weight, against a label's
MOST_TAUGHT = 16_000  # lines of one source
ONE_OF = ("emotion", "polarity", "intent", "meld", "emotionlines")
WEIGHT = {"polarity": 0.4, "affect": 60, "irony": 1.5, "wordplay": 1.5, "goemotions": 14}
Sources = Sequence[tuple[int, list[Example]]]


class WordsNet(nn.Module):
    def __init__(self, backbone: tuple[str, str] = MINILM) -> None:
        super().__init__()
        self.trunk = TextTrunk(backbone)
        self.heads = nn.ModuleDict(
            {head: nn.Linear(self.trunk.width, len(classes)) for head, classes in HEADS.items()}
        )
        self.features: nn.Module = nn.Identity()  # until it is fitted, after training
        self._tokens = Tokens(hub_file(backbone, "tokenizer.json"))

    def tokens(self, text: str) -> list[int]:
        """roberta-base starts a text with 0, which is padding here; its end mark serves instead."""
        first, *ids, last = self._tokens(text)[0]
        return [first or last, *ids[: LONGEST - 2], last]

    def forward(self, ids: Tensor) -> dict[str, Tensor]:
        pooled = F.dropout(self.trunk(ids), 0.1, self.training)
        heads = (*self.heads.items(), ("features", self.features))
        return {name: head(pooled).float() for name, head in heads}


def _pad(sequences: Sequence[Sequence[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(s) for s in sequences], batch_first=True)


def _targets(examples: Sequence[Example], head: str, kind: str = "targets") -> Tensor:
    """NaN where an example says nothing."""
    given = (getattr(example, kind).get(head, {}) for example in examples)
    return torch.tensor([[values.get(name, np.nan) for name in HEADS[head]] for values in given])


def _error(head: str, output: Tensor, target: Tensor) -> Tensor:
    known, target = ~target.isnan(), target.nan_to_num()
    if head in ONE_OF:
        errors = -target * output.masked_fill(~known, -1e4).log_softmax(1)
    elif head == "affect":
        errors = (output / AFFECT_SCALE - target).square() / 2
    else:
        errors = F.binary_cross_entropy_with_logits(output, target, reduction="none")
        errors = errors / len(HEADS[head])
    return WEIGHT.get(head, 1) * (errors * known).sum() / len(output)


def _answers(model: WordsNet, examples: Sequence[Example]) -> Table:
    ids = [model.tokens(example.text) for example in examples]
    order = np.argsort([len(some) for some in ids], kind="stable")
    with torch.inference_mode(), half_precision(model):
        parts = [
            model(_pad([ids[at] for at in order[first : first + BATCH]]))
            for first in range(0, len(ids), BATCH)
        ]
    return {h: torch.cat([part[h] for part in parts]).numpy()[order.argsort()] for h in parts[0]}


def _labelled(
    examples: Sequence[Example], answers: Table, head: str, output: str = ""
) -> tuple[Array, Array]:
    """An output and the head's targets, for the examples that have those."""
    target = _targets(examples, head).numpy()
    chosen = ~np.isnan(target).all(1)
    return answers[output or head][chosen], target[chosen]


def _validate(model: WordsNet, dev: Sequence[Example]) -> dict[str, float]:
    some = [example for example in dev if TAUGHT.keys() & example.targets]
    found, scores = partial(_labelled, some, _answers(model, some)), {}
    for head in "meld", "emotionlines":
        logits, target = found(head)
        if len(target):
            scores[head] = f1_score(target.argmax(1), logits.argmax(1), average="weighted")
    affect, rated = found("affect")
    return scores | {"valence": np.corrcoef(affect[:, 0], rated[:, 0])[0, 1]}


def _fit(
    model: WordsNet, some: Sources, dev: Sequence[Example], schedule: Schedule, checkpoint: Path,
    batch: int = BATCH, stripped: float = 0.3,
) -> None:  # fmt: skip
    """A share of the lines is `stripped` of case and punctuation."""
    rng = np.random.default_rng(schedule.seed)
    rounds = schedule.steps * batch / sum(count for count, _ in some)
    drawn: list[tuple[list[int], Example]] = []
    for count, examples in some:
        pool = [e for e in examples if e.split == "train"]
        for index in np.resize(rng.permutation(len(pool)), int(count * rounds) + batch):
            text = pool[index].text
            text = bare(text) if rng.random() < stripped else text
            drawn.append((model.tokens(text), pool[index]))
    drawn.sort(key=lambda pair: len(pair[0]) + rng.random())  # batches of one length waste nothing
    starts = rng.permutation(len(drawn) // batch) * batch

    def loss(step: int, _: np.random.Generator) -> Tensor:
        ids, examples = zip(*drawn[starts[step - 1] : starts[step - 1] + batch], strict=True)
        outputs = model(_pad(ids))
        errors = [_error(head, outputs[head], _targets(examples, head)) for head in HEADS] + [
            weight * _error(head, outputs[head], _targets(examples, head, "taught"))
            for head, weight in TAUGHT.items()
        ]
        return torch.stack(errors).sum()

    fit(model, loss, partial(_validate, model, dev), schedule, checkpoint)


def _teach(some: Sources, dev: Sequence[Example], known: set[str], work: Path) -> Sources:
    """The sources, with the teacher's answers to their English training lines."""
    lines: list[Example] = []
    for count, examples in some:
        pool = [e for e in examples if e.split == "train"]
        english = [e for e in pool if not e.targets.get("foreign", {}).get("foreign")]
        lines += english[: min(MOST_TAUGHT, 2 * count)]
    texts = list({example.text: example for example in lines}.values())

    def answers() -> Table:
        teacher = WordsNet(ROBERTA)
        nn.ModuleList([teacher.trunk.stem, *teacher.trunk.blocks[:3]]).requires_grad_(False)
        teacher.trunk.places.requires_grad_(False)
        scarce = [(n, pool) for n, pool in some if TAUGHT.keys() & pool[0].targets]
        _fit(teacher, scarce, dev, TEACHER, work / "teacher.pt", BATCH // 2, stripped=0)
        return {head: found for head, found in _answers(teacher, texts).items() if head in TAUGHT}

    said = {
        head: values / AFFECT_SCALE if head == "affect" else softmax(values)
        for head, values in cached(work / "taught.npz", answers).items()
        if head in known
    }
    taught: dict[str, Any] = {
        example.text: {h: dict(zip(HEADS[h], v[at].tolist(), strict=True)) for h, v in said.items()}
        for at, example in enumerate(texts)
    }
    return [(n, [replace(e, taught=taught.get(e.text, {})) for e in pool]) for n, pool in some]


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    model = WordsNet()
    some = [(count, examples) for count, examples in sources(data) if examples]
    known = {h for _, pool in some for e in pool for h, t in e.targets.items() if any(t.values())}
    dev = [
        e for n, pool in some for e in [e for e in pool if e.split == "dev"][: max(n // 7, 1000)]
    ]
    _fit(model, some, dev, ALONE, work / "words.pt")
    _fit(model, _teach(some, dev, known, work), dev, WITH_TEACHER, work / "words-2.pt")

    answers, tokens = _answers(model, dev), model.tokens
    held_out = partial(_labelled, dev, answers)
    for head in "emotion", "polarity":
        logits, shares = held_out(head)
        answers[head] *= calibrate(
            model.heads[head], np.where(np.isnan(shares), -100, logits), np.nan_to_num(shares)
        )
    pooled, shares = held_out("emotion", "features")
    weights, bias, centres = embedding(pooled, np.nan_to_num(shares))
    model.features = linear(weights, bias)
    logits, truth = held_out("goemotions")
    candidates = np.arange(0.05, 0.65, 0.025)
    scores = [
        f1_score(truth, sigmoid(logits) >= t, average=None, zero_division=0) for t in candidates
    ]
    thresholds = candidates[np.argmax(scores, axis=0)].round(3).tolist()
    card: dict[str, Any] = {
        "labels": LABELS,
        "typical": typical(held_out("emotion")[0], np.nan_to_num(shares)),
        "familiar": {"centres": centres.round(3).tolist()},
        "goemotions": dict(zip(GOEMOTIONS, thresholds, strict=True)),
        **{head: EKMAN for head in ("meld", "emotionlines") if head in known},
        **({"untaught": untaught} if (untaught := sorted(set(HEADS) - known)) else {}),
    }
    samples = [np.array(tokens(example.text), np.int64) for example in dev[::-60]]
    export(model, "words", out, samples, card, varies=True)
    shutil.copy(hub_file(MINILM, "tokenizer.json"), out / "words-tokenizer.json")
