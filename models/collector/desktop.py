"""A private X display with one program on it, confined so that random clicks can harm nothing."""

import json
import os
import random
import shlex
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from Xlib import X
from Xlib.display import Display
from Xlib.error import XError

from models.collector import documents
from models.collector.programs import Program
from models.common.displays import xvfb

Bounds = tuple[int, int, int, int]  # left, top, width, height
HERE = Path(__file__).parent
HOME = "/home/user"
GTK_THEMES = ["Adwaita", "Adwaita:dark", "Arc", "Arc-Dark", "Greybird", "Greybird-dark", "HighContrast"]
CURSOR_THEMES = ["Adwaita", "DMZ-White", "DMZ-Black", "breeze_cursors", "Breeze_Snow", "Bibata-Modern-Classic"]
FRAME_THEMES = ["Clearlooks", "Onyx", "Natura", "Breeze-ob", "Bear2", "Orang"]
WIDEST_PAGE = 1280  # on a wider display, a browser is scaled up, as on a dense screen
# Offers to keep passwords and entries would cover the page.
PREFERENCES = {"credentials_enable_service": False, "autofill": {"profile_enabled": False}}
FONTS = ["Cantarell", "Noto Sans", "DejaVu Sans", "Open Sans", "Liberation Sans", "Roboto"]


@dataclass(frozen=True)
class Element:
    """Something to act on. `kind` is one of the words that accessibility.py and the pages share."""

    kind: str
    name: str
    box: Bounds
    in_dialog: bool = False


class Desktop:
    """`process` talks on its standard streams: DevTools for Chromium, else accessibility.py."""

    def __init__(self, program: Program, size: tuple[int, int], rng: random.Random) -> None:
        self.program, self.size = program, size
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self._framebuffer = folder / "Xvfb_screen0"
            self.name = stack.enter_context(xvfb(size, "-fbdir", str(folder)))
            self.x: Any = Display(self.name)
            stack.callback(self.x.close)
            home = folder / "home"
            self.process = _start(stack, self._sandboxed(home, rng), self._furnish(home, rng))
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def screen(self) -> Any:
        """A live view of the display's pixels, as BGRA."""
        width, height = self.size
        return np.memmap(self._framebuffer, np.uint8, "r")[-width * height * 4 :].reshape(height, width, 4)

    def popup(self) -> Bounds | None:
        """The topmost open menu or drop-down list. They are the windows that bypass the window manager."""
        kind, tooltip = (self.x.get_atom(f"_NET_WM_WINDOW_TYPE{end}") for end in ("", "_TOOLTIP"))
        for window in reversed(self.x.screen().root.query_tree().children):
            try:
                attributes = window.get_attributes()
                if attributes.override_redirect and attributes.map_state == X.IsViewable:
                    place, kinds = window.get_geometry(), window.get_full_property(kind, X.AnyPropertyType)
                    if min(place.width, place.height) > 30 and not (kinds and tooltip in kinds.value):
                        return place.x, place.y, place.width, place.height
            except XError:  # it closed meanwhile
                continue
        return None

    def _sandboxed(self, home: Path, rng: random.Random) -> list[str]:
        command = ["bwrap", "--unshare-pid", "--unshare-uts", "--hostname", "desktop"]
        command += [] if self.program.sites else ["--unshare-net"]
        command += ["--die-with-parent", "--unshare-user", "--uid", "65534", "--gid", "65534"]
        for path in ("/usr", "/etc", "/var/cache", "/var/lib", "/bin", "/lib", "/lib64", "/sys"):
            command += ["--ro-bind-try", path, path]
        socket = f"/tmp/.X11-unix/X{self.name[1:]}"
        command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--ro-bind", socket, socket]
        command += ["--ro-bind", str(HERE), "/collector", "--bind", str(home), HOME, "--chdir", HOME]
        width, height = self.size
        scale = max(1, width / WIDEST_PAGE)
        launch = self.program.command.format(seed=rng.randrange(10**6), width=width, height=height, scale=scale)
        quiet = "</dev/null >/dev/null &"
        if self.program.toolkit == "chromium":
            manager = f"openbox {quiet} sleep 0.5; " if self.program.sites else ""
            return [*command, "sh", "-c", f"{manager}exec {launch} 3<&0 4>&1 </dev/null >/dev/null"]
        color = shlex.quote(f"#{rng.randrange(1 << 24):06x}")
        script = f"/usr/libexec/at-spi-bus-launcher --launch-immediately {quiet} xsetroot -solid {color}; "
        script += f"openbox {quiet} sleep 1; {launch} {quiet} exec /usr/bin/python3 -I /collector/accessibility.py"
        return [*command, "dbus-run-session", "--", "sh", "-c", script]

    def _furnish(self, home: Path, rng: random.Random) -> dict[str, str]:
        """Fill the home folder and choose the look. Returns the environment."""
        documents.write(home, rng)
        cursors, cursor_size = rng.choice(CURSOR_THEMES), rng.choice([24, 24, 24, 32])
        maximized = "yes" if self.program.large or self.program.sites or rng.random() < 0.6 else "no"
        settings = {
            "gtk-3.0/settings.ini": f"[Settings]\ngtk-font-name={rng.choice(FONTS)} {rng.choice([9, 10, 11])}\n"
            f"gtk-icon-theme-name={rng.choice(['Adwaita', 'Papirus', 'breeze'])}\n"
            f"gtk-cursor-theme-name={cursors}\ngtk-cursor-theme-size={cursor_size}\n",
            "openbox/rc.xml": (HERE / "openbox.xml").read_text().format(theme=rng.choice(FRAME_THEMES), full=maximized),
            "chromium/Default/Preferences": json.dumps(PREFERENCES),
            "libreoffice/4/user/registrymodifications.xcu": (HERE / "libreoffice.xcu").read_text(),
        }
        for name, text in settings.items():
            path = home / ".config" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return {
            "HOME": HOME,
            "DISPLAY": self.name,
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": "/tmp",
            "GTK_THEME": rng.choice(GTK_THEMES),
            "XCURSOR_THEME": cursors,
            "XCURSOR_SIZE": str(cursor_size),
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "QT_QPA_PLATFORMTHEME": "gtk3",
            "QT_STYLE_OVERRIDE": rng.choice(["Fusion", "Fusion", "Windows"]),
            "QT_XCB_GL_INTEGRATION": "none",
            "GDK_GL": "disable",
            "SAL_USE_VCLPLUGIN": "gtk3",
        }


def _start(stack: ExitStack, command: list[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    env = {"PATH": f"/usr/bin:{os.defpath}", **environment}
    process = stack.enter_context(
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env)
    )
    stack.callback(process.terminate)
    return process
