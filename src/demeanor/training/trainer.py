"""Training a user's own model into a folder that `analyze --trained` accepts."""

import hashlib
import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from demeanor.core.arrays import Array
from demeanor.core.errors import DemeanorError, InputError
from demeanor.core.labels import EMOTIONS, LABEL_OF, Channel, Emotion
from demeanor.core.progress import Progress
from demeanor.pipeline.toolkit import Toolkit
from demeanor.report.tables import write_csv
from demeanor.training import metrics
from demeanor.training.audit import fingerprint
from demeanor.training.cache import Table, cached
from demeanor.training.charts import draw_curves
from demeanor.training.corpora.items import Item
from demeanor.training.export import calibrate, export
from demeanor.training.loop import SEED, Schedule, fit
from demeanor.training.recipes.own import RECIPES, Recipe

WORK = ".training"  # in the model's folder until it is finished
MOST_DEV = 2000  # views that are scored at each checkpoint


@dataclass(frozen=True)
class Part:
    """The views of one split, each with its item's targets."""

    views: list[Array]
    shares: Array
    ratings: Array  # valence and arousal; NaN where unrated


def _shares(item: Item[Any]) -> Array:
    return np.array(
        [
            sum(s for name, s in item.labels.items() if LABEL_OF.get(name) == label)
            for label in EMOTIONS
        ]
    )


def _views(
    items: Sequence[Item[Any]], recipe: Recipe, toolkit: Toolkit, progress: Progress
) -> Table:
    views, owners = [], []
    for at, item in enumerate(items):
        progress("Preparing", at, len(items))
        for view in recipe.views(toolkit, item.content):
            views.append(view)
            owners.append(at)
    if not views:
        raise DemeanorError("nothing could be read in any of the items")
    return {
        "values": np.concatenate(views),
        "ends": np.cumsum([len(v) for v in views]),
        "owners": np.array(owners),
    }


def _part(split: str, items: Sequence[Item[Any]], table: Table, labels: Sequence[Emotion]) -> Part:
    views = np.split(table["values"], table["ends"][:-1])
    rows = [at for at, owner in enumerate(table["owners"]) if items[owner].split == split]
    if not rows:
        raise DemeanorError(
            f"nothing readable is left for the {split} split: training needs three speakers or more"
        )
    rows = rows[:: len(rows) // MOST_DEV + 1] if split == "dev" else rows
    owners = [items[table["owners"][at]] for at in rows]
    shares = np.array([_shares(item) for item in owners])[
        :, [EMOTIONS.index(label) for label in labels]
    ]
    ratings = np.array(
        [[item.ratings.get(name, np.nan) for name in ("valence", "arousal")] for item in owners]
    )
    return Part(
        [views[at] for at in rows], shares / np.maximum(shares.sum(1, keepdims=True), 1e-9), ratings
    )


def train(
    channel: Channel, items: Sequence[Item[Any]], out: Path, toolkit: Toolkit,
    *, recipe_name: str, epochs: int | None, progress: Progress,
) -> None:  # fmt: skip
    """Uses the train and dev items. The same call again resumes a run that was stopped."""
    if (recipe := RECIPES[channel].get(recipe_name)) is None:
        raise DemeanorError(f"--recipe for {channel} must be one of {', '.join(RECIPES[channel])}")
    if (out / f"{channel}.json").exists():
        raise InputError(out, f"holds a finished {channel} model: choose another --out")
    items = [item for item in items if item.split != "test" and _shares(item).any()]
    seen = np.sum(
        [np.zeros(len(EMOTIONS)), *(_shares(i) for i in items if i.split == "train")], axis=0
    )
    labels = [label for label, count in zip(EMOTIONS, seen, strict=True) if count]
    if len(labels) < 2:
        raise DemeanorError("training needs two classes or more, outside the test and dev speakers")
    described = [(fingerprint(i.content), i.split, i.labels, i.ratings) for i in items]
    work = (
        out
        / WORK
        / hashlib.sha256(repr((channel, recipe_name, epochs, described)).encode()).hexdigest()[:16]
    )
    table = cached(work / "views.npz", lambda: _views(items, recipe, toolkit, progress))
    learn, dev = (_part(split, items, table, labels) for split in ("train", "dev"))

    torch.manual_seed(SEED)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    some = [recipe.plain(view) for view in learn.views[:: len(learn.views) // MOST_DEV + 1]]
    model: Any = recipe.network(len(labels), some, not np.isnan(learn.ratings).all()).to(device)
    chances = learn.shares @ learn.shares.sum(0) ** -0.5  # rare classes are drawn more often

    def run(inputs: Sequence[Array]) -> dict[str, Tensor]:
        outputs = model(torch.tensor(np.array(inputs), device=device))
        return {head: (x.mean(1) if x.ndim == 3 else x).float() for head, x in outputs.items()}

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        rows = rng.choice(len(chances), recipe.batch, p=chances / chances.sum())
        outputs = run(recipe.varied([learn.views[at] for at in rows], rng))
        shares, ratings = (
            torch.tensor(t[rows], dtype=torch.float32, device=device)
            for t in (learn.shares, learn.ratings)
        )
        total = getattr(model, "loss", F.cross_entropy)(outputs["emotion"], shares)
        if "affect" in outputs:
            total = (
                total
                + 4
                * ((outputs["affect"] - ratings.nan_to_num()).square() * ~ratings.isnan()).mean()
            )
        return total

    dev_inputs = [recipe.plain(view) for view in dev.views]

    def logits() -> Array:
        with torch.inference_mode(), torch.autocast(device, enabled=False):
            return np.array([run([item])["emotion"][0].cpu().numpy() for item in dev_inputs])

    def validate() -> dict[str, float]:
        scores = metrics.class_scores(
            metrics.confusion(dev.shares.argmax(1), logits().argmax(1), len(labels))
        )
        return {f"dev_{name}": scores[name] for name in ("accuracy", "mean_recall")}

    steps = max(16, math.ceil((epochs or recipe.epochs) * len(learn.views) / recipe.batch))
    schedule = Schedule(steps, recipe.rate, head_rate=recipe.head_rate, compiled=False)
    history = fit(model, loss, validate, schedule, work / "checkpoint.pt", progress)

    calibrate(model.emotion, logits(), dev.shares)
    samples = dev_inputs[:: len(dev_inputs) // 50 + 1]
    card = {"format": 1, "labels": labels, "recipe": recipe_name, **recipe.card}
    export(model.cpu(), channel, work, samples, card, varies=channel != "face" and not recipe.card)
    write_csv(
        out / f"{channel}-curves.csv", list(history[0]), (list(point.values()) for point in history)
    )
    draw_curves(out / f"{channel}-curves.png", history)
    for suffix in ".onnx", ".json":
        (work / channel).with_suffix(suffix).replace((out / channel).with_suffix(suffix))
    shutil.rmtree(work)
    if not any(work.parent.iterdir()):
        work.parent.rmdir()
