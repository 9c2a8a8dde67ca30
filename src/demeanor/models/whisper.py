"""Converting a Whisper checkpoint to int8 CTranslate2, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(checkpoint: Path, out: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    generation = json.loads((checkpoint / "generation_config.json").read_bytes())
    weights = load_file(checkpoint / "model.safetensors")

    def fill(spec: Any, *names: str, fields: tuple[str, str] = ("weight", "bias")) -> None:
        """Stack the named layers into one. Whisper's key projections have no bias."""
        parts = [weights[f"{name}.weight"] for name in names]
        biases = [
            weights.get(f"{name}.bias", np.zeros(len(part)))
            for name, part in zip(names, parts, strict=True)
        ]
        for field, arrays in zip(fields, (parts, biases), strict=True):
            setattr(spec, field, np.concatenate(arrays, dtype=np.float32))

    def norm(spec: Any, name: str) -> None:
        fill(spec.layer_norm, name, fields=("gamma", "beta"))

    def attention(spec: Any, name: str, *stacks: str) -> None:
        norm(spec, f"{name}_layer_norm")
        for linear, stack in zip(spec.linear, (*stacks, "out"), strict=True):
            fill(linear, *(f"{name}.{part}_proj" for part in stack.split()))

    spec = WhisperSpec(
        *(config[f"{h}_{n}"] for h in ("encoder", "decoder") for n in ("layers", "attention_heads"))
    )
    for half, name in (spec.encoder, "model.encoder"), (spec.decoder, "model.decoder"):
        half.position_encodings.encodings = np.float32(weights[f"{name}.embed_positions.weight"])
        norm(half, f"{name}.layer_norm")
        for number, layer in enumerate(half.layer):
            prefix = f"{name}.layers.{number}"
            attention(layer.self_attention, f"{prefix}.self_attn", "q k v")
            if half is spec.decoder:
                attention(layer.attention, f"{prefix}.encoder_attn", "q", "k v")
            norm(layer.ffn, f"{prefix}.final_layer_norm")
            fill(layer.ffn.linear_0, f"{prefix}.fc1")
            fill(layer.ffn.linear_1, f"{prefix}.fc2")
    fill(spec.encoder.conv1, "model.encoder.conv1")
    fill(spec.encoder.conv2, "model.encoder.conv2")
    embeddings = np.float32(weights["model.decoder.embed_tokens.weight"])
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    ids = Tokenizer.from_file(str(checkpoint / "tokenizer.json")).get_vocab()
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(out))
    shutil.copy(checkpoint / "tokenizer.json", out)
    (out / "preprocessor_config.json").write_text(
        json.dumps({"feature_size": config["num_mel_bins"]})
    )
