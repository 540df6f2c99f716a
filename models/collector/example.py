"""Record examples/recording.mp4: a few fixed steps in the Mousepad text editor."""

import argparse
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from models.collector.desktop import Element
from models.collector.programs import PROGRAMS
from models.collector.record import record
from models.collector.user import User
from models.collector.variants import Treatment, render

SEED = "example-3"


def _named(user: User, name: str) -> Element:
    """Each look sees only part of the tree, so it may take a few."""
    return next(element for _ in range(40) for element in user.find("everything") if element.name == name)


def script(user: User) -> None:
    page = next(element for _ in range(40) for element in user.find("document") if element.kind == "document")
    left, top, width, height = page.box
    user.hand.reach((left + width * 0.6, top + height * 0.5))
    time.sleep(0.4)
    with user.labelled("scroll", direction="down"):
        for _ in range(6):
            user.hand.wheel(down=True)
            time.sleep(0.07)
    time.sleep(1)
    user.click(_named(user, "Search"), "left_click")
    time.sleep(0.8)
    user.click(_named(user, "Find and Replace..."), "left_click")
    time.sleep(1)
    # The walk does not enter combo boxes, so the field is placed from the button.
    close = _named(user, "Close").box
    user.click(Element("field", "", (close[0] - 110, close[1] - 174, 60, 12)), "left_click")
    user.hand.reach((user.hand.at[0] + 40, user.hand.at[1] + 34))
    time.sleep(0.4)
    with user.labelled("type", x=None, y=None, text="budget"):
        for letter in "budget":
            user.hand.key(letter)
            user.hand.pause(0.14, 0.25)
    time.sleep(1)
    user.click(_named(user, "Close"), "left_click")
    time.sleep(0.6)
    user.click(replace(page, kind="item", box=(left + width - 340, top + 60, 40, 40)), "right_click")
    time.sleep(0.8)
    user.actions[-1]["left_popup"] = True
    time.sleep(0.4)
    user.click(_named(user, "Select All"), "left_click")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", type=Path, help="the path to write, without .mp4")
    target = parser.parse_args().target
    with tempfile.TemporaryDirectory() as folder:
        take = Path(folder) / SEED
        record(next(program for program in PROGRAMS if program.name == "mousepad"), take, script, (960, 600))
        render(take, target, Treatment(fps=20, crf=26, preset="medium", keyframe_gap=1000), {}, random.Random(0))


if __name__ == "__main__":
    main()
