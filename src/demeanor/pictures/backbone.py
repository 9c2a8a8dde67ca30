"""DINOv2-small, run by NumPy straight from its maker's file, so that it needs no PyTorch."""

from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file

from demeanor.core.arrays import Array, sigmoid, softmax

GRID, PATCH, HEADS = 16, 14, 6
_MEAN, _SPREAD = np.array([[123.7, 116.3, 103.5], [58.4, 57.1, 57.4]], np.float32)


class Backbone:
    def __init__(self, folder: Path) -> None:
        self._weights = weights = load_file(folder / "model.safetensors")
        first, places = np.split(weights["embeddings.position_embeddings"][0], [1])
        shrink = cv2.resize(np.eye(37, dtype=np.float32), (37, GRID), interpolation=cv2.INTER_AREA)
        self._places = np.kron(shrink, shrink) @ places
        self._first = weights["embeddings.cls_token"][0] + first

    def _linear(self, x: Array, name: str) -> Array:
        weight = self._weights[f"{name}.weight"]
        return x @ weight.reshape(len(weight), -1).T + self._weights[f"{name}.bias"]

    def _norm(self, x: Array, name: str) -> Array:
        even = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)
        return even * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _block(self, x: Array, layer: str) -> Array:
        normed = self._norm(x, f"{layer}.norm1")
        q, k, v = (
            self._linear(normed, f"{layer}.attention.attention.{name}")
            .reshape(len(x), HEADS, -1)
            .swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        mixed = (softmax(q @ k.swapaxes(1, 2) / 8) @ v).swapaxes(0, 1).reshape(x.shape)
        x = (
            x
            + self._linear(mixed, f"{layer}.attention.output.dense")
            * self._weights[f"{layer}.layer_scale1.lambda1"]
        )
        wide = self._linear(self._norm(x, f"{layer}.norm2"), f"{layer}.mlp.fc1")
        wide *= sigmoid(wide * (1.5958 + 0.07135 * wide * wide))  # GELU
        return (
            x
            + self._linear(wide, f"{layer}.mlp.fc2")
            * self._weights[f"{layer}.layer_scale2.lambda1"]
        )

    def __call__(self, pixels: Array) -> Array:
        """(2, 384): what the picture is of, and the mean of its patches."""
        square = cv2.resize(pixels, (GRID * PATCH,) * 2, interpolation=cv2.INTER_AREA)
        patches = ((square - _MEAN) / _SPREAD).reshape(GRID, PATCH, GRID, PATCH, 3)
        patches = patches.transpose(0, 2, 4, 1, 3).reshape(GRID * GRID, -1)
        x = self._linear(patches, "embeddings.patch_embeddings.projection") + self._places
        x = np.concatenate([self._first, x])
        for layer in range(12):
            x = self._block(x, f"encoder.layer.{layer}")
        x = self._norm(x, "layernorm")
        return np.stack([x[0], x[1:].mean(0)])
