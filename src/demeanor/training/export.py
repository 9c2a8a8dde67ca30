"""Writing a trained network as int8 ONNX with its card, after checking it against the original."""

import json
import logging
import re
import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import (
    CalibrationDataReader,
    QuantType,
    quantize_dynamic,
    quantize_static,
)
from scipy.optimize import minimize_scalar
from torch import Tensor, nn

from demeanor.core.arrays import Array, softmax
from demeanor.core.errors import ModelError
from demeanor.models.runtime import Network
from demeanor.models.store import sha256

log = logging.getLogger(__name__)
_LARGE = re.compile(r"/(trunk|speaker)/")  # the layers that become int8
PARITY = 0.98  # the least correlation of any int8 output with the original's


def made_up_input(like: dict[str, Any]) -> Array:
    """A seeded input that is no one's data, described by `shape`, `low`, `high` and `dtype`."""
    rng = np.random.RandomState(0)  # its stream is frozen across NumPy releases
    return rng.uniform(like["low"], like["high"], like["shape"]).astype(like["dtype"])


def _not_advice(record: logging.LogRecord) -> bool:
    return "quantization" not in record.pathname


def _original(model: nn.Module, item: Array) -> dict[str, Array]:
    with torch.inference_mode():
        return {name: value[0].numpy() for name, value in model(torch.tensor(item)[None]).items()}


class _Samples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, samples: Sequence[Array]) -> None:
        self._inputs = ({"input": sample[None]} for sample in samples)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._inputs, None)


def _quantize(full: Path, small: Path, samples: Sequence[Array]) -> None:
    """With `samples`, they fix each layer's scale, so that no result depends on its batch."""
    graph = onnx.load(full).graph
    weights = {tensor.name for tensor in graph.initializer}
    # The heads are tiny and stay exact. Seven-bit weights cannot overflow on CPUs without VNNI.
    trunk = [n.name for n in graph.node if _LARGE.search(n.name) and weights & {*n.input}]
    how = {"per_channel": True, "reduce_range": True, "nodes_to_quantize": trunk}
    if not trunk:
        shutil.copy(full, small)
    elif samples:
        quantize_static(
            full, small, _Samples(samples), op_types_to_quantize=["MatMul"],
            activation_type=QuantType.QUInt8, **how,
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
        )  # fmt: skip
    else:
        quantize_dynamic(full, small, ["MatMul", "Gather"], weight_type=QuantType.QInt8, **how)


def export(
    model: nn.Module, name: str, out: Path, samples: Sequence[Array], card: dict[str, Any],
    *, varies: bool = False, batched: bool = False,
) -> Network:  # fmt: skip
    """`samples` are real inputs. The model takes any length, or else may be given batches."""
    model.eval()
    expected = [_original(model, sample) for sample in samples]
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        logging.getLogger().addFilter(_not_advice)
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            model, (torch.tensor(samples[0])[None],), full, opset_version=20, dynamo=False,
            input_names=["input"], output_names=list(expected[0]),
            dynamic_axes={"input": {1: "length"} if varies else {0: "batch"} if batched else {}},
        )  # fmt: skip
        _quantize(full, out / f"{name}.onnx", samples if batched else ())
    like = {
        "shape": samples[0].shape, "dtype": str(samples[0].dtype),
        "low": float(samples[0].min()), "high": float(samples[0].max()),
    }  # fmt: skip
    answers = _original(model, made_up_input(like))
    reference = {
        "input": like,
        "outputs": {k: v.ravel()[:128].astype(float).round(3).tolist() for k, v in answers.items()},
    }
    network = write_card(name, out, {**card, "batched": batched, "reference": reference})
    actual = [network(sample) for sample in samples]
    parity = {}
    for head in expected[0]:
        ours, theirs = (
            np.concatenate([o[head].ravel() for o in some]) for some in (actual, expected)
        )
        parity[head] = round(float(np.corrcoef(ours, theirs)[0, 1]), 4)
    log.info("%s: int8 against the original: %s", name, parity)
    if min(parity.values()) < PARITY:
        raise ModelError(f"{name}: the int8 model strays from the original: {parity}")
    return write_card(name, out, {**network.card, "parity": parity})


def write_card(name: str, out: Path, card: dict[str, Any]) -> Network:
    card = {**card, "sha256": sha256(out / f"{name}.onnx")}
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in card.items())
    (out / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return Network(name, out)


def calibrate(head: nn.Module, logits: Array | Tensor, shares: Array) -> float:
    """Scale a head so that its probabilities best fit held-out shares. Returns the scale."""
    held_out = np.asarray(logits)

    def surprise(scale: float) -> float:
        return float(-(shares * np.log(softmax(held_out * scale) + 1e-9)).sum())

    scale = float(minimize_scalar(surprise, bounds=(0.3, 3), method="bounded").x)
    for parameter in head.parameters():
        parameter.data *= scale
    return scale
