"""The phrases that could summarize a screen, and what speaks for each. The verifier is trained on this same code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from screentell.inference.networks.words import Words
from screentell.schema.summary import Kind, Style
from screentell.screens.screen import Role, Screen
from screentell.summaries import excerpts, quotation, vocabulary
from screentell.summaries.highlights.highlighter import Highlights
from screentell.summaries.writers.base import Phrase

_MOST_WRITTEN = 5
_MOST_SHOWN_WORDS = 300
# Below this, naming the kind makes more quotations wrong than it makes right.
_SURE_KIND = 0.6
# Kinds of screen that are there to say one thing.
_SPEAKING = (Kind.DIALOG, Kind.ERROR, Kind.ONBOARDING)
# Words that tell a kind of screen, and are seldom on it.
_OPENERS = {
    Kind.DIALOG: "dialog confirmation prompt warning notice permission picker",
    Kind.MENU: "menu drawer navigation",
    Kind.LOGIN: "sign login log unlock",
    Kind.SIGNUP: "sign registration",
    Kind.CHECKOUT: "checkout cart payment",
    Kind.FORM: "form step wizard setup question",
    Kind.SETTINGS: "settings preferences options properties",
    Kind.SEARCH: "search results",
    Kind.LIST: "list feed inbox library",
    Kind.TABLE: "table spreadsheet",
    Kind.GALLERY: "gallery grid",
    Kind.FILES: "file folder browser",
    Kind.DETAIL: "details about profile status",
    Kind.ARTICLE: "article document help terms",
    Kind.DASHBOARD: "dashboard overview chart statistics",
    Kind.HOME: "home start main",
    Kind.ONBOARDING: "welcome introduction splash",
    Kind.EDITOR: "editor",
    Kind.CHAT: "chat conversation",
    Kind.TERMINAL: "terminal console log",
    Kind.PLAYER: "player viewer",
    Kind.MAP: "map",
    Kind.CALENDAR: "calendar",
    Kind.GAME: "game",
    Kind.ERROR: "error",
}
_GENERIC = {word for words in _OPENERS.values() for word in words.split()} | {"screen", "page", "asking", "showing"}


@dataclass(frozen=True, repr=False)
class Candidate:
    text: str
    # "written", or the kind of quotation.
    source: str
    evidence: dict[str, float]


def is_writable(screen: Screen, style: Style = Style.PLAIN) -> bool:
    """Whether the writer has enough to go on. Icons alone, a clock or another language would only set it guessing."""
    # The paper's style has no quotations to fall back on.
    if style == Style.PLAIN and screen.language not in (None, "en"):
        return False
    has_words = any(any(map(str.isalpha, label)) for label in screen.own_labels)
    is_keypad = sum(label.isdigit() for label in screen.own_labels) >= 6
    return (has_words or is_keypad) and screen.is_latin and not screen.illegible


class Evidence:
    """For one screen."""

    def __init__(self, screen: Screen, highlights: Highlights, words: Words) -> None:
        self._screen, self._actions = screen, highlights.actions
        self._words, self._kinds = words, highlights.kinds
        text = vocabulary.screen_text(screen)
        on_top = " ".join(element.label for element in screen.elements if not element.aside)[:8000]
        self._shown, self._on_top = vocabulary.stems(text), vocabulary.stems(f"{screen.title or ''} {on_top}")
        self._text = " ".join(vocabulary.words(text))
        self._title = screen.title or ""
        distinct = [word for word in dict.fromkeys(vocabulary.content_words(text)) if word.isalpha()]
        self._vectors = words.meanings(distinct[:_MOST_SHOWN_WORDS] or [""], 4)
        self._gist, self._title_vector = words.meanings([" ".join(distinct), self._title], 100)
        title_words = vocabulary.content_words(self._title)
        self._shared = {
            "words_shown": math.log1p(len(distinct)) / 3,
            "is_foreign": float(screen.language not in (None, "en")),
            "has_title": float(bool(self._title)),
            "title_confidence": highlights.title_confidence,
            "title_words": math.log1p(len(title_words)),
            "title_is_generic": float(bool(title_words) and _GENERIC.issuperset(title_words)),
            "title_is_question": float(self._title.endswith("?")),
            "kind_confidence": max(highlights.kinds.values(), default=0.0),
            "has_layer": float(screen.layer is not None),
            "has_message": float(bool(screen.messages)),
            "has_fields": float(any(element.role == Role.FIELD for element in screen.elements)),
        }

    def quotations(self) -> list[Candidate]:
        screen, kinds = self._screen, self._kinds
        likeliest = max(kinds, key=kinds.__getitem__, default=Kind.OTHER)
        title, labels = screen.title, excerpts.labels(screen, self._actions, self._words)
        named = likeliest if kinds.get(likeliest, 0) >= _SURE_KIND else Kind.OTHER
        found = []
        for kind in dict.fromkeys([named, Kind.OTHER]):
            if title:
                found.append(Candidate(quotation.titled(kind, title), "titled", self._of_quotation(kind, [])))
            if labels:
                text = quotation.showing(kind, title, labels)
                found.append(Candidate(text, "showing", self._of_quotation(kind, labels)))
        sentence = excerpts.sentence(screen)
        if sentence and (likeliest in _SPEAKING or not found or sentence.endswith("?")):
            kind = named if named in _SPEAKING else Kind.OTHER
            said = self._of_quotation(kind, [sentence.rstrip(".")]) | {"says": 1, "asks": float(sentence.endswith("?"))}
            found.append(Candidate(quotation.saying(kind, title, sentence), "showing", said))
        return found

    def written(self, phrases: Sequence[Phrase]) -> list[Candidate]:
        """The writer's best phrases."""
        found = [self._of_phrase(phrase, rank) for rank, phrase in enumerate(phrases[:_MOST_WRITTEN])]
        top = {f"writer_{name}": found[0][name] for name in ("log_prob", "consensus") if found}
        return [Candidate(phrase.text, "written", own | top) for phrase, own in zip(phrases, found, strict=False)]

    def _of_phrase(self, phrase: Phrase, rank: int) -> dict[str, float]:
        said = vocabulary.words(phrase.text)
        content = vocabulary.content_words(phrase.text)
        claims = [word for word in content if word not in _GENERIC]
        absent = [word for word in claims if vocabulary.stem(word) not in self._shown]
        support = self._support(absent)
        meaning = self._words.meanings([" ".join(claims)])[0]
        kinds = [kind for kind, openers in _OPENERS.items() if set(openers.split()) & set(said)]
        pairs = [f"{a} {b}" for a, b in pairwise(said) if a in claims and b in claims]
        return self._shared | {
            "log_prob": phrase.log_prob / 5,
            "log_prob_per_token": phrase.log_prob / phrase.tokens,
            "weakest_token": phrase.weakest / 2,
            "consensus": 2 * phrase.consensus,
            "rank": math.log1p(rank),
            "claims": len(claims) / 3,
            "has_no_claim": float(not claims),
            "absent_claims": len(absent) / 2,
            "all_claims_shown": float(not absent),
            "share_on_top": vocabulary.share_of(" ".join(claims), self._on_top),
            "unsupported": float((1 - support).sum()),
            "least_support": float(support.min(initial=1)),
            "pairs_not_shown": sum(pair not in self._text for pair in pairs) / 2,
            "title_share": vocabulary.share_of(self._title, vocabulary.stems(phrase.text)),
            "share_from_title": vocabulary.share_of(" ".join(claims), vocabulary.stems(self._title)),
            "near_title": float(meaning @ self._title_vector),
            "near_gist": 2 * float(meaning @ self._gist),
            "names_kind": float(bool(kinds)),
            "kind_probability": min(1.0, sum(self._kinds.get(kind, 0.0) for kind in kinds)),
            "repeats": float(len(set(map(vocabulary.stem, content))) < len(content)),
            "dangles": float(said[-1] in vocabulary.JOINERS and said[-1] != "in"),
            "lists": float("and" in said or "with" in said),
            "says_empty": float("empty" in said or "no" in said),
        }

    def _of_quotation(self, kind: Kind, labels: list[str]) -> dict[str, float]:
        names_kind, probability = kind != Kind.OTHER, self._kinds.get(kind, 0.0)
        title_oddness, *oddness = excerpts.oddness([self._title, *labels], self._words)
        meaning = self._words.meanings([" ".join(labels)])[0]
        return self._shared | {
            "names_kind": float(names_kind),
            "kind_probability": 2 * probability * names_kind,
            "foreign_kind": names_kind * self._shared["is_foreign"],
            f"is_{kind}": 0.5,
            "title_near_gist": 2 * float(self._title_vector @ self._gist),
            "title_oddness": min(2.0, title_oddness),
            "labels": len(labels) / 3,
            "labels_oddness": min(2.0, sum(oddness) / max(1, len(oddness))),
            "labels_near_gist": 2 * float(meaning @ self._gist),
            "labels_near_title": 2 * float(meaning @ self._title_vector),
        }

    def _support(self, words: list[str]) -> NDArray[np.float32]:
        """How near each word comes to any word on the screen."""
        if not words:
            return np.zeros(0, np.float32)
        return np.asarray((self._words.meanings(words, 4) @ self._vectors.T).max(1), np.float32)
