"""What a screen's answer never says: what is in its fields, and whatever is a secret by its shape or its label."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Protocol

from screentell.privacy import phrases, shapes
from screentell.privacy.labels import is_form_wording
from screentell.privacy.masks import Span, masked, merged
from screentell.privacy.neighbors import Box, labeled_secrets
from screentell.privacy.values import Values
from screentell.schema.text import one_line

LONGEST_LABEL = 160
# So much of a label is read that a secret which the cut at LONGEST_LABEL goes through is still recognized.
LONGEST_READ = 3 * LONGEST_LABEL

# These say what the screen is and what can be done on it. They are the program's own words, unless they quote the user.
_TITLES = frozenset({"heading", "button", "tab"})
_CAPTIONS = frozenset({"link", "field", "select", "checkbox", "radio", "switch", "slider", "icon"})
_QUOTES = frozenset("\"'“”„‘’«»「」")
_FEW_WORDS = 3
_SHORT = 2
_IN_A_NUMBER = re.compile(r"\w[.,:/-]?\0|\0[.,:/-]?\w")


class Element(Protocol):
    label: str

    @property
    def role(self) -> str: ...

    @property
    def box(self) -> Box | None: ...


@dataclass
class _Name:
    label: str
    role: str = "heading"
    box: Box | None = None


def withhold(
    elements: Sequence[Element], names: Iterable[str] = (), *, stated: Iterable[str] = (), seen: Iterable[str] = ()
) -> list[str]:
    """Masks the labels of a whole screen's `elements`, which are in reading order. Returns its `names`, masked too.

    `stated` are the values that a tree gives for fields. `seen` are those that were read from pixels: they may be
    misread, or be no values at all, so they count for less.
    """
    named = [_Name(name) for name in names]
    items: list[Element] = [*elements, *named]
    for item in items:
        item.label = one_line(item.label[:LONGEST_READ])
    worded, seen = [item for item in items if item.label], list(seen)
    # With some of its lines taken for a field's value, the rest of a recovery phrase is too short to be known as one.
    if any(map(phrases.is_part, seen)):
        for item in worded:
            item.label = masked(item.label, phrases.parts(item.label))
    contacts = _by_line(shapes.contacts, worded)
    found = zip(secret_spans(worded, stated), _repeats(worded, Values(seen), _repeats_seen), contacts, strict=True)
    for item, spans in zip(worded, map(chain.from_iterable, found), strict=True):
        label = masked(item.label, spans)
        item.label = label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
    return [name.label for name in named]


def secret_spans(elements: Sequence[Element], values: Iterable[str]) -> list[list[Span]]:
    """For each label, the parts that are secrets or that repeat one of `values`. Each label is one line."""
    found = _by_line(shapes.secrets, elements)
    for index in labeled_secrets([(item.role, item.label, item.box) for item in elements]):
        found[index].append((0, len(elements[index].label)))
    repeats = _repeats(elements, Values(values), _repeats_stated)
    return [spans + more for spans, more in zip(found, repeats, strict=True)]


def _repeats(
    elements: Sequence[Element], values: Values, is_repeat: Callable[[Element, int, int], bool]
) -> Iterator[list[Span]]:
    for item, found in zip(elements, _by_line(values.find, elements), strict=True):
        if _is_plain_text(item) and values.resembles(item.label):
            found.append((0, len(item.label)))
        yield [span for span in merged(item.label, found) if is_repeat(item, *span)]


def _by_line(find: Callable[[str], Iterable[Span]], elements: Sequence[Element]) -> list[list[Span]]:
    """What is found in all the labels together, so across neighbors too, as spans of each label."""
    lines = [item.label for item in elements]
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    found: list[list[Span]] = [[] for _ in lines]
    for start, end in find("\n".join(lines)):
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            found[index].append((max(start - starts[index], 0), min(end - starts[index], len(lines[index]))))
    return found


def _is_plain_text(item: Element) -> bool:
    return item.role not in _TITLES and item.role not in _CAPTIONS and item.role != "alert"


def _is_quoted(label: str, start: int, end: int) -> bool:
    return label[:start].rstrip()[-1:] in _QUOTES and label[end:].lstrip()[:1] in _QUOTES


def _is_few_plain_words(text: str) -> bool:
    words = text.split()
    return len(words) <= _FEW_WORDS and not any(map(shapes.is_odd, words))


def _repeats_stated(item: Element, start: int, end: int) -> bool:
    """Whether a match is a repeat, and not a coincidence. To strike a coincidence would even give the value away."""
    label = item.label
    part, rest = label[start:end], label[end:]
    if _is_quoted(label, start, end):
        return True
    if len(part.encode()) <= _SHORT and part != label:
        # Such as the 2 of "Step 2", "2.5" or "MP2", or the "in" of any sentence.
        is_apart = not _IN_A_NUMBER.search(f"{label[max(0, start - 2) : start]}\0{rest[:2]}")
        return item.role not in _TITLES and is_apart and (part.isdigit() or not rest.strip(".!?"))
    if _is_plain_text(item):
        return True
    is_whole = start == 0 and not any(map(str.isalnum, rest))
    # "Bluetooth settings", but not "Results for Bluetooth" or "Bluetooth - Search".
    opens_title = start == 0 and item.role in _TITLES and rest[:2].strip().isalpha()
    may_be_chance = _is_few_plain_words(part) or len(part) <= _SHORT
    return item.role == "alert" or not (is_form_wording(part) or (may_be_chance and (is_whole or opens_title)))


def _repeats_seen(item: Element, start: int, end: int) -> bool:
    part = item.label[start:end]
    if _is_quoted(item.label, start, end) or any(map(shapes.looks_like_password, part.split())):
        return True
    # A tree gives what is in an editable region as plain text, which the picture then shows nowhere but in a field.
    is_the_value = item.box is None and part == item.label
    return _is_plain_text(item) and len(part) > _SHORT and (is_the_value or not _is_few_plain_words(part))
