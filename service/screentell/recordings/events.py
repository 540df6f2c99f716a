"""Turns the temporal model's odds for each step into actions with a time, a place and two keyframes."""

import math
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from screentell.recordings.observer import RATE
from screentell.recordings.shapes import Shape
from screentell.recordings.track import Track
from screentell.schema.narration import ActionType, Direction

Odds = NDArray[np.float32]
Point = tuple[int, int]
Span = tuple[ActionType, int, int, float]  # the kind, the first and last step, and the confidence

# The model's columns: first what is going on (idle, then STATES), then each Mark. A tap is a left click by a finger.
STATES = [
    ActionType.LEFT_CLICK,
    ActionType.DOUBLE_CLICK,
    ActionType.RIGHT_CLICK,
    ActionType.LONG_PRESS,
    ActionType.DRAG,
    ActionType.TYPE,
    ActionType.SCROLL,
    ActionType.KEY,
]
CLICKS = STATES[:4]


class Mark(IntEnum):
    START = len(STATES) + 1
    END = START + 1
    BEFORE = START + 2
    AFTER = START + 3
    TOUCH = START + 4


COLUMNS = Mark.TOUCH + 1
SWITCHING = 0.8  # the cost of a change of state, in nats
EAGERNESS = 1.6  # how much likelier than the model says an action is taken to be
LOWEST_CONFIDENCE = dict.fromkeys(STATES, 0.5) | {ActionType.TYPE: 0.3, ActionType.SCROLL: 0.6}
DOUBTFUL_TYPING = 0.5  # below this, typing is reported only if the captioner finds what was typed
LONGEST_TYPING_PAUSE = RATE
SHORTEST_DRAG = 8  # steps
NEW_PRESS = 0.15  # the odds of a release, and then of a press, that cut a drag in two


@dataclass(frozen=True)
class Event:
    """An action that has no words yet. `start`, `end`, `before` and `after` are steps."""

    type: ActionType
    start: int
    end: int
    before: int
    after: int
    confidence: float
    point: Point | None = None
    point2: Point | None = None
    direction: Direction | None = None


def find_events(odds: Odds, track: Track) -> list[Event]:
    # The narrator reports only what left a trace.
    spans = [span for span in _spans(odds) if _leaves_trace(track[max(span[1] - 2, 0) : span[2] + RATE // 2])]
    spans = _whole_drags(_one_per_touch(spans, odds))
    events: list[Event] = []
    for index, (kind, first, last, confidence) in enumerate(spans):
        floor = events[-1].end if events else 0
        ceiling = spans[index + 1][1] + 1 if index + 1 < len(spans) else len(odds) - 1
        if kind in CLICKS:
            start = _peak(odds, Mark.START, max(first - 1, floor), last)
            end = _peak(odds, Mark.END, start, min(last, start + (RATE if kind == ActionType.LONG_PRESS else 5)))
        else:
            start = _peak(odds, Mark.START, max(first - 2, floor), min(first + 5, last))
            end = _peak(odds, Mark.END, max(last - 5, start), last + 2)
        before = _peak(odds, Mark.BEFORE, max(start - 6, floor), start - 1)
        after = _peak(odds, Mark.AFTER, end, min(end + RATE + 5, ceiling))
        touch = bool(odds[max(start - RATE, 0) : end + RATE, Mark.TOUCH].mean() > 0.5)
        event = place(kind, start, end, before, after, confidence, track, touch)
        # A drag that goes nowhere is a slow click.
        if event.point and event.point2 and np.hypot(*np.subtract(event.point, event.point2)) < 5 and end - start < 8:
            event = place(ActionType.LEFT_CLICK, start, end, before, after, confidence, track, touch)
        # With no place at all, a "tap" is only the screen changing, and one is not much use to a listener.
        if event.point or kind not in CLICKS:
            events.append(event)
    return [event for event, following in pairwise([*events, None]) if event and not _is_hover(event, following)]


def place(
    kind: ActionType, start: int, end: int, before: int, after: int, confidence: float, track: Track, touch: bool
) -> Event:
    """Work out from the track where an action happened, and which way it went."""
    point = None if kind in (ActionType.TYPE, ActionType.KEY) else _point(track, start, 1, touch)
    point2 = _point(track, end, -1, touch) if kind == ActionType.DRAG else None
    direction = _direction(track[max(start - 1, 0) : end + 3]) if kind == ActionType.SCROLL else None
    if kind == ActionType.LONG_PRESS and (not touch or end - start < 4):
        kind = ActionType.LEFT_CLICK
    if touch and kind in (ActionType.LEFT_CLICK, ActionType.RIGHT_CLICK):
        kind = ActionType.TAP
    return Event(kind, start, end, before, after, confidence, point, point2, direction)


def _spans(odds: Odds) -> list[Span]:
    """Runs of steps in one state. Clicks of all kinds count as one state, so that doubt about the kind loses none."""
    clicks = odds[:, 1 : 1 + len(CLICKS)]
    merged = np.column_stack([odds[:, 0] / EAGERNESS, clicks.sum(axis=1), odds[:, 1 + len(CLICKS) : Mark.START]])
    spans: list[Span] = []
    first = 0
    for state, run in groupby(_smoothest(np.log(merged + 1e-3))):
        last = first + len(list(run)) - 1
        if state == 1:
            for a, b in _split_clicks(odds, first, last):
                kind = CLICKS[int(clicks[a : b + 1].sum(axis=0).argmax())]
                if (confidence := float(np.sort(merged[a : b + 1, 1])[-3:].mean())) >= LOWEST_CONFIDENCE[kind]:
                    spans.append((kind, a, b, confidence))
        elif state:
            kind, confidence = STATES[state + len(CLICKS) - 2], float(merged[first : last + 1, state].mean())
            if (
                kind == ActionType.TYPE
                and spans
                and spans[-1][0] == kind
                and first - spans[-1][2] < LONGEST_TYPING_PAUSE
            ):
                spans[-1] = (kind, spans[-1][1], last, max(confidence, spans[-1][3]))
            elif confidence >= LOWEST_CONFIDENCE[kind]:
                parts = _split_drags(odds, first, last) if kind == ActionType.DRAG else [(first, last)]
                spans += [(kind, a, b, confidence) for a, b in parts]
        first = last + 1
    return spans


def _one_per_touch(spans: list[Span], odds: Odds) -> list[Span]:
    """A finger needs time to lift and land, so of two touches with none between them only the plainer is real."""
    kept: list[Span] = []
    for span in spans:
        if kept and odds[span[1], Mark.TOUCH] > 0.5 and span[1] - kept[-1][2] <= 4 and span[0] != ActionType.TYPE:
            kept[-1] = max(kept[-1], span, key=lambda one: (one[2] - one[1] + 1) * one[3])
        else:
            kept.append(span)
    return kept


def _whole_drags(spans: list[Span]) -> list[Span]:
    """Nobody clicks and starts a drag within a third of a second. That click was the drag's press."""
    kept: list[Span] = []
    for kind, first, last, confidence in spans:
        if kind == ActionType.DRAG and kept and kept[-1][0] == ActionType.LEFT_CLICK and first - kept[-1][2] <= 3:
            first = kept.pop()[1]
        kept.append((kind, first, last, confidence))
    return kept


def _is_hover(event: Event, following: Event | None) -> bool:
    """A doubtful click just before a surer action on the same spot was the widget lighting up under the pointer."""
    if event.type != ActionType.LEFT_CLICK or not (event.point and following and following.point):
        return False
    close = following.start - event.start < 20 and math.dist(event.point, following.point) < 8
    return close and following.type != ActionType.SCROLL and event.confidence < min(0.8, following.confidence)


def _leaves_trace(track: Track) -> bool:
    return bool(track["changed"].any() or np.ptp(track["shape"]))


def _split_clicks(odds: Odds, first: int, last: int) -> list[tuple[int, int]]:
    """Clicks in quick succession form one run, with a press in it for each."""
    presses: list[int] = []
    for step in first + np.argsort(-odds[first : last + 1, Mark.START]):
        if presses and odds[step, Mark.START] < 0.25:
            break
        if all(abs(step - other) > 5 for other in presses):
            presses.append(int(step))
    presses.sort()
    cuts = [first, *(max(a + 1, b - 2) for a, b in pairwise(presses)), last + 1]
    return [(a, b - 1) for a, b in pairwise(cuts)]


def _split_drags(odds: Odds, first: int, last: int) -> list[tuple[int, int]]:
    """Drags in quick succession form one run too, with a release and a new press between each two."""
    cuts = [first]
    for step in range(first + SHORTEST_DRAG, last - 5):
        if step - cuts[-1] >= SHORTEST_DRAG and step == _peak(odds, Mark.START, step - 4, step + 4):
            release = odds[max(step - RATE, cuts[-1] + 4) : step, Mark.END].max()
            if min(release, odds[step, Mark.START]) > NEW_PRESS:
                cuts.append(step)
    return [(a, b - 1) for a, b in pairwise([*cuts, last + 1])]


def _smoothest(scores: Any) -> list[int]:
    """The likeliest sequence of states, given that each switch has a cost (Viterbi)."""
    states = np.arange(scores.shape[1])
    origins, totals = np.empty(scores.shape, np.int8), np.zeros(len(states))
    for step, row in enumerate(scores):
        leader = totals.argmax()
        origins[step] = np.where(totals < totals[leader] - SWITCHING, leader, states)
        totals = np.maximum(totals, totals[leader] - SWITCHING) + row
    path = [int(totals.argmax())]
    for row in origins[:0:-1]:
        path.append(int(row[path[-1]]))
    return path[::-1]


def _peak(odds: Odds, mark: Mark, first: int, last: int) -> int:
    last = min(max(last, 0), len(odds) - 1)
    first = min(max(first, 0), last)
    return first + int(odds[first : last + 1, mark].argmax())


def _point(track: Track, step: int, onwards: int, touch: bool) -> Point | None:
    """Where the pointer was. With no pointer or touch dot to see, the first sign of a change stands in for it."""
    nearby = [track[index] for offset in (0, 1, -1, 2, -2, 3) if 0 <= (index := step + offset * onwards) < len(track)]
    for row in nearby:
        if row["visible"]:
            return round(row["x"]), round(row["y"])
    if not touch and not np.isnan(track[step]["x"]):
        return round(track[step]["x"]), round(track[step]["y"])
    for row in track[max(step - 2, 0) : step + 9] if onwards > 0 else nearby:
        if 160 * row["reduction"] ** 2 <= row["changed"] < row["width"] * row["height"] / 6:
            return round(row["focus"][0]), round(row["focus"][1])
    return None


def _direction(track: Track) -> Direction | None:
    """The view moves against the content, and against a finger."""
    across, down = (np.sign(track["shift"]) * track["fit"] ** 2).sum(axis=0)
    finger = track[track["shape"] == Shape.TOUCH]
    if len(finger) > 1:
        across += np.clip((finger["x"][-1] - finger["x"][0]) / 100, -1, 1)
        down += np.clip((finger["y"][-1] - finger["y"][0]) / 100, -1, 1)
    if max(abs(across), abs(down)) < 0.03:
        return None
    if abs(across) > 1.5 * abs(down):
        return "left" if across > 0 else "right"
    return "up" if down > 0 else "down"
