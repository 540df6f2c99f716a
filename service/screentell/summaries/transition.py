"""Tells whether the later of two screens is the same screen, and how the one led to the other."""

import bisect
import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from screentell.schema.common import Message, MessageKind
from screentell.schema.summary import Kind, State, Summary
from screentell.screens.screen import CONTROLS, Role
from screentell.summaries import popups
from screentell.summaries.matching import Item, Matching, same_text, text_key, unmatched, unshared

_LAYERS = (Kind.DIALOG, Kind.MENU)
_COUNT_IN_TITLE = re.compile(r"\(\d+\+?\)|^[*•●]|[*•●]$")  # As in "Inbox (3)", or the mark of unsaved work.
_FIGURE = re.compile(r"\d+")

# Shares of a screen's labels that the other screen has too.
_NEARLY_ALL = 0.85
_MOST = 0.6
_SOME = 0.4
_LITTLE = 0.2
# In a scroll, this share of what left lies on one side of what stayed, and of what came on the other.
_ONE_SIDED = 0.85
_LEAST_SCROLLED = 2
# The likeness of what left and what came, when it is more of the same content, and when it is other content.
_ALIKE = 0.7
_UNLIKE = 0.5
_COLUMN_PIXELS = 24


class Transition(Enum):
    STAYED = auto()
    LEFT = auto()
    MENU_OPENED = auto()
    MENU_CLOSED = auto()
    DIALOG_CLOSED = auto()

    @property
    def same_screen(self) -> bool:
        return self == Transition.STAYED


def transition(before: Summary, after: Summary, matching: Matching, messages: Sequence[Message]) -> Transition:
    """`messages` are the new ones."""
    if not before.elements or not after.elements:
        return Transition.STAYED if before.elements == after.elements else Transition.LEFT
    noisy = matching.noisy
    gone, new = unshared(matching.before, noisy), unshared(matching.after, noisy)
    if _is_scroll(matching, gone, new) and not _has_another_heading(matching):
        return Transition.STAYED
    if (before.kind in _LAYERS) != (after.kind in _LAYERS) and min(_kept(matching)) < _NEARLY_ALL:
        return Transition.DIALOG_CLOSED if before.kind == Kind.DIALOG else Transition.LEFT
    if not _is_same_page(before, after, matching, messages):
        return Transition.LEFT
    if not messages and popups.is_menu(new, gone, matching.after, noisy=noisy):
        return Transition.MENU_OPENED
    if len(before.messages) <= len(after.messages) and popups.is_menu(gone, new, matching.before, noisy=noisy):
        return Transition.MENU_CLOSED
    return Transition.STAYED


def _is_same_page(before: Summary, after: Summary, matching: Matching, messages: Sequence[Message]) -> bool:
    noisy = matching.noisy
    gone, new = unshared(matching.before, noisy), unshared(matching.after, noisy)
    least_kept, most_kept = _kept(matching)
    overlaps = least_kept >= _MOST or (most_kept >= _NEARLY_ALL and least_kept >= _SOME)
    # Pages of one app share their navigation, which can be most of what they say.
    replaced = most_kept < _NEARLY_ALL and _likeness(gone, new) < _UNLIKE
    titles = [_uncounted(summary.title or "") for summary in (before, after)]
    if _has_another_heading(matching) or (gone and new and not noisy and _moved_to_another_tab(matching)):
        return False
    if all(titles) and not same_text(*titles, noisy=noisy):
        # If either title is on both screens, it is only the choice of title that differs.
        own = _is_own(before, matching.before, noisy) and _is_own(after, matching.after, noisy)
        narrowed = _extends(*titles) and (least_kept >= _NEARLY_ALL or _likeness(gone, new) >= _ALIKE)
        return overlaps and (narrowed or not (own or replaced))
    # A form that is refused comes back scrolled to its top, and without its results.
    has_error = any(message.kind == MessageKind.ERROR for message in messages)
    if has_error and most_kept >= _LITTLE and _fields(matching.before) and _fields(matching.after):
        return True
    if not all(titles):
        return overlaps and not replaced

    # The title may name the app, and not the screen.
    if least_kept < _NEARLY_ALL and _headings(gone) and _headings(new) and _headings(gone).isdisjoint(_headings(new)):
        return False
    other_kind = before.kind != after.kind and Kind.OTHER not in (before.kind, after.kind)
    if overlaps or (_is_heading(after) and not other_kind and (most_kept >= _NEARLY_ALL or least_kept >= _SOME)):
        return True
    if messages and not other_kind and most_kept >= _MOST:
        return True
    # Little else is left, as after a scroll by a whole page.
    return not other_kind and not _moved_to_another_tab(matching) and _likeness(gone, new) >= _ALIKE


def _uncounted(title: str) -> str:
    return _COUNT_IN_TITLE.sub("", title).strip()


def _extends(one: str, other: str) -> bool:
    """Whether one text only adds words to the other, or starts with another count: "9 rows", "4 rows that match"."""
    first, second = (re.findall(r"\w+", text.casefold().lstrip("0123456789,. ")) for text in (one, other))
    return bool(first and second) and first[: len(second)] == second[: len(first)]


def _has_another_heading(matching: Matching) -> bool:
    """Whether the first heading gave its place to another."""
    old, new = (
        next((item for item in items if item.element.role == Role.HEADING and item.is_worded), None)
        for items in (matching.before, matching.after)
    )
    if not old or not new or old.partner or new.partner or not old.is_at(new):
        return False
    return not _extends(_uncounted(old.element.label), _uncounted(new.element.label))


def _headings(items: Sequence[Item]) -> set[str]:
    return {_uncounted(item.element.label) for item in items if item.element.role == Role.HEADING}


def _fields(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if item.element.role == Role.FIELD]


def _is_heading(summary: Summary) -> bool:
    return any(element.role == Role.HEADING and element.label == summary.title for element in summary.elements)


def _kept(matching: Matching) -> list[float]:
    """The share of each screen that the other has, the smaller first.

    It counts distinct words, so that a column of "Edit" buttons counts once, and figures that tick not at all.
    """

    def wording(item: Item) -> str:
        return text_key(_FIGURE.sub("", item.element.label), noisy=matching.noisy) if item.is_worded else item.key

    def share(items: Sequence[Item], others: Sequence[Item]) -> float:
        counted = [item for item in items if item.is_worded] or [item for item in items if item.key]
        labels = set(map(wording, counted))
        shared = labels & set(map(wording, others)) | {wording(item) for item in counted if item.partner}
        return len(shared) / len(labels) if labels else 1

    return sorted((share(matching.before, matching.after), share(matching.after, matching.before)))


def _is_own(summary: Summary, items: Sequence[Item], noisy: bool) -> bool:
    """Whether the title is missing from the other screen. A link of the same name there does not count."""
    title = text_key(summary.title or "", noisy=noisy)
    bearers = [item for item in items if item.key == title and item.element.role not in CONTROLS]
    return not bearers or bool(unmatched(bearers))


def _is_scroll(matching: Matching, gone: Sequence[Item], new: Sequence[Item]) -> bool:
    """Whether content left at one end of what stayed, and came in at the other. It needs no boxes."""
    if not gone or not new:
        return False
    # The order of reading takes a sidebar before or after the content beside it, so heights are better.
    has_boxes = all(item.element.box for item in (*matching.before, *matching.after))

    def place(item: Item) -> int:
        return item.element.box[1] if has_boxes and item.element.box else item.index

    gone_at, new_at = sorted(map(place, gone)), sorted(map(place, new))
    carried = 0
    for item in matching.before:
        if item.partner and item.unique and (item.moved or not item.element.box):
            gone_above = bisect.bisect(gone_at, place(item)) / len(gone)
            new_above = bisect.bisect(new_at, place(item.partner)) / len(new)
            carried += max(min(gone_above, 1 - new_above), min(1 - gone_above, new_above)) >= _ONE_SIDED
    return carried >= _LEAST_SCROLLED


def _moved_to_another_tab(matching: Matching) -> bool:
    return any(
        item.element.role in (Role.TAB, Role.LINK)
        and State.SELECTED in item.element.states
        and not (item.partner and State.SELECTED in item.partner.element.states)
        for item in matching.after
    )


def _likeness(gone: Sequence[Item], new: Sequence[Item]) -> float:
    """From 0 to 1: how far they are the same number of the same roles in the same columns."""
    old_slots, new_slots = (
        Counter((item.element.role, item.element.box and item.element.box[0] // _COLUMN_PIXELS) for item in items)
        for items in (gone, new)
    )
    return (old_slots & new_slots).total() / max(len(gone), len(new), 1)
