"""Trains the summariser and exports it. Run it again to resume."""

import argparse
import random
from pathlib import Path

import torch
from tokenizers import Tokenizer

from models.common.training import TrainConfig
from models.summarizer import base, datasets, eager, export
from models.summarizer.corpus import Corpus, Sample, Target
from models.summarizer.datasets import Example
from models.summarizer.model import SMALL, Network, Size
from models.summarizer.trainer import Phase, Trainer
from screentell.inference import manifest
from screentell.inference.manifest import SHIPPED
from screentell.schema.summary import Style

_HUMAN, _PLAIN = Style.SCREEN2WORDS, Style.PLAIN


def _schedule(steps: int, learning_rate: float, final_rate: float) -> TrainConfig:
    return TrainConfig(steps, learning_rate, 30, final_rate, weight_decay=0, checkpoint_every=50, validate_every=200)


# Made-up screens come first, to mend the pruned decoder.
PRETRAINING = [
    Phase(_schedule(700, 4e-3, 0.75), {"unseen": 0.45, "scenarios": 0.37, _HUMAN: 0.12, _PLAIN: 0.06}),
    Phase(_schedule(1100, 3.5e-3, 0.7), {"written": 0.62, "unseen": 0.1, "scenarios": 0.03, _HUMAN: 0.25}, 0.3),
]
TUNING = Phase(_schedule(850, 3.5e-3, 0.05), {_PLAIN: 0.76, _HUMAN: 0.13, "unseen": 0.05, "written": 0.06}, 0.25)


def validation_samples(examples: list[Example], style: Style, described: bool) -> list[Sample]:
    chosen = [example for example in examples if example.split == "validation" and example.style == style]
    chosen = random.Random(0).sample(chosen, min(120, len(chosen)))
    return [
        (
            example.screen(next(iter(example.screens)), described=described),
            [Target(style, text) for text in example.summaries[:2]],
        )
        for example in chosen
    ]


def starting_point(corpus: Corpus, folder: Path, size: Size = SMALL) -> tuple[Tokenizer, Network]:
    """Kept, because a checkpoint is only good with the vocabulary that it began with."""
    folder /= Path(size.base).name
    if not (folder / "start.pt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(0)
        tokenizer, network = base.start(corpus.texts(), size)
        tokenizer.save(str(folder / "tokenizer.json"))
        torch.save(network.state_dict(), folder / "start.pt")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    network = Network(tokenizer.get_vocab_size(), size)
    network.load_state_dict(torch.load(folder / "start.pt"))
    return tokenizer, network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    parser.add_argument("--start-from", type=Path, help="a folder of models, whose summariser replaces pretraining")
    parser.add_argument("--length", type=float, default=1, help="multiplies the number of steps")
    args = parser.parse_args()

    examples = datasets.load(args.data, args.cache, ("train", "validation"))
    if not any(example.split == "train" for example in examples):
        parser.error(f"{args.data} holds no training screens in a layout that docs/training.md describes")
    corpus, folder = Corpus(examples, args.data), args.cache / "summarizer"
    command, phases = "make train-summarizer", {"mended": PRETRAINING[0], "pretrained": PRETRAINING[1], "tuned": TUNING}
    if args.start_from:
        model = manifest.load("summarizer", args.start_from)
        tokenizer, network = Tokenizer.from_str(model.read("tokenizer.json").decode()), eager.load(model)
        command, phases = f"{command}, starting from {model.version}", {f"tuned-{model.version}": TUNING}
    else:
        tokenizer, network = starting_point(corpus, folder)
    checks = {style.value: validation_samples(examples, style, style != Style.PLAIN) for style in Style}
    checks = {name: samples for name, samples in checks.items() if samples}
    for name, phase in phases.items():
        network = Trainer(tokenizer).run(network, corpus, phase.scaled(args.length), folder / f"{name}.pt", checks)
    export.ship(network, tokenizer, corpus, command, args.model_dir)


if __name__ == "__main__":
    main()
