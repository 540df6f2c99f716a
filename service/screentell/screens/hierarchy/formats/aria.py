"""Playwright's aria snapshots."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from screentell.schema.options import Options
from screentell.schema.summary import State
from screentell.screens.hierarchy.formats import web
from screentell.screens.hierarchy.tree import (
    Node,
    Tree,
    check_size,
    extent,
    frame,
    grow,
    mapping,
    nest,
    subtree_end,
    text,
    unquoted,
)
from screentell.screens.screen import Role
from screentell.vision.rects import Rect

FORMAT = "playwright_aria"
START = r""" *+- ['"]?[a-z]"""
_KEY = re.compile(r'([a-z]+)(?: (?:("(?:[^"\\]|\\.)*+")|/(.*)/))?((?: \[[^\]]*+\])*+)', re.DOTALL)
_PROPERTY = re.compile(r"([a-z-]++)(?:=([^\]]*+))?")
_END = re.compile(r"^(?:[^\s#-]| *+```)", re.MULTILINE)
_NOT_YAML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\xa0\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_PATTERN_PARTS = re.compile(r"\\[dwsDWS][+*?]?|\[[^\[\]]*+\][+*?]?|\.[+*]|\\(?=\W)")


def read(snapshot: str, options: Options) -> Tree:
    # The closing fence, or whatever the tool printed next.
    if end := _END.search(snapshot):
        snapshot = snapshot[: end.start()]
    tree = Tree(FORMAT, [], web=True)
    try:
        _fill(tree.nodes, yaml.parse(_NOT_YAML.sub(" ", snapshot).expandtabs(2), yaml.CBaseLoader), options)
    except yaml.YAMLError:
        tree.repaired = True
    tree.nodes = nest(_with_notes(tree.nodes), options)
    web.place(tree.nodes)
    return tree


def read_json(roots: list[dict[str, Any]], options: Options) -> Tree:
    """The same snapshot as Playwright's command line prints it with --json."""
    contents: list[str] = []

    def convert(item: dict[str, Any]) -> Node:
        node = _described(text(item.get("role")), text(item.get("name")), item, frame(mapping(item.get("box"))))
        node.hint = text(item.get("placeholder"))
        node.label = node.label or node.hint
        contents.append(text(item.get("text")))
        return node

    def children(item: dict[str, Any]) -> list[dict[str, Any]]:
        listed = item["children"] if isinstance(item.get("children"), list) else []
        return [child if isinstance(child, dict) else {"role": "text", "text": child} for child in listed]

    nodes = grow(roots, convert, children, options)
    for node, content in zip(nodes, contents, strict=True):
        _set_text(node, content)
    nodes = nest(_with_notes(nodes), options)
    web.place(nodes)
    return Tree(FORMAT, nodes, web=True)


def _fill(nodes: list[Node], events: Iterator[yaml.Event], options: Options) -> None:
    """Work from events, not a loaded document, so that aliases are never expanded and limits stop the parser."""
    # For each open collection: the node that owns it, and whether it is a mapping.
    stack = [(-1, False)]
    # The node whose key has been read and whose value comes next.
    awaiting: int | None = None
    for event in events:
        owner, in_mapping = stack[-1]
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append((owner if awaiting is None else awaiting, isinstance(event, yaml.MappingStartEvent)))
            check_size(len(nodes), (len(stack) - 1) // 2, options)
            awaiting = None
        elif isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
            awaiting = None
        elif isinstance(event, yaml.ScalarEvent) and awaiting is not None:
            _set_content(nodes, awaiting, event.value)
            awaiting = None
        elif isinstance(event, yaml.ScalarEvent):
            node = _node(event.value)
            node.parent, node.depth = owner, nodes[owner].depth + 1 if owner >= 0 else 0
            nodes.append(node)
            check_size(len(nodes), node.depth + 1, options)
            awaiting = len(nodes) - 1 if in_mapping else None


def _with_notes(nodes: list[Node]) -> Iterator[tuple[int, Node]]:
    """Each node with its depth, and after a cell's field the text that only the cell's name has.

    Playwright leaves out a child that says the same as its parent's name. A field's value is part of that name, so
    this happens only while the field is empty, and only then is the name safe to tell.
    """
    notes: dict[int, Node] = {}
    for index, node in enumerate(nodes):
        yield node.depth, node
        cell = nodes[node.parent] if node.parent >= 0 else node
        if node.role == Role.FIELD and cell.role == Role.LIST_ITEM and node.parent == index - 1 and not node.value:
            end = subtree_end(nodes, index)
            is_alone = end == len(nodes) or nodes[end].depth <= cell.depth
            is_empty = all(inner.hidden for inner in nodes[index + 1 : end])
            if is_alone and is_empty and cell.label not in ("", node.label, node.hint):
                notes[end - 1] = replace(web.node("text", cell.label, "", {}), depth=node.depth)
        if note := notes.get(index):
            yield note.depth, note


def _node(key: str) -> Node:
    match = _KEY.fullmatch(key)
    if not match:
        # A property such as /url. Its label is its name until its content has been read.
        return Node(Role.GROUP, key if key in ("/placeholder", "/url") else "", hidden=True)
    kind, quoted, pattern, brackets = match.groups("")
    properties = {key: value or "true" for key, value in _PROPERTY.findall(brackets)}
    return _described(
        kind, unquoted(quoted) if quoted else _literal(pattern), properties, extent(properties.get("box"))
    )


def _described(kind: str, name: str, properties: dict[str, Any], box: Rect | None) -> Node:
    node = web.node(kind, name, "", properties | {"focused": properties.get("active")})
    node.ref, node.box = text(properties.get("ref")), box
    node.clickable = properties.get("cursor") == "pointer"
    return node


def _set_content(nodes: list[Node], index: int, content: str) -> None:
    node = nodes[index]
    if node.hidden:
        owner = nodes[node.parent] if node.parent >= 0 else node
        if node.label == "/placeholder":
            owner.label, owner.hint = owner.label or content, content
        elif node.label == "/url":
            owner.hidden |= web.is_skip_link(owner, content)
        node.label = ""
    elif len(content) > 2 and content[0] == content[-1] == "/" and node.role not in (Role.FIELD, Role.SELECT):
        _set_text(node, _literal(content[1:-1]))
    else:
        _set_text(node, content)


def _set_text(node: Node, content: str) -> None:
    if node.role == Role.GROUP and node.active and content and not (node.clickable or node.label) and node.parent >= 0:
        # Playwright does not mark editable elements, but plain text that has the focus is very likely being typed.
        node.role = Role.FIELD
    if node.role in (Role.FIELD, Role.SELECT):
        node.value = content
        node.states |= {State.FILLED} if content and node.role == Role.FIELD else set()
    elif content and (not node.label or node.role == Role.ALERT or _is_tooltip(node, content)):
        node.label, node.drawn = web.spoken(content), True
    else:
        node.hint = node.hint or content


def _is_tooltip(node: Node, content: str) -> bool:
    """A plain element's name comes from its title, while its content is what is on the screen."""
    return node.role == Role.GROUP and not node.clickable and sum(map(str.isalpha, content)) > 1


def _literal(pattern: str) -> str:
    """The fixed words of a name that a test baseline holds as a regular expression."""
    return _PATTERN_PARTS.sub("", pattern)
