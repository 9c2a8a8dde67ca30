"""Giving a trained model its embedding, and fitting what counts as familiar to it."""

from typing import Any

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import nn

from demeanor.core.arrays import Array, softmax
from demeanor.core.profile import log_odds
from demeanor.core.reading import FEATURES
from demeanor.models.classifier import strangeness

FLAGGED_SHARE = 0.02  # of held-out items of the trained classes
STEEPNESS = 1.5


def linear(weights: Array, bias: Array) -> nn.Linear:
    layer = nn.Linear(*weights.shape[::-1])
    layer.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(bias)})
    return layer.requires_grad_(False)


def embedding(rows: Array, shares: Array) -> tuple[Array, Array, Array]:
    """A map (weights, bias) in whose output each class spreads alike, and the classes' centres."""
    reduced = PCA(FEATURES, random_state=0).fit(rows)
    points = reduced.transform(rows)
    centres = shares.T @ points / shares.sum(0)[:, None]
    spread, axes = np.linalg.eigh(np.cov((points - shares @ centres).T))
    even = axes / np.sqrt(spread + 1e-3 * spread.mean())
    weights = (reduced.components_.T @ even).T
    return weights, -weights @ reduced.mean_, centres @ even


def familiar(features: Array, chances: Array, centres: Array) -> dict[str, Any]:
    """The card's entry, from held-out items: both signs count alike, and few items are flagged."""
    signs = strangeness(features, chances, centres)
    weights = STEEPNESS / signs.std(0)
    cut = float(np.quantile(signs @ weights, 1 - FLAGGED_SHARE))
    return {"centres": centres.round(3).tolist(), "weights": weights.round(3).tolist(), "cut": cut}


def at_rest(logits: Array, shares: Array) -> list[float]:
    """How a typical neutral item reads, against which a profile sets a person's own."""
    return log_odds(softmax(logits[shares.argmax(1) == 0])).mean(0).astype(float).round(3).tolist()
