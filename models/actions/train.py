"""Train the temporal model on collected and simulated clips, and export it. A run that was cut short resumes."""

import argparse
import random
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.actions.clips import Clip, own_clips
from models.actions.config import Config
from models.actions.data import Sample, Sequences, recorded_samples, simulated_samples
from models.actions.evaluate import event_records
from models.actions.model import Ensemble, Network
from models.actions.scoring import Score
from models.common import export
from models.common.training import DEVICE, TrainConfig, decay_groups, train
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.actions import Mark
from screentell.inference.networks.pointer import Detector
from screentell.inference.runtime import Runtime
from screentell.recordings.actions import features
from screentell.recordings.actions.events import find_events


def loss_of(logits: Tensor, columns: Tensor, weights: Tensor, config: Config) -> Tensor:
    by_state = [values[..., : Mark.START].transpose(1, 2) for values in (logits, columns)]
    states = functional.cross_entropy(*by_state, reduction="none", label_smoothing=config.label_smoothing)
    by_mark = [values[..., Mark.START :] for values in (logits, columns)]
    marks = functional.binary_cross_entropy_with_logits(*by_mark, reduction="none")
    return ((states + marks @ marks.new_tensor(config.mark_weights)) * weights).mean()


def fit(samples: list[Sample], config: Config, seed: int, checkpoint: Path) -> Network:
    torch.manual_seed(seed)
    network = Network(features.widths()[-1], config)

    @lru_cache(maxsize=1)
    def sequences(epoch: int) -> Sequences:
        return Sequences(samples, config, np.random.default_rng([seed, epoch]))

    def loss(step: int, _: random.Random) -> Tensor:
        inputs, columns, weights = (part.to(DEVICE) for part in sequences(step // config.epoch_steps).batch())
        with torch.autocast(DEVICE.type, torch.bfloat16):
            logits = network(inputs)
        return loss_of(logits.float(), columns, weights, config)

    schedule = TrainConfig(
        config.steps, config.learning_rate, config.warmup_steps, weight_decay=config.weight_decay, seed=seed
    )
    return train(network, loss, schedule, checkpoint, groups=decay_groups(network))


@torch.no_grad()
def validate(model: Ensemble, clips: list[Clip], detector: Detector, config: Config) -> Score:
    score = Score()
    for clip in clips:
        timeline = clip.timeline(detector)
        track = timeline.track
        probs = model.eval()(torch.from_numpy(features.inputs(track, timeline.rows))[None])[0].numpy()
        found = event_records(find_events(probs, track, config.thresholds))
        score.add(found, clip.labels, (int(track["width"][0]), int(track["height"][0])))
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--simulated", type=int, default=Config.simulated_clips, help="how many clips to simulate")
    parser.add_argument("--steps", type=int, default=Config.steps)
    parser.add_argument("--networks", type=int, default=Config.networks, help="how many to train and average")
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    args = parser.parse_args()
    config = replace(Config(), simulated_clips=args.simulated, steps=args.steps, networks=args.networks)
    cv2.setNumThreads(1)
    detector = Detector(Runtime())
    recorded = recorded_samples(args.cache, detector)
    samples = recorded + simulated_samples(args.data, args.cache, config.simulated_clips)
    run = args.cache / f"actions/run-{len(recorded)}-{config.simulated_clips}-{config.steps}"
    model = Ensemble([fit(samples, config, seed, run / f"{seed}.pt") for seed in range(config.networks)])
    score = validate(model, own_clips(args.cache, "validation"), detector, config)
    print(f"validation F1 {score.f1():.3f}", {kind: round(score.f1(kind), 2) for kind in score.labelled})

    example = {"steps": torch.zeros(1, config.sequence_length, features.widths()[-1])}
    axes = {"steps": {1: "steps"}, "probs": {1: "steps"}}
    export.save(
        "actions",
        {"actions.onnx": export.trace(model, example, ["probs"], axes)},
        training_data=(
            f"{len(recorded)} collected and {config.simulated_clips} simulated clips; see docs/narrator-model.md."
        ),
        command="make train-actions",
        config={"steps": config.steps, "networks": config.networks, "thresholds": config.thresholds.model_dump()},
        model_dir=args.model_dir,
    )


if __name__ == "__main__":
    main()
