"""Compare the untuned, the tuned and the built-in captioner, on actions that `make evaluate-narrator` found."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean

from models.actions.clips import own_clips
from models.actions.scoring import CAPTIONED, kind
from models.captioner.config import BASE, FOLDER
from models.captioner.data import Example, balanced, narrated
from models.captioner.model import Vlm
from models.captioner.scoring import fields_right


def row(name: str, examples: list[Example], sentences: list[str]) -> str:
    by_type, by_field = defaultdict(list), defaultdict(list)
    for example, sentence in zip(examples, sentences, strict=True):
        right = fields_right(sentence, example.label)
        by_type[kind(example.label)].append(mean(right.values()))
        for field, is_right in right.items():
            by_field[field].append(is_right)
    fields = " | ".join(f"{sum(by_field[field])} of {len(by_field[field])}" for field in ("type", "element", "text"))
    return f"| {name} | {100 * mean(map(mean, by_type.values())):.0f} | {fields} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--examples", type=int, default=300, help="at most this many actions")
    args = parser.parse_args()
    files = {clip: args.cache / f"narrations/{clip.video.stem}.json" for clip in own_clips(args.cache, "test")}
    if not (files and all(file.exists() for file in files.values()) and (args.cache / FOLDER).exists()):
        parser.error("Run `make train-captioner` and `make evaluate-narrator` first.")
    found = [one for clip, file in files.items() for one in narrated(clip, json.loads(file.read_text()))]
    examples = balanced([one for one in found if kind(one.label) in CAPTIONED], args.examples)
    untuned = Vlm(BASE)
    prompts = untuned.prompts(examples, args.cache)
    sentences = {
        "untuned": untuned.answers(prompts),
        "tuned": Vlm(args.cache / FOLDER).answers(prompts),
        "built-in": [example.words for example in examples],
    }
    (args.cache / "captioner/sentences.json").write_text(json.dumps(sentences, indent=1))
    print("| Captioner | Score | Type | Element | Typed text |\n" + "|---" * 5 + "|")
    for name, said in sentences.items():
        print(row(name, examples, said))


if __name__ == "__main__":
    main()
