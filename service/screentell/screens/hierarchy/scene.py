"""Where a tree's nodes lie: on screen or scrolled away, in sight or under something else."""

import numpy as np

from screentell.screens.hierarchy.tree import Tree
from screentell.screens.screen import CONTROLS, INPUTS, Role
from screentell.vision import rects
from screentell.vision.rects import Rect

_MOST_COVERS = 16
_FRAMING = CONTROLS - INPUTS


class Scene:
    """A tree, and what follows from its shape. Each list has one entry for each node."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.nodes = nodes = tree.nodes
        # A node's subtree is the range from its index to its end.
        self.ends = list(range(1, len(nodes) + 1))
        for index in reversed(range(len(nodes))):
            if (parent := nodes[index].parent) >= 0:
                self.ends[parent] = max(self.ends[parent], self.ends[index])
        self.in_main: list[bool] = []
        for node in nodes:
            self.in_main.append(node.main or (node.parent >= 0 and self.in_main[node.parent]))
        self.aside = self._aside()
        self.window = self._window()
        self.boxes, self._in_sight = self._clip()

    def shown(self, index: int) -> bool:
        return self._in_sight[index] and not self.nodes[index].hidden

    def below(self, index: int) -> range:
        """A node's descendants."""
        return range(index + 1, self.ends[index])

    def _aside(self) -> list[bool]:
        """Navigation, and the buttons and links outside a page's main part. Text there may be a message."""
        has_main = sum(self.in_main) > 1
        aside: list[bool] = []
        for node, is_inside in zip(self.nodes, self.in_main, strict=True):
            inherited = node.parent >= 0 and aside[node.parent] and node.role != Role.DIALOG
            is_framing = has_main and not is_inside and node.role in _FRAMING
            aside.append(inherited or is_framing or node.role == Role.NAVIGATION)
        return aside

    def _window(self) -> Rect | None:
        """The outermost boxes. Above them there may be wrappers with no size."""
        outermost, index = [], 0
        while index < len(self.nodes):
            box = self.nodes[index].box
            if box and rects.area(box) and not self.nodes[index].hidden:
                outermost.append((box, self.nodes[index].role))
                index = self.ends[index]
            else:
                index += 1
        if not self.tree.phone and self.tree.display:
            return self.tree.display
        if not outermost:
            return None
        if self.tree.web:
            # Boxes count from the viewport's corner, but no tool gives its size. A page's margins are equal, which
            # gives the width; only a screenshot can tell where the fold is.
            left, _, right, _ = rects.union([box for box, _ in outermost if box[2] > 0] or [outermost[0][0]])
            return 0, 0, max(1, right + max(0, left)), max(1, *(node.box[3] for node in self.nodes if node.box))
        # In a flat list, the application comes first and what is scrolled away lies outside it.
        if self.tree.phone and outermost[0][1] == Role.WINDOW:
            return outermost[0][0]
        return rects.union(box for box, _ in outermost)

    def _clip(self) -> tuple[list[Rect | None], list[bool]]:
        boxes: list[Rect | None] = []
        in_sight: list[bool] = []
        # For each node, the region in which its children can be seen.
        ports: list[Rect | None] = []
        for node in self.nodes:
            port = ports[node.parent] if node.parent >= 0 else self.window
            if node.role in (Role.MENU, Role.DIALOG) and not (self.tree.phone or self.tree.web):
                # A popup may hang over its window's edge.
                port = (0, 0, 1e5, 1e5) if self.window and min(self.window) >= 0 else None
            box = rects.clip(node.box, port) if node.box and port else node.box
            boxes.append(box)
            in_sight.append(not box or not node.box or (min(rects.size(box)) >= 2 and _enough(box, node.box)))
            ports.append(box if node.scrolls and node.box and rects.area(node.box) else port)
        return boxes, in_sight

    def uncovered(self, indices: list[int]) -> list[int]:
        """Drop what later siblings are drawn over. Trees do not say what is opaque, but text never lies on text."""
        # A web page's order is not the order of drawing: its fixed bars come first and lie on top.
        if not self.window or not indices or self.tree.web:
            return indices
        order = np.array(indices)
        boxes = np.array([self.boxes[index] or (0, 0, 0, 0) for index in indices], float)
        worded = np.array([self.nodes[i].drawn or self.nodes[i].role == Role.FIELD for i in indices]) & (
            boxes[:, 2] > boxes[:, 0]
        )
        centers = (boxes[:, :2] + boxes[:, 2:]) / 2
        kept = np.ones(len(indices), bool)
        least = 0.15 * rects.area(self.window)
        covers = [
            (index, box)
            for index, (node, box) in enumerate(zip(self.nodes, self.boxes, strict=True))
            if box
            and index > max(node.parent + 1, indices[0])
            and (rects.area(box) >= least or (node.role in (Role.TOOLBAR, Role.KEYBOARD) and self.shown(index)))
        ]
        for index, box in covers[-_MOST_COVERS:]:
            under = kept & (order < index) & (centers > box[:2]).all(1) & (centers < box[2:]).all(1)
            own = boxes[worded & (order >= index) & (order < self.ends[index])][:100]
            below = boxes[under & worded][:400]
            overlap = np.minimum(own[:, None, 2:], below[:, 2:]) - np.maximum(own[:, None, :2], below[:, :2])
            smaller = np.minimum(own[:, None, 2:] - own[:, None, :2], below[:, 2:] - below[:, :2])
            clashes = int((overlap > 0.15 * smaller).all(2).any(1).sum())
            # A toast clashes too, but fills little of the clear layer that it floats in.
            is_page = clashes >= 2 and np.ptp(own[:, 1::2]) > 0.25 * rects.size(box)[1]
            if is_page or self.nodes[index].role in (Role.TOOLBAR, Role.KEYBOARD):
                kept &= ~under
        return [int(index) for index in order[kept]]


def _enough(part: Rect, whole: Rect) -> bool:
    """Whether enough shows to be read. A node taller than the screen can only ever show a part."""
    (width, height), (full_width, full_height) = rects.size(part), rects.size(whole)
    return width >= min(0.3 * full_width, 100) and height >= min(0.3 * full_height, 100)
