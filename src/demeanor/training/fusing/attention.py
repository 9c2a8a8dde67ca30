"""Cross-attention between voice and face (Praveen, Granger and Cardinal, FG 2021)."""

import numpy as np
import torch
from torch import Tensor, nn

from demeanor.core.arrays import Array
from demeanor.core.reading import FEATURES
from demeanor.training.loop import SEED

STEPS, BATCH = 1500, 64


class CrossAttention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.correlation = nn.Parameter(torch.zeros(FEATURES, FEATURES))
        self.head = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(2 * FEATURES, 64), nn.ReLU(), nn.Linear(64, 2), nn.Tanh()
        )

    def forward(self, windows: Tensor) -> dict[str, Tensor]:
        """(batch, voice and face, windows, features) to valence and arousal for each window."""
        voice, face = (windows / 4).unbind(1)  # into the range where tanh still tells them apart
        together = voice @ self.correlation @ face.transpose(1, 2)
        attended = [
            torch.tanh(own + weights.softmax(1).transpose(1, 2) @ own)
            for own, weights in ((voice, together), (face, together.transpose(1, 2)))
        ]
        return {"affect": self.head(torch.cat(attended, 2))}


def concordance(said: Tensor, truth: Tensor) -> Tensor:
    said, truth = said.flatten(0, 1), truth.flatten(0, 1)
    shared = ((said - said.mean(0)) * (truth - truth.mean(0))).mean(0)
    spread = said.var(0, correction=0) + truth.var(0, correction=0)
    return (2 * shared / (spread + (said.mean(0) - truth.mean(0)) ** 2 + 1e-8)).mean()


def fit_attention(inputs: Array, targets: Array) -> CrossAttention:
    torch.manual_seed(SEED)
    model, rng = CrossAttention(), np.random.default_rng(SEED)
    optimizer = torch.optim.AdamW(model.parameters(), 2e-3, weight_decay=0.1)
    for _ in range(STEPS):
        rows = rng.integers(len(inputs), size=BATCH)
        said = model(torch.tensor(inputs[rows]))["affect"]
        torch.autograd.backward(1 - concordance(said, torch.tensor(targets[rows]).float()))
        optimizer.step()
        optimizer.zero_grad()
    return model.eval()
