"""Text corpora. Each reader takes the corpus's own folder."""

import csv
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from demeanor.training.corpora.items import Item, Split, find, rows, split_by_hash

SPLITS: tuple[Split, ...] = ("train", "dev", "test")
XED = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust", "neutral")
Lines = Iterator[Item[str]]


def _lines(folder: Path, pattern: str) -> list[str]:
    return find(folder, pattern)[0].read_text(encoding="utf-8").rstrip("\n").split("\n")


def goemotions(folder: Path) -> Lines:
    names = _lines(folder, "emotions.txt")
    for split in SPLITS:
        for row in rows(folder, f"{split}.tsv", delimiter="\t", fieldnames=["text", "ids", "id"]):
            yield Item(row["text"], split, {names[int(i)]: 1.0 for i in row["ids"].split(",")})


def meld(folder: Path) -> Lines:
    for split in SPLITS:
        for row in rows(folder, f"{split}_sent_emo.csv"):
            polarity = ("negative", "neutral", "positive").index(row["Sentiment"]) - 1
            yield Item(row["Utterance"], split, {row["Emotion"]: 1.0}, {"polarity": polarity})


def emotionlines(folder: Path) -> Lines:
    for split in SPLITS:
        for dialogue in json.loads(find(folder, f"friends.{split}.json")[0].read_bytes()):
            for line in dialogue:
                if line["emotion"] != "non-neutral":
                    yield Item(line["utterance"], split, {line["emotion"]: 1.0})


def xed(folder: Path, pattern: str = "en-annotated.tsv") -> Lines:
    for row in rows(
        folder, pattern, delimiter="\t", quoting=csv.QUOTE_NONE, fieldnames=["text", "ids"]
    ):
        labels = {XED[int(i) - 1]: 1.0 for i in re.findall(r"[1-8]", row["ids"] or "")}
        yield Item(row["text"], split_by_hash(row["text"]), labels)


def xed_neutral(folder: Path) -> Lines:
    for line in _lines(folder, "neu_en.txt"):
        text = line.partition("\t")[2]
        yield Item(text, split_by_hash(text), {"neutral": 1.0})


def brighter(folder: Path, language: str = "eng") -> Lines:
    """Track B: the share of each emotion is its intensity out of 3."""
    for split in SPLITS:
        for row in rows(folder, f"track_b/{split}/{language}.csv"):
            labels = {name: int(row[name]) / 3 for name in XED if int(row.get(name) or 0)}
            yield Item(row["text"], split, labels or {"neutral": 1.0})


def emobank(folder: Path) -> Lines:
    for row in rows(folder, "emobank.csv"):
        ratings = {"valence": (float(row["V"]) - 3) / 2, "arousal": (float(row["A"]) - 3) / 2}
        yield Item(row["text"], SPLITS[SPLITS.index(row["split"])], ratings=ratings)


def tweeteval(folder: Path, task: str) -> Lines:
    """`task` is irony (0 or 1) or sentiment (0 to 2, which has no training text)."""
    for split, name in zip(SPLITS, ("train", "val", "test"), strict=True):
        if any(folder.rglob(f"{task}/{name}_text.txt")):
            texts, labels = (_lines(folder, f"{task}/{name}_{k}.txt") for k in ("text", "labels"))
            for text, label in zip(texts, labels, strict=True):
                yield Item(text, split, ratings={task: float(label)})


def dailydialog(folder: Path) -> Lines:
    names = {"no emotion": "neutral", "happiness": "joy"}
    with zipfile.ZipFile(find(folder, "data.zip")[0]) as archive:
        for dialogue in json.loads(archive.read("data/dialogues.json")):
            split = SPLITS[("train", "validation", "test").index(dialogue["data_split"])]
            for turn in dialogue["turns"]:
                yield Item(turn["utterance"], split, {names.get(e := turn["emotion"], e): 1.0})


def mrda_statements(folder: Path) -> Lines:
    """Plain statements from real meetings."""
    for split, name in zip(SPLITS, ("train", "val", "test"), strict=True):
        for line in _lines(folder, f"{name}_set.txt"):
            speaker, text, *_, act = line.split("|")
            if act == "s":
                yield Item(text, split, person=speaker)
