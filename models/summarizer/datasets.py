"""Labelled screens from each source, as the Screens that serving would make of them."""

import csv
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from models.common import parallel
from models.labelling import dataset
from models.labelling.dataset import Labelled, Row, rows, split_of
from models.labelling.readings import Readings
from screentell.inference.networks.layout import LayoutNetwork
from screentell.inference.networks.words import Words
from screentell.privacy.screens import withhold
from screentell.schema.summary import ScreenRequest, Style
from screentell.screens.order import in_reading_order
from screentell.screens.screen import CONTROLS, Element, Role, Screen
from screentell.summaries.highlights.highlighter import Highlighter, Highlights

SPLITS = ("train", "validation", "test")


@dataclass
class Example:
    id: str
    app: str
    split: str
    platform: str
    style: Style
    summaries: list[str]
    # By input kind. None has an app name or description from the caller.
    screens: dict[str, Screen] = field(default_factory=dict)
    app_name: str = ""
    app_description: str = ""
    screenshot: Path | None = None
    hierarchy: Path | None = None
    # By input kind, as `screens` is.
    highlights: dict[str, Highlights] = field(default_factory=dict)
    # All else that the project's labels say of it.
    label: Row = field(default_factory=dict)

    def screen(self, kind: str, *, described: bool = False) -> Screen:
        screen = self.screens[kind]
        if not described:
            return screen
        return replace(screen, app_name=self.app_name or screen.app_name, app_description=self.app_description)

    def request(self, kind: str) -> ScreenRequest:
        screenshot = self.screenshot.read_bytes() if self.screenshot and kind != "hierarchy" else None
        hierarchy = self.hierarchy.read_bytes() if self.hierarchy and kind != "screenshot" else None
        return ScreenRequest(screenshot, hierarchy, style=self.style)


def load(data: Path, cache: Path, splits: Collection[str] = SPLITS, style: Style | None = None) -> list[Example]:
    """Whatever `data` holds, of the layouts in docs/training.md, and the screens that we captured."""
    readings, runtime = Readings(cache), parallel.runtime()
    highlighter = Highlighter(LayoutNetwork(runtime, "highlights"), Words(runtime))
    ours = [screen for screen in dataset.load(data, cache) if not screen.captured]
    known = {screen.image for screen in ours}
    others = [*indexed(data / "screens"), *indexed(data), *rico(data), *indexed(cache / "captures")]
    described = {example.screenshot: example for example in others}
    examples = [_labelled(screen, described.get(screen.image)) for screen in ours]
    examples += [example for example in others if example.screenshot not in known]
    examples += annotated(data / "screen2words/annotated.jsonl")
    examples = [example for example in examples if example.split in splits and style in (None, example.style)]

    def completed(example: Example) -> Example:
        read = example.screens or readings.all_of(example.screenshot, example.hierarchy)
        highlights = {kind: highlighter.highlight(screen) for kind, screen in read.items()}
        screens = {kind: highlights[kind].applied_to(screen) for kind, screen in read.items()}
        return replace(example, screens=screens, highlights=highlights)

    return parallel.each(completed, examples, "reading screens")


def _labelled(screen: Labelled, listed: Example | None) -> Example:
    return Example(
        screen.id,
        screen.app,
        screen.split,
        screen.platform,
        Style.PLAIN,
        screen.label["summaries"],
        app_name=listed.app_name if listed else "",
        app_description=listed.app_description if listed else "",
        screenshot=screen.image,
        hierarchy=screen.hierarchy,
        label=screen.label,
    )


def indexed(folder: Path) -> Iterator[Example]:
    for row in rows(folder / "index.jsonl"):
        yield Example(
            row.get("id") or row.get("image") or row["hierarchy"],
            row["app"],
            row.get("split") or split_of(row["app"]),
            row.get("platform", "other"),
            Style(row.get("style", Style.PLAIN)),
            row["summaries"],
            app_name=row.get("app_name") or "",
            app_description=row.get("app_description") or "",
            screenshot=folder / row["image"] if row.get("image") else None,
            hierarchy=folder / row["hierarchy"] if row.get("hierarchy") else None,
        )


def rico(folder: Path) -> Iterator[Example]:
    """The RICO and Screen2Words releases, unpacked side by side, with the official splits."""
    if not (folder / "screen_summaries.csv").exists():
        return
    summaries = defaultdict(list)
    with (folder / "screen_summaries.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            summaries[row["screenId"]].append(row["summary"])
    for theirs, ours in (("train", "train"), ("dev", "validation"), ("test", "test")):
        for id_ in (folder / f"split/{theirs}_screens.txt").read_text(encoding="utf-8-sig").split():
            tree = folder / f"combined/{id_}.json"
            app = (json.loads(tree.read_bytes()).get("activity_name") or id_).partition("/")[0]
            picture = tree.with_suffix(".jpg")
            yield Example(
                id_, app, ours, "rico", Style.SCREEN2WORDS, summaries[id_], screenshot=picture, hierarchy=tree
            )


_ROLES = {
    "BUTTON": Role.BUTTON,
    "CHECKBOX": Role.CHECKBOX,
    "IMAGE": Role.IMAGE,
    "KEYBOARD": Role.KEYBOARD,
    "LABEL": Role.TEXT,
    "MAP": Role.CANVAS,
    "PICTOGRAM": Role.ICON,
    "RADIO_BUTTON": Role.RADIO,
    "SWITCH": Role.SWITCH,
    "TEXT": Role.TEXT,
    "TEXT_INPUT": Role.FIELD,
}
# The annotation's short class names, where our classifier has a name for the same icon. Its free captions are not
# on the screen, and nothing in serving could supply them.
_ICONS = {
    "arrow backward": "Back", "arrow forward": "Forward", "calendar": "Calendar", "call": "Call",
    "chat": "Chat", "check": "Done", "cloud": "Cloud", "delete": "Delete", "download": "Download", "edit": "Edit",
    "envelope": "Mail", "expand": "Full screen", "gallery": "Image", "heart": "Favourite", "history": "History",
    "home": "Home", "info": "Info", "location": "Location", "magnifying glass": "Search", "mic": "Microphone",
    "notifications": "Notifications", "pause": "Pause", "person": "Profile", "play": "Play", "plus": "Add",
    "question": "Help", "refresh": "Refresh", "send": "Send", "settings": "Settings", "share": "Share",
    "shopping cart": "Cart", "star": "Star", "take photo": "Camera", "three bars": "Menu", "three dots": "More",
    "thumbs up": "Like", "time": "Clock", "arrow downward": "Expand", "upload": "Upload", "paperclip": "Attach",
    "videocam": "Video", "volume state": "Volume", "x": "Close",
}  # fmt: skip
_PHONE = (0, 0, 1080, 1920)


def annotated(file: Path) -> Iterator[Example]:
    for row in rows(file):
        yield Example(
            str(row["id"]),
            row["app"],
            split_of(row["app"]),
            "annotated",
            Style.SCREEN2WORDS,
            row["summaries"],
            {"hierarchy": _annotated_screen(row["elements"])},
            row["app_name"] or "",
            row["category"] or "",
        )


def _annotated_screen(items: list[dict[str, Any]]) -> Screen:
    elements = []
    for index, item in enumerate(items):
        parent = items[item["parent"]]["type"] if item["parent"] is not None else None
        role, label = _ROLES.get(item["type"]), item["text"]
        left, top, right, bottom = item["box"]
        # Android's own bars.
        if role is None or top > 925 or bottom < 40:
            continue
        if role in (Role.ICON, Role.IMAGE):
            label = _ICONS.get(label, "")
        if role == Role.TEXT and parent == "TOOLBAR":
            role = Role.HEADING
        if not label and role in (Role.ICON, Role.TEXT, Role.HEADING, Role.BUTTON):
            continue
        share = index / len(items)
        elements.append(
            Element(
                role,
                label,
                (left * 1.08, top * 1.92, right * 1.08, bottom * 1.92),
                clickable=role in CONTROLS or parent in ("BUTTON", "LIST_ITEM"),
                drawn=role != Role.ICON,
                position=(share, share, 1 + (parent is not None)),
            )
        )
    elements = in_reading_order(elements)
    withhold(elements)
    return Screen(elements, _PHONE)
