"""The lasting state of narration jobs, from which the queue can always be rebuilt.

A job exists exactly while its record does, and has ended once its outcome exists. Both are written create-only, so
each has one author. Everything but the record is named after the upload as well as the job: an idempotency key
that is used again after a DELETE gives the same id, and must not inherit anything.
"""

import logging
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable
from typing import IO, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from screentell.jobs.blobs import Blobs
from screentell.schema.errors import Code, Problem, ScreentellError, SetupError
from screentell.schema.narration import Narration
from screentell.settings import Settings

log = logging.getLogger(__name__)

_JOB_ID = re.compile(r"[0-9a-f]{32}")
_NAME = re.compile(rf"{_JOB_ID.pattern}(\.[0-9a-f]+)?")
_PREFIXES = ("records", "recordings", "input_logs", "checkpoints", "outcomes")
_RECORDS, _RECORDINGS, _INPUT_LOGS, _CHECKPOINTS, _OUTCOMES = _PREFIXES
_FILE_OVERHEAD_BYTES = 16 * 1024  # Its last block, and its folder's.


class Record(BaseModel):
    version: Literal[1] = 1
    name: str  # The job's id, a dot, and a random name for this upload.
    owner: str
    sha256: str  # Of the recording and its input log together.
    has_input_log: bool = False
    created_at: float
    request_id: str | None
    traceparent: str | None

    @property
    def id(self) -> str:
        return _job_id(self.name)


class Outcome(BaseModel):
    version: Literal[1] = 1
    ended_at: float
    result: Narration | None = None
    error: Problem | None = None

    @classmethod
    def of(cls, ending: Narration | Exception) -> "Outcome":
        if isinstance(ending, Narration):
            return cls(ended_at=time.time(), result=ending)
        return cls(ended_at=time.time(), error=Problem.of(ending))


_Document = TypeVar("_Document", Record, Outcome)


def _job_id(name: str) -> str:
    return name.partition(".")[0]


class JobStore:
    """Every method raises ScreentellError(UNAVAILABLE) when the store fails."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._blobs = Blobs(settings.storage_url)

    def check(self) -> None:
        """Some S3-compatible servers ignore If-None-Match, and a job could then end twice."""
        name = f"check-{secrets.token_hex(8)}"
        try:
            if not self._blobs.create(name, b"1") or self._blobs.create(name, b"2"):
                raise SetupError("The store does not honour conditional writes (If-None-Match).")
        finally:
            self._blobs.delete(name)
        self.check_room(0)

    def check_room(self, size: int) -> None:
        if self._blobs.free_bytes() - size < self._settings.min_free_disk_bytes:
            raise ScreentellError(Code.UNAVAILABLE, "The recording store is full. Try again later.")

    def check_writable(self) -> None:
        self.check_room(0)
        self._blobs.check_writable()

    async def upload(self, name: str, chunks: AsyncIterator[bytes]) -> None:
        await self._blobs.upload(f"{_RECORDINGS}/{name}", chunks)

    def save_input_log(self, name: str, data: bytes) -> None:
        """Call it after `upload`. The log is deleted with the recording, and by any sweep that finds it alone."""
        self._blobs.create(f"{_INPUT_LOGS}/{name}", data)

    def input_log(self, record: Record) -> bytes | None:
        return self._blobs.get(f"{_INPUT_LOGS}/{record.name}") if record.has_input_log else None

    def commit(self, record: Record) -> bool:
        """Make an upload a job. False if a job with this id exists; the upload is then dropped."""
        created = self._blobs.create(f"{_RECORDS}/{record.id}", record.model_dump_json().encode())
        if not created:
            self._delete_inputs(record.name)
        return created

    def record(self, job_id: str) -> Record | None:
        return self._read(Record, f"{_RECORDS}/{job_id}") if _JOB_ID.fullmatch(job_id) else None

    def record_named(self, name: str) -> Record | None:
        record = self.record(_job_id(name))
        return record if record and record.name == name else None

    def outcome(self, record: Record) -> Outcome | None:
        return self._read(Outcome, f"{_OUTCOMES}/{record.name}")

    def open_recording(self, record: Record, on_progress: Callable[[], None]) -> IO[bytes] | None:
        return self._blobs.open(f"{_RECORDINGS}/{record.name}", on_progress)

    def checkpoint(self, record: Record, model_version: str) -> bytes | None:
        """The last checkpoint, unless another version of the models made it."""
        header, _, state = (self._blobs.get(f"{_CHECKPOINTS}/{record.name}") or b"").partition(b"\n")
        return state if header == f"1 {model_version}".encode() else None

    def save_checkpoint(self, record: Record, model_version: str, state: bytes) -> None:
        self._blobs.put(f"{_CHECKPOINTS}/{record.name}", f"1 {model_version}\n".encode() + state)
        self._undo_if_erased(record)

    def end(self, record: Record, outcome: Outcome) -> bool:
        """Give a job its outcome and delete its recording. False if it has one already, or was erased."""
        data = outcome.model_dump_json().encode()
        if self._blobs.free_bytes() < len(data) + _FILE_OVERHEAD_BYTES:
            self._delete_inputs(record.name)  # They are about to go anyway, and their room lets the job end.
        created = self._blobs.create(f"{_OUTCOMES}/{record.name}", data)
        self._delete_inputs(record.name)
        return not self._undo_if_erased(record) and created

    def erase(self, record: Record) -> None:
        # The record goes first. A worker looks for it after each write, so one of the two removes that write.
        self._blobs.delete(f"{_RECORDS}/{record.id}")
        self._delete_data(record.name)

    def sweep(self) -> tuple[list[Record], list[Record]]:
        """Remove what is past its time or belongs to no job. Return the jobs still to run, and those that expired."""
        settings = self._settings
        # Records are listed last: a job's other blobs are then never seen without it, unless it was erased.
        input_logs, checkpoints, recordings, outcomes, records = (
            {name: age for name, age in self._blobs.ages(prefix).items() if _NAME.fullmatch(name)}
            for prefix in (_INPUT_LOGS, _CHECKPOINTS, _RECORDINGS, _OUTCOMES, _RECORDS)
        )
        for name, age in outcomes.items():
            if age > settings.job_ttl_s or _job_id(name) not in records:
                self._expire(name)

        unfinished, expired = [], []
        inputs = {*input_logs, *checkpoints, *recordings}
        for job_id in {*map(_job_id, inputs), *(records.keys() - map(_job_id, outcomes))}:
            raw = self._blobs.get(f"{_RECORDS}/{job_id}")
            if raw is None:
                continue
            try:
                record = Record.model_validate_json(raw)
            except ValidationError:
                # A newer release may have written it. It gets a job's whole life to be picked up.
                log.warning("a job's record cannot be read", extra={"job": job_id})
                if records.get(job_id, 0) > settings.job_ttl_s:
                    self._blobs.delete(f"{_RECORDS}/{job_id}")
                inputs -= {name for name in inputs if _job_id(name) == job_id}
                continue
            inputs.discard(record.name)
            if record.name in outcomes:
                self._delete_inputs(record.name)
            elif time.time() - record.created_at > settings.job_ttl_s:
                self.end(record, Outcome.of(ScreentellError(Code.DEADLINE_EXCEEDED, "The job expired unfinished.")))
                expired.append(record)
            else:
                unfinished.append(record)

        # A recording is stored before its record is, and a bucket dates it from the start of its upload.
        grace_s = settings.upload_timeout_s + settings.sweep_interval_s
        for name in inputs:
            if recordings.get(name, float("inf")) > grace_s:
                self._delete_inputs(name)
        for prefix in _PREFIXES:
            self._blobs.delete_partial(prefix, _NAME, grace_s)
        return sorted(unfinished, key=lambda record: record.created_at), expired

    def _expire(self, name: str) -> None:
        raw = self._blobs.get(f"{_RECORDS}/{_job_id(name)}")
        if raw is not None and name.encode() in raw:
            self._blobs.delete(f"{_RECORDS}/{_job_id(name)}")
        self._delete_data(name)

    def _read(self, kind: type[_Document], name: str) -> _Document | None:
        raw = self._blobs.get(name)
        try:
            return None if raw is None else kind.model_validate_json(raw)
        except ValidationError as error:
            raise ScreentellError(Code.UNAVAILABLE, "This job is stored in a format that cannot be read.") from error

    def _undo_if_erased(self, record: Record) -> bool:
        erased = self.record_named(record.name) is None
        if erased:
            self._delete_data(record.name)
        return erased

    def _delete_inputs(self, name: str) -> None:
        self._blobs.delete(f"{_INPUT_LOGS}/{name}", f"{_RECORDINGS}/{name}", f"{_CHECKPOINTS}/{name}")

    def _delete_data(self, name: str) -> None:
        self._delete_inputs(name)
        self._blobs.delete(f"{_OUTCOMES}/{name}")
