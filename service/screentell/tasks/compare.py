"""Comparing two screens that have been summarized with `elements=all`."""

from typing import TYPE_CHECKING

from screentell.jobs.protocol import Lane
from screentell.schema.changes import Changes
from screentell.schema.request import Request
from screentell.schema.summary import Summary
from screentell.tasks import Batch, Task

if TYPE_CHECKING:
    from screentell.summaries.summarizer import Summarizer

_MANY_ELEMENTS = 5_000


class SummaryPair(Request):
    before: Summary
    after: Summary


def _lane(pair: SummaryPair) -> Lane:
    return Lane.OCR if len(pair.before.elements) + len(pair.after.elements) > _MANY_ELEMENTS else Lane.SCREENS


def _run_batch(_: "Summarizer", batch: Batch[SummaryPair]) -> list[Changes]:
    from screentell.summaries.changes import compare

    return [compare(pair.before, pair.after) for pair in batch.requests]


TASK = Task("compare", SummaryPair, Changes, _lane, _run_batch)
