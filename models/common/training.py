"""The one training loop: resumable, with a running average of the weights, and the same on a CPU or a GPU."""

import io
import os
import random
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from models.common import cache

# The usual check starts the driver, after which a forked process cannot use the GPU.
os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
M = TypeVar("M", bound=nn.Module)


@dataclass(frozen=True)
class TrainConfig:
    steps: int
    learning_rate: float
    warmup_steps: int = 50
    # The rate falls in a straight line, to this share of itself.
    final_rate: float = 0.05
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    # The average, which is what ships, spans about this share of the steps so far.
    averaged_share: float = 0.1
    checkpoint_every: int = 100
    validate_every: int = 500
    seed: int = 0


def on_device(array: NDArray[Any]) -> Tensor:
    """Without waiting for a GPU to finish what it is doing."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(DEVICE, non_blocking=True) if DEVICE.type == "cuda" else tensor


def decay_groups(model: nn.Module) -> list[dict[str, Any]]:
    """Groups for `train` that spare biases and norms from weight decay."""
    named = [(name, parameter) for name, parameter in model.named_parameters() if parameter.requires_grad]
    spared = {name for name, parameter in named if parameter.ndim <= 1 or name.endswith("bias")}
    return [
        {"params": [parameter for name, parameter in named if name not in spared], "scale": 1.0},
        {"params": [parameter for name, parameter in named if name in spared], "scale": 1.0, "weight_decay": 0.0},
    ]


def train(
    model: M,
    loss: Callable[[int, random.Random], Tensor],
    config: TrainConfig,
    checkpoint: Path | None = None,
    *,
    validate: Callable[[M], Mapping[str, float]] | None = None,
    groups: list[dict[str, Any]] | None = None,
) -> M:
    """Minimize `loss`, which draws and scores one step's batch, and return the averaged model on the CPU.

    Each of `groups` has `params`, and a `scale` for their learning rate.
    """
    model.to(DEVICE)
    groups = groups or [{"params": list(model.parameters()), "scale": 1.0}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=config.weight_decay, fused=True)

    def lerp(means: list[Tensor], currents: list[Tensor], count: Tensor) -> None:
        weight = 1 / (1 + config.averaged_share * int(count))
        for mean, current in zip(means, currents, strict=True):
            mean.lerp_(current, weight) if mean.is_floating_point() else mean.copy_(current)

    average = AveragedModel(model, multi_avg_fn=torch.no_grad()(lerp), use_buffers=True).eval()
    parts: dict[str, Any] = {"model": model, "average": average, "optimizer": optimizer}
    done = 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, DEVICE)
        done = state["step"]
        for name, part in parts.items():
            part.load_state_dict(state[name])

    started, losses = time.monotonic(), []
    for step in range(done + 1, config.steps + 1):
        # Seeded by the step, so that a resumed run goes on as an unbroken one would.
        torch.manual_seed(config.seed * 1_000_003 + step)
        share = min(step / config.warmup_steps, 1 - (1 - config.final_rate) * step / config.steps)
        for group in optimizer.param_groups:
            group["lr"] = config.learning_rate * share * group["scale"]
        model.train()
        value = loss(step, random.Random(config.seed * 1_000_003 + step))
        value.backward()
        nn.utils.clip_grad_norm_(model.parameters(), config.max_gradient_norm, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(value.detach())
        is_last = step == config.steps
        if step % 5 == 0 or is_last:
            average.update_parameters(model)
        if step % config.checkpoint_every == 0 or is_last:
            report = f"step {step}, {time.monotonic() - started:.0f} s: loss {torch.stack(losses).mean():.3f}"
            if validate and (step % config.validate_every == 0 or is_last):
                with torch.no_grad():
                    report += "".join(f", {name} {score:.3f}" for name, score in validate(average.module).items())
            print(report, flush=True)
            losses = []
            if checkpoint:
                file = io.BytesIO()
                torch.save({name: part.state_dict() for name, part in parts.items()} | {"step": step}, file)
                cache.write(checkpoint, file.getvalue())
    return average.module.cpu()
