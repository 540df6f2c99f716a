"""Train the pointer detector from its YAML, resuming from the cache if a run was cut short.

ultralytics supplies the network and the loss. The loop is ours because its trainer reads fixed images from disk, while
every tile here is new.
"""

import argparse
import math
import os
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from models.pointer.tiles import SIDE, Tiles

BATCH = 48


def build(cache: Path) -> Any:
    # Read at import: no analytics, no installs, and no settings in the user's home.
    (cache / "ultralytics").mkdir(parents=True, exist_ok=True)
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_CONFIG_DIR=str(cache / "ultralytics"))
    from ultralytics.cfg import get_cfg
    from ultralytics.nn.tasks import DetectionModel

    model = DetectionModel(str(Path(__file__).with_name("yolo.yaml")), ch=1, verbose=False)
    model.args = get_cfg(overrides={"box": 5.0, "cls": 1.5, "dfl": 1.0})
    return model.to(memory_format=torch.channels_last)


def next_batch(tiles: Tiles) -> dict[str, torch.Tensor]:
    samples = [tiles.sample() for _ in range(BATCH)]
    rows = torch.tensor(
        [(index, shape, x, y, side, side) for index, (_, labels) in enumerate(samples) for shape, x, y, side in labels]
    )
    images = torch.from_numpy(np.stack([tile for tile, _ in samples]))[:, None] / 255
    return {"img": images, "batch_idx": rows[:, 0], "cls": rows[:, 1:2], "bboxes": rows[:, 2:] / SIDE}


@torch.no_grad()
def find_decoys(model: Any, tiles: Tiles) -> None:
    """Note what the model mistakes for a pointer on a few bare screens, to show it those places more often."""
    model.eval()
    for _ in range(8):
        index = tiles.rng.randrange(len(tiles.backgrounds))
        picture = tiles.backgrounds[index]
        height, width = (min(side, 768) // 32 * 32 for side in picture.shape)
        with torch.autocast("cpu", torch.bfloat16):
            output = model(torch.from_numpy(picture[:height, :width].copy())[None, None] / 255)[0][0].float()
        scores, cells = output[4:].amax(0).topk(12)
        tiles.decoys += [(index, int(output[0, cell]), int(output[1, cell])) for cell in cells[scores > 0.08]]
    del tiles.decoys[:-3000]
    model.train()


def train(data: Path, cache: Path, steps: int, seed: int) -> None:
    torch.manual_seed(seed)
    model = build(cache)
    weights = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in weights if parameter.ndim > 1], "weight_decay": 0.03},
        {"params": [parameter for parameter in weights if parameter.ndim <= 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    checkpoint, done = cache / "pointer.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]
    tiles = Tiles(data, seed + done)
    model.train()
    losses, started = [], time.process_time()
    for step in range(done + 1, steps + 1):
        for group in optimizer.param_groups:
            group["lr"] = 4e-3 * min(step / 100, 1, 1.01 - math.sqrt(max(0, step / steps - 0.5) * 2))
        batch = next_batch(tiles)
        with torch.autocast("cpu", torch.bfloat16):
            output = model(batch["img"].contiguous(memory_format=torch.channels_last))
        output = {key: value.float() if torch.is_tensor(value) else value for key, value in output.items()}
        output["feats"] = [feature.float() for feature in output["feats"]]
        loss = model.loss(batch, output)[0].sum() / BATCH
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 10)
        optimizer.step()
        losses.append(loss.item())
        if step > 600 and step % 40 == 0:
            find_decoys(model, tiles)
        if step % 100 == 0 or step == steps:
            torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "step": step}, checkpoint)
            print(f"step {step} loss {np.mean(losses[-100:]):.3f} {time.process_time() - started:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=26000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    train(args.data, args.cache, args.steps, args.seed)


if __name__ == "__main__":
    main()
