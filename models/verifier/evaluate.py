"""Reports how many summaries of test apps are right, vague and wrong, through the shipped files.

Phrases that have no grade yet are put on sheets for blind grading, shuffled among the released version's.
"""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from models.changes.pairs import pairs_of
from models.common import cache
from models.labelling import dataset, grading
from models.labelling.dataset import LABELS, Labelled, key
from screentell.schema.summary import ScreenRequest
from screentell.summaries.summarizer import Summarizer

SCREENS = 300
# A manual's hundred pictures of one program would otherwise decide the score.
MOST_OF_AN_APP = 25
RELEASED = LABELS / "released_phrases.jsonl"
SURE = 0.8


def fresh_sample(screens: list[Labelled]) -> list[Labelled]:
    fresh = sorted((screen for screen in screens if screen.fresh), key=lambda screen: key(screen.label))
    random.Random(0).shuffle(fresh)
    taken: Counter[str] = Counter()
    chosen = []
    for screen in fresh:
        taken[screen.app] += 1
        if taken[screen.app] <= MOST_OF_AN_APP:
            chosen.append(screen)
    return chosen[:SCREENS]


def web_pages(folder: Path) -> list[Labelled]:
    """No labelled web screen has a tree, so these are the pages and dialogs that the changes' test apps open."""
    found = []
    for pair in pairs_of("test", folder.resolve()):
        if pair.event in ("page", "dialog"):
            shot, name = pair.after, f"{pair.after.parent.name}/{pair.after.name}"
            files = shot.with_suffix(".png"), shot.with_suffix(".yaml")
            found.append(Labelled(name, pair.app, "test", "web", *files, _captured(name)))
    return found


def desktop_programs(screens: list[Labelled]) -> list[Labelled]:
    """No labelled desktop screen has a tree either, so these are the gallery's test programs."""
    return [replace(s, label=_captured(s.id)) for s in screens if s.captured and s.platform == "desktop"]


def _captured(name: str) -> dataset.Row:
    """What its grades are kept under."""
    return {"repository": "captured", "commit": "", "path": name}


def trials(screens: list[Labelled]) -> list[tuple[list[str], Labelled, str]]:
    """The rows that each answer counts in, its screen, and the kind of input."""
    found = [(["fresh apps", f"fresh apps, {s.platform}"], s, "screenshot") for s in fresh_sample(screens)]
    found += [
        (["other languages"], s, "screenshot") for s in screens if s.label.get("language") not in (None, "en", "zz")
    ]
    for screen in (screen for screen in screens if screen.hierarchy):
        name = {"web": "web pages", "desktop": "desktop programs"}.get(screen.platform, "phone screens")
        found += [([f"{name} with a tree: {kind}"], screen, kind) for kind in ("screenshot", "hierarchy", "both")]
    return [trial for trial in found if grading.may_quote(trial[1].label)]


def request(screen: Labelled, kind: str) -> ScreenRequest:
    tree = screen.hierarchy.read_bytes() if screen.hierarchy and kind != "screenshot" else None
    return ScreenRequest(screen.image.read_bytes() if kind != "hierarchy" else None, tree)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    args, summarizer = parser.parse_args(), Summarizer()

    test = [screen for screen in dataset.load(args.data, args.cache) if screen.split == "test"]
    screens = [screen for screen in test if not screen.captured] + web_pages(args.cache) + desktop_programs(test)
    released = {key(row): row["phrases"] for row in dataset.rows(RELEASED)}
    said: dict[tuple[str, str], list[tuple[Labelled, str]]] = defaultdict(list)
    for names, screen, kind in tqdm(trials(screens), "summarizing", disable=None):
        answer = cache.cached(
            args.cache / "answers" / summarizer.info.version,
            cache.digest(repr((key(screen.label), kind)).encode()),
            lambda screen=screen, kind=kind: summarizer.summarize(request(screen, kind)),
        )
        for name in names:
            said[name, "now"].append((screen, answer.summary))
            if phrase := released.get(key(screen.label), {}).get(kind):
                said[name, "0.1.0"].append((screen, phrase))
        if "fresh apps" in names:
            band = (
                f"{SURE} or more" if answer.confidence >= SURE else "0.5 to 0.8" if answer.confidence >= 0.5 else "low"
            )
            said[f"fresh apps, confidence {band}", "now"].append((screen, answer.summary))

    phrases = defaultdict(list)
    for screen, phrase in (pair for pairs in said.values() for pair in pairs):
        phrases[screen.id].append(phrase)
    sheets = args.cache / "grading/test"
    if count := grading.ask([(screen.label, screen.image, phrases[screen.id]) for screen in screens], sheets):
        parser.exit(1, f"{count} screens have phrases with no grade. Their sheets are in {sheets}.\n")

    grades = grading.load()
    print(f"{summarizer.info.version}\n| Test apps | Version | Screens | Right | Vague | Wrong |\n{'|---' * 6}|")
    for (name, version), pairs in sorted(said.items()):
        counts = Counter(grades[key(screen.label)][phrase] for screen, phrase in pairs)
        shares = " | ".join(f"{counts[grade] / len(pairs):.0%}" for grade in grading.GRADES.values())
        print(f"| {name} | {version} | {len(pairs)} | {shares} |")


if __name__ == "__main__":
    main()
