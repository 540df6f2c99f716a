"""Adds made-up messages to real screens, since manuals and app stores seldom picture anything going wrong."""

import colorsys
import random
import statistics
import textwrap
from dataclasses import replace
from pathlib import Path

from models.highlights.data import Matched
from screentell.screens.order import in_reading_order
from screentell.screens.screen import Appearance, Element, Role
from screentell.vision import rects

# Model-written, a file for each kind. {} takes one of the screen's own labels. Those of "none" are no messages.
TEXTS = {
    file.stem: file.read_text("utf-8").splitlines() for file in sorted(Path(__file__).parent.glob("messages/*.txt"))
}
_SHARES = {"error": 0.38, "success": 0.16, "warning": 0.12, "info": 0.06, "none": 0.28}
_HUES = {"error": 0.99, "success": 0.36, "warning": 0.11, "info": 0.57, "none": 0.6}


def with_message(matched: Matched, rng: random.Random) -> Matched | None:
    """Under a field, near the title or at the foot of the screen. None if there is nothing to place it by."""
    screen = matched.screen
    worded = [e for e in screen.elements if e.box and e.appearance and e.drawn and not e.aside]
    if len(worded) < 3 or not screen.view:
        return None
    height = statistics.median(rects.size(e.box)[1] for e in worded if e.role != Role.FIELD or e is worded[0])
    elements, messages = list(screen.elements), list(matched.messages)
    kind = rng.choices(list(_SHARES), list(_SHARES.values()))[0]
    fields = [element for element in screen.elements if element.role == Role.FIELD and not element.aside]
    if kind in ("error", "none") and fields and rng.random() < 0.6:
        anchors, style = rng.sample(fields, min(len(fields), rng.choice([1, 1, 2, 3]))), "inline"
    else:
        style = rng.choices(["tinted", "solid", "toast", "inline", "plain"], [5, 2, 2, 1, 12 if screen.layer else 3])[0]
        titles = [element for element in worded if element.ref in (matched.title or [])]
        anchors = [rng.choice([*titles, *worded[:4], rng.choice(worded), worded[-1]])]
    if kind == "none" and rng.random() < 0.9:
        style = "plain"
    for anchor in anchors:
        noun = rng.choice([e.label for e in worded if len(e.label) < 22] or ["Item"]).rstrip(":* ")
        left, top = anchor.box[0] + height * rng.uniform(0, 1.5) * (style != "inline"), anchor.box[3]
        top += height * (rng.uniform(0, 0.5) if style == "inline" else rng.uniform(0.6, 2))
        fits = max(20, int((screen.view[2] - left) / (0.4 * height) * rng.uniform(0.5, 1)))
        lines = textwrap.wrap(rng.choice(TEXTS[kind]).replace("{}", noun), min(fits, rng.randint(40, 140)))
        pitch, look = height * rng.uniform(0.85, 1.15), _colored(rng.choice(worded).appearance, kind, style, rng)
        # What lay below makes room.
        room = top + pitch * len(lines) - anchor.box[3]
        elements = [replace(e, box=rects.moved(e.box, 0, room)) if e.box[1] > anchor.box[3] else e for e in elements]
        refs = [f"added{len(elements) + at}" for at in range(len(lines))]
        for at, (text, ref) in enumerate(zip(lines, refs, strict=True)):
            box = (left, top + at * pitch, left + 0.4 * height * len(text), top + (at + 1) * pitch)
            elements.append(Element(Role.TEXT, text, box, ref=ref, drawn=True, appearance=look))
        messages += [(kind, refs)] * (kind != "none")
    return replace(matched, screen=replace(screen, elements=in_reading_order(elements)), messages=messages)


def _colored(usual: Appearance, kind: str, style: str, rng: random.Random) -> Appearance:
    def color(lightness: float, saturation: float) -> tuple[float, float, float]:
        hue = (_HUES[kind] + rng.uniform(-0.03, 0.03)) % 1
        return colorsys.hls_to_rgb(hue, lightness + rng.uniform(-0.04, 0.04), saturation * rng.uniform(0.6, 1))

    is_dark = sum(usual.background) < 1.2
    if style == "plain":
        return usual
    if style == "inline":
        return usual._replace(ink=color(0.62 if is_dark else rng.uniform(0.42, 0.58), 0.8))
    if style == "tinted":
        ink = rng.choice([color(0.75 if is_dark else 0.35, 0.6), color(0.85 if is_dark else 0.28, 0.05)])
        return usual._replace(ink=ink, background=color(0.16 if is_dark else 0.92, 0.5 if is_dark else 0.9))
    return usual._replace(ink=color(0.9, 0.1), background=color(0.45, 0.8) if style == "solid" else color(0.2, 0.02))
