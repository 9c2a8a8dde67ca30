"""Giving a trained model its embedding, and fitting what counts as familiar to it."""

from typing import Any

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import nn

from demeanor.core.arrays import Array, softmax
from demeanor.core.profile import log_odds
from demeanor.core.reading import FEATURES
from demeanor.models.classifier import centred, strangeness

FLAGGED_SHARE = 0.02  # of held-out items of the trained classes
STEEPNESS = np.array([2.0, 1.0])  # of the angle and the disagreement, in their own spreads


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


def familiar(logits: Array, features: Array, shares: Array, centres: Array) -> dict[str, Any]:
    """The card's entry, from held-out items. Few of those are flagged."""
    known = {"logits": shares.T @ centred(logits) / shares.sum(0)[:, None], "centres": centres}
    signs = strangeness(logits, features, known)
    weights = STEEPNESS / signs.std(0)
    cut = np.quantile(signs @ weights, 1 - FLAGGED_SHARE)
    entry = {**known, "weights": weights, "cut": cut}
    return {name: np.round(np.float64(values), 3).tolist() for name, values in entry.items()}


def typical(logits: Array, shares: Array) -> dict[str, Any]:
    """How each class usually reads, and how far items stray from that. Profiles start from it."""
    odds, classes = log_odds(softmax(logits.astype(float))), shares.argmax(1)
    means = np.array([odds[classes == at].mean(0) for at in range(shares.shape[1])])
    spread = np.cov((odds - means[classes]).T)
    return {"means": means.round(3).tolist(), "spread": spread.round(3).tolist()}
