"""Gives each span of the temporal model's probabilities a time, a place and two keyframes."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from screentell.inference.networks.actions import CLICKS, ActionThresholds, Mark, Probs
from screentell.inference.networks.pointer import Shape
from screentell.recordings.actions.spans import find_spans, peak
from screentell.recordings.logged.gestures import Gesture
from screentell.recordings.tracking.observer import RATE
from screentell.recordings.tracking.track import Track
from screentell.schema.narration import ActionType, Direction

Point = tuple[int, int]
# Pixels and steps: so near and soon before another action, a click may be a hover.
HOVER_REACH, HOVER_LEAD = 8, 20
SHORTEST_LONG_PRESS = 4  # steps
SMALLEST_EFFECT = 160  # working pixels of change that can stand in for a pointer
SMALLEST_SLIDE = 0.03
SIDEWAYS_RATIO = 1.5  # a scroll is sideways only if it goes this much further across than down


@dataclass(frozen=True)
class Event:
    """An action that has no words yet. `start`, `end`, `before` and `after` are steps.

    `logged` is what an input log says of it, on the recording's clock.
    """

    type: ActionType
    start: int
    end: int
    before: int
    after: int
    confidence: float
    point: Point | None = None
    point2: Point | None = None
    direction: Direction | None = None
    logged: Gesture | None = None


def find_events(probs: Probs, track: Track, thresholds: ActionThresholds) -> list[Event]:
    spans = find_spans(probs, track, thresholds)
    events: list[Event] = []
    for index, (kind, first, last, confidence) in enumerate(spans):
        floor = events[-1].end if events else 0
        ceiling = spans[index + 1][1] + 1 if index + 1 < len(spans) else len(probs) - 1
        if kind in CLICKS:
            start = peak(probs, Mark.START, max(first - 1, floor), last)
            end = peak(probs, Mark.END, start, min(last, start + (RATE if kind == ActionType.LONG_PRESS else 5)))
        else:
            start = peak(probs, Mark.START, max(first - 2, floor), min(first + 5, last))
            end = peak(probs, Mark.END, max(last - 5, start), last + 2)
        before = peak(probs, Mark.BEFORE, max(start - 6, floor), start - 1)
        after = peak(probs, Mark.AFTER, end, min(end + RATE + 5, ceiling))
        touch = bool(probs[max(start - RATE, 0) : end + RATE, Mark.TOUCH].mean() > thresholds.touch)
        event = place(kind, start, end, before, after, confidence, track, touch)
        # With no place at all, a "tap" is only the screen changing, and one is not much use to a listener.
        if event.point or kind not in CLICKS:
            events.append(event)
    pairs = pairwise([*events, None])
    events = [event for event, following in pairs if event and not _is_hover(event, following, thresholds.hover)]
    events = [replace(event, confidence=thresholds.confidence(event.confidence)) for event in events]
    return [event for event in events if event.confidence >= thresholds.likely]


def place(
    kind: ActionType, start: int, end: int, before: int, after: int, confidence: float, track: Track, touch: bool
) -> Event:
    """Work out from the track where an action happened, and which way it went."""
    point = None if kind in (ActionType.TYPE, ActionType.KEY) else _point(track, start, 1, touch)
    point2 = _point(track, end, -1, touch) if kind == ActionType.DRAG else None
    direction = _direction(track[max(start - 1, 0) : end + 3]) if kind == ActionType.SCROLL else None
    if kind == ActionType.LONG_PRESS and (not touch or end - start < SHORTEST_LONG_PRESS):
        kind = ActionType.LEFT_CLICK
    if touch and kind in (ActionType.LEFT_CLICK, ActionType.RIGHT_CLICK):
        kind = ActionType.TAP
    return Event(kind, start, end, before, after, confidence, point, point2, direction)


def _is_hover(event: Event, following: Event | None, threshold: float) -> bool:
    """A doubtful click just before a surer action on the same spot was the widget lighting up under the pointer."""
    if event.type != ActionType.LEFT_CLICK or not (event.point and following and following.point):
        return False
    close = following.start - event.start < HOVER_LEAD and math.dist(event.point, following.point) < HOVER_REACH
    return close and following.type != ActionType.SCROLL and event.confidence < min(threshold, following.confidence)


def _point(track: Track, step: int, onwards: int, touch: bool) -> Point | None:
    """Where the pointer was. With no pointer or touch dot to see, the first sign of a change stands in for it."""
    nearby = [track[index] for offset in (0, 1, -1, 2, -2, 3) if 0 <= (index := step + offset * onwards) < len(track)]
    for row in nearby:
        if row["visible"]:
            return round(row["x"]), round(row["y"])
    if not touch and not np.isnan(track[step]["x"]):
        return round(track[step]["x"]), round(track[step]["y"])
    for row in track[max(step - 2, 0) : step + 9] if onwards > 0 else nearby:
        if SMALLEST_EFFECT * row["reduction"] ** 2 <= row["changed"] < row["width"] * row["height"] / 6:
            return round(row["focus"][0]), round(row["focus"][1])
    return None


def _direction(track: Track) -> Direction | None:
    """The view moves against the content, and against a finger."""
    across, down = (np.sign(track["shift"]) * track["fit"] ** 2).sum(axis=0)
    finger = track[track["shape"] == Shape.TOUCH]
    if len(finger) > 1:
        across += np.clip((finger["x"][-1] - finger["x"][0]) / 100, -1, 1)
        down += np.clip((finger["y"][-1] - finger["y"][0]) / 100, -1, 1)
    if max(abs(across), abs(down)) < SMALLEST_SLIDE:
        return None
    if abs(across) > SIDEWAYS_RATIO * abs(down):
        return "left" if across > 0 else "right"
    return "up" if down > 0 else "down"
