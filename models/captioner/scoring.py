"""Scores a free sentence against an action's label, by rule. docs/narrator-model.md defines the figures."""

import re

from rapidfuzz import fuzz

from models.actions.scoring import Record, kind

# The first that a sentence has is its type.
_VERBS = re.compile(
    r"\b(?:(?P<double_click>double[- ]?click)|(?P<right_click>right[- ]?click)|(?P<long_press>long[- ]?press)"
    r"|(?P<left_click>click|tap|tick|untick|select|turn o(?:n|ff))|(?P<drag>drag)|(?P<scroll>scroll|swip)"
    r"|(?P<type>typ(?!e of)|enter(?:s|ed|ing))|(?P<key>press))",
    re.IGNORECASE,
)
_SAME = 80  # out of 100


def fields_right(sentence: str, label: Record) -> dict[str, bool]:
    verb = _VERBS.search(sentence)
    right = {"type": verb is not None and verb.lastgroup == kind(label)}
    return right | {key: _says(sentence, label[key]) for key in ("element", "text", "direction") if label.get(key)}


def _says(sentence: str, expected: str) -> bool:
    """Whether some run of the sentence's words is much like `expected`."""
    words, wanted = (re.findall(r"\w+", text.lower()) for text in (sentence, expected))
    runs = (" ".join(words[start : start + len(wanted)]) for start in range(len(words)))
    return any(fuzz.ratio(run, " ".join(wanted)) >= _SAME for run in runs) if wanted else expected in sentence
