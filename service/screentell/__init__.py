"""Tell what is on a screen, and what was done on it."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# ONNX Runtime reads this once, at import, and reports home unless it is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from screentell.schema.changes import Changes
from screentell.schema.errors import ScreentellError
from screentell.schema.narration import Narration
from screentell.schema.options import Options
from screentell.schema.summary import Elements, ScreenRequest, Style, Summary

if TYPE_CHECKING:
    from screentell.inference.recent import RecentLines
    from screentell.inference.runtime import Runtime
    from screentell.recordings.narrator import Narrator
    from screentell.summaries.summarizer import Summarizer

__all__ = [
    "Changes",
    "Elements",
    "Narration",
    "Narrator",
    "Options",
    "RecentLines",
    "Runtime",
    "ScreenRequest",
    "ScreentellError",
    "Style",
    "Summarizer",
    "Summary",
]

# Imported on first use, so that the gateway never loads ONNX Runtime.
_LAZY = {
    "Narrator": "recordings.narrator",
    "RecentLines": "inference.recent",
    "Runtime": "inference.runtime",
    "Summarizer": "summaries.summarizer",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'screentell' has no attribute {name!r}")
    return getattr(import_module(f"screentell.{_LAZY[name]}"), name)
