"""Text that is private by its shape, wherever it stands. A newline parts the texts of neighboring elements."""

import re
from collections.abc import Iterator
from itertools import pairwise

from screentell.privacy import numbers, phrases
from screentell.privacy.labels import Topic, is_form_wording, is_unspaced, mentions, suggests_secret
from screentell.privacy.masks import Span, masked

# Every pattern starts only at the edge of a run, or has a bounded length, so matching takes linear time.
_EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]++(?: ?@ ?[\w-]+(?:\.[\w-]+)+|@[\w.-]*)")
# Keys that their issuers mark. OCR reads an underscore as a space.
_MARKED_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:[sprw]k[_ -](?:live|test|proj|ant)|gh[pousr]|github_pat|glpat|xox[abeprs]|whsec)[_ -]"
    r"(?=[\w-]{0,40}\d)[\w-]{6,}|(?:sk|hf|npm|pypi)[_-](?=[\w-]{0,40}\d)[\w-]{20,}|A[KS]IA[A-Z0-9]{12,}|AIza[\w-]{20,}"
    r"|eyJ[\w-]{10,}[\w.-]*)"
)
_LONG_WORD = re.compile(r"(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{20,}={0,2}")
_LICENSE_KEY = re.compile(r"(?<![\w-])(?:[A-Z0-9]{4,6}-){3,7}[A-Z0-9]{4,6}(?![\w-])")
_URL_PASSWORD = re.compile(r"://[^\s:/@]{1,64}:([^\s@]{1,128})@")
_ASSIGNED = re.compile(
    r"""(?:[:=：]|\s(?:is|ist|est|es|é|è|lautet)\s) ?(?=("[^"\n]{1,200}"|'[^'\n]{1,200}'|\S{1,200}))"""
)
_LABEL_LENGTH = 32
_LABEL_WORDS = 3
_SHORTEST_VALUE = 3
_NAME_PARTS = re.compile(r"[-_./\\:,;()\[\]\"' ]")
_SYMBOLS = frozenset("!@#$%^&*?+=~")
_SHORTEST_PASSWORD = 8
_SHORTEST_KEY = 16
_SHORTEST_HEX_KEY = 32
# Of neighboring characters in a random key, six in ten are of different kinds. In a name in camel case, two.
_RANDOM = 0.35


def secrets(text: str) -> list[Span]:
    """The parts of `text` that are never repeated, in words or in pictures. They may overlap."""
    return [*numbers.secrets(text), *_keys(text), *_assigned(text), *phrases.find(text)]


def contacts(text: str) -> list[Span]:
    """Phone numbers and e-mail addresses. A screen's answer leaves them out, but a narration tells them."""
    emails = [match.span() for match in _EMAIL.finditer(text)] if "@" in text else []
    return [*numbers.phones(text), *emails]


def mask_secrets(text: str) -> str:
    return masked(text, secrets(text))


def looks_like_password(word: str) -> bool:
    """Whether a word mixes kinds of character as passwords do, and as names, files and part numbers do not."""
    if (
        len(word) < _SHORTEST_PASSWORD
        or is_unspaced(word)
        or (_EMAIL.fullmatch(word) and "." in word.partition("@")[2])
    ):
        return False
    for part in _NAME_PARTS.split(word.rstrip("?")):
        kinds = set(map(_kind, part))
        is_mixed = (len(kinds) >= 3 and "digit" in kinds) or _changes(part.lower()) >= 4
        if len(part) >= _SHORTEST_PASSWORD and is_mixed and any(map(str.isalpha, part)):
            return True
    return False


def is_odd(word: str) -> bool:
    """Whether it is no plain word of any language: it has digits, symbols, or a capital after a small letter."""
    word = word.rstrip(".,!?")
    has_inner_capital = any(a.islower() and b.isupper() for a, b in pairwise(word))
    return has_inner_capital or any(letter.isdigit() or letter in _SYMBOLS or letter == "_" for letter in word)


def _kind(letter: str) -> str:
    return "digit" if letter.isdigit() else "upper" if letter.isupper() else "lower" if letter.isalpha() else "symbol"


def _changes(word: str) -> int:
    return sum(a != b for a, b in pairwise(map(_kind, word)))


def _keys(text: str) -> Iterator[Span]:
    yield from (match.span() for match in _MARKED_KEY.finditer(text))
    yield from (match.span(1) for match in _URL_PASSWORD.finditer(text))
    for match in _LICENSE_KEY.finditer(text):
        if sum(_changes(group) > 1 for group in match[0].split("-")) >= 2:
            yield match.span()
    for match in _LONG_WORD.finditer(text):
        is_named = mentions(text[max(0, match.start() - _LABEL_LENGTH) : match.start()], Topic.REFERENCE)
        if not is_named and any(map(_is_random, re.split("[/_-]", match[0]))):
            yield match.span()


def _is_random(word: str) -> bool:
    is_hex = re.fullmatch("(?:0x)?[0-9a-fA-F]+", word)
    is_long = len(word) >= (_SHORTEST_HEX_KEY if is_hex else _SHORTEST_KEY)
    return is_long and not word.isalpha() and _changes(word) >= (0.2 if is_hex else _RANDOM) * len(word)


def _assigned(text: str) -> Iterator[Span]:
    """The value in `Password: hunter2`, `API_KEY=abc` or `the PIN is 0420`."""
    for match in _ASSIGNED.finditer(text):
        clause = re.split(r"[\n,;{]", text[max(0, match.start() - _LABEL_LENGTH) : match.start()])[-1]
        sign, value, end = match[0][0], match[1], match.end(1)
        label = " ".join(clause.split()[-1 if sign == "=" else -_LABEL_WORDS :])
        # "Password: must be longer" and "Your password is wrong" go on in plain words.
        is_last = text[end : end + 1] in ("", "\n") and sign in ":：" and not is_form_wording(value)
        is_value = sign == "=" or value[0] in "\"'" or is_odd(value) or is_last
        if not is_value or len(value) < _SHORTEST_VALUE or is_unspaced(value):
            continue
        if suggests_secret(label) if re.search(r"\d", value) else mentions(label, Topic.PASSWORD):
            yield match.start(1), match.start(1) + len(value.rstrip(".,;"))
