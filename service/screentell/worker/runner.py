"""Runs a batch of requests through the models. A screens worker has one of these in each of its processes."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from screentell import tasks
from screentell.inference.runtime import Runtime
from screentell.jobs.protocol import Lane, Payload
from screentell.schema.common import ModelInfo
from screentell.schema.errors import Problem
from screentell.summaries.summarizer import Summarizer
from screentell.worker.memory import trim_memory
from screentell.worker.owners import Owners
from screentell.worker.pace import share_cores

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    """A result as JSON, an error, or word that the request belongs in the OCR lane."""

    result: str = ""
    error: Problem | None = None
    wrong_lane: bool = False

    @classmethod
    def of(cls, result: BaseModel | Exception) -> "Outcome":
        if isinstance(result, tasks.WrongLane):
            return cls(wrong_lane=True)
        return cls(error=Problem.of(result)) if isinstance(result, Exception) else cls(result.model_dump_json())


class Runner:
    """Threads may share one. All that goes in and out can be pickled."""

    def __init__(self, runtime: Runtime, ttl_s: float) -> None:
        share_cores(runtime.provider)
        self._summarizer, self._owners = Summarizer(runtime), Owners(ttl_s)
        self._summarizer.warm_up()
        trim_memory()

    def info(self) -> ModelInfo:
        return self._summarizer.info

    def expire(self) -> None:
        """Forget the lines that were read too long ago."""
        self._owners.expire()

    def run(self, name: str, lane: Lane, payloads: Sequence[Payload]) -> list[Outcome]:
        try:
            task = tasks.find(name)
            requests = [task.request.from_parts(payload.parts) for payload in payloads]
            recent = [self._owners.recent(payload.envelope.owner) for payload in payloads]
            return list(map(Outcome.of, task.run_batch(self._summarizer, tasks.Batch(lane, requests, recent))))
        except Exception as error:
            if len(payloads) == 1:
                log.exception("a screen failed", extra={"request_id": payloads[0].envelope.request_id})
                return [Outcome.of(error)]
        # Whichever request broke the batch must fail alone.
        return [outcome for payload in payloads for outcome in self.run(name, lane, [payload])]
