"""Films a display, and logs the cursor's pictures beside the film.

The film has no pointer in it. Like FFmpeg's x11grab, we draw the cursor on afterwards (see variants.py), which lets
one take serve with many cursor themes.
"""

import threading
import time
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from Xlib.display import Display
from Xlib.ext import xfixes

from models.collector.desktop import Desktop

RATE = 30


class Capture(threading.Thread):
    def __init__(self, desktop: Desktop, path: Path) -> None:
        super().__init__(daemon=True)
        self._desktop, self._path = desktop, path
        self._finished = threading.Event()
        self._origin = time.monotonic()
        self.changes: list[tuple[float, int]] = []  # when the picture changed, and by how many pixels
        self.cursors: dict[str, dict[str, Any]] = {}
        self.cursor_changes: list[tuple[float, str]] = []

    def now(self) -> float:
        return round(time.monotonic() - self._origin, 3)

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def run(self) -> None:
        width, height = self._desktop.size
        screen = self._desktop.screen()
        x = Display(self._desktop.name)
        x.xfixes_query_version()
        x.xfixes_select_cursor_input(x.screen().root, xfixes.XFixesDisplayCursorNotifyMask)
        self._log_cursor(x)
        last = np.zeros_like(screen)
        with av.open(str(self._path), "w", format="matroska") as container:
            stream = container.add_stream("libx264", RATE, {"preset": "ultrafast", "crf": "10", "threads": "1"})
            stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
            stream.codec_context.time_base = Fraction(1, 1000)
            while not self._finished.wait(1 / RATE):
                if events := x.pending_events():
                    for _ in range(events):
                        x.next_event()
                    self._log_cursor(x)
                if changed := int(np.count_nonzero(screen.view(np.uint32) != last.view(np.uint32))):
                    np.copyto(last, screen)
                    planes = np.asarray(cv2.cvtColor(last, cv2.COLOR_BGRA2YUV_I420), np.uint8)
                    frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
                    self.changes.append((self.now(), changed))
                    frame.pts, frame.time_base = round(self.changes[-1][0] * 1000), Fraction(1, 1000)
                    container.mux(stream.encode(frame))
            container.mux(stream.encode())
        x.close()

    def _log_cursor(self, x: Any) -> None:
        image = x.xfixes_get_cursor_image(x.screen().root)
        key = str(hash((image.xhot, image.yhot, *image.cursor_image)))
        self.cursors[key] = {"width": image.width, "x": image.xhot, "y": image.yhot, "argb": list(image.cursor_image)}
        self.cursor_changes.append((self.now(), key))
