"""Scores what a narration says that each step led to: are the error and success messages on the right steps?"""

from collections import Counter
from dataclasses import dataclass, field

from models.actions.scoring import Record, pair, same_words
from screentell.recordings.actions.events import Event
from screentell.recordings.tracking.observer import RATE
from screentell.schema.narration import ActionType

TARGET = 0.85
# A message that is told this near to its step, in seconds, was read but given to a neighbor.
NEAR_S = 10


@dataclass
class MessageScore:
    """Added up over clips. Each labelled message is `right`, `elsewhere` or `missed`."""

    counts: Counter[str] = field(default_factory=Counter)

    def add(self, found: list[Record], labels: list[Record], size: tuple[int, int]) -> None:
        pairs = pair(found, labels, size)
        # Notes are told too, but programs show them unasked, so none is labelled.
        unclaimed = [(number, one) for number, action in enumerate(found) for one in action.get("messages", [])]
        for index, label in enumerate(labels):
            for message in label.get("messages", []):
                readings = [
                    (number, one)
                    for number, one in unclaimed
                    if same_words(one["text"], message["text"])
                    and abs(found[number]["start_s"] - label["start_s"]) <= NEAR_S
                ]
                best = min(readings, key=lambda reading: reading[0] != pairs.get(index), default=None)
                if best:
                    unclaimed.remove(best)
                self.counts["missed" if not best else "right" if best[0] == pairs.get(index) else "elsewhere"] += 1
        self.counts["false"] += sum(one["kind"] != "info" for _, one in unclaimed)

    @property
    def labelled(self) -> int:
        return self.counts["right"] + self.counts["elsewhere"] + self.counts["missed"]

    @property
    def share(self) -> float:
        """Of the labelled messages, on the right step."""
        return self.counts["right"] / max(self.labelled, 1)


def table(scores: dict[str, MessageScore]) -> str:
    rows = [
        f"| {name} | {score.labelled} | {score.share:.0%} | "
        + " | ".join(str(score.counts[outcome]) for outcome in ("elsewhere", "missed", "false"))
        + " |"
        for name, score in scores.items()
        if score.labelled
    ]
    head = f"| | Messages | On the right step (target {TARGET:.0%}) | On another | Not told | Told but not labelled |"
    return "\n".join(["", head, "|---" * 6 + "|", *rows]) if rows else ""


def labelled_events(labels: list[Record], steps: int) -> list[Event]:
    """The actions as they really were, to score the words apart from the finding of actions."""

    def step_at(seconds: float) -> int:
        return min(max(round(seconds * RATE), 0), steps - 1)

    return [
        Event(
            ActionType(label["type"]),
            step_at(label["start_s"]),
            step_at(label["end_s"]),
            before=step_at(label["start_s"] - 2 / RATE),
            after=step_at(label["settled_s"]),
            confidence=1,
            point=None if label.get("x") is None else (round(label["x"]), round(label["y"])),
            point2=None if label.get("x2") is None else (round(label["x2"]), round(label["y2"])),
            direction=label.get("direction"),
        )
        for label in labels
    ]
