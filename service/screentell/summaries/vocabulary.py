"""Compares the words of a phrase with those of a screen."""

import re
import threading
from functools import lru_cache

import snowballstemmer

from screentell.screens.screen import Screen

JOINERS = frozenset("a about an and as at by for from in its of on or s that the to with your".split())  # noqa: SIM905
_WORD = re.compile(r"[^\W_]+")
_STEMMER, _STEMMER_LOCK = snowballstemmer.stemmer("english"), threading.Lock()


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in JOINERS]


# The cache would keep a screen's words in memory, so it is small.
@lru_cache(4096)
def stem(word: str) -> str:
    if word.isdigit():
        return word
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def stems(text: str) -> set[str]:
    return set(map(stem, set(words(text))))


def share_of(text: str, among: set[str]) -> float:
    """The share of `text`'s content words whose stems are `among` these."""
    content = content_words(text)
    return sum(stem(word) in among for word in content) / max(1, len(content))


def screen_text(screen: Screen) -> str:
    labels = (element.label for element in screen.elements)
    return " ".join([screen.app_name, screen.app_description, screen.title or "", *labels])[:8000]
