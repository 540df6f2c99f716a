"""The programs that are recorded. A program belongs to one split, so the test programs are never trained on."""

from dataclasses import dataclass, replace
from typing import Literal

from models.common.displays import CHROMIUM_FLAGS

Subject = Literal["programs", "browser", "idle"]
CHROMIUM = (
    f"chromium {' '.join(CHROMIUM_FLAGS)} --no-sandbox --test-type --disable-gpu --no-first-run "
    "--disable-extensions --disable-features=Translate --password-store=basic "
    "--remote-debugging-pipe --window-position=0,0"
)
PAGE = CHROMIUM + " --window-size={width},{height} --kiosk --app=file:///collector/pages/"
# It reaches the sites on loopback, and nothing else.
WINDOW = (
    CHROMIUM + " --start-maximized --force-device-scale-factor={scale} "
    "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' about:blank"
)
# The gallery's apps and looks, in the gallery's splits.
TRAIN_LOOKS = ("bootstrap", "bootswatch", "bulma", "uikit", "fomantic", "pico", "govuk", "primer", "daisy", "plain")
TRAIN_SITES = ("flask-admin", "appbuilder", "sqlite-web", *TRAIN_LOOKS)


@dataclass(frozen=True)
class Program:
    name: str
    toolkit: Literal["gtk", "qt", "libreoffice", "chromium"]
    split: Literal["train", "validation", "test"]
    command: str
    takes: int
    large: bool = False  # it needs the whole display
    touch: bool = False
    sites: tuple[str, ...] = ()  # a browser's: each has a quick take, then a slow one
    idle: bool = False  # nobody acts

    @property
    def subject(self) -> Subject:
        return "idle" if self.idle else "browser" if self.sites else "programs"


PROGRAMS = [
    Program("workbench", "chromium", "train", PAGE + "workbench.html#{seed}", 28),
    Program("phone", "chromium", "train", PAGE + "phone.html#{seed}", 26, touch=True),
    Program("mousepad", "gtk", "train", "mousepad notes.txt report.txt", 6),
    Program("thunar", "gtk", "train", "thunar Documents", 8),
    Program("galculator", "gtk", "train", "galculator", 2),
    Program("widget-factory", "gtk", "train", "gtk3-widget-factory", 6, large=True),
    Program("featherpad", "qt", "train", "featherpad notes.txt report.txt", 6),
    Program("kolourpaint", "qt", "train", "kolourpaint", 7, large=True),
    Program("speedcrunch", "qt", "train", "speedcrunch", 3),
    Program("calc", "libreoffice", "train", "localc --nologo --norestore --infilter=CSV:44,34,76 table.csv", 9, True),
    Program("abiword", "gtk", "train", "abiword report.txt", 6, large=True),
    Program("pluma", "gtk", "train", "pluma notes.txt report.txt", 5),
    Program("meld", "gtk", "train", "meld notes.txt report.txt", 3, large=True),
    Program("caja", "gtk", "train", "caja --no-desktop Documents", 6),
    Program("kwrite", "qt", "train", "kwrite notes.txt", 5),
    Program("geany", "gtk", "validation", "geany notes.txt report.txt", 5, large=True),
    Program("pcmanfm-qt", "qt", "validation", "pcmanfm-qt Documents", 5),
    Program("handset", "chromium", "validation", PAGE + "phone.html#{seed}", 4, touch=True),
    Program("gnumeric", "gtk", "test", "gnumeric --no-splash table.csv", 5, large=True),
    Program("sqlitebrowser", "qt", "test", "sqlitebrowser -t items table.db", 5, large=True),
    Program("writer", "libreoffice", "test", "lowriter --nologo --norestore report.txt", 5, large=True),
    Program("web", "chromium", "train", WINDOW, 78, sites=TRAIN_SITES),
    Program("idle", "chromium", "train", WINDOW, 40, sites=TRAIN_SITES[::-3], idle=True),
    Program("datasette", "chromium", "validation", WINDOW, 4, sites=("datasette",)),
    Program("spectre", "chromium", "validation", WINDOW, 8, sites=("spectre",)),
    Program("idle-validation", "chromium", "validation", WINDOW, 10, sites=("datasette", "spectre"), idle=True),
    Program("sqladmin", "chromium", "test", WINDOW, 4, sites=("sqladmin",)),
    Program("carbon", "chromium", "test", WINDOW, 2, sites=("carbon",)),
    Program("foundation", "chromium", "test", WINDOW, 2, sites=("foundation",)),
    Program("shoelace", "chromium", "test", WINDOW, 2, sites=("shoelace",)),
    Program("idle-test", "chromium", "test", WINDOW, 10, sites=("sqladmin", "carbon", "foundation"), idle=True),
]


def chosen(wishes: list[str]) -> list[Program]:
    """Each wish is a program's name, or NAME=TAKES."""
    named = {program.name: program for program in PROGRAMS}
    parts = [wish.partition("=") for wish in wishes]
    return [replace(named[name], takes=int(takes or named[name].takes)) for name, _, takes in parts]
