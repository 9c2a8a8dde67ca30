"""The classic systems, small enough to train in minutes, for comparison with the backbones."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.core.arrays import Array
from demeanor.voice.acoustics import cosines


class Standardize(nn.Module):
    def __init__(self, rows: Array) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.tensor(rows.mean(0)).float())
        self.deviation = nn.Buffer(torch.tensor(rows.std(0) + 1e-6).float())

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.mean) / self.deviation


class FaceCNN(nn.Module):
    """Three convolutions on a grey face of 48 pixels, with its histogram equalized."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, after, kernel in (1, 32, 5), (32, 64, 3), (64, 128, 3):
            layers += [nn.Conv2d(before, after, kernel, padding=kernel // 2), nn.MaxPool2d(2)]
            layers += [nn.BatchNorm2d(after), nn.ReLU()]
        self.layers = nn.Sequential(
            *layers, nn.Flatten(), nn.Dropout(0.3), nn.Linear(128 * 36, 256), nn.ReLU()
        )
        self.emotion = nn.Linear(256, classes)

    def forward(self, crops: Tensor) -> dict[str, Tensor]:
        ranks = crops.flatten(1).argsort(1).argsort(1).float()
        return {"emotion": self.emotion(self.layers((ranks / 1152 - 1).unflatten(1, (1, 48, 48))))}


class CepstralCNN(nn.Module):
    """Three convolutions over 13 standardized MFCCs, answering frame by frame."""

    def __init__(self, classes: int, mels: Sequence[Array]) -> None:
        super().__init__()
        self.cosines = nn.Buffer(torch.tensor(cosines(80)).float())
        self.standardize = Standardize(np.concatenate(mels) @ cosines(80))
        layers: list[nn.Module] = []
        for before, stride, dilation in (13, 2, 1), (128, 1, 2), (128, 1, 4):
            layers += [
                nn.Conv1d(before, 128, 5, stride, 2 * dilation, dilation),
                nn.BatchNorm1d(128),
                nn.ReLU(),
            ]
        self.layers = nn.Sequential(*layers)
        self.emotion = nn.Linear(128, classes)

    def forward(self, mel: Tensor) -> dict[str, Tensor]:
        frames = self.layers(self.standardize(mel @ self.cosines).transpose(1, 2)).transpose(1, 2)
        return {"emotion": self.emotion(F.dropout(frames, 0.2, self.training))}


class LinearSVM(nn.Module):
    """A multi-class support vector machine, solved in the primal by gradient descent."""

    def __init__(self, classes: int, features: Sequence[Array]) -> None:
        super().__init__()
        self.standardize = Standardize(np.array(features))
        self.emotion = nn.Linear(len(features[0]), classes)

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        return {"emotion": self.emotion(self.standardize(features))}

    def loss(self, scores: Tensor, shares: Tensor) -> Tensor:
        return (
            F.multi_margin_loss(scores, shares.argmax(1))
            + 0.005 * self.emotion.weight.square().sum()
        )
