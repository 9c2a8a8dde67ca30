"""The words model: all-MiniLM-L6-v2 with a head for each thing that the corpora label.

The `emotion` head is the product's. It learns from every corpus at once, and a corpus that lacks a
label says nothing about it. The `goemotions` and `meld` heads keep those corpora's own classes.
"""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array, sigmoid, softmax
from demeanor.core.labels import EMOTIONS, INTENTS, POLARITIES
from demeanor.training.corpora import text as corpora
from demeanor.training.corpora.items import Item, Split, split_by_hash
from demeanor.training.corpora.speech import librispeech, librispeech_text
from demeanor.training.export import calibrate, export
from demeanor.training.features import embedding, familiar, linear
from demeanor.training.loop import SEED, Schedule, fit
from demeanor.training.nets import MINILM, TextTrunk, hub_file
from demeanor.training.recipes import negation
from demeanor.words.model import AFFECT_SCALE
from demeanor.words.tokens import Tokens

SCHEDULE = Schedule(steps=5600, rate=1.6e-4, layer_decay=0.9, dynamic=True)
BATCH = 64
LONGEST = 48  # tokens

LABELS = [label for label in EMOTIONS if label != "contempt"]
EKMAN = LABELS[:7]
# Each GoEmotions class as equal shares of ours. The mild ones are partly neutral.
GOEMOTIONS = {
    "admiration": "joy joy trust", "amusement": "joy", "anger": "anger", "annoyance": "anger",
    "approval": "neutral trust", "caring": "trust", "confusion": "neutral surprise",
    "curiosity": "neutral neutral anticipation", "desire": "anticipation",
    "disappointment": "sadness", "disapproval": "neutral neutral anger disgust",
    "disgust": "disgust", "embarrassment": "sadness fear", "excitement": "joy joy anticipation",
    "fear": "fear", "gratitude": "joy joy trust", "grief": "sadness", "joy": "joy", "love": "joy",
    "nervousness": "fear", "optimism": "anticipation", "pride": "joy",
    "realization": "neutral surprise", "relief": "joy", "remorse": "sadness", "sadness": "sadness",
    "surprise": "surprise", "neutral": "neutral",
}  # fmt: skip
SIGN = {"joy": 2, "trust": 2, "sadness": 0, "anger": 0, "fear": 0, "disgust": 0}
HEADS: dict[str, Sequence[str]] = {
    "emotion": LABELS,
    "polarity": POLARITIES,
    "affect": ("valence", "arousal"),
    "irony": ("irony",),
    "wordplay": ("wordplay",),
    "intent": INTENTS,
    "foreign": ("foreign",),
    "goemotions": list(GOEMOTIONS),
    "meld": EKMAN,
}
ONE_OF = ("emotion", "polarity", "intent", "meld")
WEIGHT = {
    "emotion": 1,
    "polarity": 0.4,
    "affect": 60,
    "irony": 1.5,
    "wordplay": 1.5,
    "intent": 1,
    "foreign": 1,
    "goemotions": 14,
    "meld": 1,
}


@dataclass(frozen=True)
class Example:
    text: str
    split: Split
    targets: dict[str, Mapping[str, float]]  # by head; a class that is left out is unknown


class WordsNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = TextTrunk()
        self.heads = nn.ModuleDict({h: nn.Linear(384, len(c)) for h, c in HEADS.items()})
        self.features: nn.Module = nn.Identity()  # until it is fitted, after training

    def forward(self, ids: Tensor) -> dict[str, Tensor]:
        pooled = F.dropout(self.trunk(ids), 0.1, self.training)
        heads = (*self.heads.items(), ("features", self.features))
        return {name: head(pooled).float() for name, head in heads}


def _shares(labels: Mapping[str, float], known: Iterable[str]) -> dict[str, float]:
    return {name: labels.get(name, 0) / sum(labels.values()) for name in known}


def _emotional(
    item: Item[str],
    labels: Mapping[str, float],
    known: Sequence[str],
    **more: Mapping[str, float],
) -> Example:
    shares = _shares(labels, known)
    polarity: dict[str, float] = dict.fromkeys(POLARITIES, 0.0)
    for name, share in shares.items():
        polarity[POLARITIES[SIGN.get(name, 1)]] += share
    targets: dict[str, Mapping[str, float]] = {
        "emotion": shares,
        "polarity": polarity,
        "foreign": {"foreign": 0.0},
        **more,
    }
    return Example(item.content, item.split, targets)


def _optional(read: Callable[[Path], Iterable[Item[str]]], folder: Path) -> list[Item[str]]:
    """A non-commercial corpus may be left out."""
    return list(read(folder)) if folder.exists() else []


def _sources(data: Path) -> Iterator[tuple[int, list[Example]]]:
    """Each source of examples, with how many of them one round draws."""
    tables = data / "tables"
    plain = {name: {name: 0.0} for name in ("irony", "wordplay", "foreign")}
    examples = []
    for item in corpora.goemotions(tables / "goemotions"):
        ours: dict[str, float] = {}
        for names in (GOEMOTIONS[label].split() for label in item.labels):
            for name in names:
                ours[name] = ours.get(name, 0) + 1 / len(names)
        own = {name: item.labels.get(name, 0) for name in GOEMOTIONS}
        examples.append(_emotional(item, ours, LABELS, goemotions=own))
    yield 40000, examples

    held_out = {
        _bare(i.content) for i in corpora.emotionlines(tables / "emotionlines") if i.split == "test"
    }
    yield 8000, [
        _emotional(
            i, i.labels, EKMAN, meld=_shares(i.labels, EKMAN),
            polarity=_shares({POLARITIES[int(i.ratings["polarity"]) + 1]: 1}, POLARITIES),
        )
        for i in corpora.meld(tables / "meld")
        if i.split != "train" or _bare(i.content) not in held_out
    ]  # fmt: skip
    for count, items, known in (
        (9000, corpora.xed(tables / "xed"), LABELS),
        (4000, corpora.xed_neutral(tables / "xed"), LABELS),
        (2000, corpora.brighter(tables / "brighter"), EKMAN),
        (1200, (Item(t, split_by_hash(t), s) for t, s in negation.sentences()), LABELS),
    ):
        yield count, [_emotional(i, i.labels, known) for i in items if i.labels]
    talk = _optional(corpora.dailydialog, tables / "dailydialog")
    yield 3500, [_emotional(i, i.labels, EKMAN, **plain) for i in talk]
    yield (
        17000,
        [
            Example(
                i.content,
                i.split,
                {"intent": _shares({INTENTS[int(i.ratings["intent"])]: 1}, INTENTS)},
            )
            for i in talk
        ],
    )
    said = librispeech_text(data / "librispeech")
    yield (
        900,
        [
            Example(said[i.content.stem].lower(), i.split, {**plain})
            for i in librispeech(data / "librispeech")
        ],
    )
    yield 3000, [
        Example(i.content, i.split, {"wordplay": i.ratings})
        for i in _optional(corpora.puns, tables / "semeval2017_puns")
    ]  # fmt: skip
    yield (
        1200,
        [
            Example(i.content, i.split, {"irony": i.ratings})
            for i in corpora.isarcasmeval(tables / "isarcasmeval")
        ],
    )
    yield 2500, [
        Example(i.content, i.split, {"emotion": _shares({"neutral": 1}, LABELS), **plain})
        for i in corpora.mrda_statements(tables / "mrda")
        if len(i.content.split()) > 3
    ]  # fmt: skip
    yield 9000, [
        Example(i.content, i.split, {"affect": i.ratings, **plain})
        for i in corpora.emobank(tables / "emobank")
    ]  # fmt: skip
    yield 3500, [
        Example(i.content, i.split, {"irony": i.ratings, "foreign": {"foreign": 0.0}})
        for i in corpora.tweeteval(tables / "tweeteval", "irony")
    ]  # fmt: skip
    foreign = [
        corpora.xed(tables / "xed", f"{c}-projections.tsv")
        for c in ("de", "es", "fi", "fr", "it", "nl", "pt")
    ]
    foreign += [
        corpora.brighter(tables / "brighter", c) for c in ("chn", "deu", "esp", "ptbr", "rus")
    ]
    yield 3500, [
        Example(i.content, i.split, {"foreign": {"foreign": 1.0}})
        for items in foreign
        for i in items
        if len(i.content) > 12
    ]  # fmt: skip


def _bare(text: str) -> str:
    """As a transcript without case or punctuation has it."""
    return " ".join(re.sub(r"[^\w\s'\u2019\x92]", " ", text.lower()).split())


def _pad(sequences: Sequence[Sequence[int]]) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(s) for s in sequences], batch_first=True)


def _targets(examples: Sequence[Example], head: str) -> Tensor:
    """NaN where an example says nothing."""
    return torch.tensor(
        [[e.targets.get(head, {}).get(name, np.nan) for name in HEADS[head]] for e in examples]
    )


def _loss(outputs: dict[str, Tensor], examples: Sequence[Example]) -> Tensor:
    total = torch.zeros(())
    for head in HEADS:
        output, target = outputs[head], _targets(examples, head)
        known, target = ~target.isnan(), target.nan_to_num()
        if head in ONE_OF:
            errors = -target * output.masked_fill(~known, -1e4).log_softmax(1)
        elif head == "affect":
            errors = (output / AFFECT_SCALE - target).square() / 2
        else:
            errors = F.binary_cross_entropy_with_logits(output, target, reduction="none")
            errors = errors / len(HEADS[head])
        total = total + WEIGHT[head] * (errors * known).sum() / len(examples)
    return total


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    rng = np.random.default_rng(SEED)
    tokenizer = hub_file(MINILM, "tokenizer.json")
    tokens, model = Tokens(tokenizer), WordsNet()
    sources = [(count, some) for count, some in _sources(data) if some]
    taught = {
        head
        for _, some in sources
        for e in some
        for head, t in e.targets.items()
        if any(t.values())
    }
    dev = [
        e for count, some in sources for e in [e for e in some if e.split == "dev"][: count // 7]
    ]
    rounds = SCHEDULE.steps * BATCH / sum(count for count, _ in sources)
    drawn: list[tuple[list[int], Example]] = []
    for count, examples in sources:
        pool = [e for e in examples if e.split == "train"]
        for index in np.resize(rng.permutation(len(pool)), int(count * rounds) + BATCH):
            text = pool[index].text
            ids = tokens(_bare(text) if rng.random() < 0.3 else text)[0]
            drawn.append((ids[:-1][: LONGEST - 1] + ids[-1:], pool[index]))
    drawn.sort(key=lambda pair: len(pair[0]) + rng.random())  # batches of one length waste nothing
    starts = rng.permutation(len(drawn) // BATCH) * BATCH

    def loss(step: int, _: np.random.Generator) -> Tensor:
        ids, examples = zip(*drawn[starts[step - 1] : starts[step - 1] + BATCH], strict=True)
        return _loss(model(_pad(ids)), examples)

    dev.sort(key=lambda example: len(example.text))
    dev_ids = [tokens(example.text)[0] for example in dev]

    def predict(head: str, output: str = "") -> tuple[Array, Array]:
        target = _targets(dev, head).numpy()
        chosen = np.flatnonzero(~np.isnan(target).all(1))
        parts = np.array_split(chosen, len(chosen) // BATCH)
        with torch.inference_mode():
            outputs = [model(_pad([dev_ids[i] for i in part]))[output or head] for part in parts]
        return torch.cat(outputs).numpy(), target[chosen]

    def validate() -> dict[str, float]:
        logits, target = predict("meld")
        affect, rated = predict("affect")
        return {
            "meld": f1_score(target.argmax(1), logits.argmax(1), average="weighted"),
            "valence": np.corrcoef(affect[:, 0], rated[:, 0])[0, 1],
        }

    fit(model, loss, validate, SCHEDULE, work / "words.pt")

    for head in "emotion", "polarity":
        logits, shares = predict(head)
        calibrate(
            model.heads[head], np.where(np.isnan(shares), -100, logits), np.nan_to_num(shares)
        )
    pooled, shares = predict("emotion", "features")
    weights, bias, centres = embedding(pooled, np.nan_to_num(shares))
    model.features = linear(weights, bias)
    logits, truth = predict("goemotions")
    candidates = np.arange(0.05, 0.65, 0.025)
    scores = [
        f1_score(truth, sigmoid(logits) >= t, average=None, zero_division=0) for t in candidates
    ]
    thresholds = candidates[np.argmax(scores, axis=0)].round(3).tolist()
    card = {
        "labels": LABELS,
        "goemotions": dict(zip(GOEMOTIONS, thresholds, strict=True)),
        "meld": EKMAN,
        **({"untaught": untaught} if (untaught := sorted(set(HEADS) - taught)) else {}),
        "familiar": familiar(pooled @ weights.T + bias, softmax(predict("emotion")[0]), centres),
    }
    export(
        model, "words", out, [np.array(ids, np.int64) for ids in dev_ids[::-60]], card, varies=True
    )
    shutil.copy(tokenizer, out / "words-tokenizer.json")
