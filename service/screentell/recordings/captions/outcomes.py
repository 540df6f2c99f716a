"""What an action led to, from the keyframe before it and those after it."""

from collections.abc import Sequence
from typing import Literal

from screentell.inference.networks.ocr import Line
from screentell.recordings.captions import panels
from screentell.recordings.captions.screens import (
    Difference,
    Keyframe,
    KeyframeReader,
    Reading,
    is_among,
    looks_alike,
    says,
)
from screentell.recordings.captions.sentences import NEW_VIEW
from screentell.schema.narration import Action, ActionType
from screentell.schema.summary import Kind, State
from screentell.screens.screen import TOGGLES, Element, Role
from screentell.vision import rects
from screentell.vision.rects import Rect

MENU, CONTEXT_MENU = "opening a menu", "opening a context menu"
# Fewer new lines than this are a tooltip, a status bar or a page that is still loading.
_LEAST_LINES = 2
# With this share of its words new, it is another view.
_NEW_VIEW = 0.35
_LONGEST_TITLE = 60
_ASKING_FOR_A_MENU = (ActionType.RIGHT_CLICK, ActionType.LONG_PRESS)
# In heights of a line: how far from the point the items of a context menu may begin, across and down.
_MENU_REACH = (20, 3)
# The share of what came that must lie within an outline, for that to be a layer's.
_IN_PANEL = 0.5
# With this share of its elements new, a dialog or a menu is another one.
_ANOTHER_LAYER = 0.8


def effect(
    reader: KeyframeReader, action: Action, before: Keyframe, base: Keyframe, afters: Sequence[Keyframe], scale: int
) -> str | None:
    """`base` is `before` without the menu that is open, if one is.

    It goes by the first change only: a later one may be that of an action that was missed.
    """
    differences = ((after, Difference.of(base, after)) for after in afters)
    after, difference = next((pair for pair in differences if max(map(len, pair[1])) >= _LEAST_LINES), (None, None))
    if after is None or difference is None:
        return "closing a menu" if action.type == ActionType.KEY and base is not before else None
    came, went = difference
    if len(Difference.of(before, after).came) < _LEAST_LINES and base is not before:
        return None
    point = None if action.x is None or action.y is None else (action.x / scale, action.y / scale)
    if action.type in _ASKING_FOR_A_MENU and point and _hangs_from(came, *point):
        return CONTEXT_MENU
    layer, own, panel = _opened(reader, base, after, came, point)
    if layer:
        title = reader.dialog_title(after, own, panel) if layer == Role.DIALOG else None
        return f'opening the "{title}" dialog' if _is_short(title) else f"opening a {layer}"
    if len(came) < len(went) and _layer(reader.reading(base)) == Role.DIALOG and not _layer(reader.reading(after)):
        return "closing a dialog" if action.type == ActionType.KEY else None
    if not _is_new_view(difference, after):
        return None
    title = reader.reading(after).title
    return f'leading to "{title}"' if _is_short(title) and says(came, title) else NEW_VIEW


def title_after(reader: KeyframeReader, title: str | None, before: Keyframe, after: Keyframe) -> str | None:
    """A screen keeps its `title` until that leaves it or another comes, however the highlighter wavers."""
    came, went = difference = Difference.of(before, after)
    stays = title and not says(went, title)
    if stays and len(came) < _LEAST_LINES:
        return title
    layer, own, panel = _opened(reader, before, after, came)
    if layer:
        return reader.dialog_title(after, own, panel) if layer == Role.DIALOG else title
    latest = reader.reading(after).title
    return title if stays and not says(came, latest) and not _is_new_view(difference, after) else latest


def _is_new_view(difference: Difference, after: Keyframe) -> bool:
    return len(difference.went) >= _LEAST_LINES and len(difference.news) >= _NEW_VIEW * len(after.words)


def _layer(reading: Reading) -> Role | None:
    return reading.screen.layer or {Kind.DIALOG: Role.DIALOG, Kind.MENU: Role.MENU}.get(reading.highlights.kind)


def _opened(
    reader: KeyframeReader,
    before: Keyframe,
    after: Keyframe,
    came: list[Line],
    point: tuple[float, float] | None = None,
) -> tuple[Role | None, list[Line], Rect | None]:
    """The menu or dialog that has opened, if any, those of the lines which came that are its own, and its outline."""
    if len(came) < _LEAST_LINES:
        return None, [], None
    panel = panels.new_panel(before.picture.gray, after.picture.gray)
    inside = [line for line in came if panel and rects.inside(line.box, panel) > 0.5]
    panel, own = (panel, inside) if len(inside) >= max(_LEAST_LINES, _IN_PANEL * len(came)) else (None, came)
    if panel and point and panels.hangs_from(panel, *point):
        return Role.MENU, own, panel
    now = reader.reading(after)
    top = [element for element in now.screen.elements if element.label and not element.aside]
    new = [element for element in top if is_among(element.box, own)]
    layer = _layer(now) if len(new) >= _LEAST_LINES else None
    if not layer and panel and panels.floats(panel, after.picture.view) and any(e.role == Role.BUTTON for e in new):
        layer = Role.DIALOG
    # In a dialog that was open already, it may be only a list or a tab that changed.
    if layer and (layer != _layer(reader.reading(before)) or len(new) > _ANOTHER_LAYER * len(top)):
        return layer, own, panel
    return None, [], None


def _hangs_from(came: Sequence[Line], x: float, y: float) -> bool:
    """Whether a column of lines has come beside the point, and one of them is level with it."""
    across, down = _MENU_REACH
    near = [line for line in came if abs(line.box[0] - x) < across * rects.size(line.box)[1]]
    return len(near) >= _LEAST_LINES and any(abs(line.box[1] - y) < down * rects.size(line.box)[1] for line in near)


def _is_short(title: str | None) -> bool:
    return title is not None and len(title) <= _LONGEST_TITLE


def new_state(
    reader: KeyframeReader, toggle: Element, before: Keyframe, afters: Sequence[Keyframe]
) -> Literal["checked", "unchecked"] | None:
    """Told only if the toggle is read both before and after, and differently."""
    box = toggle.box
    assert box
    after = next((after for after in afters if not (after.pointer and rects.inside(box, after.pointer))), None)
    if after is None or looks_alike(before, after, box):
        return None
    for element in reader.reading(after, exact=box).screen.elements:
        is_same = element.role in TOGGLES and element.box and rects.inside(element.box, box) > 0.5
        if is_same and element.selected != toggle.selected:
            return "checked" if State.CHECKED in element.states else "unchecked"
    return None
