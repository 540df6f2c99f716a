"""Runs a GTK or Qt program on a private display, and captures its picture and its accessibility tree."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

from models.common.displays import xvfb

DUMPER = Path(__file__).parents[2] / "examples/atspi_dump.py"


class Display:
    """One program, alone on a private display with an empty home folder."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment

    def xdotool(self, *arguments: str) -> None:
        subprocess.run(["xdotool", *arguments], env=self._environment, check=True)

    def capture(self, unlike: bytes = b"") -> bytes:
        """The tree, once a window is active, differs from `unlike`, and has stopped changing."""
        before = b""
        for _ in range(25):
            time.sleep(0.7)
            tree = subprocess.run(["/usr/bin/python3", DUMPER], env=self._environment, capture_output=True).stdout
            if tree == before != unlike and b'active="true"' in tree:
                return tree
            before = tree
        raise TimeoutError("the program showed no new window")

    def screenshot(self, file: Path) -> None:
        ImageGrab.grab(xdisplay=self._environment["DISPLAY"]).save(file)


@contextmanager
def display(command: str, size: tuple[int, int] = (1024, 700)) -> Iterator[Display]:
    script = "echo $DBUS_SESSION_BUS_ADDRESS; exec >/dev/null; /usr/libexec/at-spi-bus-launcher --launch-immediately & "
    script += f"openbox & sleep 1; {command}"
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True, "start_new_session": True}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, xvfb(size) as name:
        for folder in ("Documents", "Downloads", "Music", "Pictures"):
            Path(home, folder).mkdir()
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "XDG_RUNTIME_DIR": home,
            "LANG": "C.UTF-8",
            "DISPLAY": name,
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        launch = ["dbus-run-session", "--", "sh", "-c", script]
        with subprocess.Popen(launch, env=environment, cwd=home, **quiet) as program:
            try:
                yield Display(environment | {"DBUS_SESSION_BUS_ADDRESS": program.stdout.readline().strip()})
            finally:
                os.killpg(program.pid, signal.SIGKILL)
