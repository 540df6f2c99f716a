"""Elements read from the picture alone: the element model tags each line and mark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.icons import Icons
from screentell.inference.networks.layout import MAX_ITEMS, LayoutNetwork
from screentell.inference.networks.ocr import Line
from screentell.inference.networks.words import Words
from screentell.inference.runtime import Runtime
from screentell.privacy.masks import MASK
from screentell.screens.order import in_reading_order
from screentell.screens.screen import Element, Role
from screentell.screens.screenshot import candidates
from screentell.screens.screenshot.assembly import PRESSED, Tagged, assemble, top_layer
from screentell.screens.screenshot.candidates import Candidate, Form
from screentell.screens.screenshot.picture import Picture
from screentell.vision import images, rects
from screentell.vision.rects import Rect

_MARKS = ("icon", "checkbox", "radio", "switch", "slider", "field", "select")
# What OCR makes of a magnifier, a ring or a cross. With no other text on the screen, that is what they are.
_ICON_LETTERS = frozenset("QOoXx")
# With more than this and no text, a picture is a photo or noise.
_MOST_BARE_SHAPES = 24
_MOST_VALUES, _MOST_VALUE_LINES = 100, 4
# A frame with so few lines may be a field: its value, and a label or a button.
_MOST_BOXED_LINES = 2
_MOST_SUSPECT_WORDS, _MAY_BE_HEADING = 3, 0.3
# So many likely values make a screen a form.
_FORM_VALUES = 2
_LIKELY_VALUE = 0.3
# A menu item's keys, which stand apart from it.
_SHORTCUT = re.compile(r"(?:(?:Ctrl|Strg|Alt|Shift|Meta|Super) ?\+ ?){1,3}\S{1,9}")


@dataclass(repr=False)
class Found:
    """In the picture's own pixels."""

    elements: list[Element] = field(default_factory=list)
    layer: Role | None = None
    # What fields hold. It is kept only so that it can be struck out wherever else it turns up.
    values: list[str] = field(default_factory=list)
    # Most of the text is in a script that OCR cannot read.
    illegible: bool = False


class ElementFinder:
    def __init__(self, network: LayoutNetwork, words: Words, icons: Icons) -> None:
        self._network, self._words, self._icons = network, words, icons
        self.version = f"{network.version}+{icons.version}"

    @classmethod
    def load(cls, runtime: Runtime, words: Words) -> "ElementFinder":
        return cls(LayoutNetwork(runtime, "elements"), words, Icons(runtime))

    def find(self, picture: Picture, lines: list[Line], fields: Sequence[Rect] = ()) -> Found:
        """Text inside `fields`, which a tree has told of, is a value whatever it looks like."""
        if all(line.text in _ICON_LETTERS for line in lines):
            lines = []
        found, unit = candidates.find(picture, lines)
        tagged = [
            item
            for start in range(0, len(found), MAX_ITEMS)
            for item in self._tag(picture, found[start : start + MAX_ITEMS], unit)
        ]
        _spread_values(tagged)
        in_fields = rects.shares([item.candidate.box for item in tagged], fields[:500]) > 0.25
        for item, is_inside in zip(tagged, np.ravel(in_fields.any(1)), strict=True):
            if is_inside and item.candidate.text and item.role != "value":
                item.role, item.candidate = "field", replace(item.candidate, text="")
        if not lines and len(found) <= _MOST_BARE_SHAPES:
            # The model has little to go by with no text, so any shape that the icon classifier knows counts.
            shapes = [item for item in tagged if item.role == "nothing" and item.candidate.form == Form.SHAPE]
            for item, name in zip(shapes, self.name_icons(picture, [i.candidate.box for i in shapes]), strict=True):
                item.role = "icon" if name else "nothing"
        keys = [item.candidate.box for item in tagged if item.role == "key"]
        tagged = [item for item in tagged if item.role not in ("nothing", "key", "chrome")]
        values = [item.candidate.text for item in tagged if item.role == "value"]
        _mask_suspects(tagged)
        layer, panel = top_layer(tagged, self._network.thresholds["layer"]) or (None, None)
        elements = assemble(tagged, panel)
        icons = [element for element in elements if element.role == Role.ICON and not element.label]
        for element, name in zip(icons, self.name_icons(picture, [e.box for e in icons if e.box]), strict=True):
            element.label = name or ""
        elements = in_reading_order(elements)
        if len(keys) >= 6:
            elements.append(Element(Role.KEYBOARD, box=rects.union(keys)))
        return Found(elements, layer, values)

    def name_icons(self, picture: Picture, boxes: list[Rect]) -> list[str | None]:
        roomy = [(left - 2, top - 2, right + 2, bottom + 2) for left, top, right, bottom in boxes]
        return self._icons.name([images.crop(picture.rgb, box) for box in roomy])

    def _tag(self, picture: Picture, found: list[Candidate], unit: float) -> list[Tagged]:
        outputs = self._network.run(candidates.features(picture, found, unit, self._words))
        classes, thresholds = self._network.classes, self._network.thresholds
        in_form = bool((outputs["role"][: len(found), classes["role"].index("value")] > 0.5).sum() >= _FORM_VALUES)
        tagged = []
        for at, candidate in enumerate(found):
            roles, states, layers = (_named(classes[head], outputs[head][at]) for head in ("role", "state", "layer"))
            on = {name for name, probability in states.items() if probability >= thresholds[name]}
            item = Tagged(candidate, self._role(candidate, roles), on, layers)
            if self._may_be_value(item, roles, in_form):
                item.otherwise = item.role if roles["value"] + roles["select"] < _LIKELY_VALUE else None
                item.role = "select" if roles["select"] > roles["value"] and not item.otherwise else "value"
            tagged.append(item)
        # A caption is the item itself, or a line that is not inside a field.
        may_caption = np.array([item.candidate.form == Form.LINE and item.role != "value" for item in tagged])
        links = outputs["link"][: len(found), : len(found)] * (may_caption | np.eye(len(found), dtype=bool))
        for item, best in zip(tagged, links.argmax(1), strict=True):
            item.caption = tagged[best] if tagged[best] is not item else None
        return tagged

    def _may_be_value(self, item: Tagged, probs: dict[str, float], in_form: bool) -> bool:
        candidate, thresholds = item.candidate, self._network.thresholds
        # A faint suspicion is enough for a few words in a form or a box. Elsewhere it would swallow messages.
        is_short = len(candidate.text.split()) <= _MOST_SUSPECT_WORDS and probs["heading"] < _MAY_BE_HEADING
        is_suspect = is_short and (in_form or 0 < candidate.frame_lines <= _MOST_BOXED_LINES)
        is_text = candidate.form == Form.LINE and item.role not in ("key", "chrome")
        return is_text and probs["value"] >= thresholds["suspect_value" if is_suspect else "value"]

    def _role(self, candidate: Candidate, probs: dict[str, float]) -> str:
        """Supposing that it is no value."""
        if max(probs, key=probs.__getitem__) in ("key", "chrome"):
            return max(("key", "chrome"), key=probs.__getitem__)
        if _SHORTCUT.fullmatch(candidate.text):
            return "text"
        controls: tuple[str, ...] = _MARKS
        others: tuple[str, ...] = ("nothing",)
        if candidate.form == Form.LINE:
            marks = _MARKS[:4] if len(candidate.text) < 3 else ()
            controls, others = (*PRESSED, "placeholder", "select", *marks), ("text", "heading")
        is_control = sum(probs[name] for name in controls) >= self._network.thresholds["control"]
        return max(controls if is_control else others, key=probs.__getitem__)


def _named(names: list[str], probs: NDArray[np.float32]) -> dict[str, float]:
    return dict(zip(names, probs.tolist(), strict=True))


def _spread_values(tagged: list[Tagged]) -> None:
    """A value that wraps fills a text area line by line, and one line of it may look like any other text."""
    values = [item.candidate for item in tagged if item.role == "value" and item.candidate.frame]
    captions = {item.caption for item in tagged}
    for item in tagged:
        if item.role in ("text", "placeholder") and item not in captions:
            left, top, _, bottom = item.candidate.box
            reach = bottom - top
            if any(
                value.frame == item.candidate.frame
                and abs(value.box[0] - left) < 0.5 * reach
                and abs(value.box[1] - top) < 1.5 * reach
                and value.frame_lines <= _MOST_VALUE_LINES
                for value in values[:_MOST_VALUES]
            ):
                item.role = "value"


def _mask_suspects(tagged: list[Tagged]) -> None:
    """A suspicion is enough to withhold a text, but not to tell of a filled field."""
    for item in tagged:
        if item.otherwise:
            item.role, item.states = item.otherwise, item.states - {"on"}
            item.candidate = replace(item.candidate, text=MASK if item.role in ("text", "heading") else "")
