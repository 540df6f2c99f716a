"""Summaries that the operator's language model words. The wait is here, where it holds up no worker."""

import logging
import time
from dataclasses import replace

from screentell.gateway.cache import cache_key
from screentell.gateway.calls import Call
from screentell.gateway.dispatcher import Answer, Dispatcher
from screentell.remote.drafts import Draft
from screentell.remote.writer import RemoteWriter, failed
from screentell.schema.summary import ScreenRequest, Summary
from screentell.settings import Settings
from screentell.tasks import draft

log = logging.getLogger(__name__)

# Past this many calls in progress, a screen gets our own wording at once, so a stalled endpoint cannot fill a gateway.
_MOST_CALLS = 64
# Of the time that a call has left. The rest is for giving our own answer instead.
_TIME_SHARE = 0.8


class Wording:
    def __init__(self, settings: Settings, dispatcher: Dispatcher) -> None:
        self._writer = RemoteWriter(settings)
        self._dispatcher = dispatcher
        self._calls = 0

    async def summarize(self, request: ScreenRequest, call: Call) -> Answer[Summary]:
        answer = await self._dispatcher.run(draft.TASK, request, call)
        ours = answer.result
        assert isinstance(ours, Draft)
        return replace(answer, result=await self._reworded(ours, call) if self._writer.wants(ours) else ours.final())

    async def _reworded(self, ours: Draft, call: Call) -> Summary:
        """Phrases are cached apart from drafts, so that a failure is not remembered."""
        cache = self._dispatcher.cache
        key = cache_key((call.owner, "wording", self._writer.model), {"reading": ours.reading.encode()})
        if call.reads_cache and (phrase := cache.get(key)):
            return self._writer.worded(ours, phrase)
        summary = await self._ask(ours, call) if self._calls < _MOST_CALLS else failed(ours, "it is too busy")
        if summary.worded_by and call.writes_cache:
            cache.offer(key, summary.summary)
        for warning in summary.warnings:
            if warning.code == "writer_failed":
                log.warning(warning.message)
        return summary

    async def _ask(self, ours: Draft, call: Call) -> Summary:
        self._calls += 1
        try:
            return await self._writer.reword(ours, _TIME_SHARE * (call.deadline - time.monotonic()))
        finally:
            self._calls -= 1
