"""Scores how input logs are aligned. A clip's labels stand for its log, which every other clip should refuse."""

from collections.abc import Sequence
from itertools import product

from models.actions.clips import Label
from models.actions.predicted import Predicted
from screentell.inference.networks.actions import ActionThresholds
from screentell.recordings.actions.events import find_events
from screentell.recordings.logged.alignment import find_offset
from screentell.recordings.logged.gestures import Gesture
from screentell.schema.errors import ScreentellError
from screentell.schema.narration import ActionType

LONG = 8  # actions


def _gestures(labels: Sequence[Label], size: tuple[int, int]) -> list[Gesture]:
    """Those within the picture."""
    points = [None if one["type"] == "type" or one.get("x") is None else (one["x"], one["y"]) for one in labels]
    return [
        Gesture(ActionType(label["type"]), label["start_s"], label["end_s"], point)
        for label, point in zip(labels, points, strict=True)
        if point is None or (point[0] < size[0] and point[1] < size[1])
    ]


def offsets(clips: Sequence[Predicted], thresholds: ActionThresholds) -> dict[tuple[int, int], float | None]:
    """For the numbers of a clip and a log, the offset that was found, or None if the log was refused."""
    seen = [find_events(clip.probs, clip.track, thresholds) for clip in clips]
    found: dict[tuple[int, int], float | None] = {}
    for (number, clip), (other, logged) in product(enumerate(clips), repeat=2):
        gestures = _gestures(logged.labels, clip.size)
        outside = len(logged.labels) - len(gestures)
        try:
            offset = find_offset(gestures, outside, clip.probs, clip.track, seen[number]) if gestures else None
        except ScreentellError:
            offset = None
        found[number, other] = offset
    return found


def report(clips: Sequence[Predicted], thresholds: ActionThresholds) -> str:
    found = offsets(clips, thresholds)
    errors = [abs(offset) for (number, other), offset in found.items() if number == other and offset is not None]
    wrong = {(number, other): offset is not None for (number, other), offset in found.items() if number != other}
    long = [taken for both, taken in wrong.items() if all(len(clips[index].labels) >= LONG for index in both)]
    close, near = (sum(error <= limit for error in errors) for limit in (0.1, 0.3))
    return (
        f"\nOf {len(clips)} clips' own input logs, {len(errors)} were accepted, "
        f"{close} within 0.1 s and {near} within 0.3 s. "
        f"Of {len(wrong)} pairs of a clip and another's log, {sum(wrong.values())} were accepted, "
        f"and {sum(long)} of the {len(long)} with {LONG} actions or more on both sides."
    )
