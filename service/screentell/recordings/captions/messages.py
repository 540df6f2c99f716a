"""The messages that an action brought up."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from screentell.inference.networks.ocr import Line
from screentell.privacy.screens import withhold
from screentell.recordings.captions.frames import PATIENCE_S
from screentell.recordings.captions.screens import LEADING_ICON, Difference, Keyframe, KeyframeReader, Reading, is_among
from screentell.recordings.captions.tints import Tint
from screentell.schema.common import Message, MessageKind, errors_first
from screentell.schema.narration import Action, ActionType
from screentell.screens.order import in_reading_order
from screentell.screens.screen import TOGGLES, Element, Role, Screen
from screentell.screens.screenshot import appearance
from screentell.vision import rects
from screentell.vision.rects import Rect

_LONGEST_NOTE = 3  # lines
# With no more new lines than this, they are no page and no dialog.
_FEW_LINES = 2
# A short sentence, or words that end in a past participle.
_REPORT = re.compile(r"^[^a-z]\S*(?: \S+){2,14}[.!]$|^[^a-z].* (?:[a-z]{3,}ed|sent)$")
# Words as in a sentence, and not as in code, a path or a prompt.
_PHRASE = re.compile(r"[^\W\d_a-z][\w'’,.!%-]*( [\w'’,.!%@-]+)*")
# Out of 100: how alike two readings of one message are.
_SAME_MESSAGE = 85
# A scroll so soon after an action shows that action's messages.
_SCROLL_S = PATIENCE_S / 3


def new_messages(
    reader: KeyframeReader, befores: Sequence[Keyframe], afters: Sequence[Keyframe], prompt: int, typed: Rect | None
) -> list[Message]:
    """Those that show in any of `afters`, and whose words are in none of `befores`. Boxes are in working pixels.

    A mere note counts only in the first `prompt` of them, since programs show notes unasked. `typed` is where
    the action put text of its own.
    """
    found: list[Message] = []
    seen: set[Line] = set()
    for index, after in enumerate(afters):
        differences = [Difference.of(before, after) for before in befores]
        news = set.intersection(*(set(difference.news) for difference in differences))
        news = {line for line in news if not (typed and rects.inside(typed, line.box))}
        if news <= seen:
            continue
        seen |= news
        # A message that is read again, once it has faded in or the pointer has left it, is read better.
        again = [message.box for message in found if message.box and is_among(message.box, news)]
        reading = reader.reading(after, exact=rects.union(again) if again else None)
        # A note on a new page or in a dialog is only a part of it.
        takes_notes = index < prompt and len(news) <= _LONGEST_NOTE
        read = _with_tinted(_among(reader, after, reading, news), befores[0], after, reading.screen, news)
        latest = [one for one in read if takes_notes or one.kind != MessageKind.INFO]
        found = [message for message in found if not _is_told(message, latest)] + latest
    return errors_first(found)


def _among(reader: KeyframeReader, keyframe: Keyframe, reading: Reading, news: Collection[Line]) -> list[Message]:
    """The reading's own, and those that it missed.

    A banner looks much like a field, a toast like a button, and a field's error like the next field's caption. So a
    line that comes alone, or is worded as a report, is tried again as text. If it is both, it is tried as an alert.
    """
    is_alone, screen = len(news) <= _FEW_LINES, reading.screen
    found = [_new_part(one, screen.elements, news) for one in reading.highlights.messages if is_among(one.box, news)]
    # A lone word stays as it was read, since it may be a field's value.
    untold = [line for line in news if " " in line.text and not any(is_among(one.box, [line]) for one in found)]
    doubtful = [line for line in untold if (is_alone or _REPORT.search(line.text)) and not _is_value(line, screen)]
    if not doubtful:
        return found
    retried = [
        Element(Role.ALERT if is_alone and _REPORT.search(text) else Role.TEXT, LEADING_ICON.sub("", text), box)
        for text, box, *_ in doubtful
    ]
    appearance.measure(keyframe.picture, retried)
    elements = _put_in(screen, retried, doubtful)
    for message in reader.highlight(replace(screen, elements=elements)).messages:
        if message.kind in (MessageKind.ERROR, MessageKind.SUCCESS) and is_among(message.box, doubtful):
            found += [] if _is_told(message, found) else [_new_part(message, elements, news)]
    return found


def _with_tinted(
    found: list[Message], before: Keyframe, after: Keyframe, screen: Screen, news: Collection[Line]
) -> list[Message]:
    """Adds the phrases that only their looks show to be messages."""
    if before.picture.view != after.picture.view:
        return found
    told = [message for message in found if message.kind != MessageKind.INFO]
    kinds = {
        line: kind
        for line in sorted(news, key=lambda line: line.box[1])
        if _PHRASE.fullmatch(LEADING_ICON.sub("", line.text))
        and not (_is_value(line, screen) or any(is_among(message.box, [line]) for message in told))
        and (kind := _kind_by_looks(line, before, after, is_alone=len(news) <= _FEW_LINES))
    }
    if not kinds:
        return found
    alerts = [_alert(line, news) for line in kinds]
    _put_in(screen, alerts, kinds)  # which masks the alerts' own labels too
    pairs = zip(alerts, kinds.values(), strict=True)
    tinted = [Message(kind=kind, text=alert.label, box=alert.box and rects.rounded(alert.box)) for alert, kind in pairs]
    return [message for message in found if not _is_told(message, tinted)] + tinted


def _kind_by_looks(line: Line, before: Keyframe, after: Keyframe, is_alone: bool) -> MessageKind | None:
    """A new page has red and green buttons and badges, so there only a banner counts. So it does for a lone word."""
    tint = Tint(before.picture.rgb, after.picture.rgb, line.box)
    shading = tint.shading
    if not is_alone or " " not in line.text:
        return shading if shading and tint.is_on_banner else None
    return shading or tint.ink or tint.sign


def _alert(first: Line, news: Collection[Line]) -> Element:
    """With the lines that it wraps onto."""
    lines, height = [first], rects.size(first.box)[1]
    for line in sorted(news, key=lambda line: line.box[1]):
        is_next = abs(line.box[0] - first.box[0]) < 2 * height and abs(line.box[1] - lines[-1].box[3]) < height / 2
        lines += [line] if is_next and line.text[0].islower() and line.box[2] < first.box[2] + height else []
    text = LEADING_ICON.sub("", " ".join(line.text for line in lines))
    return Element(Role.ALERT, text, rects.union(line.box for line in lines))


def _put_in(screen: Screen, elements: list[Element], lines: Collection[Line]) -> list[Element]:
    """The screen's elements, with these in place of those that were made of `lines`, and with secrets withheld."""
    others = [replace(element) for element in screen.elements if not any(_is_of(element, line) for line in lines)]
    ordered = in_reading_order(others + elements)
    withhold(ordered)
    return ordered


def _is_value(line: Line, screen: Screen) -> bool:
    """Whether it is in a field that has a name. What was only taken for a field has none, or has the line for one."""
    fields = (element for element in screen.elements if element.role == Role.FIELD)
    return any(is_among(field.box, [line]) and not line.text.endswith(field.label) for field in fields)


def _is_of(element: Element, line: Line) -> bool:
    is_caption = element.role in TOGGLES and bool(element.label) and line.text.endswith(element.label)
    return is_caption or is_among(element.box, [line])


def _new_part(message: Message, elements: Sequence[Element], news: Collection[Line]) -> Message:
    """Less any older text that it was taken to go on from."""
    parts = [
        (element.label, element.box)
        for element in elements
        if element.label and element.label in message.text and element.box and message.box
        if rects.inside(element.box, message.box) > 0.5
    ]
    new = [(label, box) for label, box in parts if is_among(box, news)]
    if not new or len(new) == len(parts):
        return message
    box = rects.rounded(rects.union([box for _, box in new]))
    return message.model_copy(update={"text": " ".join(label for label, _ in new), "box": box})


def _is_told(message: Message, told: Iterable[Message]) -> bool:
    return any(fuzz.ratio(message.text, other.text) >= _SAME_MESSAGE for other in told)


def pass_back_messages(actions: Sequence[Action]) -> None:
    """A scroll only reveals a message, and an action that is withdrawn never happened. The step before brought it."""
    cause: Action | None = None
    told: list[Message] = []
    for action in actions:
        if action.confidence and action.type != ActionType.SCROLL:
            cause = action
        else:
            action.messages = [message for message in action.messages if not _is_told(message, told)]
        told += action.messages
        if cause and cause is not action and action.start_s - cause.end_s <= _SCROLL_S:
            cause.messages, action.messages = errors_first([*cause.messages, *action.messages]), []
