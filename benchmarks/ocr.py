"""Reading a screenshot's text, beside RapidOCR's own pipeline, which has the same two models."""

import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from rapidocr import RapidOCR

from benchmarks import tables
from benchmarks.cases import Files
from screentell import Elements, Options, Runtime, ScreenRequest, Summarizer
from screentell.inference.networks.ocr import Ocr
from screentell.screens.screenshot import lines, picture
from screentell.screens.screenshot.strokes import at_reading_size

PEER = "RapidOCR"
# Single letters are mostly icons.
_WORD = re.compile(r"\w\w+")


class InFloat(Runtime):
    def session(self, graph: Any, **options: Any) -> Any:
        return super().session(graph, **options | {"int8": False})


def readers(options: Options) -> dict[str, Callable[[bytes], Iterable[str]]]:
    runtime = Runtime(options)
    peer = RapidOCR(
        params={"EngineConfig.onnxruntime.intra_op_num_threads": runtime.threads, "Global.log_level": "error"}
    )
    summarizer = Summarizer(runtime)

    def by(ocr: Ocr) -> Callable[[bytes], list[str]]:
        return lambda data: [line.text for line in lines.read(at_reading_size(picture.decode(data, options)), ocr)]

    def labels(data: bytes) -> list[str]:
        return [element.label for element in summarizer.summarize(ScreenRequest(data, elements=Elements.ALL)).elements]

    return {
        PEER: lambda data: peer(data).txts or (),
        "Our OCR in float, as on a GPU": by(Ocr.load(InFloat(options))),
        "Our OCR in int8, as on a CPU": by(Ocr.load(runtime)),
        "The whole answer, `elements=all`": labels,
    }


def run(screens: Sequence[Files]) -> None:
    pictures = [Path(files["screenshot"]).read_bytes() for files in screens]
    each = readers(Options(device="cpu"))
    times: dict[str, list[float]] = defaultdict(list)
    words: dict[str, list[Counter[str]]] = defaultdict(list)
    for read in each.values():
        read(pictures[0])
    for data in pictures:
        for name, read in each.items():
            started = time.perf_counter()
            texts = read(data)
            times[name].append(1000 * (time.perf_counter() - started))
            words[name].append(Counter(_WORD.findall(" ".join(texts).lower())))
    total = sum(found.total() for found in words[PEER])
    tables.heading("Beside RapidOCR", f"{len(pictures)} screenshots", "Mean", "Times faster", f"Of its {total:,} words")
    for name in each:
        mean = statistics.mean(times[name])
        shared = sum((ours & theirs).total() for ours, theirs in zip(words[name], words[PEER], strict=True))
        tables.row(name, tables.duration(mean), f"{statistics.mean(times[PEER]) / mean:.1f}", f"{shared / total:.1%}")
