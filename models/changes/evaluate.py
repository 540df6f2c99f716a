"""Scores `same_screen` on before-and-after pairs from real web apps."""

import argparse
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from models.changes.pairs import DIFFERENT, SAME, WALKS, Pair, pairs_of
from models.common import cache
from screentell import Elements, ScreenRequest, Summarizer, Summary
from screentell.summaries.changes import compare

_BOX = re.compile(rb" \[box=[-\d.,]+\]")
# What each way of asking sends, of a screenshot and an aria snapshot.
INPUTS: dict[str, Callable[[bytes, bytes], dict[str, bytes]]] = {
    "pixels": lambda picture, tree: {"screenshot": picture},
    "tree": lambda picture, tree: {"hierarchy": tree},
    "tree-without-boxes": lambda picture, tree: {"hierarchy": _BOX.sub(b"", tree)},
    "both": lambda picture, tree: {"screenshot": picture, "hierarchy": tree},
}


def reading(summarizer: Summarizer, shot: Path, inputs: str, folder: Path) -> Summary:
    files = INPUTS[inputs](shot.with_suffix(".png").read_bytes(), shot.with_suffix(".yaml").read_bytes())
    answer = cache.cached(
        folder / "changes/readings" / summarizer.info.version,
        cache.digest(*files.values()),
        lambda: summarizer.summarize(ScreenRequest(**files, elements=Elements.ALL)).model_dump_json(),
    )
    return Summary.model_validate_json(answer)


def groups(pair: Pair) -> list[str]:
    return ["all", "the same screen" if pair.same_screen else "another screen", pair.event, pair.app]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/screentell")
    parser.add_argument("--split", choices=WALKS, default="test")
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=list(INPUTS))
    parser.add_argument("--show", choices=("wrong", "all"), help="print these pairs' files and descriptions")
    args = parser.parse_args()
    pairs, summarizer = pairs_of(args.split, args.cache.resolve()), Summarizer()

    right = {inputs: Counter[str]() for inputs in args.inputs}
    for inputs, counts in right.items():
        for pair in pairs:
            changes = compare(*(reading(summarizer, shot, inputs, args.cache) for shot in (pair.before, pair.after)))
            is_right = changes.same_screen == pair.same_screen
            counts.update(groups(pair) if is_right else [])
            if args.show == "all" or (args.show and not is_right):
                print(
                    f"{'right' if is_right else 'WRONG'}, {inputs}, {pair.event}, {pair.after}: {changes.description}"
                )

    totals = Counter(group for pair in pairs for group in groups(pair))
    print(f"same_screen is right, with {summarizer.info.version}:")
    print(f"| {args.split} apps | Pairs | {' | '.join(right)} |\n{'|---' * (len(right) + 2)}|")
    for group in filter(
        totals.get, ["all", "the same screen", "another screen", *SAME, *DIFFERENT, *WALKS[args.split]]
    ):
        cells = (f"{counts[group]} ({counts[group] / totals[group]:.0%})" for counts in right.values())
        print(f"| {group} | {totals[group]} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
