"""The training loop that every recipe shares: seeded by step, so a resumed run repeats exactly."""

import logging
import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from demeanor.core.arrays import Array
from demeanor.core.files import replacing
from demeanor.core.progress import Progress, silent
from demeanor.training.nets import Block

log = logging.getLogger(__name__)
SEED = 2027
CHECKPOINTS = 8


@dataclass(frozen=True)
class Schedule:
    steps: int
    rate: float  # of the trunk's last block
    layer_decay: float = 0.85  # each block before it learns this much slower
    head_rate: float = 1e-3
    dynamic: bool = False  # whether batches change shape
    compiled: bool = True  # quicker for long runs, but it needs a C++ compiler
    seed: int = SEED


def half_precision(model: nn.Module) -> torch.autocast:
    """Autocast to bfloat16 where the model's device is quicker at it."""
    if (device := next(model.parameters()).device.type) == "cuda":
        return torch.autocast(device, torch.bfloat16, torch.cuda.is_bf16_supported())
    able = torch.cpu.get_capabilities()
    return torch.autocast(
        device, torch.bfloat16, bool(able.get("avx512_bf16") or able.get("amx_bf16"))
    )


def predict(model: nn.Module, inputs: Array) -> dict[str, Array]:
    with torch.inference_mode(), half_precision(model):
        parts = [model(batch) for batch in torch.tensor(inputs).split(64)]
    return {head: torch.cat([part[head] for part in parts]).numpy() for head in parts[0]}


def _optimizer(model: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    depth = sum(isinstance(module, Block) for module in model.modules())
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in model.named_parameters():
        rate = schedule.head_rate
        if name.startswith("trunk.") and not name.startswith("trunk.norm"):
            layer = re.search(r"blocks\.(\d+)", name)
            rate = schedule.rate * schedule.layer_decay ** (
                depth - 1 - int(layer[1]) if layer else depth
            )
        if parameter.requires_grad:
            groups.setdefault((rate, 0.05 * (parameter.ndim == 2)), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": p, "lr": r, "peak": r, "weight_decay": d} for (r, d), p in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )


def fit(
    model: nn.Module,
    loss: Callable[[int, np.random.Generator], Tensor],
    validate: Callable[[], dict[str, float]],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress = silent,
) -> list[dict[str, float]]:
    """Minimize `loss`, which draws its own batch. Resumes from `checkpoint` if that exists.

    Returns the loss and the scores of `validate` at each checkpoint.
    """
    optimizer, done, history = _optimizer(model, schedule), 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint, "cpu")
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        done, history = saved["step"], saved["history"]
    for module in model.modules():
        if isinstance(module, Block) and schedule.compiled and done < schedule.steps:
            module.compile(dynamic=schedule.dynamic)
    started, losses = time.monotonic(), []
    for step in range(done + 1, schedule.steps + 1):
        torch.manual_seed(schedule.seed + step)
        progress("Training", step, schedule.steps)
        share = step / schedule.steps
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(share / 0.05, math.cos(share * math.pi / 2))
        model.train()
        with half_precision(model):
            value = loss(step, np.random.default_rng([schedule.seed, step]))
        torch.autograd.backward(value)
        nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(value.item())
        if step % 50 == 0:
            pace, recent = (time.monotonic() - started) / (step - done), np.mean(losses[-50:])
            log.info("step %d/%d loss %.3f, %.2f s a step", step, schedule.steps, recent, pace)
        if step * CHECKPOINTS % schedule.steps < CHECKPOINTS:
            with torch.compiler.set_stance("force_eager"), torch.inference_mode():
                model.eval()
                scores = {"loss": float(np.mean(losses)), **validate()}
            history.append({"step": step, **{k: round(float(v), 3) for k, v in scores.items()}})
            log.info("%s", history[-1])
            losses = []
            with replacing(checkpoint) as scratch:
                state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
                torch.save({**state, "step": step, "history": history}, scratch)
    for module in model.modules():
        module._compiled_call_impl = None
    model.eval()
    return history
