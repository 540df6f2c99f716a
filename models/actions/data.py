"""Training sequences, from the collector's clips and from simulated ones."""

from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from models.actions.augmentation import time_warped
from models.actions.clips import Label, own_clips
from models.actions.config import Config, NetworkConfig
from models.actions.simulation.desktop import DesktopUser
from models.actions.simulation.phone import PhoneUser
from models.actions.targets import targets
from models.common import parallel
from models.common.cache import cached
from models.common.training import DEVICE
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
    backgrounds = load_backgrounds(data, screens=False)

    def simulate(seed: int) -> Sample:
        user = (DesktopUser if seed % PHONE_SHARE else PhoneUser)(backgrounds, seed)
        return Sample(*user.play(), user.PHONE)

    folder = cache / "actions/simulated"
    return parallel.each(lambda seed: cached(folder, str(seed), partial(simulate, seed)), seeds, "simulating")


class Sequences:
    """All samples end to end, each as often as `warps` says, and each time warped in its own way."""

    def __init__(self, samples: list[Sample], warps: list[int], config: Config) -> None:
        self._length = config.sequence_length
        firsts = np.cumsum([0, *(len(sample.timeline.rows) for sample in samples)])

        def warped(job: tuple[int, int]) -> tuple[NDArray[Any], ...]:
            timeline, labels, touch = samples[job[0]]
            track, kept, labels = time_warped(timeline.track, labels, np.random.default_rng(job))
            may_start = np.arange(len(track)) < len(track) - config.sequence_length
            motion = features.motion(track).astype(np.float16)
            return firsts[job[0]] + kept, motion, *targets(labels, track, touch), may_start

        jobs = [(number, warp) for number, count in enumerate(warps) for warp in range(count)]
        *steps, may_start = map(np.concatenate, zip(*parallel.each(warped, jobs, "warping"), strict=True))
        self._arrays = [np.concatenate([sample.timeline.rows for sample in samples]), np.flatnonzero(may_start), *steps]

    @cached_property
    def _tensors(self) -> list[Tensor]:
        return [torch.from_numpy(array).to(DEVICE) for array in self._arrays]

    def batch(self, config: NetworkConfig) -> tuple[Tensor, Tensor, Tensor]:
        """Features, target columns and each step's weight."""
        rows, starts, kept, motion, columns, weights = self._tensors
        with DEVICE:
            steps = starts[torch.randint(len(starts), (config.batch, 1))] + torch.arange(self._length)
            inputs = torch.cat([motion[steps], rows[kept[steps]]], dim=-1).float()
            # Each sequence loses some features and has the rest rescaled, so that the model leans on no single one.
            shape = (config.batch, 1, inputs.shape[2])
            inputs *= (torch.rand(shape) > config.feature_dropout) * (1 + config.feature_noise * torch.randn(shape))
            inputs[..., -CONTEXT_FEATURES:] *= torch.rand(config.batch, 1, 1) >= config.context_dropout
        return inputs, columns[steps], weights[steps]
