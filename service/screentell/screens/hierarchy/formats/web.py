"""What the readers of web pages share: ARIA's roles and states, frames, and text that has no box of its own."""

import re
from collections import defaultdict
from collections.abc import Mapping

from screentell.schema.summary import State
from screentell.screens.hierarchy.formats import editors
from screentell.screens.hierarchy.formats.roles import FURNITURE, plain, role_of
from screentell.screens.hierarchy.tree import Node, denied, flag, stated, states, text
from screentell.screens.screen import TOGGLES, Role
from screentell.vision import rects
from screentell.vision.rects import Rect

# On the web an alert is a line of text, not a window. A document is a part of a page, with no frame of its own.
_ROLES = {"alert": Role.ALERT, "document": Role.GROUP, "iframe": Role.DOCUMENT}
_STRESSED = frozenset({"strong", "emphasis", "code", "time", "mark", "insertion", "deletion"})
_ICON_FONT = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
# Whatever a page's language, its ids are nearly always English.
_SKIP_TARGET = re.compile(r"#(?![/!])[\w-]{0,30}(?:content|main|skip)", re.IGNORECASE)
_SKIP_LABEL = re.compile(r"(?:skip|jump) (?:to |nav)", re.IGNORECASE)
# In CSS pixels. A box no taller than this holds one line.
_ONE_LINE = 48


def node(kind: str, name: str, value: str, properties: Mapping[str, object]) -> Node:
    """A node with an ARIA role, and properties as DevTools names them."""
    role = _ROLES.get(plain(kind)) or role_of(kind)
    if properties.get("editable") and role != Role.FIELD:
        # Rich editors are plain elements that are editable. A page's root can be editable too.
        name, value = ("", text(value, name)) if role in (Role.TEXT, Role.HEADING, Role.LINK) else (name, value)
        role = Role.FIELD
    elif role in (Role.GROUP, Role.TEXT) and properties.get("live") in ("polite", "assertive") and kind != "log":
        role = Role.ALERT
    made = Node(role, spoken(name), value=value if role in (Role.FIELD, Role.SELECT) else "")
    made.drawn = role in (Role.TEXT, Role.HEADING, Role.LINK, Role.LIST_ITEM)
    made.active = flag(properties.get("focused")) and role != Role.DOCUMENT
    made.stressed = plain(kind) in _STRESSED
    made.inline = made.stressed or plain(kind) in ("text", "statictext", "link")
    made.main = plain(kind) == "main"
    made.leads = role == Role.HEADING and text(properties.get("level")) == "1"
    made.scrolls = role == Role.DOCUMENT
    can_check = role in TOGGLES or plain(kind) in ("menuitemcheckbox", "menuitemradio")
    invalid = properties.get("invalid")
    made.states = states(
        checked=stated(properties.get("checked", False)) if can_check else None,
        selected=flag(properties.get("selected")) or flag(properties.get("pressed")),
        disabled=flag(properties.get("disabled")),
        focused=made.active,
        invalid=bool(invalid) and not denied(invalid),
        expanded=flag(properties.get("expanded")),
        filled=role == Role.FIELD and bool(value),
    )
    made.hidden = plain(kind) in FURNITURE or flag(properties.get("hidden"))
    made.hidden |= is_skip_link(made, text(properties.get("url")))
    return made


def spoken(name: str) -> str:
    """`name` without the glyphs of icon fonts."""
    return _ICON_FONT.sub("", name).strip()


def is_skip_link(link: Node, url: str) -> bool:
    """Whether it is one of those links to the page's main part, which are out of sight until they have the focus."""
    if link.role != Role.LINK or State.FOCUSED in link.states:
        return False
    return bool(_SKIP_LABEL.match(link.label) or (len(link.label.split()) > 2 and _SKIP_TARGET.search(url[:2000])))


def place(nodes: list[Node]) -> None:
    """Make every box count from the viewport's corner, and give bare text the part of its parent that is left.

    A code editor, which can be told only once that is done, becomes one field.
    """
    origins: list[tuple[float, float]] = []
    children: defaultdict[int, list[int]] = defaultdict(list)
    for index, item in enumerate(nodes):
        origin = origins[item.parent] if item.parent >= 0 else (0.0, 0.0)
        item.box = item.box and rects.moved(item.box, *origin)
        # Boxes in a frame count from that frame's corner.
        origins.append(item.box[:2] if item.box and item.scrolls else origin)
        if item.role in TOGGLES and item.box and min(rects.size(item.box)) <= 1 and item.parent >= 0:
            # Component libraries hide the browser's own check box, and draw theirs in the label round it.
            around = nodes[item.parent].box
            item.box = around if around and rects.size(around)[1] <= _ONE_LINE else item.box
        # Pages hide a thing from sight but not from screen readers by clipping it to one pixel.
        item.scrolls |= item.box is not None and rects.size(item.box) == (1, 1)
        children[item.parent].append(index)
    for parent, indices in children.items():
        if parent < 0:
            continue
        siblings = [nodes[index] for index in indices]
        boxes = [None, *(item.box if item.box and rects.area(item.box) else None for item in siblings), None]
        for item, before, after in zip(siblings, boxes, boxes[2:], strict=False):
            item.hidden |= nodes[parent].hidden and nodes[parent].role == Role.LINK
            if not item.box and (outer := nodes[parent].box):
                item.box = _between(outer, before, after)
    for indices in children.values():
        editors.fold(nodes, indices)


def _between(outer: Rect, before: Rect | None, after: Rect | None) -> Rect:
    left, top, right, bottom = outer
    if bottom - top <= _ONE_LINE:
        gap = (before[2] if before else left, top, after[0] if after else right, bottom)
    else:
        gap = (left, before[3] if before else top, right, after[1] if after else bottom)
    gap = rects.clip(gap, outer)
    return gap if min(rects.size(gap)) >= 8 else outer
