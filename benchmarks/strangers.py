"""What the models were not taught: an emotion left out of training, and speech in other languages.

python benchmarks/strangers.py --data CORPORA [unfamiliar] [languages]
"""

import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from arguments import run_parts
from sklearn.metrics import roc_auc_score

import demeanor
from demeanor.core.labels import LABEL_OF
from demeanor.models.classifier import Classifier
from demeanor.training.corpora import speech, text
from demeanor.training.features import embedding, familiar
from demeanor.training.nets import SoundTrunk
from demeanor.training.recipes import voice
from demeanor.training.recipes.probe import fit_probe, untouched

SHORT = 40  # sentences of each language


def unfamiliar(data, split):
    """The untouched half of the voice model, refitted without one emotion after another.

    The tuned half cannot take part, as it has heard them all.
    """
    rng, trunk = np.random.default_rng(0), SoundTrunk(depth=3).eval()
    acted = [clip for clip in voice.all_clips(data, data / ".work") if clip.corpus != voice.READ]
    some = voice.drawn([clip for clip in acted if clip.split == "train"], rng)[:2500]
    some += [clip for clip in acted if clip.split == "dev"][::4]
    some += [replace(clip, split="scored") for clip in acted if clip.split == split][::2]
    states = voice.means(lambda mel: {"states": untouched(trunk, mel)}, some)["states"]
    corpus, label, person, part = np.array(
        [(c.corpus, LABEL_OF[c.label], c.person, c.split) for c in some]
    ).T
    found = {name: [] for name in np.unique(corpus[part == "scored"]).tolist()}
    for unknown in voice.LABELS[1:]:
        labels = [name for name in voice.LABELS if name != unknown]
        shares = (label[:, None] == np.array(labels)).astype(float)
        train, dev = ((part == name) & (label != unknown) for name in ("train", "dev"))
        weights, bias = fit_probe(states[train], shares[train].argmax(1), person[train])
        logits = states @ weights.T + bias
        weights, bias, centres = embedding(states[train], shares[train])
        features = states @ weights.T + bias
        known = familiar(logits[dev], features[dev], shares[dev], centres)
        model = Classifier(SimpleNamespace(card={"labels": labels, "familiar": known}))
        for name, areas in found.items():
            rows = np.flatnonzero((part == "scored") & (corpus == name))
            if (truth := label[rows] == unknown).any():
                heads = ({"emotion": logits[at], "features": features[at]} for at in rows)
                areas.append(roc_auc_score(truth, [model.verdict(h).unfamiliar for h in heads]))
    for name, areas in found.items():
        print(f"{name}: mean AUC {np.mean(areas):.2f} of {np.round(areas, 2)}")
    print(f"all: {np.mean(np.concatenate(list(found.values()))):.3f}")


def languages(data, split):
    """BRIGHTER's lines of one emotion as espeak-ng speaks them, and EmoDB's real German."""
    analyzer = demeanor.Analyzer(speakers=1)
    for corpus, code in ("eng", "en"), ("deu", "de"), ("esp", "es"):
        items = [
            item
            for item in text.brighter(data / "tables" / "brighter", corpus)
            if item.split == split and len(item.labels) == 1 and 40 < len(item.content) < 160
        ]
        heard, read = [], []
        for item in items[:: len(items) // SHORT][:SHORT]:
            with TemporaryDirectory() as scratch:
                speak = ["espeak-ng", "-v", code, "-s", "145", "-w", path := Path(scratch, "a.wav")]
                subprocess.run(speak, input=item.content, text=True, check=True)
                result = analyzer.analyze(path)
            heard.append(result.source.language == code)
            if result.people and (words := result.people[0].summary.words):
                read.append((item.label, words.emotion))
        right = sum(truth == said for truth, said in read)
        print(f"{code}: language {np.mean(heard):.0%}, read {len(read)}, of those right {right}")
    clips = [item for item in speech.emodb(data / "emodb") if item.split == split][::3]
    results = [analyzer.analyze(item.content) for item in clips]
    words = [p.summary.words.emotion for r in results for p in r.people if p.summary.words]
    print(
        f"EmoDB's {len(clips)} plain sentences: German "
        f"{np.mean([r.source.language == 'de' for r in results]):.0%}, read {len(words)}, "
        f"of those neutral {words.count('neutral')}"
    )


if __name__ == "__main__":
    run_parts(__doc__, unfamiliar, languages)
