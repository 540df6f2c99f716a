"""Train the temporal model on collected and simulated clips, and export it. A run that was cut short resumes."""

import argparse
import random
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.actions.clips import Clip, own_clips
from models.actions.config import Config
from models.actions.data import Sample, Sequences, recorded_samples, simulated_samples
from models.actions.model import Ensemble, Network
from models.actions.predicted import Predicted
from models.actions.validation import calibrated, scored
from models.actions.warm_start import load_exported
from models.common import export
from models.common.cache import digest
from models.common.training import DEVICE, TrainConfig, decay_groups, train
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.actions import Mark
from screentell.inference.networks.pointer import Detector
from screentell.inference.runtime import Runtime
from screentell.recordings.actions import features


def loss_of(logits: Tensor, columns: Tensor, weights: Tensor, config: Config) -> Tensor:
    by_state = [values[..., : Mark.START].transpose(1, 2) for values in (logits, columns)]
    states = functional.cross_entropy(*by_state, reduction="none", label_smoothing=config.label_smoothing)
    by_mark = [values[..., Mark.START :] for values in (logits, columns)]
    marks = functional.binary_cross_entropy_with_logits(*by_mark, reduction="none")
    return ((states + marks @ marks.new_tensor(config.mark_weights)) * weights).mean()


def fit(network: Network, samples: list[Sample], config: Config, seed: int, checkpoint: Path) -> Network:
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


def first_model(config: Config, start: Path | None) -> Ensemble:
    """New networks, or those of an exported model."""
    torch.manual_seed(0)
    model = Ensemble([Network(features.widths()[-1], config) for _ in range(config.networks)])
    if start:
        load_exported(model, start)
    return model


def blend(model: Ensemble, first: Ensemble, share: float) -> None:
    """Stopping part of the way from the first weights keeps more of what they knew."""
    for tuned, original in zip(model.parameters(), first.parameters(), strict=True):
        tuned.data.lerp_(original.data, 1 - share)


@torch.no_grad()
def predict(model: Ensemble, clip: Clip, detector: Detector) -> Predicted:
    timeline = clip.timeline(detector)
    probs = model(torch.from_numpy(features.inputs(timeline.track, timeline.rows))[None])[0].numpy()
    return Predicted(probs, timeline.track, clip.labels)


def save(model: Ensemble, config: Config, validation: list[Predicted], training_data: str, model_dir: Path) -> None:
    """Calibrate the model's confidence, and export it."""
    thresholds = calibrated(validation, config.thresholds)
    score = scored(validation, thresholds)
    print(f"validation F1 {score.f1():.3f}", {kind: round(score.f1(kind), 2) for kind in score.labelled})
    example = {"steps": torch.zeros(1, config.sequence_length, features.widths()[-1])}
    axes = {"steps": {1: "steps"}, "probs": {1: "steps"}}
    export.save(
        "actions",
        {"actions.onnx": export.trace(model, example, ["probs"], axes)},
        training_data=f"{training_data}; see docs/narrator-model.md.",
        command="make train-actions",
        config={"steps": config.steps, "networks": config.networks, "thresholds": thresholds.model_dump()},
        model_dir=model_dir,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--simulated", type=int, default=Config.simulated_clips, help="how many clips to simulate")
    parser.add_argument("--steps", type=int, default=Config.steps)
    parser.add_argument("--networks", type=int, default=Config.networks, help="how many to train and average")
    parser.add_argument("--start", type=Path, help="an actions.onnx of as many networks, to go on from")
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    args = parser.parse_args()
    config = replace(Config(), simulated_clips=args.simulated, steps=args.steps, networks=args.networks)
    if args.start:
        config = replace(config, learning_rate=config.tuning_rate)
    cv2.setNumThreads(1)
    detector = Detector(Runtime())
    recorded = recorded_samples(args.cache, detector)
    simulated = simulated_samples(args.data, args.cache, range(config.simulated_clips))
    samples = recorded * config.recorded_repeats + simulated
    origin = digest(args.start.read_bytes())[:8] if args.start else "new"
    run = args.cache / f"actions/run-{len(recorded)}-{config.simulated_clips}-{config.steps}-{origin}"
    networks = [cast(Network, network) for network in first_model(config, args.start).networks]
    model = Ensemble([fit(network, samples, config, seed, run / f"{seed}.pt") for seed, network in enumerate(networks)])
    if args.start:
        blend(model, first_model(config, args.start), config.tuned_share)
    clips = f"{len(recorded)} collected and {len(simulated)} simulated clips"
    validation = [predict(model.eval(), clip, detector) for clip in own_clips(args.cache, "validation")]
    save(model, config, validation, f"An earlier model, then {clips}" if args.start else clips, args.model_dir)


if __name__ == "__main__":
    main()
