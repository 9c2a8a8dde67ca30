"""One transformer block, and the general backbones loaded into it.

Writing the block here keeps exported graphs small and lets one compiled block serve every layer.
"""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from demeanor.models.manifest import BACKBONE, WHISPERS, Download, Hub


def _on_hub(model: Download) -> tuple[str, str]:
    assert isinstance(model.source, Hub)
    return model.source.repository, model.source.revision


DINO, WHISPER = _on_hub(BACKBONE), _on_hub(WHISPERS["base"])
MINILM = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
ROBERTA = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
Weights = dict[str, Tensor]


def hub_file(backbone: tuple[str, str], name: str = "model.safetensors") -> Path:
    return Path(hf_hub_download(backbone[0], name, revision=backbone[1]))


def _copy(module: nn.Module, weights: Weights, *names: str) -> None:
    """Fill a layer from the named layers, stacked. A bias that they lack is zero."""
    parts = [weights[f"{name}.weight"] for name in names]
    biases = [
        weights.get(f"{name}.bias", torch.zeros(len(part)))
        for name, part in zip(names, parts, strict=True)
    ]
    module.load_state_dict({"weight": torch.cat(parts), "bias": torch.cat(biases)})


class Block(nn.Module):
    def __init__(self, width: int, heads: int, eps: float, *, norm_first: bool = True) -> None:
        super().__init__()
        self.heads, self.norm_first = heads, norm_first
        self.norm1, self.norm2 = nn.LayerNorm(width, eps), nn.LayerNorm(width, eps)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def load(self, weights: Weights, prefix: str, **names: str) -> "Block":
        for layer, sources in names.items():
            _copy(getattr(self, layer), weights, *(prefix + name for name in sources.split()))
        return self

    def _attend(self, x: Tensor, padding: Tensor | None) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind()
        scores = (q * (self.out.in_features // self.heads) ** -0.5) @ k.transpose(-1, -2)
        if padding is not None:
            scores = scores + padding
        return self.out((scores.softmax(-1) @ v).transpose(1, 2).flatten(2))

    def forward(self, x: Tensor, padding: Tensor | None = None) -> Tensor:
        if self.norm_first:
            x = x + self._attend(self.norm1(x), padding)
            return x + self.down(F.gelu(self.up(self.norm2(x))))
        x = self.norm1(x + self._attend(x, padding))
        return self.norm2(x + self.down(F.gelu(self.up(x))))


class PictureTrunk(nn.Module):
    """DINOv2-small for pictures of 0 to 255, enlarged to `grid` patches a side."""

    width = 2 * 384

    def __init__(self, grid: int, depth: int = 12, *, grey: bool = False) -> None:
        super().__init__()
        weights = load_file(hub_file(DINO))
        self.side = 14 * grid
        kernel = weights["embeddings.patch_embeddings.projection.weight"]
        kernel = kernel.sum(1, keepdim=True) if grey else kernel
        self.stem = nn.Linear(kernel[0].numel(), 384)
        bias = weights["embeddings.patch_embeddings.projection.bias"]
        self.stem.load_state_dict({"weight": kernel.flatten(1), "bias": bias})
        places = weights["embeddings.position_embeddings"]
        patches = places[:, 1:].unflatten(1, (37, 37)).permute(0, 3, 1, 2)
        patches = F.interpolate(patches, (grid, grid), mode="bicubic", antialias=True)
        self.places = nn.Parameter(patches.flatten(2).transpose(1, 2).contiguous())
        self.first = nn.Parameter(weights["embeddings.cls_token"] + places[:, :1])
        self.blocks = nn.ModuleList(self._block(weights, layer) for layer in range(depth))
        self.norm = nn.LayerNorm(384, 1e-6)
        _copy(self.norm, weights, "layernorm")

    @staticmethod
    def _block(weights: Weights, layer: int) -> Block:
        prefix = f"encoder.layer.{layer}."
        for name, scale in ("attention.output.dense", "layer_scale1"), ("mlp.fc2", "layer_scale2"):
            gain = weights[f"{prefix}{scale}.lambda1"]
            weights[f"{prefix}{name}.weight"] *= gain[:, None]
            weights[f"{prefix}{name}.bias"] *= gain
        return Block(384, 6, 1e-6).load(
            weights, prefix, norm1="norm1", norm2="norm2", up="mlp.fc1", down="mlp.fc2",
            qkv="attention.attention.query attention.attention.key attention.attention.value",
            out="attention.output.dense",
        )  # fmt: skip

    def forward(self, pictures: Tensor) -> Tensor:
        """(batch, height, width, channels) to (batch, `width`)."""
        x = pictures.permute(0, 3, 1, 2)
        x = F.interpolate((x - 115) / 58, (self.side, self.side), mode="bilinear")
        grid, patch = self.side // 14, self.stem.in_features
        x = x.reshape(-1, patch // 14**2, grid, 14, grid, 14).permute(0, 2, 4, 1, 3, 5)
        x = self.stem(x.reshape(-1, grid**2, patch)) + self.places
        x = torch.cat([self.first.expand(x.shape[0], -1, -1), x], 1)
        for block in self.blocks:
            x = block(x)
        x = self.norm(x)
        return torch.cat([x[:, 0], x[:, 1:].mean(1)], 1)


class SoundTrunk(nn.Module):
    """The first layers of Whisper base's encoder, at the sound's own length."""

    width = 512

    def __init__(self, depth: int) -> None:
        super().__init__()
        weights = load_file(hub_file(WHISPER))
        # Whisper's two convolutions as matrix products, which quantize and run faster.
        self.stem = nn.ModuleList([nn.Linear(3 * 80, 512), nn.Linear(3 * 512, 512)])
        for number, layer in enumerate(self.stem, 1):
            name = f"model.encoder.conv{number}"
            kernel = weights[f"{name}.weight"].transpose(1, 2).flatten(1)
            layer.load_state_dict({"weight": kernel, "bias": weights[f"{name}.bias"]})
        self.places = nn.Buffer(weights["model.encoder.embed_positions.weight"][:256].clone())
        self.blocks = nn.ModuleList(
            Block(512, 8, 1e-5).load(
                weights, f"model.encoder.layers.{layer}.", up="fc1", down="fc2",
                norm1="self_attn_layer_norm", norm2="final_layer_norm", out="self_attn.out_proj",
                qkv="self_attn.q_proj self_attn.k_proj self_attn.v_proj",
            )
            for layer in range(depth)
        )  # fmt: skip

    def forward(self, mel: Tensor) -> list[Tensor]:
        """(batch, frames, 80) to each layer's (batch, frames / 2, `width`), the stem's first."""
        x = mel
        for layer, stride in zip(self.stem, (1, 2), strict=True):
            x = F.pad(x, (0, 0, 1, 1))
            x = F.gelu(layer(torch.cat([x[:, :-2:stride], x[:, 1:-1:stride], x[:, 2::stride]], 2)))
        layers = [x]
        x = x + self.places[: x.shape[1]]
        for block in self.blocks:
            layers.append(x := block(x))
        return layers


class TextTrunk(nn.Module):
    """all-MiniLM-L6-v2 or, to teach it, roberta-base; mean-pooled. Token 0 is padding."""

    def __init__(self, backbone: tuple[str, str] = MINILM) -> None:
        super().__init__()
        weights = {k.removeprefix("roberta."): v for k, v in load_file(hub_file(backbone)).items()}
        depth, eps, first = (12, 1e-5, 2) if backbone == ROBERTA else (6, 1e-12, 0)
        self.words = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        self.width = self.words.embedding_dim
        places = weights["embeddings.position_embeddings.weight"][first : first + 128]
        self.places = nn.Parameter(places + weights["embeddings.token_type_embeddings.weight"][0])
        self.stem = nn.LayerNorm(self.width, eps)
        _copy(self.stem, weights, "embeddings.LayerNorm")
        self.blocks = nn.ModuleList(
            Block(self.width, 12, eps, norm_first=False).load(
                weights, f"encoder.layer.{layer}.", up="intermediate.dense", down="output.dense",
                norm1="attention.output.LayerNorm", norm2="output.LayerNorm",
                qkv="attention.self.query attention.self.key attention.self.value",
                out="attention.output.dense",
            )
            for layer in range(depth)
        )  # fmt: skip

    def forward(self, ids: Tensor) -> Tensor:
        real = (ids > 0).float()
        x = F.dropout(self.stem(self.words(ids) + self.places[: ids.shape[1]]), 0.1, self.training)
        for block in self.blocks:
            x = block(x, (real[:, None, None] - 1) * 1e4)
        return (x * real[..., None]).sum(1) / real.sum(1, keepdim=True)
