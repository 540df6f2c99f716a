"""Pairs the elements of two screens that are the same element."""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from screentell.schema.summary import KeyElement
from screentell.screens.screen import CONTROLS, Role

_CLOCK = re.compile(r"(?<![\d:])\d{1,2}:[0-5]\d(:[0-5]\d)?(?![\d:])(\s?[ap]\.?m\b\.?)?")
_DIGIT_IN_WORD = re.compile(r"(?<=[^\W\d])[01](?=[^\W\d])")
_LOOKALIKES = str.maketrans("oil", "011")
_LETTERS_PER_MISREADING = 12
_SHORTEST_MISREAD = 5
_MOST_PIECES = 4  # That OCR cuts one line into.
_MOST_FUZZY_PAIRS = 100_000
_MOST_RELABELLED = 3  # In a row. More than that is new content, not new labels.


def text_key(text: str, *, noisy: bool) -> str:
    """What is left of a text when whatever does not count as a change is taken out."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if not noisy:
        return text
    # Spaces, accents and punctuation come and go in OCR, and a caret reads as a bar.
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFD", text)))
    return letters.replace("rn", "m").translate(_LOOKALIKES)


def same_text(first: str, second: str, *, noisy: bool) -> bool:
    one, other = text_key(first, noisy=noisy), text_key(second, noisy=noisy)
    return one == other or (noisy and _digits(first) == _digits(second) and _is_misreading(one, other))


def _digits(text: str) -> str:
    """A number that differs by one digit is another number. A 0 or 1 inside a word is a misread letter."""
    return "".join(filter(str.isdigit, _DIGIT_IN_WORD.sub("", text)))


def _is_misreading(one: str, other: str) -> bool:
    allowed = 1 + min(len(one), len(other)) // _LETTERS_PER_MISREADING
    if min(len(one), len(other)) < _SHORTEST_MISREAD or abs(len(one) - len(other)) > allowed:
        return False
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    longest = max(len(one), len(other))
    if longest - matcher.quick_ratio() * (len(one) + len(other)) / 2 > allowed + 0.5:
        return False
    return longest - sum(block.size for block in matcher.get_matching_blocks()) <= allowed


@dataclass(eq=False, repr=False)
class Item:
    """An element, with its place in its screen."""

    element: KeyElement
    index: int
    key: str
    unique: bool = False
    # The nearest unique labels before and after it, which tell one row's "Delete" from another's.
    context: tuple[str, str] = ("", "")
    partner: "Item | None" = None
    # Whether its partner is surely the same element, and not just one that looks the same.
    certain: bool = False

    @property
    def is_worded(self) -> bool:
        return self.element.role != Role.ICON and sum(map(str.isalpha, self.element.label)) > 1

    @property
    def moved(self) -> bool:
        return self.partner is not None and not self.is_at(self.partner)

    def is_at(self, other: "Item") -> bool:
        """Whether the two are in one place, as far as boxes tell. OCR's boxes of one text differ in size."""
        one, two = self.element.box, other.element.box
        if not one or not two:
            return True
        shared_height = min(one[3], two[3]) - max(one[1], two[1])
        return one[0] <= two[2] and two[0] <= one[2] and 2 * shared_height >= min(one[3] - one[1], two[3] - two[1])


def _items(elements: Sequence[KeyElement], noisy: bool) -> list[Item]:
    items = []
    for index, element in enumerate(elements):
        label = _CLOCK.sub("clock", element.label.casefold()) if element.role == Role.TEXT else element.label
        items.append(Item(element, index, text_key(label, noisy=noisy)))
    counts = Counter((item.element.role, item.key) for item in items)
    previous = following = ""
    for item in items:
        item.unique, item.context = counts[item.element.role, item.key] == 1, (previous, "")
        previous = item.key if item.unique and item.key else previous
    for item in reversed(items):
        item.context = (item.context[0], following)
        following = item.key if item.unique and item.key else following
    return items


def unmatched(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if item.partner is None]


def unshared(items: Sequence[Item], noisy: bool) -> list[Item]:
    """The items that the other screen lacks, but for the specks that come and go when pixels are read."""
    kept = {item.key for item in items if item.partner and item.element.role == Role.FIELD}

    def is_speck(item: Item) -> bool:
        stray_mark = len(item.key) < 2 and not item.element.label.isdigit()
        # A field's caption is at times read as its label, and at times beside it too.
        is_caption = item.element.role == Role.TEXT and item.key in kept
        return item.element.role == Role.ICON or is_caption or (stray_mark and item.element.role not in CONTROLS)

    return [item for item in unmatched(items) if not (noisy and is_speck(item))]


class Matching:
    """`noisy` says that either screen was read by OCR."""

    def __init__(self, before: Sequence[KeyElement], after: Sequence[KeyElement], *, noisy: bool) -> None:
        self.noisy = noisy
        self.before, self.after = _items(before, noisy), _items(after, noisy)
        self._pair_by(lambda item: (item.element.role, item.key, item.context), certain=True)
        self._pair_by(lambda item: (item.element.role, item.key, *item.element.states))
        self._pair_by(lambda item: (item.element.role, item.key))
        if noisy:
            # From pixels, a role is a guess too.
            self._pair_by(lambda item: item.key or item)
            self._pair_misreadings()
            _pair_pieces(self.before, self.after)
            _pair_pieces(self.after, self.before)
        self._pair_unnamed()

    def _pair_by(self, identity: Callable[[Item], Hashable], *, certain: bool = False) -> None:
        waiting: defaultdict[Hashable, deque[Item]] = defaultdict(deque)
        for item in unmatched(self.before):
            waiting[identity(item)].append(item)
        for item in unmatched(self.after):
            if candidates := waiting[identity(item)]:
                old = candidates.popleft()
                _pair(old, item, certain=certain or (old.unique and item.unique))

    def _pair_misreadings(self) -> None:
        olds, news = unmatched(self.before), unmatched(self.after)
        if len(olds) * len(news) > _MOST_FUZZY_PAIRS:
            return
        for new in news:
            for old in unmatched(olds):
                if _is_misreading(old.key, new.key) and _digits(old.element.label) == _digits(new.element.label):
                    _pair(old, new, certain=True)
                    break

    def _pair_unnamed(self) -> None:
        """A field loses its hint when it is filled, and a page's controls their names when a layer covers them."""
        olds, news = (
            [item for item in unmatched(items) if item.element.role in CONTROLS and item.element.box]
            for items in (self.before, self.after)
        )
        if len(olds) * len(news) > _MOST_FUZZY_PAIRS:
            return
        for new in news:
            for old in unmatched(olds):
                if old.element.role == new.element.role and not (old.key and new.key) and old.is_at(new):
                    _pair(old, new, certain=True)
                    break

    def pair_relabelled(self) -> list[Item]:
        """Pair elements that have taken each other's place between the same neighbors. Returns the later ones."""
        old_gaps, relabelled = _gaps(self.before, lambda item: item), []
        for neighbors, news in _gaps(self.after, lambda item: item.partner).items():
            olds = old_gaps.get(neighbors, [])
            same_roles = [item.element.role for item in olds] == [item.element.role for item in news]
            # The order of what is read from pixels is too unsteady to go by alone.
            if same_roles and len(news) <= _MOST_RELABELLED and (not self.noisy or all(map(Item.is_at, olds, news))):
                for old, new in zip(olds, news, strict=True):
                    _pair(old, new, certain=True)
                relabelled += news
        return relabelled


def _pair(old: Item, new: Item, *, certain: bool) -> None:
    old.partner, new.partner = new, old
    old.certain = new.certain = certain


def _pair_pieces(pieces: Sequence[Item], wholes: Sequence[Item]) -> None:
    """OCR may read as several lines what it read before as one."""
    by_key = {item.key: item for item in unmatched(wholes) if item.key}
    for start in unmatched(pieces):
        for count in range(2, _MOST_PIECES + 1):
            run = pieces[start.index : start.index + count]
            if len(unmatched(run)) == count and (whole := by_key.pop("".join(item.key for item in run), None)):
                for piece in run:
                    _pair(piece, whole, certain=False)


def _gaps(items: Sequence[Item], name: Callable[[Item], Item | None]) -> dict[tuple[Item | None, ...], list[Item]]:
    """Each run of unmatched items, by the names of the matched ones on either side of it."""
    gaps: dict[tuple[Item | None, ...], list[Item]] = {}
    run: list[Item] = []
    left = None
    for item in (*items, None):
        if item and item.partner is None:
            run.append(item)
            continue
        right = name(item) if item else None
        if run:
            gaps[left, right] = run
        left, run = right, []
    return gaps
