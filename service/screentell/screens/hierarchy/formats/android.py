"""Android: uiautomator and Appium XML, DroidBot JSON and RICO JSON."""

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from screentell.schema.options import Options
from screentell.schema.summary import State
from screentell.screens.hierarchy.tree import (
    Node,
    Tree,
    corners,
    denied,
    flag,
    grow,
    mapping,
    mappings,
    nested,
    stated,
    states,
    text,
)
from screentell.screens.screen import TOGGLES, Role
from screentell.vision import rects
from screentell.vision.rects import Rect

# Apps subclass widgets freely, but keep the ends of their names. The first match wins.
_CLASSES = {
    Role.FIELD: r"EditText|AutoComplete|TextField",
    Role.ALERT: r"Toast$|Snackbar(Content)?Layout",
    Role.DIALOG: r"AlertDialogLayout|DialogLayout",
    Role.MENU: r"NavigationView$|MenuDropDownListView",
    Role.CHECKBOX: r"CheckBox|CheckedTextView",
    Role.RADIO: r"RadioButton",
    Role.SWITCH: r"Switch(Compat|Material)?$|ToggleButton",
    Role.SLIDER: r"SeekBar|Slider|RatingBar",
    Role.PROGRESS: r"ProgressBar",
    Role.TAB: r"\$Tab(View)?$",
    Role.BUTTON: r"Button$|Spinner$",
    Role.HEADING: r"DialogTitle",
    Role.TEXT: r"TextView",
    Role.IMAGE: r"Image(View)?$",
    Role.DOCUMENT: r"WebView",
    Role.CANVAS: r"SurfaceView|TextureView|VideoView|MapView",
    Role.KEYBOARD: r"KeyboardView",
    Role.TOOLBAR: r"Toolbar|ActionBarContainer",
    Role.LIST: r"ListView|RecyclerView|GridView|ScrollView",
}
_IDS = {
    "parentPanel": Role.DIALOG,
    "design_bottom_sheet": Role.DIALOG,
    "design_navigation_view": Role.MENU,
    "toolbar": Role.TOOLBAR,
    "action_bar": Role.TOOLBAR,
    "alertTitle": Role.HEADING,
    "toolbar_title": Role.HEADING,
    "collapsing_toolbar": Role.HEADING,
    "action_bar_title": Role.HEADING,
}
_SCROLLING = ("scrollable", "scrollable-vertical", "scrollable-horizontal")
_SHOWING = ("displayed", "visible", "visible-to-user")
_HINTING = ("hint", "hintText", "text-hint", "showing-hint")
_ID_WORDS = re.compile(r"[A-Z]?[a-z]{3,}")
_ID_ALERTS = frozenset({"snackbar", "toast", "error", "warning"})
# No hint has these in it.
_TYPED = re.compile(r"[•●]|^[\d\W]*\d[\d\W]*$")
_ID_FILLER = frozenset({"edit", "edittext", "text", "txt", "edt", "input", "field", "view", "src", "box", "layout"})


def read_xml(root: etree._Element, options: Options) -> Tree:
    def convert(item: etree._Element) -> Node:
        return view(dict([("class", item.tag), *item.items()]))

    roots = list(root) if root.tag == "hierarchy" else [root]
    appium = "width" in root.attrib or any(item.tag != "node" for item in roots)
    display = corners(0, 0, root.get("width"), root.get("height"))
    return Tree("appium_android" if appium else "uiautomator", grow(roots, convert, iter, options), display, phone=True)


def read_droidbot(document: dict[str, Any], options: Options) -> Tree:
    views = mappings(document["views"])
    # Taking each view out as it is met stops a cycle.
    unmet = {text(item.get("temp_id", index)): item for index, item in enumerate(views)}

    def take(ids: object) -> list[dict[str, Any]]:
        return [unmet.pop(text(id_)) for id_ in ids if text(id_) in unmet] if isinstance(ids, list) else []

    def convert(item: dict[str, Any]) -> Node:
        renamed = {"content-desc": "content_description", "resource-id": "resource_id", "password": "is_password"}
        return view(item | {ours: item.get(theirs) for ours, theirs in renamed.items()})

    roots = take([id_ for id_, item in unmet.items() if item.get("parent") in (-1, None)] or list(unmet)[:1])
    nodes = grow(roots, convert, lambda item: take(item.get("children")), options)
    return Tree("droidbot", nodes, corners(0, 0, document.get("width"), document.get("height")), phone=True)


def read_rico(document: dict[str, Any], options: Options) -> Tree:
    def convert(item: dict[str, Any]) -> Node:
        description = item.get("content-desc")
        return view(item | {"content-desc": text(*description) if isinstance(description, list) else description})

    display: Rect = (0, 0, 1440, 2560)
    nodes = grow([mapping(mapping(document["activity"]).get("root"))], convert, nested, options)
    if nodes[0].box and nodes[0].box[2] > 1440:
        display = (0, 0, 2560, 1440)
    return Tree("rico", nodes, display, phone=True)


def view(item: dict[str, Any]) -> Node:
    """One view, from attributes as uiautomator names them."""
    role, ref = _class_role(item), text(item.get("resource-id"))
    name = ref.rpartition("/")[2]
    shown, spoken = text(item.get("text")), text(item.get("content-desc"))
    node = Node(role, box=corners(item.get("bounds")), ref=ref)
    words = [word.lower() for word in _ID_WORDS.findall(name[:80]) if word.lower() not in _ID_FILLER]
    if role == Role.FIELD or flag(item.get("password")) or flag(item.get("editable")):
        # An empty field gives its hint as its text, and older dumps cannot tell the two apart. So text is a value.
        hint = text(item.get("hint"), item.get("hintText"), item.get("text-hint"))
        hint = shown if flag(item.get("showing-hint")) else hint
        node.role, node.value = Role.FIELD, "" if shown == hint else shown
        node.error = text(item.get("error"))
        given = text(hint, spoken, "Password" if flag(item.get("password")) else "")
        node.label, node.named_by_id = given or " ".join(words), not given
    else:
        node.label, node.drawn = text(shown, spoken), bool(shown)
        node.role = Role.HEADING if flag(item.get("heading")) else _IDS.get(name, role)
        if role == Role.IMAGE and node.label and flag(item.get("clickable")):
            node.role = Role.BUTTON
        elif node.role in (Role.GROUP, Role.TEXT):
            if flag(item.get("checkable")):
                node.role = Role.CHECKBOX
            elif text(item.get("live-region")) in ("1", "2") or _ID_ALERTS.intersection(words):
                node.role = Role.TEXT if flag(item.get("clickable")) and shown else Role.ALERT
    node.clickable = flag(item.get("clickable"))
    node.states = _states(item, node)
    node.scrolls = any(map(flag, map(item.get, _SCROLLING))) or role in (Role.LIST, Role.DOCUMENT)
    # A view with no bounds is the remains of broken markup, and might be a field that has lost its class.
    node.hidden = not node.box or any(map(denied, map(item.get, _SHOWING)))
    if role == Role.ALERT and shown and not (node.box and rects.area(node.box)):
        # A toast is in a window of its own, and Appium reports only its text.
        node.box, node.hidden = None, False
    return node


def _states(item: dict[str, Any], node: Node) -> frozenset[State]:
    can_check = flag(item.get("checkable")) or (node.role in TOGGLES and "checkable" not in item)
    return states(
        checked=stated(item.get("checked")) if can_check else None,
        selected=flag(item.get("selected")),
        disabled=denied(item.get("enabled")),
        focused=flag(item.get("focused")),
        invalid=flag(item.get("content-invalid")) or bool(node.error),
        filled=bool(node.value) and (any(key in item for key in _HINTING) or bool(_TYPED.search(node.value[:40]))),
    )


def _class_role(item: dict[str, Any]) -> Role:
    """That of its class, or else of the nearest class that it derives from."""
    ancestors = item.get("ancestors")
    for name in [item.get("class"), *(ancestors[:12] if isinstance(ancestors, list) else [])]:
        if role := _role(text(name)[-60:]):
            return role
    return Role.GROUP


@lru_cache(maxsize=1024)
def _role(name: str) -> Role | None:
    if "BottomNavigation" in name:
        return None
    return next((role for role, pattern in _CLASSES.items() if re.search(pattern, name)), None)
