"""The paper's ablation: short runs of equal length, each shown only some of the input, scored on the test apps."""

import argparse
import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from models.common.training import DEVICE, TrainConfig
from models.summarizer import datasets, eager, scores
from models.summarizer.corpus import Corpus
from models.summarizer.model import Network
from models.summarizer.train import starting_point, validation_samples
from models.summarizer.trainer import Phase, Trainer
from screentell.schema.summary import Style
from screentell.summaries.writers import encoding
from screentell.summaries.writers.encoding import MARKERS, Features

ROWS = {
    "pixels": {"pixels"},
    "layout": {"layout"},
    "pixels + layout": {"pixels", "layout"},
    "+ screen text": {"pixels", "layout", "text"},
    "+ app description": {"pixels", "layout", "text", "app"},
    "text and description, no pixels or layout": {"text", "app"},
}


def showing(inputs: set[str], tokenizer: Tokenizer) -> Callable[[Features], Features]:
    marker = partial(encoding.marker, tokenizer=tokenizer)

    def alter(item: Features) -> Features:
        opens = np.isin(item.tokens, list(map(marker, MARKERS)))
        opener = item.tokens[opens][np.cumsum(opens) - 1]
        of_app = np.isin(opener, [marker("app"), marker("description")])
        kept = np.where(of_app, "app" in inputs, ("text" in inputs) | (opens & (opener != marker("title"))))
        # An element's role is part of its layout.
        tokens = item.tokens if "layout" in inputs else np.where(opens & ~of_app, marker("text"), item.tokens)
        shown = replace(
            item, tokens=tokens[kept], layout=item.layout[kept] * ("layout" in inputs), crop_index=item.crop_index[kept]
        )
        return shown if "pixels" in inputs else replace(shown, crop_index=0 * shown.crop_index, crops=item.crops[:1])

    return alter


def best(network: Network, tokenizer: Tokenizer, batch: list[Features]) -> list[str]:
    with torch.autocast(DEVICE.type, torch.bfloat16):
        found = eager.search(network.to(DEVICE), tokenizer, batch, [Style.PLAIN] * len(batch), width=4)
    return [tokenizer.decode(max(row, key=lambda h: h.log_prob / len(h.tokens)).tokens) for row in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=40)
    args = parser.parse_args()

    examples = datasets.load(args.data, args.cache)
    corpus = Corpus(examples, args.data)
    tokenizer, start = starting_point(corpus, args.cache / "summarizer")
    plain = [example for example in examples if example.style == Style.PLAIN]
    cider, test = scores.Cider([example.summaries for example in plain]), [e for e in plain if e.split == "test"]
    print("| Input | CIDEr (95%) | Validation loss |\n|---|---|---|")
    for name, inputs in ROWS.items():
        alter = showing(inputs, tokenizer)
        trainer = Trainer(tokenizer, alter)
        phase = Phase(
            TrainConfig(args.steps, 6e-3, warmup_steps=30, final_rate=1 / 6, weight_decay=0), {Style.PLAIN: 1}
        )
        network = trainer.run(copy.deepcopy(start), corpus, phase, None, {})
        batch = [alter(encoding.encode(example.screen("screenshot", described=True), tokenizer)) for example in test]
        texts = [text for at in range(0, len(batch), 16) for text in best(network, tokenizer, batch[at : at + 16])]
        each = [cider(text, example.summaries) for text, example in zip(texts, test, strict=True)]
        low, high = scores.interval(each, [example.app for example in test])
        loss = trainer.loss(network, validation_samples(examples, Style.PLAIN, described=True))
        print(f"| {name} | {np.mean(each):.1f} ({low:.0f} to {high:.0f}) | {loss:.2f} |", flush=True)


if __name__ == "__main__":
    main()
