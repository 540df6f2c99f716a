"""Picks the few texts that are most worth quoting from a screen."""

import numpy as np

from screentell.inference.networks.words import Words
from screentell.privacy.masks import MASK
from screentell.screens.screen import INPUTS, Element, Role, Screen
from screentell.summaries import vocabulary

_LABELS, _LONGEST_LABEL, _MOST_COMPARED, _MOST_LOOKED_AT = 3, 36, 120, 400
# Bars and tabs are much the same on every screen of an app.
_ROLE_WEIGHTS = {Role.HEADING: 0.6, Role.BUTTON: 0.1, Role.LINK: -0.3, Role.TAB: -0.5, Role.MENU_ITEM: -0.6}
_ROLE_WEIGHTS |= dict.fromkeys(INPUTS, 0.6) | {Role.ICON: -3.0}
_ON_ANY_SCREEN = frozenset({"back", "cancel", "close", "done", "help", "next", "no", "ok", "options", "search", "yes"})


def labels(screen: Screen, actions: list[Element], words: Words) -> list[str]:
    """Whole, well-read labels that are typical of the screen, in its own order."""
    of_title = vocabulary.stems(screen.title or "")
    told = " ".join(message.text for message in screen.messages)
    found: dict[str, Element] = {}
    for element in screen.elements[:_MOST_LOOKED_AT]:
        text = element.label.rstrip(":* ")
        is_new = vocabulary.share_of(text, of_title) < 1 and MASK not in text and text not in told
        if not element.aside and is_new and sum(map(str.isalpha, text)) > 1 and len(text) <= _LONGEST_LABEL:
            found.setdefault(text, element)
    texts = [text for text, element in found.items() if element.role != Role.ICON][:_MOST_COMPARED]
    # Icons do when there is no text. One alone may be a speck in a photo.
    texts = texts or (list(found) if len(found) > 1 or screen.title else [])
    if not texts:
        return []
    meanings = words.meanings([*texts, screen.title or ""])
    gist = meanings[:-1].mean(0) + 0.3 * meanings[-1]
    scores = 1.2 * meanings[:-1] @ gist / max(float(np.linalg.norm(gist)), 1e-6) - oddness(texts, words)
    for at, text in enumerate(texts):
        role = Role.HEADING if screen.layer == Role.MENU else found[text].role
        is_action = any(action is found[text] for action in actions)
        scores[at] += _ROLE_WEIGHTS.get(role, 0) + 0.4 * is_action - 1.5 * (text.lower() in _ON_ANY_SCREEN)
        scores[at] += 0.2 * (" " in text) - 0.3 * np.log1p(at)
    return [texts[at] for at in sorted(np.argsort(-scores, kind="stable")[:_LABELS])]


def oddness(texts: list[str], words: Words) -> list[float]:
    """0 for ordinary words, and more for what is misread, cut off, a number or part of a longer sentence."""
    pieces = np.count_nonzero(words.pieces(texts, 24), axis=1)
    return [
        0.5 * max(0.0, count / max(1, len(text.split())) - 1.7)
        + 0.8 * (text.endswith(("…", ".", ",")) or text.rpartition(" ")[2] in vocabulary.JOINERS)
        + 0.6 * text[:1].islower()
        + 2 * sum(not (letter.isalpha() or letter in " -'’&") for letter in text) / max(1, len(text))
        for text, count in zip(texts, pieces.tolist(), strict=True)
    ]


def sentence(screen: Screen) -> str | None:
    """The first sentence that is not the title, joined up if it is wrapped."""
    prose = [e.label for e in screen.elements if not e.aside and e.role in (Role.TEXT, Role.ALERT)]
    prose = [text for text in prose if text not in (screen.title or "")]
    start = next((at for at, text in enumerate(prose) if text.count(" ") >= 3), None)
    if start is None:
        return None
    lines = [prose[start]]
    for text in prose[start + 1 : start + 3]:
        if lines[-1].endswith((".", "?", "!")) or not text[:1].islower():
            break
        lines.append(text)
    question, mark, _ = " ".join(lines).partition("?")
    return question + mark
