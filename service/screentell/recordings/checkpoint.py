"""A narration in progress, and the bytes that it is saved as."""

import io
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from pydantic import BaseModel

from screentell.recordings.actions.timeline import Timeline
from screentell.recordings.tracking.search import Candidate
from screentell.schema.common import Notice
from screentell.schema.narration import Action

FORMAT = 1


class Notes(BaseModel):
    """The part that is not arrays. `source` names the format, the models and the file that it holds good for."""

    source: str
    duration_s: float | None = None  # known once the first pass is over
    warnings: list[Notice] = []
    actions: list[Action] = []
    read_by: str = ""  # the version of the models that captioned `actions`
    last_screen: str | None = None
    rewordings: list[str | None] = []  # the remote model's, for the actions that it has been asked about
    vlm_failures_in_a_row: int = 0
    candidates: list[Candidate] | None = None
    pointer: Candidate | None = None


@dataclass
class Work:
    notes: Notes
    timeline: Timeline = field(default_factory=Timeline)

    def dump(self) -> bytes:
        timeline, buffer = self.timeline, io.BytesIO()
        notes = self.notes.model_copy(update={"candidates": timeline.candidates, "pointer": timeline.pointer})
        text = np.frombuffer(notes.model_dump_json().encode(), np.uint8)
        np.savez_compressed(buffer, notes=text, track=timeline.track, levels=timeline.levels, rows=timeline.rows)
        return buffer.getvalue()

    @classmethod
    def load(cls, blob: bytes) -> "Work":
        with np.load(io.BytesIO(blob), allow_pickle=False) as saved:
            notes = Notes.model_validate_json(saved["notes"].tobytes())
            return cls(notes, Timeline(saved["track"], saved["levels"], saved["rows"], notes.candidates, notes.pointer))

    @classmethod
    def resume(cls, blob: bytes | None, source: str) -> "Work":
        """Start afresh if `blob` is missing, damaged or stale: a checkpoint only ever saves time."""
        source = f"{FORMAT} {source}"
        with suppress(ValueError, KeyError, EOFError, OSError, TypeError, zipfile.BadZipFile, zlib.error):
            if blob and (work := cls.load(blob)).notes.source == source:
                return work
        return cls(Notes(source=source))
