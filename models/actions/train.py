"""Train the temporal model on collected and simulated clips, and export it. A run that was cut short resumes."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.actions.clips import Clip, own_clips
from models.actions.config import Config, NetworkConfig
from models.actions.data import Sequences, recorded_samples, simulated_samples
from models.actions.model import Ensemble, Network
from models.actions.predicted import Predicted
from models.actions.validation import calibrated, scored
from models.common import export, exported, parallel
from models.common.training import DEVICE, TrainConfig, decay_groups, on_device, train
from screentell.inference import manifest
from screentell.inference.manifest import SHIPPED
from screentell.inference.networks.actions import Mark
from screentell.inference.networks.pointer import Detector
from screentell.recordings.actions import features


def loss_of(logits: Tensor, columns: Tensor, weights: Tensor, config: NetworkConfig) -> Tensor:
    by_state = [values[..., : Mark.START].transpose(1, 2) for values in (logits, columns)]
    states = functional.cross_entropy(*by_state, reduction="none", label_smoothing=config.label_smoothing)
    by_mark = [values[..., Mark.START :] for values in (logits, columns)]
    marks = functional.binary_cross_entropy_with_logits(*by_mark, reduction="none")
    return ((states + marks @ on_device(np.float32(config.mark_weights))) * weights).mean()


def fit(network: Network, sequences: Sequences, config: NetworkConfig, seed: int, checkpoint: Path) -> Network:
    def loss(*_: object) -> Tensor:
        inputs, columns, weights = sequences.batch(config)
        with torch.autocast(DEVICE.type, torch.bfloat16):
            logits = network(inputs)
        return loss_of(logits.float(), columns, weights, config)

    schedule = TrainConfig(
        config.steps, config.learning_rate, config.warmup_steps, weight_decay=config.weight_decay, seed=seed
    )
    return train(network, loss, schedule, checkpoint, groups=decay_groups(network))


@torch.no_grad()
def predict(model: Ensemble, clip: Clip, detector: Detector) -> Predicted:
    timeline = clip.timeline(detector)
    probs = model(torch.from_numpy(features.inputs(timeline.track, timeline.rows))[None])[0].numpy()
    return Predicted(probs, timeline.track, clip.labels)


def save(model: Ensemble, config: Config, validation: list[Predicted], data: str, command: str, out: Path) -> None:
    """Calibrate the model's confidence on `validation`, and export it."""
    thresholds = calibrated(validation, config.thresholds)
    score = scored(validation, thresholds)
    print(f"validation F1 {score.f1():.3f}", {kind: round(score.f1(kind), 2) for kind in score.labelled})
    example = {"steps": torch.zeros(1, config.sequence_length, features.widths()[-1])}
    axes = {"steps": {1: "steps"}, "probs": {1: "steps"}}
    export.save(
        "actions",
        {"actions.onnx": export.trace(model, example, ["probs"], axes)},
        training_data=f"{data}; see docs/narrator-model.md.",
        command=command,
        config={"steps": [network.steps for network in config.networks], "thresholds": thresholds.model_dump()},
        model_dir=out,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--simulated", type=int, default=Config.simulated_clips, help="how many clips to simulate")
    parser.add_argument("--steps", type=int, help="for each network")
    parser.add_argument("--model-dir", type=Path, default=SHIPPED)
    parser.add_argument("--start-from", type=Path, help="a folder of models, whose temporal model is trained further")
    args = parser.parse_args()
    networks = tuple(replace(network, steps=args.steps or network.steps) for network in Config.networks)
    torch.manual_seed(0)
    start = Ensemble([Network(features.widths()[-1], one) for one in networks])
    command, run_suffix = "make train-actions", ""
    if args.start_from:
        stored = manifest.load("actions", args.start_from)
        exported.load(start, stored.read("actions.onnx"))
        networks = tuple(replace(one, learning_rate=one.learning_rate * Config.further_rate) for one in networks)
        command, run_suffix = f"{command}, from {stored.version}", f"-{stored.version}"
    config = Config(networks, simulated_clips=args.simulated)
    detector = Detector(parallel.runtime())
    recorded = recorded_samples(args.cache, detector)
    simulated = simulated_samples(args.data, args.cache, range(config.simulated_clips))
    warps = [config.recorded_warps] * len(recorded) + [config.simulated_warps] * len(simulated)
    sequences = Sequences(recorded + simulated, warps, config)
    run = args.cache / f"actions/run-{len(recorded)}-{config.simulated_clips}-{args.steps}{run_suffix}"
    pairs = enumerate(zip(start.networks, networks, strict=True))
    model = Ensemble([fit(network, sequences, one, seed, run / f"{seed}.pt") for seed, (network, one) in pairs]).eval()
    # A tap with no dot often has the wrong place, which says nothing of whether it happened.
    validation = [predict(model, clip, detector) for clip in own_clips(args.cache, "validation") if not clip.touch]
    data = f"{len(recorded)} collected and {len(simulated)} simulated clips"
    save(model, config, validation, data, command, args.model_dir)


if __name__ == "__main__":
    main()
