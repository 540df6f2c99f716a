"""What gateways and workers agree on: the keys in Redis, and the messages kept under them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from importlib import resources
from typing import Any, Literal

from pydantic import BaseModel

from screentell.schema.common import ModelInfo
from screentell.schema.errors import Problem, SetupError
from screentell.settings import Settings

# The version is part of every key, so releases that disagree on these formats never read each other's entries.
# The braces put all keys in one hash slot, as scripts need.
PREFIX = "{screentell}:v2"
GROUP = "workers"
USAGE = f"{PREFIX}:usage"
WORKERS = f"{PREFIX}:workers"
REPORTS = f"{PREFIX}:reports"
SWEEP_LOCK = f"{PREFIX}:sweep"
BLOCK_S = 1

_ENVELOPE = ":envelope"  # No field of a request can have this name.
_SCRIPT = resources.files(__package__).joinpath("queue.lua").read_bytes()

WorkerKind = Literal["screens", "recordings"]


class Lane(StrEnum):
    """Each kind of work has its own stream, so that fast work never waits behind slow work."""

    SCREENS = "screens"
    OCR = "ocr"  # And other slow work on screens, such as reading a very large tree.
    RECORDINGS = "recordings"

    @property
    def stream(self) -> str:
        return f"{PREFIX}:{self.value}"


class Envelope(BaseModel):
    """What travels with a request: the task that answers it, and where its reply goes."""

    task: str
    mailbox: str
    request_id: str | None = None
    traceparent: str | None = None
    # Whose recently read lines a worker may use and add to. None if the call turned caching off.
    owner: str | None = None


@dataclass(frozen=True, repr=False)
class Payload:
    """A request in the queue. Only its task knows what the parts mean."""

    envelope: Envelope
    parts: Mapping[str, bytes]

    def to_hash(self) -> dict[Any, Any]:
        return {_ENVELOPE: self.envelope.model_dump_json(), **self.parts}

    @classmethod
    def from_hash(cls, fields: Mapping[bytes, bytes]) -> "Payload":
        parts = {name.decode(): data for name, data in fields.items()}
        return cls(Envelope.model_validate_json(parts.pop(_ENVELOPE)), parts)


class Reply(BaseModel):
    """A worker's answer to one request: a result as JSON, an error, or word that it belongs in the OCR lane."""

    job: str
    queue_ms: float
    work_ms: float  # Its share of its batch's time, over the number of its worker's processes.
    model_version: str
    result: str = ""
    error: Problem | None = None
    wrong_lane: bool = False


class Report(BaseModel):
    """How a narration ended. Gateways turn it into metrics, as its worker may be scaled away before a scrape."""

    outcome: str
    timings_ms: dict[str, float]


class WorkerInfo(BaseModel):
    """A worker that is warmed up and taking jobs."""

    name: str
    kind: WorkerKind
    model: ModelInfo


def job_key(job: str) -> str:
    return f"{PREFIX}:job:{job}"


def payload_key(job: str) -> str:
    return f"{PREFIX}:payload:{job}"


def script(operation: str, job: str = "", *args: str | bytes | float, mailbox: str = REPORTS) -> tuple[Any, ...]:
    """The command that runs one operation of queue.lua. Sending the source each time survives any restart."""
    keys = (job_key(job), payload_key(job), USAGE, WORKERS, mailbox, *(lane.stream for lane in Lane))
    return ("EVAL", _SCRIPT, len(keys), *keys, operation, job, *args)


def connection_options(settings: Settings) -> dict[str, Any]:
    if settings.redis_url is None:
        raise SetupError(
            "Set --redis-url or SCREENTELL_REDIS_URL, or use `screentell serve`, which runs its own Redis."
        )
    return {
        "url": settings.redis_url.get_secret_value(),
        "password": settings.redis_password.get_secret_value() if settings.redis_password else None,
        "protocol": 2,
        "socket_timeout": BLOCK_S + 3,
        "socket_connect_timeout": 1,
    }


def check_server(version: str) -> None:
    if int(version.split(".")[0]) < 7:
        raise SetupError(f"The queue needs Redis 7 or later, or Valkey; this server is Redis {version}.")
