"""A labelled clip with the temporal model's probabilities, on which decoding can be tried without the video."""

from typing import NamedTuple

from models.actions.clips import Label
from models.actions.scoring import Record
from screentell.inference.networks.actions import ActionThresholds, Probs
from screentell.recordings.actions.events import Event, find_events
from screentell.recordings.tracking.observer import RATE
from screentell.recordings.tracking.track import Track


class Predicted(NamedTuple):
    probs: Probs
    track: Track
    labels: list[Label]

    @property
    def size(self) -> tuple[int, int]:
        return int(self.track["width"][0]), int(self.track["height"][0])

    def found(self, thresholds: ActionThresholds) -> list[Record]:
        return [_record(event) for event in find_events(self.probs, self.track, thresholds)]

    def excerpt(self, start_s: int, seconds: int) -> "Predicted":
        steps = slice(start_s * RATE, (start_s + seconds) * RATE)
        labels = [
            label | {key: label[key] - start_s for key in ("start_s", "end_s")}
            for label in self.labels
            if start_s <= label["start_s"] and label["end_s"] < start_s + seconds
        ]
        return Predicted(self.probs[steps], self.track[steps], labels)


def _record(event: Event) -> Record:
    (x, y), (x2, y2) = event.point or (None, None), event.point2 or (None, None)
    times = {"start_s": event.start / RATE, "end_s": event.end / RATE}
    return {"type": event.type, **times, "x": x, "y": y, "x2": x2, "y2": y2, "confidence": event.confidence}
