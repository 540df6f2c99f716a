"""One call, whichever protocol brought it."""

import logging
import math
import re
import secrets
from collections.abc import Mapping

from screentell import tracebacks
from screentell.gateway.memory import Account
from screentell.schema.errors import Problem, ScreentellError

log = logging.getLogger(__name__)

_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)


class Call:
    # Set once the caller's key has been checked.
    owner: str
    memory: Account

    def __init__(self, protocol: str, headers: Mapping[str, str], operation: str = "unknown") -> None:
        self.protocol = protocol
        self.headers = headers
        self.operation = operation
        offered = headers.get("x-request-id", "")
        self.request_id = offered if _REQUEST_ID.fullmatch(offered) else secrets.token_hex(8)
        self.deadline = math.inf  # On the monotonic clock.
        self.outcome = "ok"
        directives = {word.strip().lower() for word in headers.get("cache-control", "").split(",")}
        self.writes_cache = "no-store" not in directives
        self.reads_cache = self.writes_cache and "no-cache" not in directives

    def child(self, operation: str) -> "Call":
        """A call for one item of this stream."""
        child = Call(self.protocol, self.headers, operation)
        child.request_id, child.deadline = self.request_id, self.deadline
        return child

    def fail(self, error: Exception) -> Problem:
        """Record the failure, and give what the caller may be told of it."""
        if not isinstance(error, ScreentellError):
            log.error("a call failed", exc_info=error)
        tracebacks.release(error)
        problem = Problem.of(error)
        self.outcome = problem.code
        return problem
