"""Training sequences, from the collector's clips and from simulated ones."""

from collections.abc import Iterable
from functools import cache as memoized
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.actions.augmentation import time_warped
from models.actions.clips import Label, own_clips
from models.actions.config import Config
from models.actions.simulation.desktop import DesktopUser
from models.actions.simulation.phone import PhoneUser
from models.actions.targets import targets
from models.common.cache import cached
from models.pointer.data import load_backgrounds
from screentell.inference.networks.pointer import Detector
from screentell.recordings.actions import features
from screentell.recordings.actions.context import CONTEXT_FEATURES
from screentell.recordings.actions.timeline import Timeline

PHONE_SHARE = 4  # one simulated clip in this many


class Sample(NamedTuple):
    timeline: Timeline
    labels: list[Label]
    touch: bool


def recorded_samples(cache: Path, detector: Detector) -> list[Sample]:
    return [Sample(clip.timeline(detector), clip.labels, clip.touch) for clip in own_clips(cache, "train")]


def simulated_samples(data: Path, cache: Path, seeds: Iterable[int]) -> list[Sample]:
    backgrounds = memoized(partial(load_backgrounds, data, screens=False))

    def simulate(seed: int) -> Sample:
        user = (DesktopUser if seed % PHONE_SHARE else PhoneUser)(backgrounds(), seed)
        return Sample(*user.play(), user.PHONE)

    return [cached(cache / "actions/simulated", str(seed), partial(simulate, seed)) for seed in seeds]


class Sequences:
    """All samples end to end, each warped in time in its own way."""

    def __init__(self, samples: list[Sample], config: Config, rng: np.random.Generator) -> None:
        self._config = config
        inputs, columns, weights, starts, total = [], [], [], [], 0
        for timeline, labels, touch in samples:
            track, rows, labels = time_warped(timeline.track, timeline.rows, labels, rng)
            wanted = targets(labels, track, touch)
            inputs.append(np.concatenate([features.motion(track).astype(np.float16), rows], axis=1))
            columns.append(wanted.columns)
            weights.append(wanted.weights)
            starts.append(total + np.arange(len(track) - config.sequence_length))
            total += len(track)
        self._inputs, self._columns, self._weights, self._starts = (
            torch.from_numpy(np.concatenate(parts)) for parts in (inputs, columns, weights, starts)
        )

    def batch(self) -> tuple[Tensor, Tensor, Tensor]:
        """Features, target columns and each step's weight."""
        config = self._config
        steps = self._starts[torch.randint(len(self._starts), (config.batch, 1))] + torch.arange(config.sequence_length)
        inputs = self._inputs[steps].float()
        # Each sequence loses some features and has the rest rescaled, so that the model leans on no single one.
        shape = (config.batch, 1, inputs.shape[2])
        inputs *= (torch.rand(shape) > config.feature_dropout) * (1 + config.feature_noise * torch.randn(shape))
        inputs[torch.rand(config.batch) < config.context_dropout, :, -CONTEXT_FEATURES:] = 0
        return inputs, self._columns[steps], self._weights[steps]
