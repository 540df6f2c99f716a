"""Puts tagged lines and marks together into elements, and tells whether some lie over the rest."""

from dataclasses import dataclass

from screentell.schema.summary import State
from screentell.screens.screen import CONTROLS, INPUTS, TOGGLES, Element, Role
from screentell.screens.screenshot.candidates import Candidate
from screentell.vision import rects
from screentell.vision.rects import Rect

PRESSED = ("button", "link", "tab", "menu_item")
_LEAST_ON_TOP = 1.5


@dataclass(repr=False, eq=False)
class Tagged:
    candidate: Candidate
    role: str
    states: set[str]
    layers: dict[str, float]
    caption: "Tagged | None" = None
    # What a value more likely is, if it is only suspected of being one.
    otherwise: str | None = None

    @property
    def is_on_top(self) -> bool:
        """Supposing that a dialog or menu is open."""
        return self.layers["dialog"] + self.layers["menu"] > self.layers["behind"]


def top_layer(tagged: list[Tagged], threshold: float) -> tuple[Role, Rect] | None:
    """A dialog or a menu, and where its text lies. All the lines decide together whether there is one."""
    lines = [item for item in tagged if len(item.candidate.text) > 1]
    on_top = [item for item in lines if item.is_on_top]
    if sum(1 - item.layers["page"] for item in lines) < threshold * len(lines):
        return None
    # A layer hides all else from the answer, so its own lines must be likelier than not, and more than one.
    if sum(item.layers["dialog"] + item.layers["menu"] for item in on_top) < max(_LEAST_ON_TOP, len(on_top) / 2):
        return None
    name = max(("dialog", "menu"), key=lambda name: sum(item.layers[name] for item in on_top))
    return Role(name), rects.union(item.candidate.box for item in on_top)


def assemble(tagged: list[Tagged], panel: Rect | None) -> list[Element]:
    """One element for each control, under its caption, and one for each other line. `panel` is the top layer's."""
    elements: list[Element] = []
    inputs: list[Element] = []
    icons: list[Element] = []
    captions: set[Tagged | None] = set()
    # Lines before marks, and values before both, since they know most about the control that they are in.
    for item in sorted(tagged, key=lambda item: (item.role != "value", item.candidate.form)):
        element = _element(item, panel)
        if element.role in INPUTS:
            caption = item.caption if item.caption and item.caption.role not in ("select", "placeholder") else None
            element.label = caption.candidate.text if caption else element.label
            if any(_same_control(element, other) for other in inputs[-200:]):
                continue
            inputs.append(element)
            captions.add(caption)
        elif element.role == Role.ICON:
            if any(_overlap(element, other) for other in icons[-200:]):
                continue
            icons.append(element)
        else:
            continue
        elements.append(element)
    for item in tagged:
        if item.role in ("text", "heading", *PRESSED) and (item not in captions or item.role == "heading"):
            elements.append(_element(item, panel))
    return elements


def _element(item: Tagged, panel: Rect | None) -> Element:
    candidate = item.candidate
    role = Role.FIELD if item.role in ("value", "placeholder") else Role(item.role)
    # A select shows its value, as a field does, so neither's text is a label.
    is_label = item.role in ("text", "heading", "placeholder", *PRESSED)
    box: Rect = candidate.box
    if candidate.frame and candidate.text and _fills(candidate, role):
        box = candidate.frame
    states = {State(name) for name in item.states - {"on"}} if role in CONTROLS else set()
    if role in TOGGLES:
        states.add(State.CHECKED if "on" in item.states else State.UNCHECKED)
    elif role == Role.TAB and "on" in item.states:
        states.add(State.SELECTED)
    elif item.role == "value" or (item.role == "field" and "on" in item.states):
        states.add(State.FILLED)
    clickable = role in CONTROLS or role == Role.ICON
    label = candidate.text if is_label else ""
    aside = panel is not None and not item.is_on_top and rects.inside(candidate.box, panel) < 0.9
    return Element(role, label, box, clickable, frozenset(states), drawn=role != Role.ICON, aside=aside)


def _fills(candidate: Candidate, role: Role) -> bool:
    """Whether the frame around a line is its control's own, and not a card's or a dialog's."""
    assert candidate.frame
    (width, height), (frame_width, frame_height) = rects.size(candidate.box), rects.size(candidate.frame)
    if role == Role.BUTTON:
        return candidate.frame_lines == 1 and frame_height < 3.2 * height and frame_width < width + 8 * height
    is_text_area = role == Role.FIELD and candidate.box[1] - candidate.frame[1] < 1.2 * height
    return role in (Role.FIELD, Role.SELECT) and (frame_height < 3.6 * height or is_text_area)


def _overlap(first: Element, second: Element) -> bool:
    assert first.box and second.box
    return max(rects.inside(first.box, second.box), rects.inside(second.box, first.box)) > 0.6


def _same_control(part: Element, control: Element) -> bool:
    if part.role in TOGGLES or control.role in TOGGLES:
        return part.role in TOGGLES and control.role in TOGGLES and _overlap(part, control)
    return _overlap(part, control) or (bool(part.label) and part.label == control.label and _adjoins(part, control))


def _adjoins(part: Element, control: Element) -> bool:
    """Whether it is a select's arrow, a value's next line or a field's underline. A date's three boxes are none."""
    assert part.box and control.box
    (width, height), (_, line) = rects.size(part.box), rects.size(control.box)
    across = min(part.box[2], control.box[2]) - max(part.box[0], control.box[0])
    down = min(part.box[3], control.box[3]) - max(part.box[1], control.box[1])
    is_arrow = part.role == Role.SELECT and down > 0 and width < 2 * height
    return is_arrow or (across > 0 and down > -0.6 * min(height, line))
