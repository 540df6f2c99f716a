"""What a reader makes of a dump, and the pieces that readers share."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from screentell.schema.errors import Code, ScreentellError
from screentell.schema.options import Options
from screentell.schema.summary import State
from screentell.screens.screen import Role
from screentell.vision.rects import Rect

T = TypeVar("T")

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")


@dataclass(slots=True, repr=False)
class Node:
    role: Role
    label: str = ""
    box: Rect | None = None
    # What a field holds. It is kept only so that it can be struck out wherever else it turns up.
    value: str = ""
    drawn: bool = False
    clickable: bool = False
    states: frozenset[State] = frozenset()
    # The dump's own id for it.
    ref: str = ""
    # What it shows in place of its label, such as an empty field's placeholder.
    hint: str = ""
    # What a field says is wrong with its value.
    error: str = ""
    # Focused, or the active window.
    active: bool = False
    # For this node alone: tools often flag a container whose children are in plain sight.
    hidden: bool = False
    # What lies outside its box is scrolled out of sight.
    scrolls: bool = False
    # On a web page: it flows in a line with its siblings; and it is marked up, as strong text or code is.
    inline: bool = False
    stressed: bool = False
    # On a web page: it is the main landmark; and it is a heading of the first level.
    main: bool = False
    leads: bool = False
    # Its label is only the words of its id.
    named_by_id: bool = False
    parent: int = -1
    depth: int = 0


@dataclass(repr=False)
class Tree:
    format: str
    # In pre-order.
    nodes: list[Node]
    # The whole display, where the dump states it.
    display: Rect | None = None
    # An app that fills the display, so that a root which does not is a popup.
    phone: bool = False
    # A web page alone, without its browser. Boxes, if any, count from the viewport's corner.
    web: bool = False
    # A desktop program's, whose window's name is its title.
    desktop: bool = False
    # Only the leaves are listed, so the outermost boxes say nothing of the window.
    flat: bool = False
    # A screenshot from the same tool would show it. A browser's own dialog is not in a picture of the page.
    pictured: bool = True
    repaired: bool = False
    # Texts for the whole screen, such as the page's title.
    names: list[str] = field(default_factory=list)


class UnreadableError(Exception):
    """A dump that gives no tree. With a screenshot beside it, this is only a warning."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


def grow(
    roots: Iterable[T], convert: Callable[[T], Node], children: Callable[[T], Iterable[T]], options: Options
) -> list[Node]:
    """Convert a dump's nodes in pre-order, without recursion and within the limits."""
    nodes: list[Node] = []
    stack = [(-1, iter(roots))]
    while stack:
        parent, siblings = stack[-1]
        for item in siblings:
            check_size(len(nodes) + 1, len(stack), options)
            node = convert(item)
            node.parent, node.depth = parent, len(stack) - 1
            stack.append((len(nodes), iter(children(item))))
            nodes.append(node)
            break
        else:
            stack.pop()
    return nodes


def nest(entries: Iterable[tuple[int, Node]], options: Options) -> list[Node]:
    """Link the nodes of an indented list, each given with its indent, within the limits."""
    nodes: list[Node] = []
    # The indent and index of each node that is still open.
    stack: list[tuple[int, int]] = []
    for indent, node in entries:
        while stack and stack[-1][0] >= indent:
            stack.pop()
        node.parent, node.depth = stack[-1][1] if stack else -1, len(stack)
        stack.append((indent, len(nodes)))
        nodes.append(node)
        check_size(len(nodes), len(stack), options)
    return nodes


def subtree_end(nodes: list[Node], index: int) -> int:
    """The index after a node's last descendant."""
    end = index + 1
    while end < len(nodes) and nodes[end].depth > nodes[index].depth:
        end += 1
    return end


def check_size(nodes: int, depth: int, options: Options) -> None:
    if nodes > options.max_hierarchy_nodes:
        raise ScreentellError(Code.TOO_LARGE, f"The hierarchy has more than {options.max_hierarchy_nodes:,} nodes.")
    if depth > options.max_hierarchy_depth:
        raise ScreentellError(Code.TOO_LARGE, f"The hierarchy's depth is more than {options.max_hierarchy_depth}.")


def text(*values: object) -> str:
    """The first of `values` that is a number or a string with something in it."""
    for value in values:
        if isinstance(value, str):
            if value and not value.isspace():
                return value
        elif isinstance(value, int | float) and not isinstance(value, bool):
            return str(value)
    return ""


def lines_of(dump: str) -> Iterator[str]:
    """One at a time, and with the tabs that pasting leaves turned back into spaces."""
    return (line[0] for line in re.finditer(".+", dump.expandtabs(2)))


def unquoted(quoted: str) -> str:
    """A string in double quotes, with JSON's escapes."""
    try:
        return str(json.loads(quoted, strict=False))
    except ValueError:
        return quoted[1:-1]


def flag(value: object) -> bool:
    return value in (True, "true", "True", "1")


def denied(value: object) -> bool:
    """Stated to be false, as opposed to not stated."""
    return value in (False, "false", "False", "0")


@cache
def states(*, checked: bool | None = None, **others: bool) -> frozenset[State]:
    """The states whose keyword is true. `checked` is None for what cannot be checked, or is partly so."""
    found = {State(name) for name, holds in others.items() if holds}
    if checked is not None:
        found.add(State.CHECKED if checked else State.UNCHECKED)
    return frozenset(found)


def stated(value: object) -> bool | None:
    """True or false where the dump says so, and otherwise None."""
    return True if flag(value) else False if denied(value) else None


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def nested(item: dict[str, Any]) -> list[dict[str, Any]]:
    return mappings(item.get("children"))


def corners(*values: object) -> Rect | None:
    """Left, top, right and bottom, however the four numbers are bracketed."""
    numbers = list(map(float, _NUMBER.findall(str(values)[:300])))
    if len(numbers) != 4 or max(map(abs, numbers)) > 1e10:
        return None
    return numbers[0], numbers[1], numbers[2], numbers[3]


def extent(*values: object) -> Rect | None:
    """The same, from x, y, width and height."""
    box = corners(*values)
    return box and (box[0], box[1], box[0] + box[2], box[1] + box[3])


def frame(item: Any) -> Rect | None:
    return extent(item.get("x"), item.get("y"), item.get("width"), item.get("height"))
