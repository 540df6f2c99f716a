"""Summarising one screen."""

from typing import TYPE_CHECKING

from screentell.jobs.protocol import Lane
from screentell.schema.options import MB
from screentell.schema.summary import ScreenRequest, Summary
from screentell.tasks import Batch, Task, WrongLane

if TYPE_CHECKING:
    from screentell.summaries.summarizer import Summarizer

# Past either size, reading a tree takes as long as OCR does.
_LARGE_TREE_BYTES = 2 * MB
_LARGE_TREE_NODES = 10_000
_NODE_MARKS = (b"<", b"{", b"- ")  # Of XML, JSON and YAML. Counting them can only overestimate.


def _lane(request: ScreenRequest) -> Lane:
    tree = request.hierarchy
    if not tree or len(tree) > _LARGE_TREE_BYTES or sum(map(tree.count, _NODE_MARKS)) > _LARGE_TREE_NODES:
        return Lane.OCR
    return Lane.SCREENS


def run_batch(
    summarizer: "Summarizer", batch: Batch[ScreenRequest], *, drafts: bool = False
) -> list[Summary | Exception]:
    from screentell.summaries.summarizer import NeedsOcr

    results = summarizer.summarize_batch(batch.requests, ocr=batch.lane is Lane.OCR, drafts=drafts, recent=batch.recent)
    return [WrongLane() if isinstance(result, NeedsOcr) else result for result in results]


TASK = Task("summarize", ScreenRequest, Summary, _lane, run_batch)
