"""Trains the highlights model and exports it. Run it again to resume."""

import argparse
import random
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from models.common import export, layout, parallel
from models.common.training import DEVICE, TrainConfig, on_device, train
from models.highlights import data, messages
from models.highlights.config import Config
from models.highlights.data import CLASSES, UNKNOWN, Matched
from models.highlights.model import OUTPUTS, HighlightModel, Served
from models.labelling import dataset
from models.labelling.dataset import Labelled
from models.labelling.readings import Readings
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.words import Words
from screentell.summaries.highlights import features
from screentell.summaries.highlights.features import PIECES

Sample = dict[str, NDArray[Any]]
INPUTS = ("words", "roles", "measures", "boxes", "present")
SCHEDULE = TrainConfig(
    3000, learning_rate=1.5e-3, weight_decay=0.1, averaged_share=0.25, checkpoint_every=300, validate_every=300
)
_TREE_VARIANTS, _MADE_UP_VARIANTS = 1, 1


def sample(matched: Matched, words: Words) -> Sample:
    items = features.items_of(matched.screen)
    return features.features(matched.screen, items, CLASSES["role"], words) | data.targets(matched, items)


@dataclass(repr=False)
class Material:
    # Each screen of a source is a list of its variants, the first as it was read.
    sources: list[list[list[Sample]]]
    validation: list[Sample]
    # Single lines as pieces, by the kind of message that they are.
    lines: list[NDArray[np.int32]]
    # A vector for each piece.
    vectors: NDArray[np.float32]


def material(screens: list[Labelled], folder: Path) -> Material:
    words, readings = Words(parallel.runtime()), Readings(folder)

    def variants(screen: Labelled) -> list[list[Sample]]:
        """Of the screen as it is, and then of each copy with a made-up message."""
        rng, read = random.Random(screen.id), readings.all_of(screen.image, screen.hierarchy)
        pixels = data.match(read["screenshot"], screen.label, read["screenshot"].view)
        if screen.split == "validation":
            return [[sample(pixels, words)]]
        trees = [data.match(read[name], screen.label, None) for name in read if name != "screenshot"]
        forms = [[pixels, *(trees or [data.as_tree(pixels, rng) for _ in range(_TREE_VARIANTS)])]]
        copies = [messages.with_message(pixels, rng) for _ in range(_MADE_UP_VARIANTS * (not screen.captured))]
        forms += [[told, data.as_tree(told, rng)] for told in copies if told]
        return [[sample(matched, words) for matched in each] for each in forms]

    screens = [s for s in screens if s.split == "train" or (s.split == "validation" and not s.captured)]
    # A captured program has its controls labelled, and nothing else.
    screens = [screen for screen in screens if "kind" in screen.label]
    sources: list[list[list[Sample]]] = [[], [], [], []]
    validation = []
    for screen, (forms, *made_up) in zip(screens, parallel.each(variants, screens, "reading screens"), strict=True):
        if screen.split == "validation":
            validation += forms
            continue
        sources[2 if screen.captured else 0].append(forms)
        sources[1] += [forms] * bool(forms[0]["message"].any() and not screen.captured)
        sources[3] += made_up
    lines = [words.pieces([t.replace("{}", "it") for t in messages.TEXTS[kind]], PIECES) for kind in CLASSES["message"]]
    return Material(sources, validation, lines, words.vectors(np.arange(len(words))))


def blurred(item: Sample, rng: random.Random) -> Sample:
    """Some words, roles and rows are lost, as they are to OCR and to the element model."""
    chance, count = np.random.default_rng(rng.getrandbits(32)), len(item["roles"])
    untagged = (chance.random(count) < rng.choice([0.05, 0.3])) & (np.arange(count) > 0)
    measures = item["measures"] + 0.04 * chance.standard_normal(item["measures"].shape, np.float32)
    item = item | {
        "pieces": item["pieces"] * (chance.random(item["pieces"].shape) > 0.1),
        "roles": np.where(untagged, CLASSES["role"].index("text"), item["roles"]),
        "measures": measures,
    }
    if rng.random() < 0.5:
        kept = item["title"] | item["action"] | (item["message"] > 0) | (chance.random(count) > 0.15)
        kept[0] = True
        item = {name: rows[kept] for name, rows in item.items()}
    return item


def scores(model: HighlightModel, batch: list[Sample], vectors: Tensor) -> tuple[Tensor, dict[str, list[Tensor]]]:
    """The batch's loss, and which kinds and titles were right."""
    total, right = torch.zeros((), device=DEVICE), {"kind": [], "title": []}
    for chunk in layout.chunks(batch):
        given = layout.collate(chunk)
        given["words"] = vectors[given["pieces"]]
        with torch.autocast(DEVICE.type, torch.bfloat16):
            logits = dict(zip(OUTPUTS, (x.float() for x in model(*(given[name] for name in INPUTS))), strict=True))
        kind, present = given["kind"][:, 0], given["present"]
        total += functional.cross_entropy(
            logits["kind"], kind, ignore_index=UNKNOWN, reduction="sum", label_smoothing=0.03
        )
        for name, weight in (("title", 1.0), ("action", 0.5)):
            allowed = logits[name].log_softmax(1).masked_fill(~given[name], layout.MASKED).logsumexp(1)
            total -= weight * (allowed * given[name].any(1)).sum()
        each = 0.6 * functional.cross_entropy(logits["message"].transpose(1, 2), given["message"], reduction="none")
        for name in ("choice", "continues"):
            lost = functional.binary_cross_entropy_with_logits(logits[name], given[name].clamp(min=0), reduction="none")
            each += 0.3 * lost * (given[name] >= 0)
        total += (each * present).sum()
        right["kind"].append(logits["kind"].argmax(1) == kind)
        right["title"].append(given["title"].gather(1, logits["title"].argmax(1, keepdim=True))[:, 0])
    return total / len(batch), right


def tone_loss(model: HighlightModel, given: Material, count: int, vectors: Tensor, rng: random.Random) -> Tensor:
    """Screens show too few messages to teach how one sounds, so single lines teach that."""
    chance = np.random.default_rng(rng.getrandbits(32))
    kinds = chance.integers(0, len(given.lines), count // 2)
    pieces = [given.lines[kind][chance.integers(len(given.lines[kind]))] for kind in kinds]
    screens = [rng.choice(given.sources[0])[0] for _ in range(count // 2)]
    rows = [rng.randrange(len(screen["pieces"])) for screen in screens]
    pieces = np.array([*pieces, *(screen["pieces"][row] for screen, row in zip(screens, rows, strict=True))])
    kinds = np.array([*kinds, *(screen["message"][row] for screen, row in zip(screens, rows, strict=True))])
    words = vectors[on_device(pieces * (chance.random(pieces.shape) > 0.08))]
    return functional.cross_entropy(model.tone(model.read(words[None]))[0], on_device(kinds), label_smoothing=0.02)


def fit(given: Material, config: Config, schedule: TrainConfig, file: Path | None) -> HighlightModel:
    vectors = on_device(given.vectors)
    shares = [share * bool(source) for share, source in zip(config.shares, given.sources, strict=True)]

    def loss(_: int, rng: random.Random) -> Tensor:
        screens = [rng.choice(source) for source in rng.choices(given.sources, shares, k=config.batch)]
        batch = [rng.choice(forms[1:]) if rng.random() < config.as_tree else forms[0] for forms in screens]
        lost = scores(model, [blurred(item, rng) for item in batch], vectors)[0]
        return lost + tone_loss(model, given, config.lines, vectors, rng)

    def validate(average: HighlightModel) -> dict[str, float]:
        lost, right = scores(average, given.validation, vectors)
        return {"validation": lost.item()} | {
            name: torch.cat(each).float().mean().item() for name, each in right.items()
        }

    torch.manual_seed(schedule.seed)
    model = HighlightModel(config)
    return train(model, loss, schedule, file, validate=validate if given.validation else None)


def ship(members: list[HighlightModel], given: Material, config: Config, model_dir: Path) -> None:
    example = given.sources[0][0][0]
    example = example | {
        "words": given.vectors[example["pieces"]],
        "present": np.ones(len(example["boxes"]), np.float32),
    }
    axes = {name: {1: "items"} for name in (*INPUTS, *OUTPUTS[1:])}
    inputs = {name: torch.from_numpy(example[name][None]) for name in INPUTS}
    counts = "{} real screens, {} of them with messages, and {} captured ones".format(*map(len, given.sources))
    export.save(
        "highlights",
        {"highlights.onnx": export.trace(Served(members), inputs, list(OUTPUTS), axes)},
        training_data=f"{counts}. Real screens are model-labelled.",
        command="make train-highlights",
        config=asdict(config) | {"classes": CLASSES},
        model_dir=model_dir,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    parser.add_argument("--steps", type=int, default=SCHEDULE.steps)
    args, config = parser.parse_args(), Config()
    given = material(dataset.load(args.data, args.cache), args.cache)

    def member(seed: int) -> HighlightModel:
        torch.set_num_threads(max(1, parallel.cores() // config.members))
        schedule = replace(SCHEDULE, steps=args.steps, seed=seed)
        return fit(given, config, schedule, args.cache / f"highlights/member{seed}.pt")

    ship(parallel.each(member, range(config.members), "training"), given, config, args.model_dir)


if __name__ == "__main__":
    main()
