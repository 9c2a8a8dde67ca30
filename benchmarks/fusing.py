"""The methods of fusion on unseen actors.

python benchmarks/fusing.py --data CORPORA [java] [corrupted] [ravdess]
"""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import scenes
from arguments import run_parts

import demeanor
from demeanor.fusion.methods import RULES, WEIGHTS, fuse
from demeanor.fusion.rules import product
from demeanor.training.corpora.formats import read_corpus
from demeanor.training.fusing.cases import read_cases
from demeanor.training.fusing.jobs import HEADER, compared, versions
from demeanor.training.scoring import Scorer

RAVDESS = ["neutral", "calm", "joy", "sadness", "anger", "fear", "disgust", "surprise"]


def java(data, split):
    analyzer = demeanor.Analyzer()
    cases, _ = read_cases(data / "java-sed-video", analyzer, split)
    for row in HEADER, *compared(cases, versions(analyzer)):
        print(*row, sep="\t")


def corrupted(data, split):
    """The default fusion of clips with one channel spoiled, against the other channels alone."""
    analyzer, rng = demeanor.Analyzer(), np.random.default_rng(0)
    items = [i for i in read_corpus(data / "java-sed-video", "face").items if i.split == split]
    classes = sorted({item.label for item in items})
    for channel in "face", "voice":
        right = []
        for item in items:
            pictures, (sound, span) = scenes.frames(item.content), scenes.spoken(item.content)
            if channel == "face":
                pictures = [cv2.GaussianBlur(picture, (0, 0), 5) for picture in pictures]
            else:
                sound = sound + rng.normal(0, scenes.part(sound, span).std(), len(sound))
            with TemporaryDirectory() as scratch:
                result = analyzer.analyze(scenes.write(Path(scratch, "a.mp4"), sound, pictures))
            whole = {n: r for p in result.people for n, r in p.summary.channels.items()}
            rest = {name: reading for name, reading in whole.items() if name != channel}
            fused = (fuse(RULES["reliability"], some) for some in (whole, rest))
            right.append(
                [
                    bool(f) and max(classes, key=lambda c, f=f: f.chance_of([c])) == item.label
                    for f in fused
                ]
            )
        print("{} spoiled: {:.1%} with it, {:.1%} without".format(channel, *np.mean(right, 0)))


def ravdess(data, split):
    """Our voice model with a published face model's scores, in the corpus's eight classes."""
    faces = {}
    for path in (data / "tables" / "ravdess-face-scores").glob("test_fold*.csv"):
        for *scores, name in list(csv.reader(path.read_text().splitlines(), delimiter=";"))[1:]:
            faces[name[3:]] = np.array(scores, float)
    items = [item for item in read_corpus(data / "ravdess", "voice").items if item.split == split]
    listen, right = Scorer(demeanor.Analyzer().toolkit, "voice", "ravdess", RAVDESS), []
    for item in items:
        found, face = listen(item.content), faces[item.content.stem[3:]]
        voice = np.array([found.chances[label] if found else 1 / 8 for label in RAVDESS])
        both = product(np.array([face, voice]), np.array([WEIGHTS["face"], WEIGHTS["voice"]]))
        right.append([RAVDESS[chances.argmax()] == item.label for chances in (face, voice, both)])
    print("RAVDESS: face {:.1%}, voice {:.1%}, their product {:.1%}".format(*np.mean(right, 0)))


if __name__ == "__main__":
    run_parts(__doc__, java, corrupted, ravdess)
