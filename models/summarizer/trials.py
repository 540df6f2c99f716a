"""Short runs of equal length that each change one thing, with their phrases for the validation apps graded blind."""

import argparse
import json
import random
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from tokenizers import Tokenizer

from models.common import cache
from models.labelling import grading
from models.labelling.dataset import key
from models.summarizer import datasets
from models.summarizer.ablation import best
from models.summarizer.corpus import Corpus
from models.summarizer.datasets import Example
from models.summarizer.model import BASE, SMALL, Network, Size
from models.summarizer.train import PRETRAINING, TUNING, starting_point, validation_samples
from models.summarizer.trainer import Trainer
from screentell.schema.summary import Style
from screentell.summaries import evidence
from screentell.summaries.writers import encoding

_MADE_UP = ("unseen", "scenarios", "written")
_SEARCHED_TOGETHER = 32
_JUDGED = 300


@dataclass(frozen=True)
class Trial:
    size: Size = SMALL
    # The share of the recent real screens that it learns from.
    share: float = 1.0
    made_up: bool = True


TRIALS = {
    "as shipped": Trial(),
    "flan-t5-base, pruned": Trial(BASE),
    "no made-up screens": Trial(made_up=False),
    "half of the real screens": Trial(share=1 / 2),
    "a sixth of the real screens": Trial(share=1 / 6),
}


def judged(examples: list[Example]) -> list[Example]:
    chosen = [e for e in examples if e.split == "validation" and e.label and grading.may_quote(e.label)]
    random.Random(0).shuffle(chosen)
    return [example for example in chosen if evidence.is_writable(example.screen("screenshot"))][:_JUDGED]


def trained(
    trial: Trial, examples: list[Example], data: Path, folder: Path, length: float
) -> tuple[Network, Tokenizer]:
    kept = [e for e in examples if e.split != "train" or not e.label or random.Random(e.id).random() < trial.share]
    corpus = Corpus(kept, data)
    tokenizer, network = starting_point(corpus, folder, trial.size)
    checks = {style.value: validation_samples(examples, style, style != Style.PLAIN) for style in Style}
    for phase in [*PRETRAINING, TUNING]:
        shares = phase.shares if trial.made_up else {k: v for k, v in TUNING.shares.items() if k not in _MADE_UP}
        network = Trainer(tokenizer).run(network, corpus, replace(phase.scaled(length), shares=shares), None, checks)
    return network, tokenizer


def phrases_of(network: Network, tokenizer: Tokenizer, examples: list[Example]) -> dict[str, str]:
    """The likeliest phrase for each screen that is judged, by its id."""
    screens = judged(examples)
    features = [encoding.encode(example.screen("screenshot"), tokenizer) for example in screens]
    batches = (features[at : at + _SEARCHED_TOGETHER] for at in range(0, len(features), _SEARCHED_TOGETHER))
    texts = [text for batch in batches for text in best(network, tokenizer, batch)]
    return {example.id: text for example, text in zip(screens, texts, strict=True)}


def plot(points: list[tuple[int, Counter[str]]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((5, 3), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="real screens in training", ylabel="first phrases, %", ylim=(0, 80))
    counts = [count for count, _ in points]
    for grade in grading.GRADES.values():
        axes.plot(counts, [100 * grades[grade] / grades.total() for _, grades in points], marker="o", label=grade)
    axes.set_xticks(counts, map(str, counts))
    axes.minorticks_off()
    axes.legend()
    figure.savefig(file, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--plot", type=Path, default=Path("docs/rightness.png"))
    parser.add_argument("--length", type=float, default=0.1, help="of a run, as a share of the shipped writer's")
    args = parser.parse_args()

    examples, folder = datasets.load(args.data, args.cache, ("train", "validation")), args.cache / "summarizer"
    written = {}
    for name, trial in TRIALS.items():
        if not (file := folder / f"trials/{args.length}/{name}.json").exists():
            network, tokenizer = trained(trial, examples, args.data, folder, args.length)
            cache.write(file, json.dumps(phrases_of(network, tokenizer, examples)).encode())
        written[name] = json.loads(file.read_bytes())
    screens = [e for e in examples if all(e.id in phrases for phrases in written.values())]
    sheets = args.cache / "grading/trials"
    if count := grading.ask([(e.label, e.screenshot, [w[e.id] for w in written.values()]) for e in screens], sheets):
        parser.exit(1, f"{count} screens have phrases with no grade. Their sheets are in {sheets}.\n")

    known = grading.load()
    grades = {name: Counter(known[key(e.label)][phrases[e.id]] for e in screens) for name, phrases in written.items()}
    print(
        f"| The writer's first phrase, {len(screens)} validation screens | Right | Vague | Wrong |\n|---|---|---|---|"
    )
    for name, counts in grades.items():
        print(f"| {name} |", " | ".join(f"{counts[g] / len(screens):.0%}" for g in grading.GRADES.values()), "|")
    real = sum(example.split == "train" and bool(example.label) for example in examples)
    curve = [(round(real * t.share), grades[name]) for name, t in TRIALS.items() if replace(t, share=1) == Trial()]
    plot(sorted(curve, key=lambda point: point[0]), args.plot)


if __name__ == "__main__":
    main()
