"""The one form that every screenshot and hierarchy is turned into."""

import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from screentell.schema.common import Message, Notice
from screentell.schema.summary import Source, State
from screentell.vision.rects import Rect


class Role(StrEnum):
    TEXT = "text"
    HEADING = "heading"
    BUTTON = "button"
    LINK = "link"
    FIELD = "field"
    SELECT = "select"
    CHECKBOX = "checkbox"
    RADIO = "radio"
    SWITCH = "switch"
    SLIDER = "slider"
    TAB = "tab"
    MENU_ITEM = "menu_item"
    LIST_ITEM = "list_item"
    IMAGE = "image"
    ICON = "icon"
    PROGRESS = "progress"
    KEYBOARD = "keyboard"
    CANVAS = "canvas"
    GROUP = "group"
    WINDOW = "window"
    DOCUMENT = "document"
    DIALOG = "dialog"
    MENU = "menu"
    TOOLBAR = "toolbar"
    NAVIGATION = "navigation"
    LIST = "list"
    # A banner, toast or status line. Its text is what a tree marks as an alert.
    ALERT = "alert"


CONTAINERS = frozenset(
    {Role.GROUP, Role.WINDOW, Role.DOCUMENT, Role.DIALOG, Role.MENU, Role.TOOLBAR, Role.NAVIGATION, Role.LIST}
)
INPUTS = frozenset({Role.FIELD, Role.SELECT, Role.CHECKBOX, Role.RADIO, Role.SWITCH, Role.SLIDER})
TOGGLES = frozenset({Role.CHECKBOX, Role.RADIO, Role.SWITCH})
CONTROLS = INPUTS | {Role.BUTTON, Role.LINK, Role.TAB, Role.MENU_ITEM}


class Appearance(NamedTuple):
    """How an element's text is drawn. Colors are red, green and blue from 0 to 1."""

    ink: tuple[float, float, float]
    background: tuple[float, float, float]
    # The height of its letters in the units of its box, and how much of them is ink.
    height: float
    weight: float


@dataclass(slots=True, repr=False)
class Element:
    role: Role
    label: str = ""
    box: Rect | None = None
    clickable: bool = False
    states: frozenset[State] = frozenset()
    ref: str | None = None
    # The label is drawn as text, not only spoken.
    drawn: bool = False
    # Site navigation, or what is dimmed behind a dialog: context, but not what the screen is about.
    aside: bool = False
    # By its tree, it is a heading of the first level, the main part's open tab, or a desktop dialog's name.
    leads: bool = False
    # Pre-order and post-order as shares of the tree, and depth. None for what was read from pixels.
    position: tuple[float, float, int] | None = None
    appearance: Appearance | None = None

    @property
    def selected(self) -> bool:
        return State.SELECTED in self.states or State.CHECKED in self.states


@dataclass(repr=False)
class Screen:
    """What is visible, with no field's value in it. Boxes and `view` share one unit."""

    elements: list[Element]
    view: Rect | None = None
    # These two are set once the highlights are known.
    title: str | None = None
    messages: list[Message] = field(default_factory=list)
    language: str | None = None
    # What the tree calls the layer, the page and the window, innermost first.
    names: list[str] = field(default_factory=list)
    # DIALOG or MENU, if the elements are those of a layer on top.
    layer: Role | None = None
    # The tree is of a desktop program, whose window has a title of its own.
    desktop: bool = False
    app_name: str = ""
    app_description: str = ""
    # A gray picture of `view`, at any scale.
    gray: NDArray[np.uint8] | None = None
    # Most of the text is in a script that OCR cannot read.
    illegible: bool = False
    source: Source = field(default_factory=lambda: Source(format=None, modalities=[]))
    warnings: list[Notice] = field(default_factory=list)

    @property
    def own_labels(self) -> list[str]:
        """Without the names that we give to icons, which say nothing of the screen's language."""
        return [element.label for element in self.elements if element.label and (element.drawn or element.position)]

    @property
    def is_latin(self) -> bool:
        """Whether at least half of its labels are mostly in Latin letters."""
        words = [[letter for letter in label[:40] if letter.isalpha()] for label in self.own_labels[:200]]
        foreign = [sum(not _is_latin(letter) for letter in w) > len(w) / 3 for w in words if w]
        return sum(foreign) <= len(foreign) / 2


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")
