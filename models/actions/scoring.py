"""Scores found actions against labelled ones. docs/narrator-model.md defines each figure."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from statistics import mean
from typing import Any

Record = dict[str, Any]  # an action, as in JSON
POINTED = {"left_click", "double_click", "right_click", "long_press", "drag"}
CAPTIONED = ["left_click", "double_click", "right_click", "drag", "type", "scroll"]
SLACK_S = 0.5


def kind(action: Record) -> str:
    return "left_click" if action["type"] == "tap" else str(action["type"])


def tolerance(size: tuple[int, int]) -> float:
    return max(25, 0.03 * math.hypot(*size))


def same_words(found: str | None, expected: str) -> bool:
    a, b = (" ".join(re.findall(r"\w+", text.lower())) or text.strip() for text in (found or "", expected))
    return SequenceMatcher(None, a, b).ratio() >= 0.8


def _near(found: Record, label: Record, x: str, y: str, reach: float) -> bool:
    return found.get(x) is not None and math.dist((found[x], found[y]), (label[x], label[y])) <= reach


def _can_pair(found: Record, label: Record, reach: float) -> bool:
    if found["end_s"] < label["start_s"] - SLACK_S or found["start_s"] > label["end_s"] + SLACK_S:
        return False
    if found["end_s"] - found["start_s"] > label["end_s"] - label["start_s"] + 2:
        return False
    return kind(label) not in POINTED or label.get("x") is None or _near(found, label, "x", "y", reach)


def pair(found: list[Record], labels: list[Record], size: tuple[int, int]) -> dict[int, int]:
    """Label number -> found number, one to one. Pairs of one type go first, then the closest in time."""
    options = sorted(
        (kind(action) != kind(label), abs(action["start_s"] - label["start_s"]), index, number)
        for index, label in enumerate(labels)
        for number, action in enumerate(found)
        if _can_pair(action, label, tolerance(size))
    )
    pairs: dict[int, int] = {}
    for *_, index, number in options:
        if index not in pairs and number not in pairs.values():
            pairs[index] = number
    return pairs


def outcomes(found: list[Record], labels: list[Record], size: tuple[int, int]) -> list[tuple[float, bool]]:
    """Each found action's confidence and whether it is right, less those that pair with an unsure label."""
    partners = {number: labels[index] for index, number in pair(found, labels, size).items()}
    return [
        (action["confidence"], number in partners and kind(partners[number]) == kind(action))
        for number, action in enumerate(found)
        if partners.get(number, {}).get("sure", True)
    ]


def fields_right(found: Record, label: Record, size: tuple[int, int]) -> dict[str, bool]:
    right = {"type": kind(found) == kind(label)}
    right |= {key: same_words(found.get(key), label[key]) for key in ("element", "text", "direction") if label.get(key)}
    if label.get("x2") is not None:
        right["end"] = _near(found, label, "x2", "y2", tolerance(size))
    return right


@dataclass
class Score:
    """Counts by action type, added up over clips."""

    labelled: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    agreed: Counter[str] = field(default_factory=Counter)
    shares: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    elements: list[bool] = field(default_factory=list)  # one for each paired label that names an element
    missed_elements: int = 0
    written_elements: list[bool] = field(default_factory=list)  # less the buttons that show only an icon

    def add(self, found: list[Record], labels: list[Record], size: tuple[int, int]) -> None:
        pairs = pair(found, labels, size)
        unsure = {number for index, number in pairs.items() if not labels[index].get("sure", True)}
        self.found.update(kind(action) for number, action in enumerate(found) if number not in unsure)
        for index, label in enumerate(labels):
            if not label.get("sure", True):
                continue
            right = fields_right(found[pairs[index]], label, size) if index in pairs else {"type": False}
            self.labelled[kind(label)] += 1
            self.agreed[kind(label)] += right["type"]
            self.shares[kind(label)].append(mean(right.values()))
            if "element" in right:
                self.elements.append(right["element"])
                self.written_elements += [] if _is_icon(label) else [right["element"]]
            elif label.get("element"):
                self.missed_elements += 1

    def precision(self, only: str | None = None) -> float:
        return _total(self.agreed, only) / max(_total(self.found, only), 1)

    def recall(self, only: str | None = None) -> float:
        return _total(self.agreed, only) / max(_total(self.labelled, only), 1)

    def f1(self, only: str | None = None) -> float:
        return 2 * _total(self.agreed, only) / max(_total(self.found, only) + _total(self.labelled, only), 1)

    def caption(self, only: str | None = None) -> float:
        kinds = [name for name in ([only] if only else CAPTIONED) if self.shares.get(name)]
        return 100 * mean([mean(self.shares[name]) for name in kinds] or [0])

    def element_accuracy(self, counting_missed: bool = False) -> float:
        return sum(self.elements) / max(len(self.elements) + counting_missed * self.missed_elements, 1)


def _is_icon(label: Record) -> bool:
    """A button too narrow for the name that its program gives it."""
    if label.get("kind") != "button":
        return False
    width, height = label["box"][2:]
    return bool(width < 5 * len(label["element"]) or (width < 1.8 * height and len(label["element"]) > 3))


def _total(counts: Counter[str], only: str | None) -> int:
    return counts[only] if only else counts.total()
