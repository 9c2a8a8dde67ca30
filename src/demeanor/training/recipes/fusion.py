"""The shipped learned fusions.

Our only labelled video is small, and its training actors have taught the channels. So these learn
from made-up cases: a face, a voice and a sentence of one emotion, each from a dev set.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np

from demeanor.api import Analyzer
from demeanor.core.labels import EMOTIONS, LABEL_OF, Channel
from demeanor.core.options import LEARNED
from demeanor.core.reading import Reading
from demeanor.fusion.methods import UNSHOWN
from demeanor.training.corpora.formats import read_corpus
from demeanor.training.corpora.items import Item
from demeanor.training.evaluation import scored
from demeanor.training.fusing.cases import Case
from demeanor.training.fusing.fitting import fit
from demeanor.training.fusing.jobs import versions
from demeanor.training.loop import SEED
from demeanor.training.scoring import Scorer

CORPORA: dict[Channel, list[str]] = {
    "face": ["fer2013", "java-sed-video"],
    "voice": ["crema-d", "ravdess", "java-sed-audio", "nemo"],
    "words": ["tables/meld"],
}
EACH, CASES = 40, 400  # items of a class from each corpus, and cases of a class


def train(data: Path, work: Path, out: Path) -> None:
    analyzer, rng = Analyzer(), np.random.default_rng(SEED)
    pools: dict[tuple[str, str], list[Reading]] = defaultdict(list)
    for channel, corpora in CORPORA.items():
        read = Scorer(analyzer.toolkit, channel)
        for corpus in (name for name in corpora if (data / name).exists()):
            items = [
                i for i in scored(read_corpus(data / corpus, channel).items, "") if i.split == "dev"
            ]
            for label in EMOTIONS[:7]:
                own = [item for item in items if LABEL_OF.get(item.label) == label]
                found = (read(own[at].content) for at in rng.permutation(len(own))[:EACH])
                pools[channel, label] += [prediction.reading for prediction in found if prediction]

    def case(label: str) -> Case:
        drawn = {c: pools[c, "neutral" if rng.random() < UNSHOWN[c] else label] for c in UNSHOWN}
        return Item(
            {c: pool[rng.integers(len(pool))] for c, pool in drawn.items()}, "train", {label: 1}
        )

    cases = [
        case(label) for label in EMOTIONS[:7] for _ in range(CASES * (1 + (label == "neutral")))
    ]
    for method in LEARNED:
        fit(method, cases, versions(analyzer), out)
