"""Text corpora. Each reader takes the corpus's own folder."""

import csv
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from demeanor.training.corpora.items import Item, Split, find, lines, rows, split_by_hash

SPLITS: tuple[Split, ...] = ("train", "dev", "test")
XED = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust", "neutral")
Lines = Iterator[Item[str]]


def goemotions(folder: Path) -> Lines:
    names = lines(folder, "emotions.txt")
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
    for line in lines(folder, "neu_en.txt"):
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
            texts, labels = (lines(folder, f"{task}/{name}_{k}.txt") for k in ("text", "labels"))
            for text, label in zip(texts, labels, strict=True):
                yield Item(text, split, ratings={task: float(label)})


def isarcasmeval(folder: Path) -> Lines:
    """Its training tweets, and each sarcastic one as its author put it plainly."""
    for row in rows(folder, "train.En.csv"):
        for text, irony in (row["tweet"], float(row["sarcastic"])), (row["rephrase"], 0.0):
            if text:
                yield Item(text, "train", ratings={"irony": irony})


def puns(folder: Path) -> Lines:
    for kind in "homographic", "heterographic":
        gold = dict(line.split() for line in lines(folder, f"subtask1-{kind}-test.gold"))
        for entry in ElementTree.parse(find(folder, f"subtask1-{kind}-test.xml")[0]).getroot():
            text = " ".join(word.text or "" for word in entry)
            yield Item(
                text, split_by_hash(text), ratings={"wordplay": float(gold[entry.attrib["id"]])}
            )


def dailydialog(folder: Path) -> Lines:
    """`intent` is the act's place in `INTENTS`. Dialogues that repeat a test one are left out."""
    names = {"no emotion": "neutral", "happiness": "joy"}
    acts = "inform", "question", "directive", "commissive"
    with zipfile.ZipFile(find(folder, "data.zip")[0]) as archive:
        dialogues = json.loads(archive.read("data/dialogues.json"))
    openings = [tuple(turn["utterance"] for turn in d["turns"][:2]) for d in dialogues]
    tested = {o for o, d in zip(openings, dialogues, strict=True) if d["data_split"] == "test"}
    for opening, dialogue in zip(openings, dialogues, strict=True):
        split = SPLITS[("train", "validation", "test").index(dialogue["data_split"])]
        for turn in dialogue["turns"] if split == "test" or opening not in tested else ():
            act = acts.index(turn["dialogue_acts"]["binary"][0]["intent"])
            label = names.get(turn["emotion"], turn["emotion"])
            yield Item(turn["utterance"], split, {label: 1.0}, {"intent": act})


def mrda_statements(folder: Path) -> Lines:
    """Plain statements from real meetings."""
    for split, name in zip(SPLITS, ("train", "val", "test"), strict=True):
        for line in lines(folder, f"{name}_set.txt"):
            speaker, text, *_, act = line.split("|")
            if act == "s":
                yield Item(text, split, person=speaker)
