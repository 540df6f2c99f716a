"""Asks the program what can be acted on: through AT-SPI, or through the DOM."""

import itertools
import json
import os
import select
from typing import Any

from models.collector.desktop import Desktop, Element

PATIENCE_S = 40


class Channel:
    """JSON messages on the sandbox's standard streams."""

    def __init__(self, desktop: Desktop, separator: bytes) -> None:
        assert desktop.process.stdin and desktop.process.stdout
        self._input, self._output = desktop.process.stdin.fileno(), desktop.process.stdout.fileno()
        self._separator, self._buffer = separator, b""

    def send(self, message: dict[str, Any]) -> None:
        os.write(self._input, json.dumps(message).encode() + self._separator)

    def receive(self) -> Any:
        while self._separator not in self._buffer:
            if not select.select([self._output], [], [], PATIENCE_S)[0] or not (data := os.read(self._output, 65536)):
                raise EOFError("The program stopped answering.")
            self._buffer += data
        message, self._buffer = self._buffer.split(self._separator, 1)
        return json.loads(message)


def as_elements(rows: list[dict[str, Any]]) -> list[Element]:
    return [Element(**{**row, "box": tuple(row["box"])}) for row in rows]


class Accessibility:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop, self._channel = desktop, Channel(desktop, b"\n")

    def find(self, wanted: str) -> list[Element]:
        """Some of the top layer's elements. If a menu is open, only its items, or else the bare popup."""
        popup = self._desktop.popup()
        self._channel.send(
            {"wanted": "menu_item" if popup else wanted, "screen": [0, 0, *self._desktop.size], "popup": popup}
        )
        found = as_elements(self._channel.receive())
        return [Element("popup", "", popup), *found] if popup else found


class Browser:
    """Chromium's DevTools protocol, over its pipe."""

    def __init__(self, desktop: Desktop) -> None:
        self._channel, self._ids = Channel(desktop, b"\0"), itertools.count(1)
        self._session: dict[str, str] = {}
        pages: list[dict[str, Any]] = []
        while not pages:
            pages = [target for target in self.call("Target.getTargets")["targetInfos"] if target["type"] == "page"]
        self._session = self.call("Target.attachToTarget", targetId=pages[0]["targetId"], flatten=True)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        if desktop.program.touch:
            width, height = desktop.size
            self.call(
                "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=True
            )
            self.call("Emulation.setTouchEmulationEnabled", enabled=True)

    def send(self, method: str, **params: Any) -> int:
        number = next(self._ids)
        self._channel.send({"id": number, "method": method, "params": params, **self._session})
        return number

    def call(self, method: str, **params: Any) -> Any:
        number = self.send(method, **params)
        while (reply := self._channel.receive()).get("id") != number:
            pass
        return reply.get("result", {})

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return reply.get("result", {}).get("value")

    def find(self, wanted: str) -> list[Element]:
        return as_elements(self.evaluate("window.targets?.()") or [])
