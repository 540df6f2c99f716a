"""What pywinauto's print_control_identifiers() prints, with its UIA or its Win32 back end."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from screentell.schema.options import Options
from screentell.screens.hierarchy.formats.roles import FURNITURE, plain, role_of
from screentell.screens.hierarchy.tree import Node, Tree, corners, nest
from screentell.screens.screen import Role

_CONTROL = r"(?P<kind>[^\n']{0,200}) - '(?P<text>.*)' ++\((?P<box>L-?\d++, T-?\d++, R-?\d++, B-?\d++)\)"
START = r" *+Control Identifiers:"
_ENTRY = re.compile(rf"^(?P<indent>[ |]*+){_CONTROL} *+$", re.MULTILINE)
_CRITERION = re.compile(r'(class_name|auto_id|control_type)="([^"\n]*+)"(?=[,)])')
_NAME = re.compile(r"""(?<=[\[ ])(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")
_ESCAPED = re.compile(r"\\([\\'])")
# Where pywinauto's "friendly" names and UI Automation's differ from those of other platforms. "Menu" is its name for
# menu bars too, so only a control type can say that one is open.
_FRIENDLY = {
    "Dialog": Role.WINDOW,
    "Menu": Role.NAVIGATION,
    "ListView": Role.LIST,
    "TreeView": Role.LIST,
    "ComboBoxEx": Role.SELECT,
    "Progress": Role.PROGRESS,
    "Trackbar": Role.SLIDER,
    "GroupBox": Role.GROUP,
    "UpDown": Role.GROUP,
    "TabControl": Role.GROUP,
}
_HOLDS_INPUT = re.compile(r"edit|scintilla|memo|textbox|hotkey|ipaddress|datetimepicker|^document$", re.IGNORECASE)
_STANDARD_DIALOG = "#32770"


def read(dump: str, options: Options) -> Tree:
    nodes = nest(_entries(dump.expandtabs(4)), options)
    for node in reversed(nodes):
        # A combo box may be built of another, and of a field.
        if node.role in (Role.FIELD, Role.SELECT) and node.depth and nodes[node.parent].role == Role.SELECT:
            nodes[node.parent].value = node.value or nodes[node.parent].value
            node.role, node.hidden = Role.GROUP, True
    for node, following in pairwise(nodes):
        # A document with controls in it is a web page, whose text is all of theirs again.
        if node.scrolls and node.role == Role.FIELD and following.depth > node.depth and following.label:
            node.role, node.value = Role.DOCUMENT, ""
    return Tree("pywinauto", nodes, desktop=True)


def _entries(dump: str) -> Iterator[tuple[int, Node]]:
    # The dump's order is that of drawing, so a field's label may come after it.
    labels = {entry["text"] for entry in _ENTRY.finditer(dump) if entry["kind"] == "Static"}
    for entry, following in pairwise(chain(_ENTRY.finditer(dump), [None])):
        assert entry
        # The names that the control answers to, and then how to find it.
        names, _, criteria = dump[entry.end() : following and following.start()].strip().partition("\n")
        depth = entry["indent"].count("|")
        found = dict(_CRITERION.findall(criteria))
        node = _node(entry, found, depth)
        if node.role in (Role.FIELD, Role.SELECT):
            # A field's text is its value, or its name if it is empty. It answers to the label beside it and its kind.
            label = next((stem for stem in _stems(names, entry["kind"]) if stem in labels), "")
            node.label = _as_shown(label, found)
            node.value = "" if node.value == node.label else node.value
        yield depth, node


def _stems(names: str, kind: str) -> Iterator[str]:
    """What stands before the kind in each name. They are printed as a Python list, with a number if two are alike."""
    for name in _NAME.findall(names):
        stem, found, number = _ESCAPED.sub(r"\1", name[1:-1]).rpartition(kind)
        if found and stem and (not number or number.isdigit()):
            yield stem


def _as_shown(text: str, criteria: dict[str, str]) -> str:
    text = text.replace("\\r", "").replace("\\n", "\n")
    # Win32 marks a keyboard shortcut with an ampersand, and writes a real one twice. That back end gives a class
    # name, or a .NET type for Windows Forms.
    is_win32 = "class_name" in criteria or "." in criteria.get("control_type", "")
    return re.sub(r"&(&|(?=\w))", r"\1", text) if is_win32 else text


def _node(entry: re.Match[str], criteria: dict[str, str], depth: int) -> Node:
    kind = entry["kind"]
    role = Role.MENU if criteria.get("control_type") == "Menu" else _FRIENDLY.get(kind) or role_of(kind)
    if _HOLDS_INPUT.search(kind) and depth:
        role = Role.FIELD
    elif kind == "Dialog" and (criteria.get("class_name") == _STANDARD_DIALOG or depth == 1):
        role = Role.DIALOG
    elif not depth:
        role = Role.WINDOW
    node = Node(role, box=corners(entry["box"]), ref=criteria.get("auto_id", ""), drawn=role == Role.TEXT)
    if role in (Role.FIELD, Role.SELECT):
        node.value = _as_shown(entry["text"], {})
    else:
        node.label = _as_shown(entry["text"], criteria if depth else {})
    node.hidden = plain(kind) in FURNITURE
    node.scrolls = role == Role.LIST or kind == "Document"
    return node
