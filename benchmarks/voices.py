"""How much a profile helps the voice model with an unseen speaker.

python benchmarks/voices.py --data CORPORA
"""

from collections import defaultdict
from functools import cache

import numpy as np
from arguments import run_parts
from sklearn.metrics import balanced_accuracy_score

import demeanor
from demeanor.core.labels import LABEL_OF
from demeanor.core.packets import SAMPLE_RATE, Sound
from demeanor.core.result import Source
from demeanor.meaning.adapted import adapted_reading
from demeanor.media.recording import read_sound
from demeanor.pipeline.assemble import Given, Observed, assemble
from demeanor.pipeline.stream import observe
from demeanor.training.corpora.formats import read_corpus

ANALYZER = demeanor.Analyzer(speakers=1)
DRAWS = 3


@cache
def heard(path):
    """A clip's result without its words, which say nothing in these corpora."""
    sound, toolkit = read_sound(path), ANALYZER.toolkit
    observed = Observed.collect(observe([Sound(sound)], toolkit, transcribe=False))
    return assemble(
        observed, Source.recorded(str(path), sound.shape[1] / SAMPLE_RATE, None), toolkit, Given()
    )


def at_rest(clips, rng):
    """About 20 s of neutral speech, but never more than two thirds of what they have."""
    neutral = [at for at in rng.permutation(len(clips)) if clips[at][1] == "neutral"]
    seconds = np.cumsum([sum(s.span.duration for s in clips[at][0].segments) for at in neutral])
    return neutral[: min(np.searchsorted(seconds, 20) + 1, 2 * len(neutral) // 3)]


def labelled(clips, rng):
    order = rng.permutation(len(clips))
    labels = sorted({label for _, label in clips})
    return [at for label in labels for at in [a for a in order if clips[a][1] == label][:3]]


def recalls(speakers, choose, rng):
    """Mean recall without and with each speaker's profile, on the clips that did not make it."""
    rows, classes = [], sorted({label for clips in speakers for _, label in clips})
    for clips in speakers * DRAWS:
        if not (chosen := choose(clips, rng)):
            continue
        profile = demeanor.adapt([demeanor.Example(*clips[at]) for at in chosen])
        for result, label in (clip for at, clip in enumerate(clips) if at not in chosen):
            before = result.people[0].summary.voice
            pair = before, adapted_reading(before, "voice", profile)
            rows.append([label, *(max(classes, key=r.probabilities.get) for r in pair)])
    truth, *said = zip(*rows, strict=True)
    return [balanced_accuracy_score(truth, some) for some in said]


def speakers_of(data, corpus, split):
    found = defaultdict(list)
    for item in read_corpus(data / corpus, "voice").items[:: 7 if corpus == "tess" else 1]:
        if item.split == split and heard(item.content).people:
            found[item.person].append((heard(item.content), LABEL_OF[item.label]))
    return list(found.values())


def adapting(data, split):
    for corpus in "crema-d", "ravdess", "java-sed-audio", "nemo", "emodb", "tess":
        speakers = speakers_of(data, corpus, split)
        for choose in (at_rest, labelled) if speakers else ():
            before, after = recalls(speakers, choose, np.random.default_rng(0))
            print(f"{corpus}, {choose.__name__}: {before:.1%} to {after:.1%}")


if __name__ == "__main__":
    run_parts(__doc__, adapting)
