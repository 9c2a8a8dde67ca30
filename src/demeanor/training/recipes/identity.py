"""The identity model: DINOv2-small tuned to put one person's faces close together."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from demeanor.face.crop import levelled
from demeanor.face.identity import SIZE
from demeanor.training import photos
from demeanor.training.export import export
from demeanor.training.loop import SEED, Schedule, fit, predict
from demeanor.training.metric import MarginLoss, equal_error_rate
from demeanor.training.nets import PictureTrunk

SCHEDULE = Schedule(steps=1300, rate=1.2e-4, layer_decay=0.87, head_rate=2e-3)
GRID = 5
PEOPLE = 32  # in a batch, each with two faces
FACEPRINT = 128


class IdentityNet(nn.Module):
    def __init__(self, people: int) -> None:
        super().__init__()
        self.trunk = PictureTrunk(GRID, grey=True)
        self.head = nn.Sequential(
            nn.Linear(self.trunk.width, FACEPRINT), nn.BatchNorm1d(FACEPRINT, affine=False)
        )
        self.margin = MarginLoss(people, FACEPRINT)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        return {"faceprint": self.head(self.trunk(crops)).float()}


def train(data: Path, work: Path, out: Path) -> None:
    torch.manual_seed(SEED)
    parts = photos.stills(data, work), photos.talking(data, work)
    table = {
        key: np.concatenate([part[key] for part in parts]) for key in ("crop", "person", "split")
    }
    names = np.unique(table["person"][table["split"] == "train"])
    faces_of = [np.flatnonzero(table["person"] == name) for name in names]
    chances = np.array([min(len(faces), 12) for faces in faces_of]) ** 1.2
    model = IdentityNet(len(names))

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        people = rng.choice(len(names), PEOPLE, replace=False, p=chances / chances.sum())
        rows = [rng.choice(faces_of[p], 2, replace=len(faces_of[p]) < 2) for p in people]
        crops = [
            levelled(photos.jittered(table["crop"][r], SIZE, rng, 0.7)) for r in np.ravel(rows)
        ]
        prints = model(torch.tensor(np.array(crops)))["faceprint"]
        # Most people have too few photos to learn a centre from, so each must also find its pair.
        first, second = nn.functional.normalize(prints).unflatten(0, (-1, 2)).unbind(1)
        pairs = 16 * ((first @ second.T).float() - 0.15 * torch.eye(PEOPLE))
        paired = sum(nn.functional.cross_entropy(p, torch.arange(PEOPLE)) for p in (pairs, pairs.T))
        return paired / 2 + 0.5 * model.margin(prints, torch.tensor(people).repeat_interleave(2))

    dev = np.flatnonzero(parts[0]["split"] == "dev")
    dev_crops = np.array([levelled(photos.centred(crop, SIZE)) for crop in table["crop"][dev]])

    def validate() -> dict[str, float]:
        prints = predict(model, dev_crops)["faceprint"]
        return {"eer": equal_error_rate(prints, table["person"][dev])}

    fit(model, loss, validate, SCHEDULE, work / "identity.pt")
    export(model, "identity", out, list(dev_crops[:100]), {})
