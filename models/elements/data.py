"""The element model's inputs for each labelled screenshot, and what the labels say of each candidate."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.labelling.dataset import Labelled, likeness, overlap, placed
from screentell.screens.screenshot.candidates import Candidate, Form
from screentell.vision import rects
from screentell.vision.rects import Rect

CLASSES = {
    "role": [
        "nothing", "text", "heading", "button", "link", "tab", "menu_item", "icon", "value", "placeholder", "field",
        "select", "checkbox", "radio", "switch", "slider", "key", "chrome",
    ],
    # "on" is checked, selected or filled, as the role has it.
    "state": ["on", "disabled", "invalid"],
    "layer": ["page", "dialog", "menu", "behind"],
}  # fmt: skip
_ANY = set(CLASSES["role"]) - {"key", "chrome"}
_SMALL = {"icon", "checkbox", "radio", "switch"}
_LABELLED_APART = {"field", "select", "checkbox", "radio", "switch", "slider"}
_POSSIBLE = {
    Form.LINE: _ANY - {"field", "slider"},
    Form.SHAPE: _SMALL | {"nothing", "slider"},
    Form.FRAME: _SMALL | {"nothing", "field", "select"},
}
_CLOCK = re.compile(r"\d?\d[:.]\d\d")
UNKNOWN = -1


def targets(screen: Labelled, candidates: list[Candidate], view: Rect, unit: float) -> dict[str, NDArray[Any]]:
    """Most screens have no control labelled, so a role's target is the set of roles that the labels allow."""
    label = screen.label
    layers = [_layer(candidate, label, view) for candidate in candidates]
    roles = [_allowed(candidate, label, view) for candidate in candidates]
    states = np.full((len(candidates), len(CLASSES["state"])), UNKNOWN, np.float32)
    links = np.full(len(candidates), UNKNOWN)
    if "controls" in label:
        for at, candidate in enumerate(candidates):
            if layers[at] != "behind" and not roles[at] & {"key", "chrome"}:
                roles[at] = {"text" if candidate.form == Form.LINE else "nothing"}
        # Small controls last, so that an icon in a field is the icon's.
        for role, box, name, *flags in sorted(label["controls"], key=lambda c: -rects.area(c[1])):
            for at, allowed in _parts(role, placed(box, view), name, "filled" in flags, candidates, unit).items():
                roles[at] = allowed
                if not allowed & {"text", "nothing", "heading"}:
                    states[at] = bool({"checked", "selected", "filled"} & set(flags)), *_flags(flags)
                    if role in _LABELLED_APART:
                        links[at] = _caption(at, name, candidates, unit)
    for at, candidate in enumerate(candidates):
        if candidate.form == Form.FRAME and roles[at] == {"field"} and "controls" not in label:
            states[at, 0] = 1
    for at in _status_bar(screen, candidates, view):
        roles[at] = {"chrome"}
    return {
        "role": np.array([[name in allowed for name in CLASSES["role"]] for allowed in roles]),
        "state": states,
        "layer": np.array([CLASSES["layer"].index(layer) for layer in layers]),
        "link": links,
    }


def _flags(flags: list[str]) -> tuple[bool, bool]:
    return "disabled" in flags, "invalid" in flags


def _within(candidate: Candidate, box: list[int] | None, view: Rect) -> bool:
    return box is not None and rects.inside(candidate.box, placed(box, view)) > 0.5


def _layer(candidate: Candidate, label: dict[str, Any], view: Rect) -> str:
    layers = [name for name in ("menu", "dialog") if label.get(name)]
    return next((name for name in layers if _within(candidate, label[name], view)), "behind" if layers else "page")


def _allowed(candidate: Candidate, label: dict[str, Any], view: Rect) -> set[str]:
    """From the labels that every screen has."""
    if _within(candidate, label.get("keyboard"), view):
        return {"key"}
    if _within(candidate, label.get("browser"), view):
        return {"chrome"}
    possible = _POSSIBLE[candidate.form]
    filled = [placed(box, view) for box in label.get("filled", []) if _within(candidate, box, view)]
    if candidate.form == Form.FRAME and filled and rects.area(candidate.box) > 0.4 * rects.area(filled[0]):
        return {"field"}
    if candidate.form != Form.LINE:
        return possible
    if filled:
        # A floating label is inside its field, at the top.
        _, top, _, bottom = filled[0]
        is_high = rects.center(candidate.box)[1] < top + 0.36 * (bottom - top)
        is_last = candidate.box[0] > filled[0][0] + 0.6 * rects.size(filled[0])[0]
        return {"value", "text", "button", "icon"} if is_high or is_last else {"value"}
    if any(likeness(candidate.text, text) >= 0.85 for text in [label.get("action") or "", *label.get("choices", [])]):
        return {"button", "heading"} if label.get("title") else {"button"}
    return possible - {"value"}


def _status_bar(screen: Labelled, candidates: list[Candidate], view: Rect) -> list[int]:
    """No label marks a phone's status bar, but its clock does."""
    if screen.captured or screen.platform not in ("android", "ios"):
        return []
    clocks = [c.box for c in candidates if c.box[3] < 0.13 * view[2] and _CLOCK.search(c.text)]
    return [at for at, c in enumerate(candidates) if clocks and rects.center(c.box)[1] < clocks[0][3]]


def _parts(
    role: str, box: Rect, name: str, filled: bool, candidates: list[Candidate], unit: float
) -> dict[int, set[str]]:
    """The candidates that make up one labelled control."""
    roomy = (box[0] - unit / 4, box[1] - unit / 4, box[2] + unit / 4, box[3] + unit / 4)
    inside = {at: c for at, c in enumerate(candidates) if rects.inside(_core(c), roomy) > 0.55}
    if role in _SMALL or role == "slider":
        parts = {at: {role, "nothing"} for at in inside if len(inside[at].text) < 3}
        best = max(parts, key=lambda at: (inside[at].form != Form.FRAME, rects.area(inside[at].box)), default=None)
        return parts if best is None else parts | {best: {role}}
    texts = {at: c for at, c in inside.items() if c.form == Form.LINE}
    named = {at for at, c in texts.items() if overlap(c.text, name) > 0.7 or overlap(name, c.text) > 0.85}
    if not texts and role not in ("field", "select", "heading"):
        return _parts("icon", box, name, filled, candidates, unit)
    if role not in ("field", "select"):
        return {at: {role} if at in named or len(texts) == 1 else {role, "text"} for at in texts}
    frames = [at for at, c in inside.items() if c.form == Form.FRAME and rects.area(c.box) > 0.3 * rects.area(box)]
    content = "select" if role == "select" else "value" if filled else "placeholder"
    # Text that repeats the label is a floating label if the control holds something else as well.
    floats = filled or len(texts) > 1
    hint = {"text"} if floats else {"placeholder" if role == "field" else "select"}
    return {at: {role} for at in frames} | {at: hint if at in named else {content} for at in texts}


def _core(candidate: Candidate) -> Rect:
    """OCR's box is taller than the text, and than a labeller's box round a link."""
    left, top, right, bottom = candidate.box
    margin = 0.25 * (bottom - top) if candidate.text else 0
    return left + margin / 2, top + margin, right - margin / 2, bottom - margin


def _caption(at: int, name: str, candidates: list[Candidate], unit: float) -> int:
    """The line that labels a control: the control itself if none does, or UNKNOWN if it was not read."""
    if not name:
        return at
    x, y = candidates[at].box[0], rects.center(candidates[at].box)[1]
    matches = [
        (abs(c.box[0] - x) / 4 + abs(rects.center(c.box)[1] - y), index)
        for index, c in enumerate(candidates)
        if c.text and likeness(c.text[: len(name) + 4], name[: max(len(c.text), 12) + 4]) >= 0.75
    ]
    return min(matches)[1] if matches and min(matches)[0] < 14 * unit else UNKNOWN
