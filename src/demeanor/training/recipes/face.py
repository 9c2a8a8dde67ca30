"""The expression model: DINOv2-small tuned on FER+ vote shares, sharp photos and talking faces."""

from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import balanced_accuracy_score
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array, softmax
from demeanor.core.labels import EMOTIONS
from demeanor.face.crop import levelled
from demeanor.face.expression import SIZE
from demeanor.training import photos
from demeanor.training.cache import Table
from demeanor.training.corpora.faces import fer
from demeanor.training.export import calibrate, export
from demeanor.training.features import at_rest, embedding, familiar, linear
from demeanor.training.loop import SEED, Schedule, fit, predict
from demeanor.training.nets import PictureTrunk

ROUNDS = {  # each starts where the one before ended
    "face.pt": Schedule(steps=2000, rate=1.3e-4, layer_decay=0.87),
    "face-2.pt": Schedule(steps=3400, rate=1e-4, layer_decay=0.9, head_rate=5e-4, seed=SEED + 9999),
}
GRID = 5
DRAWN = {"fer": 56, "stills": 4, "talking": 4}  # of each batch
LABELS = EMOTIONS[:8]
# The product's priors. Most faces in a recording rest, but no class may be too rare to be found.
PRIORS = {
    "neutral": 0.24, "joy": 0.23, "sadness": 0.13, "anger": 0.12,
    "fear": 0.08, "surprise": 0.08, "disgust": 0.08, "contempt": 0.04,
}  # fmt: skip


class FaceNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = PictureTrunk(GRID, grey=True)
        self.emotion = nn.Linear(self.trunk.width, len(LABELS))
        self.fer2013 = nn.Linear(self.trunk.width, 7)
        self.features: nn.Module = nn.Identity()  # until it is fitted, after training
        for head in self.emotion, self.fer2013:
            nn.init.zeros_(head.weight)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        features = F.dropout(self.trunk(crops), 0.1, self.training)
        return {
            "emotion": self.emotion(features).float(),
            "fer2013": self.fer2013(features).float(),
            "features": self.features(features).float(),
        }


def _tables(data: Path, work: Path) -> dict[str, Table]:
    items = list(fer(data / "fer2013"))
    tables = {
        "fer": {
            "crop": np.array([item.content for item in items]),
            "split": np.array([item.split for item in items]),
            "shares": np.array([[item.labels[label] for label in LABELS] for item in items]),
            "fer2013": np.array([item.ratings["fer2013"] for item in items]),
        },
        "stills": photos.stills(data, work),
        "talking": photos.talking(data, work),
    }
    for name, doubt in ("stills", 0.1), ("talking", 0.3):
        # One rough label, or one for a whole clip: the face may well be neutral at this moment.
        shares = (tables[name]["label"][:, None] == np.array(LABELS)) * (1 - doubt)
        shares[:, 0] += doubt
        tables[name]["shares"] = shares
    return tables


def _chances(table: Table) -> Array:
    """How often to draw each face: those of rare classes more often."""
    shares = table["shares"] * (table["split"] == "train")[:, None]
    chances = shares @ (shares.sum(0) + 100) ** -0.5
    return chances / chances.sum()


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    tables, model = _tables(data, work), FaceNet()
    chances = {name: _chances(table) for name, table in tables.items()}

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        chosen = {n: rng.choice(len(chances[n]), count, p=chances[n]) for n, count in DRAWN.items()}
        crops = [crop for name, rows in chosen.items() for crop in tables[name]["crop"][rows]]
        shares = np.concatenate([tables[name]["shares"][rows] for name, rows in chosen.items()])
        outputs = model(
            torch.tensor(np.array([levelled(photos.jittered(c, SIZE, rng)) for c in crops]))
        )
        original = torch.tensor(tables["fer"]["fer2013"][chosen["fer"]])
        return F.cross_entropy(
            outputs["emotion"], torch.tensor(shares).float()
        ) + 0.3 * F.cross_entropy(
            outputs["fer2013"][: len(original)], original, label_smoothing=0.1
        )

    dev = (tables["fer"]["split"] == "dev") & (tables["fer"]["shares"].max(1) > 0.5)
    dev_crops = np.array([levelled(crop) for crop in tables["fer"]["crop"][dev]])
    truth = tables["fer"]["shares"][dev].argmax(1)

    def logits() -> Array:
        return predict(model, dev_crops)["emotion"]

    def validate() -> dict[str, float]:
        said = logits().argmax(1)
        return {"accuracy": np.mean(said == truth), "recall": balanced_accuracy_score(truth, said)}

    for checkpoint, schedule in ROUNDS.items():
        fit(model, loss, validate, schedule, work / checkpoint)

    # Training drew rare classes more often. Undo that, so that the model has FER+'s own priors.
    drawn = np.sum([n * chances[name] @ tables[name]["shares"] for name, n in DRAWN.items()], 0)
    natural = tables["fer"]["shares"][tables["fer"]["split"] == "train"].sum(0)
    model.emotion.bias.data += torch.tensor(np.log(natural / natural.sum() * drawn.sum() / drawn))
    rows = np.random.default_rng(SEED).choice(len(chances["fer"]), 3000, p=chances["fer"])
    seen = predict(model, np.array([levelled(crop) for crop in tables["fer"]["crop"][rows]]))
    shares = tables["fer"]["shares"][rows]
    weights, bias, centres = embedding(seen["features"], shares / shares.sum(1, keepdims=True))
    model.features = linear(weights, bias)
    held_out = predict(model, dev_crops)
    scale = calibrate(model.emotion, held_out["emotion"], np.eye(len(LABELS))[truth])
    shift = scale * np.log(
        np.array([PRIORS[label] for label in LABELS]) / (natural / natural.sum())
    )
    usual = familiar(held_out["features"], softmax(scale * held_out["emotion"]), centres)
    card = {"labels": LABELS, "prior_shift": shift.round(3).tolist(), "familiar": usual}
    card["at_rest"] = at_rest(scale * held_out["emotion"] + shift, np.eye(len(LABELS))[truth])
    export(model, "face", out, list(dev_crops[:200]), card)
