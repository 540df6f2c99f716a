"""Chooses a screen's wording: a quotation if one is sure, and else the best of the quotations and the writer's."""

from screentell.inference.networks.words import Words
from screentell.schema.summary import Alternative, Style
from screentell.screens.screen import Screen
from screentell.summaries import evidence, quotation
from screentell.summaries.highlights.highlighter import Highlights
from screentell.summaries.verifier import Verifier
from screentell.summaries.writers.base import Phrase, Prompt

_ALTERNATIVES = 3


class Choice:
    def __init__(self, screen: Screen, highlights: Highlights, style: Style, words: Words, verifier: Verifier) -> None:
        self.prompt = Prompt(screen, style)
        self._verifier, self._error = verifier, highlights.error
        self._evidence = evidence.Evidence(screen, highlights, words)
        self._quotations = self._evidence.quotations()
        is_settled = style == Style.PLAIN and verifier.settles(self._quotations)
        self.needs_writer = not is_settled and evidence.is_writable(screen, style)

    def wordings(self, phrases: list[Phrase]) -> list[Alternative]:
        """The best first, and no later one with more confidence. `phrases` are the writer's, if it was needed."""
        written = self._evidence.written(phrases)
        if self.prompt.style == Style.SCREEN2WORDS and written:
            # That style is the paper's: its phrases stay as the writer ordered them, with nothing quoted.
            verdicts = list(map(self._verifier.verify, written))
            texts = [verdict.candidate.text for verdict in verdicts]
        else:
            verdicts = self._verifier.rank(written + self._quotations)
            texts = [quotation.with_error(verdict.candidate.text, self._error) for verdict in verdicts]
        wordings, ceiling = [], 1.0
        for text, verdict in zip(texts[: 1 + _ALTERNATIVES], verdicts, strict=False):
            ceiling = min(ceiling, verdict.right)
            wordings.append(Alternative(summary=text, confidence=round(ceiling, 2)))
        return wordings
