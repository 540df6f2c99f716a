"""Puts an action into words."""

from screentell.recordings.actions.events import Point
from screentell.recordings.captions.targets import Name
from screentell.schema import keys
from screentell.schema.common import MessageKind
from screentell.schema.narration import Action, ActionType
from screentell.screens.screen import Role

LONGEST = 60
NEW_VIEW = "changing the view"
_MOST_MESSAGES = 3
_TOGGLINGS = {
    Role.CHECKBOX: {"checked": "Tick", "unchecked": "Untick"},
    Role.SWITCH: {"checked": "Turn on", "unchecked": "Turn off"},
    Role.RADIO: {"checked": "Select", "unchecked": "Clear"},
}
_NOUNS = {MessageKind.ERROR: "error", MessageKind.WARNING: "warning"}
VERBS = {
    ActionType.LEFT_CLICK: "Click",
    ActionType.DOUBLE_CLICK: "Double-click",
    ActionType.RIGHT_CLICK: "Right-click",
    ActionType.MIDDLE_CLICK: "Middle-click",
    ActionType.TAP: "Tap",
    ActionType.LONG_PRESS: "Long-press",
}


def sentence(
    action: Action, name: Name | None, *, role: Role | None = None, destination: str | None = None, masked: bool = False
) -> str:
    """It says only what is known: a place stands in for a missing name, and a key is not guessed.

    `role` is that of the toggle whose `state` the action changed.
    """
    point = None if action.x is None or action.y is None else (action.x, action.y)
    match action.type:
        case ActionType.SCROLL:
            words = f"Scroll {action.direction}" if action.direction else "Scroll"
        case ActionType.KEY:
            words = f"Press {keys.spelled(action.key)}" if action.key else "Press a key"
        case ActionType.TYPE:
            words = f'Type "{action.text}"' if action.text else "Type hidden text" if masked else "Type some text"
            words += f" into {_named(name)}" if name else ""
        case ActionType.DRAG:
            words = f"Drag {_named(name)}" if name else f"Drag from {_place(point)}" if point else "Drag"
            if destination:
                words += f" to {_named(Name(destination))}"
            elif action.x2 is not None and action.y2 is not None:
                words += f" to {_place((action.x2, action.y2))}"
        case _ if role and action.state and point:
            target = _named(name) if name else f"the {role.replace('checkbox', 'box')} at {_place(point)}"
            words = f"{_TOGGLINGS[role][action.state]} {target}"
        case _:
            words = f"{VERBS[action.type]} {_named(name) if name else f'at {_place(point)}' if point else 'the screen'}"
    if action.count and action.type != ActionType.SCROLL:
        words += f" {action.count} times"
    if action.key and action.type != ActionType.KEY:
        words += f" with {keys.spelled(action.key)} held"
    return f"{words}, {action.effect}" if action.effect else words


def with_messages(action: Action) -> str:
    """Its sentence, and then what it brought up. The same words are told once."""
    clauses = list(dict.fromkeys(f'the {_NOUNS.get(m.kind, "message")} "{m.text}"' for m in action.messages))
    if not clauses:
        return action.narration
    if len(clauses) > _MOST_MESSAGES:
        clauses[_MOST_MESSAGES:] = [f"{len(clauses) - _MOST_MESSAGES} more"]
    listed = f"{', '.join(clauses[:-1])} and {clauses[-1]}" if len(clauses) > 1 else clauses[0]
    return f"{action.narration.removesuffix(f', {NEW_VIEW}')}, showing {listed}"


def _named(name: Name) -> str:
    if name.is_icon:
        return f"the {name.text} icon"
    return f'"{name.text}"' if len(name.text) <= LONGEST else f'"{name.text[:LONGEST].rstrip()}…"'


def _place(point: Point) -> str:
    return f"({point[0]}, {point[1]})"
