"""Screens in, summaries out. It knows nothing of queues or HTTP."""

import io
import logging
import threading
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from PIL import Image, ImageDraw

from screentell import tracebacks
from screentell.inference.recent import RecentLines
from screentell.inference.runtime import Runtime
from screentell.remote import writer_for
from screentell.remote.drafts import Draft
from screentell.schema.changes import Changes, ChangesRequest, naming_screen
from screentell.schema.common import ModelInfo, Notice
from screentell.schema.errors import Code, ScreentellError
from screentell.schema.summary import Alternative, Elements, ScreenRequest, Style, Summary
from screentell.screens.reader import NeedsOcr
from screentell.screens.screen import Screen
from screentell.screens.screenshot import picture
from screentell.stopwatch import Stopwatch
from screentell.summaries import changes
from screentell.summaries.choice import Choice
from screentell.summaries.highlights import listing
from screentell.summaries.highlights.highlighter import Highlights
from screentell.summaries.models import Models

__all__ = ["NeedsOcr", "Summarizer"]

# A small file can hold a huge picture. Past a 4K monitor's size, a batch's pictures take turns, to bound its memory.
_LARGE_PIXELS = 9_000_000
_NOTICES = {
    "unsupported_language": "The text is too small, or in a script that the model cannot read, so it is only quoted.",
    "nothing_readable": "No text or known icon was found.",
    "low_confidence": "The summary may well be wrong or vague.",
}
_log = logging.getLogger(__name__)


@dataclass(repr=False)
class Reading:
    """A screen that has been read and highlighted, and is ready to be put into words."""

    screen: Screen
    highlights: Highlights
    style: Style
    elements: Elements
    watch: Stopwatch


class Summarizer:
    """Threads may share one."""

    def __init__(self, runtime: Runtime | None = None, *, models: Models | None = None) -> None:
        self._runtime = runtime or Runtime()
        self._models = models or Models.load(self._runtime)
        self.info = ModelInfo(version=self._models.version, provider=self._models.writer.provider)
        self._remote = writer_for(runtime.options) if runtime else None

    def warm_up(self) -> None:
        """Run every model once."""
        image, file = Image.new("RGB", (270, 480), "white"), io.BytesIO()
        draw = ImageDraw.Draw(image)
        draw.text((20, 60), "Settings", "black", font_size=24)
        draw.ellipse((200, 60, 224, 84), outline="black", width=3)
        image.save(file, "PNG")
        # The paper's style always takes the writer.
        self.summarize(ScreenRequest(file.getvalue(), style=Style.SCREEN2WORDS))

    def summarize(self, request: ScreenRequest, *, recent: RecentLines | None = None) -> Summary:
        """Give one caller's successive screens the same `recent`, and the lines that they share are read once."""
        result = self.summarize_batch([request], recent=[recent])[0]
        if isinstance(result, Exception):
            raise result
        return result

    def compare(self, before: ScreenRequest, after: ScreenRequest, *, recent: RecentLines | None = None) -> Changes:
        """What changed from one screen to the next."""
        pair, recent = ChangesRequest.of(before, after), recent or RecentLines()
        with naming_screen("earlier"):
            earlier = self.summarize(pair.before, recent=recent)
        with naming_screen("later"):
            later = self.summarize(pair.after, recent=recent)
        return changes.compare(earlier, later)

    def summarize_batch(
        self,
        requests: Sequence[ScreenRequest],
        *,
        ocr: bool = True,
        drafts: bool = False,
        recent: Sequence[RecentLines | None] = (),
    ) -> list[Summary | ScreentellError | NeedsOcr]:
        """One result for each request. With `ocr` off, a screen that needs it comes back as NeedsOcr.

        `drafts` is for a caller that asks the remote writer itself. `recent` has each request's own caller's lines.
        """
        start = time.perf_counter()
        one_large = threading.Lock()

        def read_one(index: int) -> Reading | ScreentellError | NeedsOcr:
            return self._read(requests[index], recent[index] if recent else None, ocr, one_large)

        def run(indices: Sequence[int]) -> tuple[list[Reading | ScreentellError | NeedsOcr], list[Summary]]:
            some = self._runtime.map(read_one, indices)
            return some, self.answer([reading for reading in some if isinstance(reading, Reading)])

        # On a CPU, writing for several screens at once saves less than giving each a core of its own.
        every = range(len(requests))
        parts = self._runtime.map(run, [[index] for index in every] if self._runtime.fills_cores(every) else [every])
        readings = [reading for some, _ in parts for reading in some]
        summaries = [summary for _, answers in parts for summary in answers]
        read = [reading for reading in readings if isinstance(reading, Reading)]
        for summary in summaries:
            summary.batch_size = len(summaries)
        if drafts or self._remote:
            made = [Draft.of(s, listing.all_elements(r.screen), r.style) for s, r in zip(summaries, read, strict=True)]
            summaries = self._remote.reword_batch(made) if self._remote else [*made]
        for summary in summaries:
            summary.timings_ms["total"] = round(1000 * (time.perf_counter() - start), 2)
        in_order = iter(summaries)
        return [next(in_order) if isinstance(reading, Reading) else reading for reading in readings]

    def _read(
        self, request: ScreenRequest, recent: RecentLines | None, ocr: bool, one_large: threading.Lock
    ) -> Reading | ScreentellError | NeedsOcr:
        watch = Stopwatch()
        try:
            with one_large if _is_large(request) else nullcontext():
                screen = self._models.reader.read(request, ocr=ocr, watch=watch, recent=recent)
            with watch.stage("highlights"):
                highlights = self._models.highlighter.highlight(screen)
            return Reading(highlights.applied_to(screen), highlights, request.style, request.elements, watch)
        except (ScreentellError, NeedsOcr) as error:
            # Its traceback would keep the decoded picture alive.
            return error.with_traceback(None)
        except Exception as error:
            # The exception's own message might quote the screen.
            _log.error("%s while reading a screen\n%s", type(error).__name__, "\n".join(tracebacks.stack(error)))
            return ScreentellError(Code.INTERNAL, "The screen could not be read.")

    def answer(self, readings: Sequence[Reading]) -> list[Summary]:
        shared, models = Stopwatch(), self._models
        choices = []
        for reading in readings:
            with reading.watch.stage("verify"):
                choices.append(Choice(reading.screen, reading.highlights, reading.style, models.words, models.verifier))
        undecided = [choice for choice in choices if choice.needs_writer]
        written = dict(zip(undecided, models.writer.write([one.prompt for one in undecided], shared), strict=True))
        summaries = []
        for reading, choice in zip(readings, choices, strict=True):
            with reading.watch.stage("verify"):
                wordings = choice.wordings(written.get(choice, []))
            summaries.append(self._summary(reading, wordings, len(readings), shared))
        return summaries

    def _summary(self, reading: Reading, wordings: list[Alternative], batch_size: int, shared: Stopwatch) -> Summary:
        screen, highlights = reading.screen, reading.highlights
        best, *others = wordings or [Alternative(summary="nothing readable on the screen", confidence=0)]
        codes = ["unsupported_language"] if screen.illegible or not screen.is_latin else []
        if best.confidence < self._models.verifier.thresholds["low_confidence"]:
            codes.append("low_confidence" if wordings else "nothing_readable")
        lists_all = reading.elements == Elements.ALL
        return Summary(
            summary=best.summary,
            confidence=best.confidence,
            alternatives=others,
            kind=highlights.kind,
            language=screen.language,
            title=screen.title,
            messages=screen.messages,
            elements=listing.all_elements(screen) if lists_all else listing.key_elements(screen, highlights),
            source=screen.source,
            warnings=[*screen.warnings, *(Notice(code=code, message=_NOTICES[code]) for code in codes)],
            model=self.info,
            batch_size=batch_size,
            timings_ms=reading.watch.ms | shared.ms,
        )


def _is_large(request: ScreenRequest) -> bool:
    return picture.pixel_count(request.screenshot or b"") > _LARGE_PIXELS
