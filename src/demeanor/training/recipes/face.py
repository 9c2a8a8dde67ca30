"""The expression model: DINOv2-small tuned on FER+ vote shares, sharp photos and talking faces."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import balanced_accuracy_score
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array
from demeanor.core.labels import EMOTIONS
from demeanor.face.crop import levelled
from demeanor.face.expression import SIZE
from demeanor.training import photos
from demeanor.training.cache import Table
from demeanor.training.corpora.faces import fer
from demeanor.training.export import calibrate, export
from demeanor.training.features import embedding, familiar, linear, typical
from demeanor.training.loop import SEED, Schedule, fit, predict
from demeanor.training.nets import PictureTrunk


@dataclass(frozen=True)
class Round:
    schedule: Schedule
    drawn: dict[str, int]  # of each batch, by table
    sharpness: float = 1.0  # the power to which vote shares are raised
    swapped: int = 0  # further faces in each batch, with another's mouth, for the `talking` head


BROAD = {"fer": 56, "stills": 4, "talking": 4}
ROUNDS = {  # each starts where the one before ended
    "face.pt": Round(Schedule(2000, 1.3e-4, layer_decay=0.87), BROAD),
    "face-2.pt": Round(Schedule(3400, 1e-4, 0.9, head_rate=5e-4, seed=SEED + 9999), BROAD),
    "face-3.pt": Round(
        Schedule(5200, 6.5e-5, 0.92, head_rate=3e-4, seed=SEED + 19999),
        {"fer": 53, "stills": 5}, sharpness=1.5, swapped=6,
    ),
}  # fmt: skip
GRID = 5
LABELS = EMOTIONS[:8]
# The product's priors. Most faces in a recording rest, but no class may be too rare to be found.
# Joy's is high because FER+'s smiles are broad, and a slight one would otherwise read as neutral.
PRIORS = {
    "neutral": 0.19, "joy": 0.35, "sadness": 0.11, "anger": 0.1,
    "fear": 0.07, "surprise": 0.07, "disgust": 0.08, "contempt": 0.03,
}  # fmt: skip


class FaceNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = PictureTrunk(GRID, grey=True)
        self.emotion = nn.Linear(self.trunk.width, len(LABELS))
        self.fer2013 = nn.Linear(self.trunk.width, 7)
        self.talking = nn.Linear(self.trunk.width, len(LABELS))  # only teaches the trunk
        self.features: nn.Module = nn.Identity()  # until it is fitted, after training
        for head in self.emotion, self.fer2013, self.talking:
            nn.init.zeros_(head.weight)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        features = F.dropout(self.trunk(crops), 0.1, self.training)
        heads = ["emotion", "fer2013", "features"] + ["talking"] * self.training
        return {name: getattr(self, name)(features).float() for name in heads}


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

    faces = tables["fer"]
    unsmiling = np.flatnonzero((faces["split"] == "train") & (faces["shares"][:, 1] < 0.2))

    def loss(plan: Round, step: int, rng: np.random.Generator) -> Tensor:
        chosen = {n: rng.choice(len(chances[n]), k, p=chances[n]) for n, k in plan.drawn.items()}
        swapped = rng.choice(len(chances["fer"]), plan.swapped, p=chances["fer"])
        crops = [crop for name, rows in chosen.items() for crop in tables[name]["crop"][rows]]
        whole = len(crops)
        crops += [
            photos.with_mouth_of(crop, faces["crop"][rng.choice(unsmiling)])
            for crop in faces["crop"][swapped]
        ]
        votes = [tables[name]["shares"][rows] for name, rows in [*chosen.items(), ("fer", swapped)]]
        shares = F.normalize(torch.tensor(np.concatenate(votes)).float() ** plan.sharpness, p=1)
        outputs = model(
            torch.tensor(np.array([levelled(photos.jittered(c, SIZE, rng)) for c in crops]))
        )
        original = torch.tensor(faces["fer2013"][chosen["fer"]])
        total = F.cross_entropy(outputs["emotion"][:whole], shares[:whole]) + 0.3 * F.cross_entropy(
            outputs["fer2013"][: len(original)], original, label_smoothing=0.1
        )
        if plan.swapped:
            rows = np.r_[: plan.swapped, whole : len(crops)]
            total = total + 0.25 * F.cross_entropy(outputs["talking"][rows], shares[rows])
        return total

    dev = (tables["fer"]["split"] == "dev") & (tables["fer"]["shares"].max(1) > 0.5)
    dev_crops = np.array([levelled(crop) for crop in tables["fer"]["crop"][dev]])
    truth = tables["fer"]["shares"][dev].argmax(1)

    def logits() -> Array:
        return predict(model, dev_crops)["emotion"]

    def validate() -> dict[str, float]:
        said = logits().argmax(1)
        return {"accuracy": np.mean(said == truth), "recall": balanced_accuracy_score(truth, said)}

    for checkpoint, plan in ROUNDS.items():
        fit(model, partial(loss, plan), validate, plan.schedule, work / checkpoint)

    # Training drew rare classes more often. Undo that, so that the model has FER+'s own priors.
    drawn = np.sum(
        [n * chances[name] @ tables[name]["shares"] for name, n in plan.drawn.items()], 0
    )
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
    usual = familiar(
        scale * held_out["emotion"], held_out["features"], np.eye(len(LABELS))[truth], centres
    )
    card = {"labels": LABELS, "prior_shift": shift.round(3).tolist(), "familiar": usual}
    card["typical"] = typical(scale * held_out["emotion"] + shift, np.eye(len(LABELS))[truth])
    export(model, "face", out, list(dev_crops[::12]), card, batched=True)
