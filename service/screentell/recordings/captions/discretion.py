"""Puts what the captioner read to the privacy policy, with the text around it."""

import re
from collections.abc import Iterator, Sequence

from screentell.inference.networks.ocr import Line, Ocr
from screentell.privacy import shapes, typed
from screentell.privacy.labels import is_form_wording, suggests_secret
from screentell.privacy.masks import MASK
from screentell.recordings.blanking import is_hidden, secret_parts
from screentell.recordings.captions import glyphs
from screentell.recordings.captions.sentences import sentence
from screentell.recordings.captions.targets import Name
from screentell.recordings.captions.typed import Typed
from screentell.schema import keys
from screentell.schema.narration import Action, ActionType
from screentell.vision import images, rects
from screentell.vision.images import Image
from screentell.vision.rects import Box, Rect

# OCR's boxes are this much higher than the ink of a typed line, and no line is lower than this many pixels.
_PADDING = 0.2
_LOWEST_LINE = 16
# A line this many times as wide as high is no icon. Below this confidence, it may be in a script that OCR lacks.
_SHORTEST_WORD, _LEGIBLE = 2, 0.8
# A border is this many line heights long, has this contrast, and with a glow of focus is this many pixels thick.
_SHORTEST_RULE, _FAINT, _THICKEST_RULE = 5, 8, 6
# Where the label of a clicked value may be: left of the point, above, right and below.
_AROUND_A_CLICK = (-480, -110, 320, 40)
# How far from the start of hidden typing a click is in the same field: left, up or down, and right.
_FIELD_REACH = (30, 18, 600)
# Typing that follows other typing so soon may go on with the same secret.
_PAUSE_S = 10
_WIDEST_LETTER = 24
# The digits that a card has in a group.
_GROUP = 4
# A message that comes within this many steps of hidden typing may be about it.
_ECHO_STEPS = 2
# The screen's own words in a sentence.
_QUOTED = re.compile(r'".*"', re.DOTALL)


def tellable_typing(ocr: Ocr, before: Image, typing: Typed, name: Name | None) -> str | None:
    """What may be told of typed text, going by what spoke of its field before."""
    left, top, right, bottom = typing.box
    reach = max((0.5 + _PADDING) * (bottom - top), _LOWEST_LINE / 2)
    padded = (left, (top + bottom) / 2 - reach, right, (top + bottom) / 2 + reach)
    boxes = _lines_in(ocr, before, typed.surroundings(padded))
    chosen = typed.labels_of(padded, boxes, _rules(before, left, left + _SHORTEST_RULE * 2 * reach))
    lines = ocr.recognize(before, [boxes[index] for index in chosen])
    words = [line for line in lines if rects.size(line.box)[0] > _SHORTEST_WORD * rects.size(line.box)[1]]
    labels = [*(line.text for line in lines), name.text if name else ""]
    illegible = bool(words) and words[0].confidence < _LEGIBLE
    return typed.reportable(typing.text or "", labels, typing.lead, illegible=illegible)


def tellable(name: Name | None, lines: Sequence[Line], x: int, y: int, *, in_field: bool) -> Name | None:
    """The name of what lies at a point among `lines`, unless it is a secret that the screen shows, or a part of one.

    `in_field` says that something hidden was typed there.
    """
    if name is None or name.is_icon:
        return name
    # A password that its field shows may have no label near enough to say so.
    if any(map(shapes.looks_like_password, name.text.split())):
        return None
    text = shapes.mask_secrets(name.text)
    if MASK not in text and not is_form_wording(text) and not suggests_secret(text):
        words = text.split()
        if in_field and (len(words) == 1 or any(map(shapes.is_odd, words)) or text.islower()):
            return None
        near = [line for line in lines if rects.inside(line.box, rects.moved(_AROUND_A_CLICK, x, y)) > 0]
        secrets = [_letters(line.text[start:end]) for line, (start, end) in secret_parts(near)]
        if any(_letters(text) in secret or (len(secret) > 3 and secret in _letters(text)) for secret in secrets):
            return None
    return name._replace(text=text) if text != MASK else None


def hide_repeats(action: Action, secrets: Sequence[str]) -> None:
    """Masks what was typed in secret wherever an action quotes the screen."""

    def hidden(text: str | None) -> str | None:
        return text and typed.without_repeats(text, secrets)

    action.screen, action.element, action.text = hidden(action.screen), hidden(action.element), hidden(action.text)
    action.effect = action.effect and _QUOTED.sub(lambda quoted: hidden(quoted[0]) or "", action.effect)
    action.narration = _QUOTED.sub(lambda quoted: hidden(quoted[0]) or "", action.narration)
    if action.text == MASK:
        action.text = None
        action.narration = sentence(action, Name(action.element) if action.element else None, masked=True)
    action.messages = [message.model_copy(update={"text": hidden(message.text)}) for message in action.messages]


def hide_possible_repeats(actions: Sequence[Action]) -> None:
    """What was typed into a masked field is not known, so a message that may be quoting it loses its quotations."""
    hidden_at = None
    for index, action in enumerate(actions):
        hidden_at = index if action.confidence and is_hidden(action) else hidden_at
        for message in action.messages:
            if hidden_at is not None and (index - hidden_at <= _ECHO_STEPS or suggests_secret(message.text)):
                message.text = typed.without_quotations(message.text)


def is_in_hidden_field(x: int, y: int, earlier: Sequence[Action], scale: int) -> bool:
    left, across, right = (scale * reach for reach in _FIELD_REACH)
    places = ((action.x, action.y) for action in earlier if is_hidden(action))
    return any(a is not None and b is not None and -left < x - a < right and abs(y - b) < across for a, b in places)


def hide_split_secrets(actions: list[Action]) -> list[str]:
    """A secret that is typed with pauses, or into several boxes, spans actions that each look harmless.

    Returns what was hidden: each piece, and those of one burst together.
    """
    hidden = []
    for burst in _bursts(actions):
        pieces = [action.text or "" for action in burst]
        found = typed.split_secrets(pieces, "\n")
        for row in _rows(burst):
            for gap in ("", " "):
                found |= {row[index] for index in typed.split_secrets([pieces[index] for index in row], gap)}
            found |= _starts_of_hidden([burst[index] for index in row], row[0] if row else 0)
        hidden += [*(pieces[index] for index in found), "".join(pieces[index] for index in sorted(found))]
        for index in found:
            action = burst[index]
            action.text = action.element = None
            action.narration = sentence(action, None, masked=True)
    return [piece for piece in hidden if piece]


def hide_keys_of_secrets(actions: list[Action]) -> None:
    """Option on a Mac, and Ctrl+Alt on Windows, type characters. Beside hidden typing, such a key may be part of it."""
    for order in (actions, actions[::-1]):
        secret: Action | None = None
        for action in order:
            is_beside = secret and max(action.start_s - secret.end_s, secret.start_s - action.end_s) < _PAUSE_S
            if is_beside and action.type == ActionType.KEY and _may_type(action.key):
                action.key = None
                action.narration = sentence(action, None)
                secret = action
            else:
                secret = action if is_hidden(action) else None


def _may_type(key: str | None) -> bool:
    if key is None:
        return True
    *held, last = keys.parts(key)
    return "alt" in held and (len(last) == 1 or last == "space")


def _starts_of_hidden(row: list[Action], first: int) -> set[int]:
    """The pieces that were typed before a line was seen to be a secret. They are counted from `first`."""
    found: set[int] = set()
    for index in reversed(range(len(row) - 1)):
        piece, following = row[index], row[index + 1]
        if not piece.text or (following.text and first + index + 1 not in found):
            continue
        is_joined = (following.x or 0) - (piece.x or 0) < _WIDEST_LETTER * (len(piece.text) + 1)
        is_group = len(piece.text) >= _GROUP and not any(map(str.isalpha, piece.text))
        if is_group or (is_joined and " " not in piece.text):
            found.add(first + index)
    return found


def _bursts(actions: list[Action]) -> Iterator[list[Action]]:
    burst: list[Action] = []
    for action in (action for action in actions if action.type == ActionType.TYPE):
        if burst and action.start_s > burst[-1].end_s + _PAUSE_S:
            yield burst
            burst = []
        burst.append(action)
    yield burst


def _rows(burst: list[Action]) -> Iterator[list[int]]:
    """The indices of actions that each went on to the right of the one before, on the same line."""
    row: list[int] = []
    for index, action in enumerate(burst):
        last = burst[index - 1]
        goes_on = abs((action.y or 0) - (last.y or 0)) < _FIELD_REACH[1] and (action.x or 0) > (last.x or 0)
        if row and not goes_on:
            yield row
            row = []
        row.append(index)
    yield row


def _lines_in(ocr: Ocr, rgb: Image, zone: Rect) -> list[Box]:
    left, top, _, _ = images.clipped(zone, rgb)
    return [rects.rounded(rects.moved(box, left, top)) for box in ocr.detect(images.crop(rgb, zone))]


def _rules(rgb: Image, left: float, right: float) -> list[float]:
    """The heights of the level borders that run all the way from `left` to `right`."""
    column = images.gray_of(images.crop(rgb, (left, 0, right, rgb.shape[0])))
    is_border = glyphs.edges(column, _FAINT).mean(axis=1) > 0.95
    return [(start + end) / 2 for start, end in glyphs.runs(is_border, _THICKEST_RULE)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
