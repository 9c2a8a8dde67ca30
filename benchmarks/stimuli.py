"""Ratings and suggestions of pictures, on OASIS's unseen themes.

python benchmarks/stimuli.py --data CORPORA
"""

from itertools import islice

import numpy as np
from arguments import run_parts

from demeanor.pictures.gallery import Gallery
from demeanor.pictures.suggesting import VARIETY, suggestions
from demeanor.training.recipes.pictures import oasis, theme


def pictures(data, split):
    paths, ratings = oasis(data, test=split == "test")
    gallery, rng = Gallery.of(paths), np.random.default_rng(0)
    for name, said, truth in zip(("valence", "arousal"), gallery.evoked.T, ratings.T, strict=True):
        print(f"{name}: r {np.corrcoef(said, truth)[0, 1]:.3f} on {len(paths)} pictures")
    examples = [list(rng.choice(np.flatnonzero(ratings[:, 0] > 0.3), 3, False)) for _ in range(50)]
    for name, variety in ("suggestions", VARIETY), ("nearest neighbours", 0):
        found = []
        for liked in examples:
            ten = list(islice(suggestions(gallery, range(len(paths)), liked, (), variety), 10))
            themes, pleasant = {theme(paths[s.at]) for s in ten}, ratings[[s.at for s in ten], 0]
            found.append((len(themes), np.mean([s.relevance for s in ten]), pleasant.mean()))
        print(
            "{}: {:.1f} themes in 10, relevance {:.3f}, rated valence {:.2f}".format(
                name, *np.mean(found, 0)
            )
        )


if __name__ == "__main__":
    run_parts(__doc__, pictures)
