"""Record the tests' two short clips: a long press and a tap on a phone page, and a double click and a drag."""

import argparse
import random
import tempfile
import time
from pathlib import Path

from models.collector.desktop import Element
from models.collector.programs import PROGRAMS
from models.collector.record import record
from models.collector.user import PhoneUser, User
from models.collector.variants import Treatment, render


def _some(user: User, kind: str) -> list[Element]:
    return [element for element in user.find("everything") if element.kind == kind]


def touch(user: User) -> None:
    assert isinstance(user, PhoneUser)
    while not (rows := _some(user, "item")):  # go on until a page has a list
        back = _some(user, "button")[0]
        user.hand.jump(user.point_in(back))
        user.tap(back)
        time.sleep(1.5)
    user.hand.jump(user.point_in(rows[2]))
    user.hold(rows[2])
    time.sleep(1.2)
    choice = _some(user, "menu_item")[0]
    user.hand.jump(user.point_in(choice))
    user.tap(choice)


def mouse(user: User) -> None:
    page = next(element for _ in range(40) for element in user.find("document") if element.kind == "document")
    left, top, *_ = page.box
    user.click(Element("document", "", (left + 10, top + 4, 30, 8)), "double_click")
    time.sleep(1.2)
    user.hand.reach((left + 20, top + 100))
    time.sleep(0.3)
    with user.labelled("drag") as label:
        user.hand.press()
        user.hand.reach((left + 260, top + 220), slowness=2)
        user.hand.release()
        label["x2"], label["y2"] = user.hand.at


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where touch.mp4 and mouse.mp4 go, with their labels")
    target = parser.parse_args().folder
    programs = {program.name: program for program in PROGRAMS}
    for program, script, size in (("phone", touch, (360, 720)), ("mousepad", mouse, (800, 600))):
        with tempfile.TemporaryDirectory() as folder:
            take = Path(folder) / script.__name__
            record(programs[program], take, script, size)
            # With this seed, touches show as dots.
            render(take, target / take.name, Treatment(fps=20, crf=28, preset="medium"), {}, random.Random(3))


if __name__ == "__main__":
    main()
