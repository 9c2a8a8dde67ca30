"""What the words model learns from: every text corpus, as targets for its heads."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from demeanor.core.labels import EMOTIONS, INTENTS, POLARITIES
from demeanor.training.corpora import text as corpora
from demeanor.training.corpora.items import Item, Split, split_by_hash
from demeanor.training.corpora.speech import librispeech, librispeech_text
from demeanor.training.recipes import negation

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
    "emotionlines": EKMAN,
}


@dataclass(frozen=True)
class Example:
    text: str
    split: Split
    targets: dict[str, Mapping[str, float]]  # by head; a class that is left out is unknown
    taught: dict[str, Mapping[str, float]] = field(default_factory=dict)  # the teacher's answers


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


def sources(data: Path) -> Iterator[tuple[int, list[Example]]]:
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

    # These two hold the same dialogues. Stock phrases such as "Oh my God!" recur in all of them.
    meld = list(corpora.meld(tables / "meld"))
    lines = _optional(corpora.emotionlines, tables / "emotionlines")
    tested = {bare(i.content) for i in meld + lines if i.split == "test"}
    held_out = {text for text in tested if len(text.split()) > 3}
    meld, lines = ([i for i in some if bare(i.content) not in held_out] for some in (meld, lines))
    yield 4500, [
        Example(i.content, i.split, {"emotionlines": _shares(i.labels, EKMAN)}) for i in lines
    ]  # fmt: skip
    yield 8000, [
        _emotional(
            i, i.labels, EKMAN, meld=_shares(i.labels, EKMAN),
            polarity=_shares({POLARITIES[int(i.ratings["polarity"]) + 1]: 1}, POLARITIES),
        )
        for i in meld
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


def bare(text: str) -> str:
    """As a transcript without case or punctuation has it."""
    return " ".join(re.sub(r"[^\w\s'\u2019\x92]", " ", text.lower()).split())
