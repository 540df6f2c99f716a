"""mobile-mcp's list of the elements on an Android or iOS screen, as lines or as JSON."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from screentell.schema.options import Options
from screentell.schema.summary import State
from screentell.screens.hierarchy.formats import android, ios
from screentell.screens.hierarchy.tree import (
    Node,
    Tree,
    check_size,
    extent,
    flag,
    frame,
    grow,
    lines_of,
    mapping,
    text,
    unquoted,
)
from screentell.screens.screen import CONTAINERS, TOGGLES
from screentell.vision import rects

START = r' *+(?:One element per line: @ref|@e\d++ [\w$]++ (?:(?:text|label|name|value|id)="|at=))'
_LINE = re.compile(
    r' *+(?:(?P<ref>@\S++) )?(?P<type>[\w$]*+)(?P<texts>(?: [a-z]++="(?:[^"\\]|\\.)*+")*+)'
    r" at=(?P<at>\S++) size=(?P<size>\S++)(?P<states>.*)"
)
_TEXT = re.compile(r' ([a-z]++)=("(?:[^"\\]|\\.)*+")')
_WITHIN = 0.98
_DEEPEST = 40


class _Branch(NamedTuple):
    node: Node
    children: deque["_Branch"]


def read(dump: str, options: Options) -> Tree:
    return _tree(list(_items(dump, options)), options)


def read_json(items: list[dict[str, Any]], options: Options) -> Tree:
    check_size(len(items), 0, options)
    return _tree([item | {"box": frame(mapping(item.get("coordinates")))} for item in items], options)


def _items(dump: str, options: Options) -> Iterator[dict[str, Any]]:
    for count, line in enumerate(filter(None, map(_LINE.fullmatch, lines_of(dump))), 1):
        check_size(count, 0, options)
        texts = {key: unquoted(value) for key, value in _TEXT.findall(line["texts"])}
        listed = line["states"].split()
        yield {
            **texts,
            **{state: state in listed for state in ("focused", "selected", "checked")},
            "ref": line["ref"],
            "type": line["type"],
            "identifier": texts.get("id"),
            "box": extent(line["at"], line["size"]),
            "enabled": "disabled" not in listed,
        }


def _tree(items: list[dict[str, Any]], options: Options) -> Tree:
    # The two share type names, and a TextView is a label on Android but a field on iOS.
    is_ios = any(text(item.get("name"), item.get("value")) or item.get("type") == "StaticText" for item in items)
    nodes = [_node(item, is_ios) for item in items]
    # The tool's newer back end, which gives refs, lists a view before those in it. The older one lists it after them.
    roots = _nested(nodes, parents_first=any(item.get("ref") for item in items))
    nodes = grow(roots, lambda branch: branch.node, lambda branch: branch.children, options)
    return Tree("mobile_mcp", nodes, phone=True, flat=True)


def _nested(nodes: list[Node], *, parents_first: bool) -> list[_Branch]:
    """The tree that the tool flattened: a container holds the run of views beside it in the list that lie within it."""
    roots: deque[_Branch] = deque()
    holders: list[_Branch] = []
    for node in nodes if parents_first else reversed(nodes):
        while holders and not _holds(holders[-1].node, node):
            holders.pop()
        branch, siblings = _Branch(node, deque()), holders[-1].children if holders else roots
        siblings.insert(len(siblings) if parents_first else 0, branch)
        if node.role in CONTAINERS and len(holders) < _DEEPEST:
            holders.append(branch)
    return list(roots)


def _holds(outer: Node, inner: Node) -> bool:
    return bool(outer.box and inner.box and rects.inside(inner.box, outer.box) >= _WITHIN)


def _node(item: dict[str, Any], is_ios: bool) -> Node:
    kind, ref = text(item.get("type")), text(item.get("ref"))
    if is_ios:
        node = ios.element(kind, item | {"name": text(item.get("identifier"), item.get("name"))}, item["box"])
    else:
        # The label is the description or else the hint. Only the tool's newer back end, which gives refs, reports
        # what is checked.
        renamed = {"class": kind, "content-desc": item.get("label"), "resource-id": item.get("identifier")}
        node = android.view(item | renamed | {"bounds": item["box"], "checked": flag(item.get("checked")) or None})
        if node.value == node.label:
            node.value = ""
        if ref and node.role in TOGGLES and State.CHECKED not in node.states:
            node.states |= {State.UNCHECKED}
    node.ref = ref or node.ref
    return node
