"""Names what lies at a point of a Screen: a control, a line of text, or the row that the point is in."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from screentell.inference.networks.ocr import Line
from screentell.privacy.labels import UNSPACED, is_unspaced
from screentell.recordings.captions import glyphs, sideways
from screentell.recordings.captions.screens import LEADING_ICON, Keyframe, ScreenModels
from screentell.recordings.captions.typed import BULLETS
from screentell.screens.screen import INPUTS, TOGGLES, Element, Role, Screen
from screentell.screens.screenshot import marks
from screentell.vision import images, rects
from screentell.vision.images import Image
from screentell.vision.rects import Box, Rect

# In pixels: how far outside a line, and outside a control or an icon, a point is still on it.
_ON_LINE, _ON_CONTROL = 3, 9
# In pixels: how far around a point its icon is looked for, and the background that the icon classifier needs.
_SHAPE_REACH, _ICON_MARGIN = 80, 2
# In heights of a line: how far it may be from the icon that it names, beside or below,
_BESIDE, _BELOW = 1.0, 0.9
# and from a point on a blank part of its row: to the left, to the right, and up or down.
_ROW_LEFT, _ROW_RIGHT, _ROW_ACROSS = 9, 3, 0.5
# A longer line under an I-beam is a document's, where a click is on a word.
_LONGEST_LABEL = 32
_LONGEST_CAPTION = 48
# In its own heights: how far above its field a caption may begin.
_ABOVE = 4
# In heights of a line: a blank that parts two controls before a capital, and the distance between two letters
# that always does. So do these signs.
_PARTING, _WIDE_PARTING = 0.45, 1.25
_SEPARATORS = frozenset("/>|›»·")
_MOST_ICONS = 3
_ICONS = re.compile(rf"[{UNSPACED}\W]{{1,{_MOST_ICONS}}}")
# A line that is read less surely than this, and has no word in it, is an icon.
_SURE_LINE, _WORD = 0.9, re.compile(rf"[^\W\d{UNSPACED}]{{4}}|[A-Z][a-z]")
_CODE = re.compile(r"\w[(\[]\S|[=;{}]")
_SHORTCUT = re.compile(r"(ctrl|alt|shift|cmd|strg|meta) ?\+.*|f\d\d?|[⌘⌥⇧].*", re.IGNORECASE)
# What OCR makes of the icons, arrows and check boxes beside a label, and a caption's colon or star.
_STRAYS = re.compile(r"^[^\w(\[/#$€£\"'.@•-]+|^\W\s+|[^\w)\]%.…?!\"'+•]+$|\s+\W$")


class Name(NamedTuple):
    text: str
    is_icon: bool = False


class Target(NamedTuple):
    name: Name | None = None
    # The field or the toggle that a click here works.
    control: Element | None = None


def target_at(
    screen: Screen,
    keyframe: Keyframe,
    models: ScreenModels,
    x: int,
    y: int,
    *,
    over_text: bool = False,
    in_menu: bool = False,
) -> Target:
    """`over_text` is for an I-beam pointer: the point is in a field or a document, and not on an icon.

    `in_menu` says that a menu has just opened. Its items may lie over a field, and are not that field's value.
    """
    if not over_text and (text := sideways.label_at(models.ocr, keyframe.picture.rgb, x, y)):
        return Target(name_of(text))
    lines, elements = _without_icons(keyframe.lines), screen.elements
    line = line_at(lines, x, y)
    control = _smallest(e for e in elements if e.role in INPUTS and _is_on(e, x, y))
    if control and control.role in TOGGLES and not (line and len(line.text) > 1):
        # What stands right beside it is surer than the model's link.
        caption = _caption(control.box, lines) or (None if control.label else _row_label(lines, x, y))
        return Target(name_of(caption.text if caption else control.label), control)
    if control and not (line and (in_menu or _role_of(line, elements))) and (name := _caption_of(control, lines)):
        return Target(name, control)
    if line and len(line.text) > 1:
        return Target(name_of(_text_at(keyframe.picture.gray, line, x, over_text)), _toggle_of(line, elements))
    if button := _smallest(e for e in elements if e.role == Role.BUTTON and e.box and rects.gap(e.box, x, y) == 0):
        return Target(name_of(button.label))
    if not over_text and (shape := _shape_at(keyframe.picture.gray, lines, x, y)):
        icon = models.icons.name([images.crop(keyframe.picture.rgb, rects.widened(shape, _ICON_MARGIN, _ICON_MARGIN))])[
            0
        ]
        caption = _caption(shape, lines)
        if caption and _is_ruled_off(keyframe.picture.gray, shape, caption.box):
            caption = None
        role = _role_of(caption, elements) if caption else None
        # An icon that is known stands for itself, unless it is a part of a control that has a label.
        if caption and role != Role.HEADING and not (icon and role == Role.TEXT and caption.box[1] < shape[3]):
            return Target(name_of(caption.text), _toggle_of(caption, elements))
        return Target(Name(icon, is_icon=True) if icon else name_of(line.text) if line else None)
    label = line or _row_label(lines, x, y, elements)
    if label is None or len(label.text) > (_LONGEST_LABEL if over_text else _LONGEST_CAPTION):
        return Target()
    if control and not line and _role_of(label, elements) != Role.TEXT:  # another control's name is not a field's
        return Target(None, control)
    return Target(name_of(label.text), _toggle_of(label, elements))


def field_at(screen: Screen, lines: Sequence[Line], typed: Box) -> Name | None:
    """The name of the field that a line is typed into: its caption or hint, or else a label with a colon before it."""
    x, y = typed[0] + 2, (typed[1] + typed[3]) // 2
    fields = (e for e in screen.elements if e.role in (Role.FIELD, Role.SELECT) and _is_on(e, x, y))
    if (field := _smallest(fields)) and (name := _caption_of(field, lines)):
        return name
    label = _row_label([line for line in lines if line.box[2] < x], x, y)
    return name_of(label.text) if label and label.text.endswith((":", "：")) else None


def line_at(lines: Sequence[Line], x: int, y: int) -> Line | None:
    near = (line for line in lines if rects.gap(line.box, x, y) <= _ON_LINE and name_of(line.text))
    return min(near, key=lambda line: 4 * rects.gap(line.box, x, y) + abs(rects.center(line.box)[1] - y), default=None)


def word_at(line: Line, x: int) -> str:
    share = (x - line.box[0]) / (line.box[2] - line.box[0])
    position = share * len(line.text)
    words = re.finditer(r"\w+", line.text)
    return min(words, key=lambda word: max(word.start() - position, position - word.end()))[0]


def _without_icons(lines: list[Line]) -> list[Line]:
    """OCR reads icons as a few doubtful signs, or as ideographs, which are words only among more of them."""
    is_unspaced_script = any(len(line.text) > _MOST_ICONS and is_unspaced(line.text[1:-1]) for line in lines)
    if is_unspaced_script:
        return lines
    sure = (line for line in lines if line.confidence >= _SURE_LINE or _WORD.search(line.text))
    return [line for line in sure if not _ICONS.fullmatch(line.text)]


def _text_at(gray: Image, line: Line, x: int, over_text: bool) -> str:
    """OCR gives neighbors on one row as one line: tabs, a trail of links, or a check box amid text."""
    text, centers, (left, top, _, bottom) = line.text, line.centers, line.box
    if over_text and (len(text) > _LONGEST_LABEL or _CODE.search(text)):
        return word_at(line, x)
    if len(centers) != len(text):
        return text
    inked = glyphs.runs(glyphs.ink(images.crop(gray, line.box)).any(axis=0), _PARTING * (bottom - top))
    blanks = [left + end for _, end in inked[:-1]]
    words = [word.span() for word in re.finditer(r"\S+", text) if word[0] not in _SEPARATORS]
    start, end = words[0]
    for following, last in words[1:]:
        before, after = centers[end - 1], centers[following]
        is_apart = after - before > _WIDE_PARTING * (bottom - top)
        is_apart |= text[following].isupper() and any(before < blank < after for blank in blanks)
        if is_apart or text[end:following].strip():
            # A point in the gap is on the icon or the check box of what follows.
            if x <= before + (bottom - top) / 3:
                break
            start = following
        end = last
    return text[start:end]


def _caption_of(field: Element, lines: Sequence[Line]) -> Name | None:
    """A field with no caption of its own may have been given whatever stands near it."""
    assert field.box
    x, y = rects.center(field.box)
    bearers = (line for line in lines if line.text == field.label)
    caption = min(bearers, key=lambda line: rects.gap(line.box, x, y), default=None)
    if caption is None:
        return name_of(field.label)
    left, top, right, bottom = caption.box
    is_beside = left < field.box[2] and field.box[1] < (top + bottom) / 2 < field.box[3]
    is_above = left < field.box[2] and right > field.box[0] and 0 <= field.box[1] - top < _ABOVE * (bottom - top)
    return name_of(field.label) if is_beside or is_above else None


def name_of(text: str) -> Name | None:
    text = _STRAYS.sub("", LEADING_ICON.sub("", text.strip())).strip()
    text = re.sub(r"\.{2,}$", "...", text)
    return Name(text) if re.search(r"\w", text) and not BULLETS.search(text) else None


def _is_on(element: Element, x: int, y: int) -> bool:
    return element.box is not None and rects.gap(element.box, x, y) <= _ON_CONTROL


def _smallest(elements: Iterable[Element]) -> Element | None:
    return min(elements, key=lambda element: rects.area(element.box or (0, 0, 0, 0)), default=None)


def _role_of(line: Line, elements: Sequence[Element]) -> Role | None:
    """None unless it is an element of its own: not the value, the hint or the caption of an input."""
    own = (e for e in elements if e.role not in INPUTS and e.drawn and e.box and rects.inside(line.box, e.box) > 0.9)
    return next((element.role for element in own), None)


def _shape_at(gray: Image, lines: Sequence[Line], x: int, y: int) -> Rect | None:
    """Any small shape, since the element model passes over a third of the icons."""
    around = left, top, _, _ = images.clipped(rects.widened((x, y, x, y), _SHAPE_REACH, _SHAPE_REACH), gray)
    words = [
        line._replace(box=rects.rounded(rects.moved(rects.clip(line.box, around), -left, -top)))
        for line in lines
        if len(line.text) > 1 and rects.inside(line.box, around) > 0
    ]
    shapes = (rects.moved(box, left, top) for box in marks.find(images.crop(gray, around), words).shapes)
    near = (box for box in shapes if rects.gap(box, x, y) <= _ON_CONTROL)
    return min(near, key=lambda box: (rects.gap(box, x, y), -rects.area(box)), default=None)


def _toggle_of(caption: Line, elements: Sequence[Element]) -> Element | None:
    toggles = (e for e in elements if e.role in TOGGLES and e.label == caption.text)
    x, y = rects.center(caption.box)
    return min(toggles, key=lambda toggle: rects.gap(toggle.box or caption.box, x, y), default=None)


def _caption(mark: Rect | None, lines: Sequence[Line]) -> Line | None:
    """The line just right of an icon or a check box, or centered under it."""
    assert mark
    x, y = rects.center(mark)
    found = []
    for line in (line for line in lines if len(line.text) > 1):
        left, top, _, bottom = line.box
        height = bottom - top
        if top <= y <= bottom and x < left <= mark[2] + _BESIDE * height:
            found.append((left - mark[2], line))
        elif y < top <= mark[3] + _BELOW * height and abs(rects.center(line.box)[0] - x) < height / 2:
            found.append((top - mark[3], line))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _is_ruled_off(gray: Image, icon: Rect, line: Box) -> bool:
    """Whether a border runs between an icon and the line below, as between a tool bar and a tab or a heading."""
    left, top, right, bottom = line
    height = bottom - top
    if top < rects.center(icon)[1]:
        return False
    # The shading round a selected caption ends with the caption.
    strips = ((left - height, right), (left, right + height))
    gaps = (images.crop(gray, (start, icon[3], end, max(top + height / 4, icon[3]) + 2)) for start, end in strips)
    return any(glyphs.has_rule(gap) for gap in gaps)


def _row_label(lines: Sequence[Line], x: int, y: int, elements: Sequence[Element] = ()) -> Line | None:
    """For a blank part of a menu's item, a list's row or a wide button."""
    found = []
    for line in (line for line in lines if len(line.text) > 1 and not _SHORTCUT.fullmatch(line.text)):
        left, top, right, bottom = line.box
        height = bottom - top
        along = max((x - right) / _ROW_LEFT, (left - x) / _ROW_RIGHT, 0) / height
        across = max(top - y, y - bottom, 0) / _ROW_ACROSS / height
        if along <= 1 and across <= 1:
            # A button's label is in its middle, where a row's is at its start.
            if _role_of(line, elements) in (Role.BUTTON, Role.TAB):
                along = max(x - right, left - x, 0) / _ROW_RIGHT / height
            if along <= 1:
                found.append((along + across, line))
    return min(found, key=lambda pair: pair[0])[1] if found else None
