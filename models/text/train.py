"""Distils PP-OCR's text detector and recognizer into far smaller ones, and exports them. It needs a GPU to be quick."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache as memoized
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from models.common import cache, export, parallel
from models.common.training import DEVICE, TrainConfig, decay_groups, on_device, train
from models.text import data
from models.text.config import DRAWN_PAGES, DetectorConfig, RecognizerConfig
from models.text.model import Detector, Recognizer, ServedDetector, ServedRecognizer
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.recognizers import QUICK_HEIGHT
from screentell.inference.runtime import Runtime

_CHECKPOINT_EVERY = 1000


def recolored(planes: Tensor) -> Tensor:
    """Text stays where it is when colors are swapped, inverted or faded."""
    draws = torch.rand(4, len(planes), 1, 1, 1, device=DEVICE)
    planes = torch.where(draws[0] < 0.25, 255 - planes, planes)
    planes = torch.where(draws[1] < 0.3, planes.roll(1, dims=1), planes)
    contrast = (0.4 + 2 * draws[2]).clamp(max=1)
    return planes * contrast + 255 * (1 - contrast) * draws[3]


def train_detector(pictures: list[data.Source], config: DetectorConfig, folder: Path) -> Detector:
    network = Detector(config).to(memory_format=torch.channels_last)

    @memoized
    def tiles() -> Tensor:
        return torch.from_numpy(data.tiles(pictures, Runtime(), config)).to(DEVICE)

    def loss(_: int, rng: random.Random) -> Tensor:
        top, left = (rng.randint(0, config.tile - config.crop) for _ in range(2))
        rows = torch.randint(len(tiles()), (config.batch,), device=DEVICE)
        batch = tiles()[rows, top : top + config.crop, left : left + config.crop].permute(0, 3, 1, 2).float()
        with torch.autocast(DEVICE.type, torch.bfloat16):
            logits = network(recolored(batch[:, :3])).float()
        wanted, heat = batch[:, 3:] / 255, logits.sigmoid()
        dice = (heat - wanted).square().sum() / (heat.square() + wanted.square()).sum().clamp(min=1)
        return 5 * functional.binary_cross_entropy_with_logits(logits, wanted) + dice

    schedule = TrainConfig(config.steps, config.learning_rate, 200, checkpoint_every=_CHECKPOINT_EVERY)
    return train(network, loss, schedule, folder / f"detector-{config.steps}.pt", groups=decay_groups(network))


def train_recognizer(pictures: list[data.Source], config: RecognizerConfig, folder: Path) -> Recognizer:
    network = Recognizer(1 + len(data.ALPHABET), config).to(memory_format=torch.channels_last)
    streams: list[Iterator[data.Batch]] = []

    def stream(first: int) -> Iterator[data.Batch]:
        lines = cache.cached(
            folder, f"lines-{len(pictures)}", lambda: data.taught_lines(pictures, data.teacher(Runtime()), config)
        )
        steps = range(first, config.steps + 1)
        return parallel.ahead(partial(data.batch_of, lines, config), steps, parallel.cores() * 2 // 3)

    def loss(step: int, _: random.Random) -> Tensor:
        if not streams:
            streams.append(stream(step))
        batch = next(streams[0])
        with torch.autocast(DEVICE.type, torch.bfloat16):
            log_probs = network(on_device(batch.ink)[:, None].float()).float().log_softmax(-1)
        rows, steps, _letters = log_probs.shape
        lengths = [steps] * rows, batch.lengths.tolist()
        total = functional.ctc_loss(
            log_probs.transpose(0, 1), on_device(batch.letters), *lengths, reduction="sum", zero_infinity=True
        )
        if (anchoring := 1 - step / (config.anchored_share * config.steps)) > 0:
            anchors = on_device(batch.anchors).flatten()
            total = total + anchoring * functional.nll_loss(log_probs.flatten(0, 1), anchors, reduction="sum")
        return total / max(1, len(batch.letters))

    schedule = TrainConfig(config.steps, config.learning_rate, 200, checkpoint_every=_CHECKPOINT_EVERY)
    return train(network, loss, schedule, folder / f"recognizer-{config.steps}.pt", groups=decay_groups(network))


def save(detector: Detector, recognizer: Recognizer, sure: float, training_data: str, model_dir: Path) -> None:
    pixels, ink = (torch.zeros(shape, dtype=torch.uint8) for shape in ((1, 64, 64, 3), (1, QUICK_HEIGHT, 64)))
    free = {"pixels": {0: "batch", 1: "height", 2: "width"}}, {"ink": {0: "batch", 2: "width"}}
    graphs = {
        "detector.onnx": export.trace(ServedDetector(detector), {"pixels": pixels}, ["heat"], free[0]),
        "recognizer.onnx": export.trace(ServedRecognizer(recognizer), {"ink": ink}, ["letters", "probs"], free[1]),
    }
    config = {"alphabet": data.ALPHABET, "thresholds": {"sure": sure}}
    export.save(
        "text", graphs, training_data=training_data, command="make train-text", config=config, model_dir=model_dir
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--screens", type=int, help="take only so many screenshots")
    parser.add_argument("--drawn", type=int, default=DRAWN_PAGES, help="how many pages to make up")
    parser.add_argument("--steps", type=int, help="for each network")
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    args = parser.parse_args()
    detecting, recognizing = (replace(c, steps=args.steps or c.steps) for c in (DetectorConfig(), RecognizerConfig()))
    pictures, folder = data.sources(args.data, args.cache, args.screens, args.drawn), args.cache / "text"
    networks = train_detector(pictures, detecting, folder), train_recognizer(pictures, recognizing, folder)
    source = f"PP-OCRv6's output for {len(pictures) - args.drawn} screenshots and {args.drawn} made-up pages."
    save(*networks, recognizing.sure, source, args.model_dir)


if __name__ == "__main__":
    main()
