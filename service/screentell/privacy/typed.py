"""What a narration may say of typed text. When in doubt it withholds."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from rapidfuzz import fuzz

from screentell.privacy import shapes
from screentell.privacy.labels import Topic, mentions, suggests_secret
from screentell.privacy.masks import MASK, Span, masked
from screentell.privacy.neighbors import Box
from screentell.privacy.values import Values

# Arguments of a command that are secrets by their place. OCR often loses the spaces.
_FLAG = re.compile(r"""(?<!\S)--?([A-Za-z-]{2,40})[ =]+(?=("[^"]*"|'[^']*'|\S+))""")
_ARGUMENTS = re.compile(
    r"\b(?:mysql|mariadb|sshpass|redis-cli|docker login)[^|;&]{0,200}? -[pa] ?(\S+)"
    r"|(?<!\S)(?:-u|--user) ?[^\s:]{1,64}:(\S+)|\b(?:Bearer|Basic) ([^\s\"']+)"
)
_CODE_IN_BOXES = re.compile(r"\d(?:[ |]+\d){3,}")
# A prompt names its folder, which may well be ~/code.
_PATH = re.compile(r"(?:~|:|(?<!\S))[/\\][^\s]+")
_LONGEST_LABEL = 120
# How alike, out of 100, typed text and its reading must be, and how many letters the reading may lack.
_SAME_TEXT = 80
_MOST_LOST, _LETTERS_PER_LOSS = 2, 8
# From this length, a word that is this much like a secret is taken for a misreading of it.
_MAY_BE_MISREAD, _SAME_SECRET = 6, 75
_QUOTATION = re.compile(r"(?<!\w)[\"'“„‘«「]([^\"“”„«»「」]{1,200}?)[\"'“”’»」](?!\w)")

# Distances from the typed line to what labels it, in heights of that line.
_LEFT, _RIGHT, _ABOVE, _BELOW, _TITLE = 32, 24, 4, 1.3, 14
_PARAGRAPH_GAP = 1.0
_MOST_ROWS = 3
_NOTE_LENGTH = 8
# A title's letters are this much higher than a label's.
_LARGER = 1.2


def reportable(text: str, labels: Iterable[str] = (), lead: str = "", *, illegible: bool = False) -> str | None:
    """`text` with its secret parts masked, or None if nothing of it may be told.

    `labels` are the texts around the field. `lead` is what stood on the line already. `illegible` says that the
    field's own label could not be read, so that any lone word may be a password.
    """
    if illegible and " " not in text and not shapes.contacts(text):
        return None
    # A line that holds a secret of its own, such as an earlier command, is not asking for one.
    asking = (_PATH.sub("", label) for label in labels if len(label) <= _LONGEST_LABEL and "=" not in label)
    if any(suggests_secret(label) or mentions(label, Topic.KEY) for label in asking):
        return None
    spans = [(max(start - len(lead), 0), end - len(lead)) for start, end in _secrets(lead + text) if end > len(lead)]
    told = masked(text, spans + _secrets(text))
    return told if MASK not in told or sum(map(str.isalnum, told)) > 1 else None


def confirmed(logged: str, shown: str | None) -> str | None:
    """The text that an input log gives, if the screen showed it too. A log also holds what was never shown.

    `shown` may be misread here and there, and may hold more, such as a completion.
    """
    ours, theirs = ("".join(text.casefold().split()) for text in (logged, shown or ""))
    if len(ours) < 2 or len(theirs) < len(ours) - min(_MOST_LOST, len(ours) // _LETTERS_PER_LOSS):
        return None
    likeness = fuzz.partial_ratio(ours, theirs) if len(theirs) > len(ours) else fuzz.ratio(ours, theirs)
    return logged if likeness >= _SAME_TEXT else None


def withheld_parts(text: str, told: str | None) -> list[str]:
    """The secret in typed `text`, of which `reportable` gave `told`."""
    if told is None:
        return [text]
    parts = re.fullmatch("(.*)".join(map(re.escape, told.split(MASK))), text)
    return list(parts.groups()) if parts else [word for word in text.split() if word not in told]


def without_repeats(text: str, secrets: Iterable[str]) -> str:
    return masked(text, repeats(text, secrets))


def repeats(text: str, secrets: Iterable[str]) -> list[Span]:
    """Where `text` from a screen repeats one of the `secrets`. OCR may have misread either."""
    secrets = list(secrets)
    spans = Values(secrets).find(text)
    for secret in secrets:
        spans += [match.span() for match in re.finditer(rf"(?<!\w){re.escape(secret)}(?!\w)", text) if len(secret) > 1]
        if len(secret) >= _MAY_BE_MISREAD:
            words = re.finditer(r"[^\s\"'“”‘’«»]+", text)
            spans += [word.span() for word in words if fuzz.ratio(word[0].lower(), secret.lower()) >= _SAME_SECRET]
    return spans


def without_quotations(text: str) -> str:
    """For a message that may repeat a secret which nobody has seen: what it quotes, and what looks like a password."""
    spans = [match.span(1) for match in _QUOTATION.finditer(text)]
    spans += [word.span() for word in re.finditer(r"\S+", text) if shapes.looks_like_password(word[0])]
    return masked(text, spans)


def split_secrets(pieces: Sequence[str], gap: str) -> set[int]:
    """Which of the pieces make a secret together, as a card number does that is typed with pauses or into four boxes.

    `gap` stands between them: nothing or a space within one line, and a newline between lines.
    """
    starts = [0, *accumulate(len(piece) + len(gap) for piece in pieces)]
    parts = [(start, start + len(piece)) for start, piece in zip(starts, pieces, strict=False)]
    found: set[int] = set()
    for start, end in _secrets(gap.join(pieces)):
        touched = {index for index, (first, last) in enumerate(parts) if first < end and start < last}
        found |= touched if len(touched) > 1 else set()
    return found


def _secrets(text: str) -> list[Span]:
    spans = shapes.secrets(text) + [match.span() for match in _CODE_IN_BOXES.finditer(text)]
    spans += [word.span() for word in re.finditer(r"[^\s=\"']+", text) if shapes.looks_like_password(word[0])]
    spans += [match.span(2) for match in _FLAG.finditer(text) if mentions(match[1], Topic.PASSWORD, Topic.CODE)]
    return spans + [match.span(match.lastindex or 0) for match in _ARGUMENTS.finditer(text)]


def surroundings(typed: Box) -> Box:
    """Where the labels of a typed line may be."""
    left, top, right, bottom = typed
    height = bottom - top
    return left - _LEFT * height, top - _TITLE * height, max(right, left + _RIGHT * height), bottom + 4 * height


def labels_of(typed: Box, lines: Sequence[Box], rules: Sequence[float] = ()) -> list[int]:
    """The lines that speak of a field: its hint, what is beside it, just above and just below it, and its titles.

    They are not all that is near, or a user name would be withheld for the password field under it. `rules` are the
    heights of the level borders around the field, which tell where its neighbors are.
    """
    left, top, _, bottom = typed
    height, middle = bottom - top, (top + bottom) / 2
    beside = [index for index, box in enumerate(lines) if box[1] - height / 4 < middle < box[3] + height / 4]
    others = sorted(set(range(len(lines))) - set(beside), key=lambda index: -lines[index][3])
    higher = [index for index in others if lines[index][1] < top]
    # A label starts about where its field does, or is centered over it.
    column = [i for i in others if lines[i][2] > left - 3 * height and lines[i][0] < left + _RIGHT * height]
    below = [index for index in column if 0 < lines[index][1] - top < (1 + _BELOW) * height]

    above: list[int] = []
    edge, reach, rows = top, _ABOVE * height, 0
    for index in (index for index in column if index in higher):
        _, line_top, _, line_bottom = lines[index]
        is_new_row = line_bottom < edge + height / 2
        # One border is the field's own. Past another, a line belongs to the field above.
        borders = sum(line_bottom - height / 4 < rule < edge + height / 4 for rule in rules)
        if line_bottom < edge - reach or (is_new_row and (rows == _MOST_ROWS or borders > (rows == 0))):
            break
        above.append(index)
        edge, reach, rows = min(edge, line_top), _PARAGRAPH_GAP * height, rows + is_new_row

    own = beside + above
    if not own:
        return higher + below
    # A short line below is the next field's label, and a long one is help for this field.
    notes = [i for i in below if lines[i][2] - lines[i][0] > _NOTE_LENGTH * (lines[i][3] - lines[i][1])]
    usual = max(height, min(lines[index][3] - lines[index][1] for index in own))
    titles = [index for index in higher if lines[index][3] - lines[index][1] > _LARGER * usual]
    return list(dict.fromkeys([*own, *notes, *titles[:2]]))
