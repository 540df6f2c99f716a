"""Tune a LoRA on the training clips, and save the merged model in the cache. A run that was cut short resumes."""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn

from models.actions.clips import own_clips
from models.captioner.config import BASE, FOLDER, Config
from models.captioner.data import balanced, labelled
from models.captioner.model import Vlm
from models.common.cache import digest
from models.common.training import TrainConfig, train


def tune(vlm: Vlm, lessons: list[tuple[Tensor, str]], config: Config, checkpoint: Path) -> None:
    """Each lesson is a prompt and its answer. The LoRA ends up merged into the network."""
    torch.manual_seed(0)
    lora = LoraConfig(r=config.rank, lora_alpha=2 * config.rank, target_modules=config.layers)
    adapted = get_peft_model(vlm.network, lora)
    # The loop copies and saves whatever it is given, so it gets the LoRA's weights alone.
    weights = nn.ParameterList([parameter for parameter in adapted.parameters() if parameter.requires_grad])
    order = [one for epoch in range(config.epochs) for one in random.Random(epoch).sample(lessons, len(lessons))]
    batches = [order[start : start + config.batch] for start in range(0, len(order), config.batch)]
    schedule = TrainConfig(len(batches), config.learning_rate, config.warmup_steps)
    averaged = train(weights, lambda step, _: vlm.loss(batches[step - 1]), schedule, checkpoint)
    weights.load_state_dict(averaged.state_dict())
    vlm.network = adapted.merge_and_unload()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--examples", type=int, default=Config.examples, help="at most this many actions")
    parser.add_argument("--epochs", type=int, default=Config.epochs)
    args = parser.parse_args()
    config = replace(Config(), examples=args.examples, epochs=args.epochs)
    examples = balanced([one for clip in own_clips(args.cache, "train") for one in labelled(clip)], config.examples)
    if not examples:
        parser.error("There are no training clips. `make record` records them.")
    vlm = Vlm(BASE)
    lessons = list(zip(vlm.prompts(examples, args.cache), (example.words for example in examples), strict=True))
    run = digest(repr((config, examples)).encode())[:8]
    tune(vlm, lessons, config, args.cache / f"captioner/run-{run}.pt")
    for part in (vlm.network, vlm.processor):
        part.save_pretrained(args.cache / FOLDER)
    print(f"Tuned on {len(examples)} actions, and saved in {args.cache / FOLDER}.")


if __name__ == "__main__":
    main()
