"""Recovery phrases: runs of words from the lists of BIP-39, numbered or not. A newline parts neighboring elements."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from mnemonic import Mnemonic

from screentell.privacy.labels import Topic, mentions
from screentell.privacy.masks import Span

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_WORD, _LONGEST_WORD = 3, 10
# A phrase has twelve words or more, and one may be misread.
_LEAST_WORDS = 11
# Enough where the screen says what the words are. The rest may be cut off or scrolled away.
_LEAST_LABELED_WORDS = 5
_LEAST_PART_WORDS = 3
# Another column's short lines, such as a side bar's, can come between a phrase's lines.
_MOST_SKIPPED_LINES = 2

Word = re.Match[str]


def find(text: str) -> Iterator[Span]:
    runs = [run for run in _runs(text) if len(run) >= _LEAST_LABELED_WORDS]
    is_labeled = bool(runs) and mentions(text, Topic.RECOVERY)
    for run in runs:
        # A menu may hold as many listed words, but it writes them with capitals.
        small = [word for word in run if not word[0][0].isupper()]
        # A list that repeats a few words, such as the "Edit all" of each row, is no phrase.
        if 2 * len({word[0] for word in run}) <= len(run) or (not is_labeled and 3 * len(small) < 2 * len(run)):
            continue
        if sum(_count(word[0]) for word in small) >= (_LEAST_LABELED_WORDS if is_labeled else _LEAST_WORDS):
            yield from (word.span() for word in small)
        elif is_labeled and len(run) >= _LEAST_WORDS:
            yield from (word.span() for word in run)


def is_part(text: str) -> bool:
    """Whether it is a few listed words and nothing else, as one line of a phrase is."""
    words = _WORD.findall(text)
    listed = sum(_count(word) for word in words if word.islower())
    return listed >= _LEAST_PART_WORDS and listed >= len(words) - 1


def parts(text: str) -> Iterator[Span]:
    """Runs of listed words that are too short to be a phrase, unless its other lines are known to be there."""
    for run in _runs(text):
        if len(small := [word for word in run if word[0].islower()]) >= _LEAST_PART_WORDS:
            yield from (word.span() for word in small)


@cache
def _listed() -> frozenset[str]:
    lists = (Mnemonic(language).wordlist for language in Mnemonic.list_languages())
    return frozenset(unicodedata.normalize("NFC", word) for words in lists for word in words)


def _count(word: str) -> int:
    """How many listed words it is: two, if OCR lost the space between them."""
    word, listed = word.lower(), _listed()
    if word in listed:
        return 1
    cuts = range(_SHORTEST_WORD, min(len(word) - _SHORTEST_WORD, _LONGEST_WORD) + 1)
    return 2 * any(word[:cut] in listed and word[cut:] in listed for cut in cuts)


def _runs(text: str) -> Iterator[list[Word]]:
    """Each holds its misread words too, which stand alone between listed ones."""
    run: list[Word] = []
    misread: list[Word] = []
    skipped = 0
    for line in re.finditer(r".+", text):
        words = list(_WORD.finditer(text, *line.span()))
        counts = [_count(word[0]) for word in words]
        is_aside = 0 < len(words) <= 2 and not any(counts) and words[0][0][0].isupper()
        if is_aside and len(run) > 1 and skipped < _MOST_SKIPPED_LINES:
            skipped += 1
            continue
        skipped, is_sentence = 0, not all(counts) and words[0][0][0].isupper()
        for word, count in zip(words, counts, strict=True):
            # The end of a heading, such as "Secret recovery phrase", does not begin the run below it.
            if is_sentence and len(run) <= 1 and text[word.end() : word.end() + 1] in ("\n", ":", "."):
                run, misread = [], []
            elif count:
                run += [*misread, word]
                misread = []
            elif run and not misread and len(word[0]) > _SHORTEST_WORD and word[0].islower():
                misread = [word]
            elif run:
                yield run
                run, misread = [], []
    yield run
