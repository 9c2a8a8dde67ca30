"""Irony, wordplay, intent and vocal range, on held-out items.

python benchmarks/meaning.py --data CORPORA [wording] [vocal]
"""

from collections import defaultdict

import numpy as np
from arguments import run_parts
from sklearn.metrics import f1_score
from voices import ANALYZER, heard

from demeanor.core.labels import INTENTS
from demeanor.core.result import FLAGGED
from demeanor.meaning.vocal import vocal_range
from demeanor.training.corpora import speech, text
from demeanor.training.corpora.formats import read_corpus


def wording(data, split):
    model, tables = ANALYZER.toolkit.words(), data / "tables"

    def read(items, most=None):
        chosen = [item for item in items if item.split == split]
        chosen = chosen[:: len(chosen) // most + 1] if most else chosen
        return [(item.ratings, model(item.content, english=True)) for item in chosen]

    def flags(pairs, name):
        rows = [(r.get(name, 0) > 0.5, (getattr(m, name) or 0) >= FLAGGED) for r, m in pairs]
        return np.array(rows).T

    tweets = read(text.tweeteval(tables / "tweeteval", "irony"))
    print(f"irony, TweetEval: F1 {f1_score(*flags(tweets, 'irony')):.3f}")
    truth, said = flags(read(text.puns(tables / "semeval2017_puns")), "wordplay")
    print(f"puns: accuracy {np.mean(truth == said):.1%} (always yes: {truth.mean():.1%})")
    acts = [
        INTENTS[int(r["intent"])] == m.intent
        for r, m in read(text.dailydialog(tables / "dailydialog"))
    ]
    print(f"intent, DailyDialog: accuracy {np.mean(acts):.1%}")
    spoken = speech.librispeech_text(data / "librispeech")
    books = [
        ({}, model(spoken[i.content.stem].lower()))
        for i in speech.librispeech(data / "librispeech")
        if i.split == split
    ]
    for name, plain in (
        ("LibriSpeech", books),
        ("MRDA", read(text.mrda_statements(tables / "mrda"), 3000)),
    ):
        print(
            f"{name}: {flags(plain, 'irony')[1].mean():.1%} flagged ironic, "
            f"{flags(plain, 'wordplay')[1].mean():.1%} as wordplay"
        )


def vocal(data, split):
    """On all but the dev actors. Most taught the voice model, though none its sex."""
    by_actor, sex = defaultdict(list), {}
    for item in read_corpus(data / "crema-d", "voice").items[::4]:
        if (item.split == "dev") == (split == "dev"):
            by_actor[item.person] += heard(item.content).segments
            sex[item.person] = item.groups["sex"].lower()
    sides = [(vocal_range(own).typical_of, sex[actor]) for actor, own in by_actor.items()]
    taken = [said == truth for said, truth in sides if said != "between"]
    print(f"vocal range: takes a side for {len(taken)} of {len(sides)}, right for {sum(taken)}")


if __name__ == "__main__":
    run_parts(__doc__, wording, vocal)
