"""Words a change as one sentence for a listener: errors first, then the rest of the news, and nothing else."""

import textwrap
from collections.abc import Sequence

from screentell.schema.changes import ChangedElement, Changes
from screentell.schema.common import Message, MessageKind
from screentell.schema.summary import KeyElement, Kind, State, Summary
from screentell.schema.text import one_line
from screentell.screens.screen import CONTROLS
from screentell.summaries.matching import Matching, same_text, unmatched
from screentell.summaries.transition import Transition

_MOST_NAMED = 3
_LABEL_CHARS = 60
_MESSAGE_CHARS = 160
_BESIDE = 2  # Elements from a field to its error.
_GAINED = {State.UNCHECKED: "not checked"}
_LOST = {
    State.SELECTED: "not selected",
    State.DISABLED: "enabled",
    State.INVALID: "not marked invalid",
    State.EXPANDED: "collapsed",
    State.FILLED: "empty",
    State.CHECKED: "not checked",
}
_NEW_SCREEN = {Kind.DIALOG: "dialog", Kind.MENU: "menu"}


def sentence(changes: Changes, after: Summary, step: Transition, matching: Matching) -> str:
    errors = _messages([message for message in changes.messages if message.kind == MessageKind.ERROR])
    others = _messages([message for message in changes.messages if message.kind != MessageKind.ERROR])
    if step == Transition.MENU_OPENED:
        clauses = [f"new menu: {_listing([_name(element) for element in changes.appeared if element.label])}"]
    elif step == Transition.MENU_CLOSED:
        clauses = [*errors, "the menu closed", *others]
    elif step == Transition.DIALOG_CLOSED:
        clauses = [*errors, "the dialog closed", *([f"now on {_quoted(after.title)}"] if after.title else []), *others]
    elif step == Transition.LEFT:
        clauses = [*errors, _new_screen(after), *others]
    else:
        clauses = [*errors, *others, *_changed(changes.changed, matching.noisy)]
        # Beside a message, whatever else came and went is detail.
        if not changes.messages:
            clauses += _came_and_went(changes)
        elif reasons := _beside_invalid(changes, matching):
            clauses.append(f"now showing {_listing(reasons)}")
        clauses = clauses or [_quiet(changes, after, matching)]
    text = "; ".join(clauses)
    return f"{text[0].upper()}{text[1:]}."


def _quoted(text: str, most_chars: int = _LABEL_CHARS) -> str:
    line = one_line(text[: 2 * most_chars])
    if len(line) > most_chars:
        line = textwrap.wrap(line, most_chars)[0] + "…"
    return f'"{line.rstrip(".:")}"'


def _name(element: KeyElement) -> str:
    return _quoted(element.label) if element.label else f"an unnamed {element.role.replace('_', ' ')}"


def _listing(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > _MOST_NAMED:
        distinct[_MOST_NAMED:] = [f"{len(distinct) - _MOST_NAMED} more"]
    return f"{', '.join(distinct[:-1])} and {distinct[-1]}" if len(distinct) > 1 else distinct[0]


def _messages(messages: Sequence[Message]) -> list[str]:
    by_kind: dict[MessageKind, list[str]] = {}
    for message in messages:
        by_kind.setdefault(message.kind, []).append(_quoted(message.text, _MESSAGE_CHARS))
    return [f"{'note' if kind == MessageKind.INFO else kind}: {_listing(texts)}" for kind, texts in by_kind.items()]


def _new_screen(after: Summary) -> str:
    """A title is quoted from the screen, so it is preferred to a phrase, which could be wrong."""
    what = f"new {_NEW_SCREEN.get(after.kind, 'screen')}"
    if after.title:
        return f"{what}: {_quoted(after.title)}"
    if not after.elements:
        return f"{what}, with nothing readable on it"
    unsure = any(warning.code == "low_confidence" for warning in after.warnings)
    return what if unsure else f"{what}: {one_line(after.summary)}"


def _changed(elements: Sequence[ChangedElement], noisy: bool) -> list[str]:
    by_news: dict[str, list[str]] = {}
    for element in elements:
        if news := _state_news(element):
            by_news.setdefault(news, []).append(_name(element if element.label else element.before))
        if element.label and element.before.label and not same_text(element.label, element.before.label, noisy=noisy):
            by_news.setdefault(_name(element), []).append(_name(element.before))
    clauses = [
        f"{_listing(names)} {'are' if len(set(names)) > 1 else 'is'} now {news}" for news, names in by_news.items()
    ]
    if len(clauses) > _MOST_NAMED:
        clauses[_MOST_NAMED:] = ["more has changed"]
    return clauses


def _state_news(element: ChangedElement) -> str:
    now, then = set(element.states) - {State.FOCUSED}, set(element.before.states) - {State.FOCUSED}
    words = [_GAINED.get(state, state.value) for state in sorted(now - then)]
    words += [_LOST[state] for state in sorted(then - now) if state in _LOST]
    return " and ".join(dict.fromkeys(words))


def _beside_invalid(changes: Changes, matching: Matching) -> list[str]:
    """New text by an invalid field, which says why, even if it was not taken for a message."""
    invalid = [item.index for item in matching.after if State.INVALID in item.element.states]
    near = {index + step for index in invalid for step in range(-_BESIDE, _BESIDE + 1)}
    said = " ".join(message.text for message in changes.messages)
    texts = [item.element for item in unmatched(matching.after) if item.index in near and item.is_worded]
    return [
        _quoted(text.label, _MESSAGE_CHARS) for text in texts if text.role not in CONTROLS and text.label not in said
    ]


def _came_and_went(changes: Changes) -> list[str]:
    def names(elements: Sequence[KeyElement]) -> list[str]:
        named_first = sorted(elements, key=lambda element: not any(map(str.isalpha, element.label)))
        return [_name(element) for element in named_first if element.label or element.role in CONTROLS]

    came, went = names(changes.appeared), names(changes.disappeared)
    if came:
        # What left is seldom news when something came, as in a scroll.
        return [f"now showing {_listing(came)}"]
    return [f"no longer showing {_listing(went)}"] if went else []


def _quiet(changes: Changes, after: Summary, matching: Matching) -> str:
    focused = [element for element in changes.changed if State.FOCUSED in element.states]
    errors = [_quoted(message.text, _MESSAGE_CHARS) for message in after.messages if message.kind == MessageKind.ERROR]
    places = [item.partner.index for item in matching.after if item.partner and item.unique and item.moved]
    if places != sorted(places):
        return "the order has changed"
    if focused:
        return f"the focus is on {_name(focused[0])}"
    if errors:
        return f"still showing the error {_listing(errors)}"
    # Neither a field's value nor a picture is compared, so it would be too much to say that nothing changed.
    return "no change was seen" if after.elements else "nothing is readable on either screen"
