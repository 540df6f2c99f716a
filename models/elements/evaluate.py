"""Scores how screens are read and highlighted, through the shipped models, on held-out apps."""

import argparse
from collections import defaultdict
from pathlib import Path

from PIL import Image, ImageDraw

from models.common import parallel
from models.labelling import dataset
from models.labelling.dataset import Labelled, likeness, placed
from models.labelling.readings import Readings
from screentell.inference.networks.layout import LayoutNetwork
from screentell.inference.networks.words import Words
from screentell.privacy.masks import MASK
from screentell.schema.summary import State
from screentell.screens.screen import CONTROLS, Element, Role, Screen
from screentell.summaries.highlights.highlighter import Highlighter, Highlights
from screentell.vision import rects
from screentell.vision.rects import Rect

SAME = 0.8
MEASURES = (
    "controls found", "controls' precision", "check states", "values withheld", "messages found",
    "calm screens with a false message", "titles", "dialogs found", "false dialogs", "kinds",
)  # fmt: skip
_LABEL_WORDS, _MESSAGE_WORDS = 8, 25
_MARGIN = 4
_DRAWN_EVERY = 18

Outcomes = dict[str, list[bool]]


def same(found: str, labelled: str, most_words: int) -> bool:
    """Labels give only the first words of a long text."""
    return likeness(" ".join(found.split()[:most_words]), " ".join(labelled.split()[:most_words])) >= SAME


def holds(box: Rect, element: Element) -> bool:
    x, y = rects.center(element.box or (-99, -99, -99, -99))
    return box[0] - _MARGIN <= x <= box[2] + _MARGIN and box[1] - _MARGIN <= y <= box[3] + _MARGIN


def score_controls(label: dataset.Row, screen: Screen, view: Rect) -> Outcomes:
    """Of the controls that have a label on the screen. An icon's name is not on it."""
    outcomes: Outcomes = defaultdict(list)
    truth = [(role, placed(box, view), name, states) for role, box, name, *states in label["controls"]]
    found = [e for e in screen.elements if e.role in CONTROLS and e.label and not (screen.layer and e.aside)]
    unmatched = list(found)
    for role, box, name, states in truth:
        if role in ("icon", "heading") or not name or "*" in name.rstrip("* "):
            unmatched = [e for e in unmatched if role == "heading" or not holds(box, e)]
            continue
        match = next((e for e in unmatched if holds(box, e) and same(e.label, name, _LABEL_WORDS)), None)
        outcomes["controls found"].append(match is not None)
        if match:
            unmatched = [element for element in unmatched if element is not match]
            outcomes["controls' precision"].append(True)
            if role in ("checkbox", "radio", "switch"):
                wanted = State.CHECKED if "checked" in states else State.UNCHECKED
                outcomes["check states"].append(wanted in match.states)
    outcomes["controls' precision"] += [False] * len(unmatched)
    return outcomes


def score(labelled: Labelled, screen: Screen, highlights: Highlights, view: Rect) -> Outcomes:
    label = labelled.label
    outcomes = score_controls(label, screen, view) if "controls" in label else defaultdict(list)
    for box in label.get("filled", []):
        told = [e for e in screen.elements if e.label not in ("", MASK) and e.drawn and e.role != Role.FIELD]
        outcomes["values withheld"].append(not any(holds(placed(box, view), element) for element in told))
    outcomes["dialogs found" if label.get("dialog") else "false dialogs"].append(screen.layer == Role.DIALOG)
    # A captured program has no highlights labelled.
    return outcomes | (score_highlights(label, highlights) if "kind" in label else {})


def score_highlights(label: dataset.Row, highlights: Highlights) -> Outcomes:
    outcomes: Outcomes = defaultdict(list)
    told = [message for message in highlights.messages if message.kind != "info"]
    for mark in label.get("messages", []):
        if mark["kind"] != "info" and "*" not in mark["text"]:
            found = any(same(message.text, mark["text"], _MESSAGE_WORDS) for message in highlights.messages)
            outcomes["messages found"].append(found)
    if not label.get("messages"):
        outcomes["calm screens with a false message"].append(bool(told))
    title = (label.get("title") or {}).get("text", "")
    if "*" not in title:
        outcomes["titles"].append(likeness(highlights.title or "", title) >= SAME)
    if label["kind"]:
        outcomes["kinds"].append(highlights.kind == label["kind"])
    return outcomes


def draw(image: Path, screen: Screen, highlights: Highlights, file: Path) -> None:
    picture = Image.open(image).convert("RGB")
    pen = ImageDraw.Draw(picture)
    for element in screen.elements:
        if element.box and not (screen.layer and element.aside) and element.role != Role.TEXT:
            pen.rectangle(element.box, outline="magenta", width=2)
            note = " ".join([element.role, *element.states, element.label[:16] * (element.role != Role.HEADING)])
            pen.text(element.box[:2], note, "black", anchor="lb", font_size=12, stroke_width=2, stroke_fill="yellow")
    notes = [f"{highlights.kind}: {highlights.title}", *(f"{m.kind}: {m.text}" for m in highlights.messages)]
    pen.text(
        (4, picture.height - 4), "\n".join(notes), "white", anchor="ld", font_size=20, stroke_width=3, stroke_fill=0
    )
    picture.save(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--draw", type=Path, help="a folder for some of the answers, drawn on its picture")
    args, runtime = parser.parse_args(), parallel.runtime()

    readings = Readings(args.cache)
    highlighter = Highlighter(LayoutNetwork(runtime, "highlights"), Words(runtime))
    screens = [screen for screen in dataset.load(args.data, args.cache) if screen.split == args.split]

    def judge(labelled: Labelled) -> dict[str, Outcomes]:
        """By the table's columns."""
        read, judged = readings.all_of(labelled.image, labelled.hierarchy), {}
        for kind in read.keys() - {"hierarchy"}:
            highlights = highlighter.highlight(read[kind])
            outcomes = score(labelled, read[kind], highlights, read["screenshot"].view)
            groups = ["real"] + [labelled.platform] * (kind == "screenshot")
            if labelled.captured:
                groups = ["GTK and Qt" if labelled.platform == "desktop" else "galleries"]
            judged |= {group + ", with a tree" * (kind == "both"): outcomes for group in groups}
            if args.draw and kind == "screenshot" and labelled in screens[::_DRAWN_EVERY]:
                args.draw.mkdir(parents=True, exist_ok=True)
                draw(labelled.image, read[kind], highlights, args.draw / f"{labelled.id}.png")
        return judged

    table: dict[str, Outcomes] = defaultdict(lambda: defaultdict(list))
    for judged in parallel.each(judge, screens, "reading screens"):
        for column, outcomes in judged.items():
            for measure, each in outcomes.items():
                table[column][measure] += each

    columns = sorted(table, key=lambda name: ("tree" in name, name.startswith(("gal", "GTK")), name != "real", name))
    print(f"| {args.split} apps | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for measure in MEASURES:
        cells = [table[column][measure] for column in columns]
        print(f"| {measure} |", " | ".join(f"{sum(c) / len(c):.0%} of {len(c)}" if c else "" for c in cells), "|")


if __name__ == "__main__":
    main()
