"""Gives each span of the temporal model's probabilities a time, a place and two keyframes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from screentell.inference.networks.actions import CLICKS, ActionThresholds, Mark, Probs
from screentell.inference.networks.pointer import Shape
from screentell.recordings.actions.spans import find_spans, peak
from screentell.recordings.logged.gestures import Gesture
from screentell.recordings.tracking.observer import RATE
from screentell.recordings.tracking.track import Track
from screentell.schema.narration import ActionType, Direction

Point = tuple[int, int]
SHORTEST_LONG_PRESS = 4  # steps
# A change that can stand in for a pointer: its least working pixels, its largest share of the picture, and its delay.
SMALLEST_EFFECT, LARGEST_EFFECT, EFFECT_STEPS = 160, 1 / 6, 4
CARET_AREA, PROMPT = 100, 11  # working pixels, and the steps within which an effect must come
BEFORE_LANDING, STILL = 6, 3  # steps, and pixels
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
    spans = find_spans(probs, thresholds)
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
        if kind not in CLICKS or (event.point and (touch or _leaves_trace(track[max(start - 1, 0) : end + PROMPT]))):
            events.append(event)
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


def _leaves_trace(track: Track) -> bool:
    """Training leaves out the clicks that show nothing, so the model only guesses at a pause by a blinking caret."""
    return bool((track["changed"] > CARET_AREA * track["reduction"] ** 2).any())


def _point(track: Track, step: int, onwards: int, touch: bool) -> Point | None:
    """Where the pointer was. With no pointer or touch dot to see, the first sign of a change stands in for it."""
    nearby = [track[index] for offset in (0, 1, -1, 2, -2, 3) if 0 <= (index := step + offset * onwards) < len(track)]
    for row in nearby:
        if row["visible"] and not (touch and onwards > 0 and _stood_there(track, step, row)):
            return round(row["x"]), round(row["y"])
    if not touch and not np.isnan(track[step]["x"]):
        return round(track[step]["x"]), round(track[step]["y"])
    row = _first_effect(track, step) if onwards > 0 else next(filter(_is_local, nearby), None)
    return None if row is None else (round(row["focus"][0]), round(row["focus"][1]))


def _stood_there(track: Track, step: int, dot: Any) -> bool:
    """A finger lands as it taps. What was there well before is a round icon."""
    earlier = track[max(step - BEFORE_LANDING, 0) : max(step - BEFORE_LANDING // 2, 0) + 1]
    return bool((earlier["visible"] & (np.hypot(earlier["x"] - dot["x"], earlier["y"] - dot["y"]) < STILL)).all())


def _first_effect(track: Track, step: int) -> Any:
    """The step at which something lit up. Once much of the screen has changed, the place cannot be told."""
    for index in range(max(step - 1, 0), min(step + EFFECT_STEPS, len(track))):
        row = track[index]
        # A change that only goes on is the end of an earlier animation.
        if _is_local(row) and (index == 0 or track[index - 1]["changed"] < row["changed"] / 2):
            return row
        if index >= step and row["changed"] >= LARGEST_EFFECT * row["width"] * row["height"]:
            break
    return None


def _is_local(row: Any) -> bool:
    return bool(
        SMALLEST_EFFECT * row["reduction"] ** 2 <= row["changed"] < LARGEST_EFFECT * row["width"] * row["height"]
    )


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
