"""Asks the highlights model for a screen's kind, title, messages and main action."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.layout import LayoutNetwork
from screentell.inference.networks.words import Words
from screentell.privacy.masks import MASK
from screentell.schema.common import Message, MessageKind
from screentell.schema.summary import Kind, State
from screentell.schema.text import one_line
from screentell.screens.screen import CONTROLS, INPUTS, Element, Role, Screen
from screentell.summaries.highlights import features
from screentell.summaries.highlights.features import NONE
from screentell.vision import rects

_MOST_MESSAGES = 12
_MOST_LINES = 8
_LEADING_VOTE = 0.75
_STOPS = (".", "!", "?", "。", "！", "？")
# Two lines of one paragraph: how far their letters' sizes and colors differ, and their distance in line heights.
_SAME_SIZE, _SAME_INK, _LINE_PITCH = 0.35, 0.2, 1.4
# A line that had to wrap has this many letters, and this share of the next one's width.
_FULL_LINE, _FULL_SHARE = 30, 0.7
# A line drawn with dashes, as round a traceback.
_RULE = re.compile(r"[-=_~─]{5,}")
_NEVER_MESSAGES = INPUTS | {Role.ICON, Role.WINDOW}


@dataclass(repr=False)
class Highlights:
    kind: Kind = Kind.OTHER
    title: str | None = None
    messages: list[Message] = field(default_factory=list)
    # The main action and a dialog's choices.
    actions: list[Element] = field(default_factory=list)
    # How sure the model is of every kind, and of the title.
    kinds: dict[Kind, float] = field(default_factory=dict)
    title_confidence: float = 0.0
    # The first error that is sure enough to be put into the summary.
    error: str | None = None

    def applied_to(self, screen: Screen) -> Screen:
        """`screen` with its title and messages. What else its tree calls it is taken for the app's name."""
        others = [] if screen.layer else [name for name in screen.names if name != self.title]
        app_name = screen.app_name or next(iter(others), "")
        return replace(screen, title=self.title, messages=self.messages, app_name=app_name)


class Highlighter:
    def __init__(self, network: LayoutNetwork, words: Words) -> None:
        self._network, self._words = network, words
        self.version = network.version

    def highlight(self, screen: Screen) -> Highlights:
        items = features.items_of(screen)
        if not any(item.label for item in items):
            return Highlights()
        classes, thresholds = self._network.classes, self._network.thresholds
        inputs = features.features(screen, items, classes["role"], self._words)
        outputs = self._network.run({"words": self._words.vectors(inputs.pop("pieces")), **inputs})
        kinds = dict(zip(map(Kind, classes["kind"]), outputs.pop("kind").tolist(), strict=True))
        outputs = {name: probs[: len(items)] for name, probs in outputs.items()}

        predecessors = features.predecessors(items)
        continues = (outputs["continues"] >= thresholds["continues"]) | _each(_wraps, items, predecessors)
        kind = max(kinds, key=kinds.__getitem__)
        title, title_confidence = _title(items, _passages(items, predecessors, continues), outputs["title"])
        chosen = outputs["choice"] >= thresholds["choice"]
        chosen[outputs["action"][1:].argmax() + 1] |= outputs["action"][1:].max() >= thresholds["action"]
        sentences = _passages(items, predecessors, continues | _each(_is_mid_sentence, items, predecessors))
        messages = self._messages(items, sentences, outputs["message"])
        # An invalid field bears out an error, however it is worded.
        least = 0 if any(State.INVALID in item.states for item in items) else thresholds["summarized_error"]
        errors = [message.text for message, sure in messages if message.kind == MessageKind.ERROR and sure >= least]
        return Highlights(
            kind if kinds[kind] >= thresholds["kind"] else Kind.OTHER,
            title if title_confidence >= thresholds["title"] else None,
            [message for message, _ in messages],
            [item for item, is_chosen in zip(items, chosen, strict=True) if is_chosen and item.label],
            kinds,
            title_confidence,
            next(iter(errors), None),
        )

    def _messages(
        self, items: list[Element], passages: list[list[int]], probs: NDArray[np.float32]
    ) -> list[tuple[Message, float]]:
        """In the screen's order, each with the probability of its kind."""
        found = []
        for passage in passages:
            parts = [items[at] for at in passage]
            # Its surest part speaks for it: a link or a last few words look like any other text.
            none, *kinds = probs[min(passage, key=lambda at: probs[at, 0])].tolist()
            is_likely = 1 - none >= self._network.thresholds["message"]
            if not is_likely and parts[0].role != Role.ALERT:
                continue
            text = one_line(_RULE.sub(" ", " ".join(part.label for part in parts)))
            # An alert that is a whole sentence counts, whatever the model thinks.
            if (is_likely or text.endswith(_STOPS)) and _may_be_message(parts):
                boxes = [part.box for part in parts if part.box]
                kind = MessageKind(self._network.classes["message"][1 + int(np.argmax(kinds))])
                message = Message(
                    kind=kind if max(kinds) >= self._network.thresholds["message_kind"] else MessageKind.INFO,
                    text=text,
                    box=rects.rounded(rects.union(boxes)) if boxes else None,
                )
                found.append((message, max(kinds)))
        surest = sorted(range(len(found)), key=lambda at: -found[at][1])[:_MOST_MESSAGES]
        return [found[at] for at in sorted(surest)]


def _may_be_message(parts: list[Element]) -> bool:
    # In a picture, a message's tick or its box can pass for a control, which then takes the message for its label.
    never = _NEVER_MESSAGES if parts[0].position else _NEVER_MESSAGES - INPUTS
    return parts[0].role not in never and any(any(map(str.isalpha, part.label)) for part in parts)


def _each(goes_on: Callable[[Element, Element], bool], items: list[Element], befores: list[int]) -> NDArray[np.bool_]:
    """Which items go on from their predecessors by a plain rule. None goes on from a full stop, or from a field."""

    def is_open(item: Element, before: Element) -> bool:
        return item.role not in INPUTS and before.role not in INPUTS and not before.label.endswith(_STOPS)

    pairs = zip(items, befores, strict=True)
    return np.array([at != NONE and is_open(item, items[at]) and goes_on(item, items[at]) for item, at in pairs])


def _is_mid_sentence(item: Element, before: Element) -> bool:
    """A tree cuts a sentence up at each link."""
    return item.label[:1].islower() or item.label.startswith(("”", ",", ".")) or before.label.endswith(("“", ","))


def _wraps(item: Element, before: Element) -> bool:
    """Whether OCR's line is set like the long one just above it."""
    look, above = item.appearance, before.appearance
    if not (look and above and item.box and before.box) or item.position or item.role in CONTROLS:
        return False
    (width, height), (room, _) = rects.size(item.box), rects.size(before.box)
    is_alike = abs(math.log(look.height / above.height)) < _SAME_SIZE and math.dist(look.ink, above.ink) < _SAME_INK
    is_under = height / 2 < item.box[1] - before.box[1] < _LINE_PITCH * height
    is_long = len(before.label) >= _FULL_LINE or (item.label[:1].islower() and " " in before.label)
    return is_alike and is_under and is_long and room > _FULL_SHARE * width


def _passages(items: list[Element], predecessors: list[int], continues: NDArray[np.bool_]) -> list[list[int]]:
    """Items joined where one goes on from another, as the lines of a wrapped sentence do."""
    passages: list[list[int]] = []
    ending_at: dict[int, list[int]] = {}
    for at, before in enumerate(predecessors):
        if before != NONE and continues[at] and 0 < len(ending_at.get(before, [])) < _MOST_LINES:
            ending_at[at] = ending_at.pop(before)
            ending_at[at].append(at)
        elif items[at].label:
            passages.append(ending_at.setdefault(at, [at]))
    return passages


def _title(items: list[Element], passages: list[list[int]], probs: NDArray[np.float32]) -> tuple[str | None, float]:
    """The likeliest text. A window and its heading often say the same, and then they count together."""
    votes: dict[str, float] = {}
    for passage in passages:
        text = " ".join(items[at].label for at in passage[:4])
        if any(map(str.isalpha, text.replace(MASK, ""))) and items[passage[0]].role != Role.ICON:
            votes[text] = votes.get(text, 0) + float(probs[passage].sum())
    # Screenshots, which the model learnt from, do not show what a tree says leads.
    has_heading = any(item.role == Role.HEADING and not item.aside for item in items)
    leading = [
        item.label for item in items if item.leads and not (item.aside or (has_heading and item.role == Role.TAB))
    ]
    # The first item stands for having no title.
    untitled = float(probs[0])
    if len(leading) == 1 and leading[0] in votes:
        untitled = 0
        votes[leading[0]] = min(1.0, votes[leading[0]] + _LEADING_VOTE)
    best = max(votes, key=votes.__getitem__, default=None)
    return (best, votes[best]) if best and votes[best] > untitled else (None, 0.0)
