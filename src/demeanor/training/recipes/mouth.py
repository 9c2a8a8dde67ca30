"""The voice model's `mouth` head: how far a mouth opens for a sound, fitted to talking faces."""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from demeanor.core.arrays import Array
from demeanor.core.observations import MOUTH_STEP
from demeanor.face.finder import FaceFinder
from demeanor.face.shape import UNITS, Shape
from demeanor.media.recording import read_sound
from demeanor.models.manifest import FACE_FINDER
from demeanor.models.mel import log_mel
from demeanor.models.store import Store
from demeanor.speech.activity import find_phrases, load_vad
from demeanor.training.cache import Table, cached
from demeanor.training.corpora.speech import java_sed
from demeanor.training.inputs import followed

log = logging.getLogger(__name__)


def fit_mouth(features: Callable[[Array], Array], data: Path, work: Path) -> Array:
    """Weights for the `features` of each frame of a log-mel spectrogram."""
    items = [item for item in java_sed(data / "java-sed-video", "*.mp4") if item.split != "test"]

    def watch() -> Table:
        finder, shape, rows = FaceFinder(Store().get(FACE_FINDER)), Shape.load(), []
        for number, item in enumerate(items):
            for frame, face in followed(finder, item.content, 15):
                rows.append(
                    (number, frame.time, shape.measure(face.points)[1][UNITS.index("AU25")])
                )
        return dict(zip(("clip", "time", "mouth"), np.array(rows).T, strict=True))

    seen, vad = cached(work / "mouths.npz", watch), load_vad()
    pairs: dict[str, list[tuple[Array, Array]]] = {"train": [], "dev": []}
    for number, item in enumerate(items):
        for phrase in find_phrases(vad, read_sound(item.content)):
            heard = features(log_mel(phrase.samples[: 5 * 16000]))
            at = np.floor((seen["time"] - phrase.start) / MOUTH_STEP).astype(int)
            rows = (seen["clip"] == number) & (at >= 0) & (at < len(heard))
            if rows.sum() >= 8:  # only change matters, and not how wide this person opens
                x, y = heard[at[rows]], seen["mouth"][rows]
                pairs[item.split].append((x - x.mean(0), (y - y.mean()) / (y.std() + 0.1)))
    (x, y), (dev_x, dev_y) = (
        map(np.concatenate, zip(*pairs[s], strict=True)) for s in ("train", "dev")
    )
    fits = [Ridge(alpha, fit_intercept=False).fit(x, y).coef_ for alpha in (1e2, 1e3, 1e4, 1e5)]
    scores = [float(np.corrcoef(dev_x @ weights, dev_y)[0, 1]) for weights in fits]
    log.info("mouth: correlations on other actors %s", np.round(scores, 3))
    return fits[int(np.argmax(scores))]
