"""Learning to tell people apart, by face or by voice."""

import numpy as np
import torch
from sklearn.metrics import roc_curve
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array, unit


class MarginLoss(nn.Module):
    """Softmax over cosines to each person's centre, with a margin against the right one."""

    def __init__(self, people: int, width: int, margin: float = 0.2) -> None:
        super().__init__()
        self.centres = nn.Parameter(torch.randn(people, width) * 0.02)
        self.margin = margin

    def forward(self, embeddings: Tensor, people: Tensor) -> Tensor:
        cosines = (F.normalize(embeddings) @ F.normalize(self.centres).T).float()
        return F.cross_entropy(
            24 * (cosines - self.margin * F.one_hot(people, len(self.centres))), people
        )


def equal_error_rate(embeddings: Array, people: Array) -> float:
    """Over all pairs: the error at which as many are wrongly joined as wrongly parted."""
    pairs = np.triu_indices(len(people), 1)
    cosines = (unit(embeddings) @ unit(embeddings).T)[pairs]
    joined, found, _ = roc_curve((people[:, None] == people)[pairs], cosines)
    return float(joined[np.abs(joined - (1 - found)).argmin()])
