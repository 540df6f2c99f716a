"""Scores `screentell search`: how often a model-labelled description finds its screen among held-out ones."""

import argparse
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from models.common import cache
from models.labelling import dataset
from models.labelling.dataset import Labelled
from models.labelling.readings import Readings
from models.summarizer import scores
from screentell import Elements, Options, Runtime, Style, Summarizer, Summary
from screentell.index.store import open_index
from screentell.stopwatch import Stopwatch
from screentell.summaries.models import Models
from screentell.summaries.summarizer import Reading

DEPTHS = (1, 5, 10)


def held_out(screens: Iterable[Labelled], count: int) -> list[Labelled]:
    """The test split, topped up from validation."""
    described = [screen for screen in screens if len(screen.label.get("summaries", [])) > 1]
    random.Random(0).shuffle(described)
    return [screen for split in ("test", "validation") for screen in described if screen.split == split][:count]


def answers(screens: Iterable[Labelled], runtime: Runtime, folder: Path) -> Iterator[Summary]:
    """What `screentell index` would keep of each."""
    models, readings = Models.load(runtime), Readings(folder)
    summarizer = Summarizer(models=models)

    def answer(files: list[bytes]) -> Summary:
        screen = readings.read(*files)
        found = models.highlighter.highlight(screen)
        return summarizer.answer([Reading(found.applied_to(screen), found, Style.PLAIN, Elements.ALL, Stopwatch())])[0]

    for screen in screens:
        files = [file.read_bytes() for file in (screen.image, screen.hierarchy) if file]
        yield cache.cached(folder / "indexed" / summarizer.info.version, cache.digest(*files), partial(answer, files))


def ranks(indexed: Iterable[Summary], descriptions: Sequence[str]) -> list[float]:
    """The place of each answer's screen in the search for its description, or infinity past the last of DEPTHS."""
    with tempfile.TemporaryDirectory() as folder, open_index(Path(folder, "index.db"), create=True) as index:
        for number, answer in enumerate(indexed):
            index.add(Path(str(number)), "", str(number), answer)
        found = [[int(hit.path) for hit in index.search(text, max(DEPTHS))] for text in descriptions]
    return [hits.index(number) + 1 if number in hits else np.inf for number, hits in enumerate(found)]


def report(screens: Sequence[Labelled], places: Sequence[float]) -> None:
    """Prints a Markdown table. The interval is over apps."""
    print(f"| Screens | Descriptions | {' | '.join(f'In the first {n} (95%)' for n in DEPTHS)} |\n{'|---' * 5}|")
    groups = {
        "all": range(len(screens)),
        "in English": [at for at, screen in enumerate(screens) if screen.label["language"] == "en"],
        "in other languages": [at for at, screen in enumerate(screens) if screen.label["language"] != "en"],
    }
    for name, members in groups.items():
        if members:
            cells = []
            for depth in DEPTHS:
                found = [100.0 * (places[at] <= depth) for at in members]
                low, high = scores.interval(found, [screens[at].app for at in members])
                cells.append(f"{np.mean(found):.1f}% ({low:.0f} to {high:.0f})")
            print(f"| {name} | {len(members)} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model-dir", type=Path)
    parser.add_argument("--screens", type=int, default=1000)
    args = parser.parse_args()

    screens = held_out(dataset.load(args.data, args.cache), args.screens)
    if not screens:
        parser.error(f"{args.data} has none of the labelled screens.")
    runtime = Runtime(Options(model_dir=args.model_dir))
    indexed = answers(tqdm(screens, "reading screens", disable=None), runtime, args.cache)
    report(screens, ranks(indexed, [screen.label["summaries"][1] for screen in screens]))


if __name__ == "__main__":
    main()
