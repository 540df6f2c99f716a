"""The writer's loss, over batches drawn from the corpus."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from models.common import parallel
from models.common.training import DEVICE, TrainConfig, on_device, train
from models.summarizer.corpus import Corpus, Sample, Target
from models.summarizer.model import Network
from screentell.summaries.writers import encoding
from screentell.summaries.writers.beam import MAX_STEPS
from screentell.summaries.writers.encoding import END, PAD, Features

# Screens of like length run together, a few at a time: less padding, and the work stays in the cache.
_CHUNK_TOKENS = {"cpu": 640, "cuda": 32768}
_CROPS_MULTIPLE = {"cpu": 1, "cuda": 256}

Encoded = tuple[Features, list[Target]]
# The encoder's inputs, and a `table` of what the decoder is given and should answer.
Chunk = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Phase:
    # Its learning rate is relative to each tensor's size.
    schedule: TrainConfig
    # How often each of the corpus's sources is drawn.
    shares: dict[str, float]
    # The share of real screens whose nouns are changed.
    swaps: float = 0
    batch: int = 24
    label_smoothing: float = 0.1

    def scaled(self, length: float) -> "Phase":
        return replace(self, schedule=replace(self.schedule, steps=max(1, round(self.schedule.steps * length))))


class Trainer:
    def __init__(self, tokenizer: Tokenizer, alter: Callable[[Features], Features] | None = None) -> None:
        """`alter` may hide some of the input, for ablations."""
        self.tokenizer = tokenizer
        # The processes that prepare batches for a GPU.
        self._helpers = parallel.cores() // 2 * (DEVICE.type == "cuda")
        self._alter = alter or (lambda unchanged: unchanged)

    def run(
        self, network: Network, corpus: Corpus, phase: Phase, checkpoint: Path | None, checks: dict[str, list[Sample]]
    ) -> Network:
        def draw(step: int) -> list[Chunk]:
            rng = random.Random(f"{phase} {step}")
            return list(self._chunks([corpus.draw(phase.shares, phase.swaps, rng) for _ in range(phase.batch)]))

        batches: Iterator[list[Chunk]] | None = None

        def loss(step: int, _: random.Random) -> Tensor:
            nonlocal batches
            batches = batches or parallel.ahead(draw, range(step, phase.schedule.steps + 1), self._helpers)
            # One autocast block, so that weights are cast once for all chunks.
            with torch.autocast(DEVICE.type, torch.bfloat16):
                parts = [_token_losses(network, chunk, phase.label_smoothing) for chunk in next(batches)]
            losses, weights = (torch.cat(part) for part in zip(*parts, strict=True))
            return (losses * weights).sum() / weights.sum()

        def validate(average: Network) -> dict[str, float]:
            return {name: self.loss(average, samples) for name, samples in checks.items()}

        # T5's tensors differ in size a hundredfold, as Adafactor trained it with steps relative to each.
        groups = [
            {
                "params": [tensor],
                "scale": 0.5 if name.startswith(("pixels", "context")) else tensor.detach().pow(2).mean().sqrt().item(),
            }
            for name, tensor in network.named_parameters()
            if tensor.requires_grad
        ]
        corpus.rewind()
        return train(network, loss, phase.schedule, checkpoint, validate=validate, groups=groups)

    @torch.no_grad()
    def loss(self, network: Network, samples: Sequence[Sample]) -> float:
        """The loss per token."""
        return torch.cat([_token_losses(network, chunk, 0)[0] for chunk in self._chunks(samples)]).mean().item()

    def _chunks(self, samples: Sequence[Sample]) -> Iterator[Chunk]:
        encoded = [(self._alter(encoding.encode(screen, self.tokenizer)), targets) for screen, targets in samples]
        chunk: list[Encoded] = []
        for item in sorted(encoded, key=lambda item: len(item[0].tokens)):
            length = len(item[0].tokens)
            is_uneven = chunk and DEVICE.type == "cpu" and length > 1.5 * len(chunk[0][0].tokens) + 16
            if is_uneven or (chunk and (len(chunk) + 1) * length > _CHUNK_TOKENS[DEVICE.type]):
                yield self._collated(chunk)
                chunk = []
            chunk.append(item)
        yield self._collated(chunk)

    def _collated(self, chunk: list[Encoded]) -> Chunk:
        rows = []
        for _, targets in chunk:
            row = []
            for number, target in enumerate(targets, 1):
                ids = self.tokenizer.encode(target.text).ids[: MAX_STEPS - 1]
                pairs = zip([encoding.marker(target.style, self.tokenizer), *ids], [*ids, END], strict=True)
                row += [(given, number, at, wanted, target.weight) for at, (given, wanted) in enumerate(pairs)]
            rows.append(row)
        # Sizes are rounded up throughout, since kernels are compiled or chosen anew for each shape.
        table = np.zeros((len(rows), -(-max(map(len, rows)) // 4) * 4, 5), np.float32)
        for padded, row in zip(table, rows, strict=True):
            padded[: len(row)] = row
        inputs = encoding.collate([features for features, _ in chunk], 8)
        spare = -len(inputs["crops"]) % _CROPS_MULTIPLE[DEVICE.type]
        inputs["crops"] = np.concatenate([inputs["crops"], inputs["crops"][np.arange(spare) % len(inputs["crops"])]])
        return inputs | {"table": table, "real": np.flatnonzero(table[..., 1])}


def _token_losses(network: Network, chunk: Chunk, smoothing: float) -> tuple[Tensor, Tensor]:
    """Each target token's loss and weight."""
    inputs = {name: on_device(array) for name, array in chunk.items()}
    tokens, real = inputs.pop("tokens"), inputs.pop("real")
    *numbers, weights = inputs.pop("table").unbind(-1)
    given, phrase, position, wanted = (column.long() for column in numbers)
    with torch.autocast(DEVICE.type, torch.bfloat16):
        encoded, padding = network.encode(network.embedding(tokens), tokens != PAD, **inputs)
        states = network.decode(encoded, padding, given, phrase, position).flatten(0, 1).index_select(0, real)
        logits = network.head(functional.pad(states, (0, 0, 0, -len(states) % 32)))[: len(states)]
    lost = functional.cross_entropy(logits.float(), wanted.flatten()[real], reduction="none", label_smoothing=smoothing)
    return lost, weights.flatten()[real]
