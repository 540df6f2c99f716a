"""Actions as the service shows them to a captioner: two keyframes and a point. For training, also the right words."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from models.actions.clips import Clip, Label
from models.actions.scoring import Record, kind, pair
from screentell.recordings.actions.events import Point
from screentell.recordings.captions.outcomes import CONTEXT_MENU, MENU
from screentell.recordings.captions.sentences import sentence, with_messages
from screentell.recordings.captions.targets import Name
from screentell.recordings.captions.vlm import prompt_images
from screentell.recordings.tracking.observer import RATE, steps
from screentell.recordings.video import Video
from screentell.schema.narration import Action, Keyframes
from screentell.schema.options import Options
from screentell.vision.images import Image

_PRESSES = ("left_click", "double_click", "right_click", "long_press")


class Example(NamedTuple):
    """`words` are the label's for training, and the built-in captioner's for a comparison."""

    clip: Clip
    label: Label
    keyframes: Keyframes
    point: Point | None
    words: str


def labelled(clip: Clip) -> Iterator[Example]:
    """Less the actions whose label could not tell a model what to say."""
    pointer = None
    for label in clip.labels:
        if label.get("x") is not None:
            pointer = round(label["x"]), round(label["y"])
        if label["sure"] and (label.get("element") or kind(label) not in _PRESSES):
            keyframes = Keyframes(before_s=max(label["start_s"] - 2 / RATE, 0), after_s=label["settled_s"] + 2 / RATE)
            # Typing has no point in its label, and mostly follows a click on its field.
            yield Example(clip, label, keyframes, None if label["type"] == "key" else pointer, wording(label))


def wording(label: Label) -> str:
    """The sentence of a built-in captioner that reads everything right. It has no places, which no picture gives."""
    opened = CONTEXT_MENU if label["type"] == "right_click" else MENU
    action = Action(
        **{key: label[key] for key in ("type", "start_s", "end_s", "text", "direction", "messages") if key in label},
        effect=opened if label.get("left_popup") and label["type"].endswith("click") else None,
        narration="",
        confidence=1,
        keyframes=Keyframes(before_s=0, after_s=0),
    )
    name = label.get("element") or label.get("field")
    action.narration = sentence(action, Name(name) if name else None, masked=label.get("masked", False))
    return with_messages(action)


def narrated(clip: Clip, narration: Record) -> Iterator[Example]:
    """The narrator's own actions, where they pair with a sure label."""
    found, labels = narration["actions"], clip.labels
    for index, number in sorted(pair(found, labels, (narration["width"], narration["height"])).items()):
        action = found[number]
        if labels[index].get("sure", True):
            point = None if action["x"] is None else (action["x"], action["y"])
            yield Example(clip, labels[index], Keyframes(**action["keyframes"]), point, action["narration"])


def balanced(examples: Sequence[Example], count: int) -> list[Example]:
    """A seeded choice with as many of each type as there are, in the order of their clips."""
    by_type = defaultdict(list)
    for index in random.Random(0).sample(range(len(examples)), len(examples)):
        by_type[kind(examples[index].label)].append(index)
    in_turns = [index for index in chain(*zip_longest(*by_type.values())) if index is not None]
    return [examples[index] for index in sorted(in_turns[:count])]


def pictures(examples: Sequence[Example]) -> Iterator[list[Image]]:
    """The four pictures of each. A clip is decoded once for each run of its examples."""
    for clip, run in groupby(examples, lambda example: example.clip):
        shots = [(one.point, round(one.keyframes.before_s * RATE), round(one.keyframes.after_s * RATE)) for one in run]
        wanted = {step for _, *both in shots for step in both}
        frames = {}
        with clip.video.open("rb") as file, Video(file, Options()) as video:
            for step, frame in steps(video.frames()):
                if step in wanted:
                    frames[step] = frame
                if step == max(wanted):
                    break
            for point, before, after in shots:
                yield prompt_images(frames.get(before, frame).rgb(), frames.get(after, frame).rgb(), point)
