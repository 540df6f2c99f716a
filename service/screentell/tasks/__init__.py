"""The kinds of request that a screens worker answers. Each is a module here with a `TASK`.

Gateways import these modules too, so a batch function imports the library inside its body.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from screentell.jobs.protocol import Lane
from screentell.schema.request import RequestT

if TYPE_CHECKING:
    from screentell.inference.recent import RecentLines
    from screentell.summaries.summarizer import Summarizer

ResultT = TypeVar("ResultT", bound=BaseModel)


class WrongLane(Exception):
    """Stands in a batch's results for a request that turned out to be slow work. It is queued again as such."""


@dataclass(frozen=True, repr=False)
class Batch(Generic[RequestT]):
    lane: Lane
    requests: Sequence[RequestT]
    # For each request, the lines that were lately read for its owner, unless it may not use them.
    recent: Sequence["RecentLines | None"]


@dataclass(frozen=True)
class Task(Generic[RequestT, ResultT]):
    name: str  # That of its module.
    request: type[RequestT]
    result: type[ResultT]
    lane: Callable[[RequestT], Lane]
    # Gives one result or exception for each request, in order.
    run_batch: Callable[["Summarizer", Batch[RequestT]], Sequence[ResultT | Exception]]


def find(name: str) -> Task[Any, Any]:
    task: Task[Any, Any] = import_module(f"{__name__}.{name}").TASK
    return task
