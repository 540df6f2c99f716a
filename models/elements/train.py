"""Trains the element model and exports it. Run it again to resume."""

import argparse
import json
import random
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from models.common import cache, export, layout, parallel
from models.common.training import DEVICE, TrainConfig, train
from models.elements import data, exported, panels
from models.elements.augmentation import varied
from models.elements.config import Config
from models.elements.data import CLASSES, UNKNOWN
from models.elements.model import ElementModel, Served
from models.labelling import dataset, readings
from models.labelling.dataset import Labelled
from screentell.inference import manifest
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.ocr import Line, Ocr
from screentell.inference.networks.words import Words
from screentell.screens.screenshot import candidates
from screentell.screens.screenshot.picture import Picture

Sample = dict[str, NDArray[Any]]
INPUTS = ("views", "words", "measures", "boxes", "present")
_TYPICAL_ITEMS = 24


class Samples:
    """Kept on disk. None stands for a screen with nothing on it."""

    def __init__(self, folder: Path) -> None:
        runtime = parallel.runtime()
        self._folder, self._ocr, self._words = folder, Ocr.load(runtime), Words(runtime)

    def of(self, screen: Labelled) -> Sample | None:
        return self._cached([screen], lambda: self._sample(screen, *self._read(screen)))

    def moved(self, screen: Labelled, page: Labelled) -> Sample | None:
        def prepare() -> Sample | None:
            rng = random.Random(screen.id + page.id)
            return self._sample(*panels.moved(screen, self._read(screen), self._read(page), rng))

        return self._cached([screen, page], prepare)

    def _cached(self, screens: list[Labelled], prepare: Callable[[], Sample | None]) -> Sample | None:
        key = cache.digest(*(part for s in screens for part in (s.image.read_bytes(), json.dumps(s.label).encode())))
        return cache.cached(self._folder / "elements/samples" / self._ocr.version, key, prepare)

    def _read(self, screen: Labelled) -> tuple[Picture, list[Line]]:
        strokes, lines = readings.lines_of(screen.image, self._ocr, self._folder)
        return strokes.picture, lines

    def _sample(self, screen: Labelled, picture: Picture, lines: list[Line]) -> Sample | None:
        found, unit = candidates.find(picture, lines)
        if not found:
            return None
        return candidates.features(picture, found, unit, self._words) | data.targets(screen, found, picture.view, unit)


def part_of(item: Sample, start: int, count: int) -> Sample:
    item = {name: rows[start : start + count] for name, rows in item.items()}
    link = item["link"] - start
    return item | {"link": np.where((link >= 0) & (link < count), link, UNKNOWN)}


def drawn(item: Sample, config: Config, rng: random.Random) -> Sample:
    return part_of(item, rng.randint(0, max(0, len(item["boxes"]) - config.most_items)), config.most_items)


def losses(model: ElementModel, batch: list[Sample]) -> dict[str, Tensor]:
    """Each head's mean loss for a screen."""
    totals: dict[str, Any] = dict.fromkeys(("role", "state", "layer", "link"), 0)
    for chunk in layout.chunks(batch):
        given = varied(layout.collate(chunk)) if model.training else layout.collate(chunk)
        with torch.autocast(DEVICE.type, torch.bfloat16):
            role, state, layer, link = (output.float() for output in model(*(given[name] for name in INPUTS)))
        # Every screen counts about the same, however much is on it.
        weights = given["present"] / given["present"].sum(1, keepdim=True).add(20).sqrt()
        allowed = role.log_softmax(-1).masked_fill(~given["role"], layout.MASKED).logsumexp(-1)
        rare = given["role"][..., CLASSES["role"].index("value")] & (given["role"].sum(-1) == 1)
        totals["role"] -= (allowed * weights * (1 + rare)).sum()
        each = functional.binary_cross_entropy_with_logits(state, given["state"].clamp(min=0), reduction="none")
        totals["state"] += ((each * (given["state"] >= 0)).sum(-1) * weights).sum()
        for name, logits, weight in (("layer", layer, 0.5), ("link", link, 1.0)):
            each = functional.cross_entropy(logits.transpose(1, 2), given[name], ignore_index=UNKNOWN, reduction="none")
            totals[name] += weight * (each * weights).sum()
    return {name: total / len(batch) for name, total in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    parser.add_argument("--steps", type=int, default=18000)
    parser.add_argument("--start-from", type=Path, help="a folder of models, whose element model is trained further")
    args, config = parser.parse_args(), Config()

    screens, samples = dataset.load(args.data, args.cache), Samples(args.cache)
    training = [screen for screen in screens if screen.split == "train"]
    sources: list[list[Sample]] = [[], [], [], []]
    for screen, item in zip(training, parallel.each(samples.of, training, "reading screens"), strict=True):
        sources[2 if screen.captured else 0 if "controls" in screen.label else 1] += [item] if item else []
    sources[3] += filter(
        None, parallel.each(lambda pair: samples.moved(*pair), panels.pairs(training), "moving panels")
    )
    checked = [s for s in screens if s.split == "validation" and "controls" in s.label and not s.captured]
    validation = [part_of(item, 0, config.most_items) for item in filter(None, map(samples.of, checked))]
    counts = "{} real screens with every control boxed, {} with highlights alone, and {} captured ones".format(
        *map(len, sources)
    )
    print(counts, flush=True)

    def loss(_: int, rng: random.Random) -> Tensor:
        shares = [share * bool(source) for share, source in zip(config.shares, sources, strict=True)]
        batch = [drawn(rng.choice(source), config, rng) for source in rng.choices(sources, shares, k=config.batch)]
        return sum(losses(model, batch).values())

    def validate(average: ElementModel) -> dict[str, float]:
        parts = [losses(average, [item]) for item in validation]
        return {name: float(np.mean([part[name].item() for part in parts])) for name in parts[0]} if parts else {}

    torch.manual_seed(0)
    model, command = ElementModel(config), f"make train-elements, {args.steps} steps"
    if args.start_from:
        stored = manifest.load("elements", args.start_from)
        typical = layout.collate(
            [part_of(item, 0, _TYPICAL_ITEMS) for item in sources[0][:: 1 + len(sources[0]) // 48]]
        )
        exported.load(model, stored, [typical[name] for name in INPUTS])
        command += f", starting from {stored.version}"
    schedule = TrainConfig(
        args.steps, learning_rate=2e-3, warmup_steps=100, weight_decay=0.05, checkpoint_every=250, validate_every=1000
    )
    trained = train(model, loss, schedule, args.cache / "elements/checkpoint.pt", validate=validate)
    ship(trained, config, next(item for source in sources for item in source), counts, command, args.model_dir)


def ship(model: ElementModel, config: Config, example: Sample, counts: str, command: str, model_dir: Path) -> None:
    inputs = {name: tensor.cpu() for name, tensor in layout.collate([example]).items() if name in INPUTS}
    outputs = [*CLASSES, "link"]
    axes = {name: {1: "items"} for name in (*INPUTS, *outputs)} | {"link": {1: "items", 2: "items"}}
    graph = export.trace(Served(model), {name: inputs[name] for name in INPUTS}, outputs, axes)
    export.save(
        "elements",
        {"elements.onnx": graph},
        training_data=f"{counts}. Real screens are model-labelled.",
        command=command,
        config=asdict(config) | {"classes": CLASSES},
        model_dir=model_dir,
    )


if __name__ == "__main__":
    main()
